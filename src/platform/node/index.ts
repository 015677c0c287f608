import { availableParallelism } from "node:os";
import type { Platform } from "../platform.ts";
import { nodeCodecs } from "./codecs.ts";
import { nodeFiles } from "./files.ts";
import { Pool } from "./pool.ts";

/** The bundler and the browser driver are slow to load, so they wait until a build needs them. */
export function nodePlatform(): Platform {
  const pools = new Map<number, Pool>();
  return {
    files: nodeFiles,
    codecs: nodeCodecs,
    bundler: async (options) => (await import("esbuild")).build(options),
    workers(jobs = availableParallelism()) {
      const pool = pools.get(jobs) ?? new Pool(jobs);
      pools.set(jobs, pool);
      return pool;
    },
    openVerifier: async (options) => (await import("../../verify/verifier.ts")).openVerifier(options),
    async close() {
      const open = [...pools.values()];
      pools.clear();
      await Promise.all(open.map((pool) => pool.close()));
    },
  };
}
