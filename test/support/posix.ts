import { TestRunner } from "vitest";

/** Says that the running test rests on a shell, file modes or signals, so that on Windows its failure is a skip. */
export function needsPosix(): void {
  const test = TestRunner.getCurrentTest();
  if (test && process.platform === "win32") test.meta.lacks = ["a POSIX shell, file modes and signals"];
}
