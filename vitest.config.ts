import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{src,test,bench,fuzz,gallery}/**/*.test.ts"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
