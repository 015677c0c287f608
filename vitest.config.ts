import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "pathe";
import { defineConfig } from "vitest/config";
import { LacksReporter } from "./test/support/lacks-reporter.ts";

const tests = ["src", "test", "bench", "fuzz", "gallery"]
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
  )
  .filter((path) => path.endsWith(".test.ts") && !path.includes("node_modules"));

// Sharing a process saves loading the compiler and warming it up. A file that replaces things needs one of its own.
// So does one whose programs change arrays' built-ins, even in a sandbox: all later code would run several times slower.
const replacing = tests.filter((path) => /\bvi\.|\bSLOWING\b/.test(readFileSync(path, "utf8")));
const sharing = tests.filter((path) => !replacing.includes(path));

const common = { runner: "test/support/lacks-runner.ts", testTimeout: 180_000, hookTimeout: 180_000 };
const native = {
  execArgv: ["--import", new URL("test/support/load-typescript.mjs", import.meta.url).href],
  experimental: { viteModuleRunner: false, nodeLoader: false },
};

export default defineConfig({
  test: {
    globalSetup: "test/support/fresh-kit.ts",
    reporters: ["default", new LacksReporter()],
    projects: [
      {
        resolve: { alias: [{ find: /^bytekiln\/kit$/, replacement: resolve("src/kit/index.ts") }] },
        test: { ...common, name: "alone", include: replacing },
      },
      { test: { ...common, ...native, name: "shared", include: sharing, isolate: false } },
    ],
    // A worker often waits for a browser, so one more than the cores keeps them busy. More than four only add browsers.
    maxWorkers: Math.min(availableParallelism() + 1, 4),
  },
});
