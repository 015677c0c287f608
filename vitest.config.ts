import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { LacksReporter } from "./test/support/lacks-reporter.ts";

export default defineConfig({
  resolve: { alias: [{ find: /^bytekiln\/kit$/, replacement: resolve("src/kit/index.ts") }] },
  test: {
    globalSetup: "test/support/fresh-kit.ts",
    runner: "test/support/lacks-runner.ts",
    reporters: ["default", new LacksReporter()],
    include: ["{src,test,bench,fuzz,gallery}/**/*.test.ts"],
    // Vitest would leave a core idle. More workers than this would only add browsers.
    maxWorkers: Math.min(availableParallelism(), 4),
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
