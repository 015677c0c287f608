import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import type { Platform } from "../../platform/platform.ts";
import { cacheFolder } from "../../verify/cache-folder.ts";
import { nodeCodecs } from "./codecs.ts";
import { evaluate } from "./evaluate.ts";
import { nodeFiles } from "./files.ts";
import { Pool } from "./pool.ts";

/** The bundler and the browser driver are slow to load, so they wait until a build needs them. */
export function nodePlatform(): Platform {
  const pools = new Map<number, Pool>();
  return {
    files: nodeFiles,
    codecs: nodeCodecs,
    evaluate,
    libraryText: (file) => readFile(createRequire(import.meta.url).resolve(file), "utf8"),
    bundler: async (options) => (await import("esbuild")).build(options),
    workers(jobs = availableParallelism()) {
      const pool = pools.get(jobs) ?? new Pool(jobs);
      pools.set(jobs, pool);
      return pool;
    },
    async openVerifier(options) {
      const { openVerifier } = await import("../../verify/verifier.ts");
      return openVerifier({ ...options, cacheFolder: cacheFolder("replays") });
    },
    openCamera: async (signal) => (await import("../../verify/camera.ts")).openCamera(signal),
    async close() {
      const open = [...pools.values()];
      pools.clear();
      await Promise.all(open.map((pool) => pool.close()));
    },
  };
}
