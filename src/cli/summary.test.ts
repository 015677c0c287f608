import { expect, test } from "vitest";
import type { BuildResult } from "../report/result.ts";
import { summary } from "./summary.ts";

const RESULT: BuildResult = {
  out: "/demo/out/demo.js",
  bytes: 1000,
  budget: 1024,
  unit: "bytes",
  target: "js1024",
  packer: "vote",
  verified: ["chromium"],
  stages: [],
  functions: [],
  overhead: 0,
  timings: [],
  changes: [],
  obstacles: [],
  hints: [],
  notices: [],
};

test.each([
  [15, 98, true],
  [15, 20, false],
  [1, 7, false],
  [0, 98, false],
])("a frame of %d ms that takes %d when packed gets a warning: %s", (sourceFrame, resultFrame, warns) => {
  const timings = [{ browser: "chromium" as const, sourceFrame, resultFrame, unpack: 0 }];
  expect(summary({ ...RESULT, timings }).includes("@hot")).toBe(warns);
});

test("--fit is suggested when over budget, unless it has just been tried", () => {
  const suggests = (result: Partial<BuildResult>): boolean =>
    summary({ ...RESULT, ...result }).includes("--fit adjusts");
  expect(suggests({})).toBe(false);
  expect(suggests({ bytes: 1030 })).toBe(true);
  expect(suggests({ bytes: 1030, notices: ["--fit stopped short: it reached the floor."] })).toBe(false);
});

test("what blocks the optimiser is named with its line and its cost", () => {
  const obstacle = {
    file: "/demo/save.ts",
    line: 14,
    column: 1,
    message: "uses a computed key",
    names: [],
    cost: 60,
  };
  expect(summary(RESULT)).not.toContain("blocks");
  expect(summary({ ...RESULT, obstacles: [obstacle] })).toContain(
    "save.ts:14 uses a computed key: about 60 bytes",
  );
});

test("the kit's functions are not given a path that doesn't exist", () => {
  const functions = [{ name: "hsl", file: "/demo/node_modules/bytekiln/kit/ramps.ts", line: 13, cost: 40 }];
  expect(summary({ ...RESULT, functions })).not.toContain("node_modules");
});

test.each([
  ["vote", 40, true],
  ["vote", 0, false],
  ["plain", 40, false],
])("%s, starting %d ms after its source, has a time for unpacking: %s", (packer, unpack, has) => {
  const timings = [{ browser: "chromium" as const, sourceFrame: 0, resultFrame: 0, unpack }];
  expect(summary({ ...RESULT, packer, timings }).includes("unpacking")).toBe(has);
});

test.each(["x is not defined", "x is not defined."])("the error %s ends its sentence once", (message) => {
  expect(summary({ ...RESULT, thrown: { message, frame: 1 } })).toContain(": x is not defined.\n");
});
