import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { oneThread } from "../../test/support/compile.ts";
import { folderWith } from "../../test/support/folder.ts";
import { LARGE_SOURCE } from "../source/reader.ts";
import { attendedBuild } from "./attended-build.ts";
import { openProgressLine } from "./progress.ts";
import { startStopwatch } from "./stopwatch.ts";

function logged(): string[] {
  const lines: string[] = [];
  const spy = vi.spyOn(console, "error").mockImplementation((line) => lines.push(line));
  onTestFinished(() => spy.mockRestore());
  return lines;
}

test("off a terminal, only long work gets lines", async () => {
  const lines = logged();
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const line = await openProgressLine();
  vi.advanceTimersByTime(31_000);
  line.show({ phase: "search", budget: 1024, unit: "bytes" });
  line.show({ phase: "hints" });
  vi.advanceTimersByTime(31_000);
  line.clear();
  vi.advanceTimersByTime(31_000);
  expect(lines).toEqual(["[30 s] Reading the source…", expect.stringMatching(/^\[60 s\] Measuring/)]);
});

test("a large source is named before it is analysed, and Ctrl-C is left to end the process meanwhile", async () => {
  const lines = logged();
  const folder = folderWith({
    "index.html": "<script src=library.js></script><script src=game.js></script>",
    "library.js": `/*${" ".repeat(LARGE_SOURCE)}*/`,
    "game.js": "alert(1)",
  });
  const listeners = { reading: -1, searching: -1 };
  const options = { target: "html", packer: "plain", effort: "quick", verify: false } as const;
  await attendedBuild({ entry: join(folder, "index.html"), ...options }, oneThread, {
    onInputs: () => Object.assign(listeners, { reading: process.listenerCount("SIGINT") }),
    onEvent: () => Object.assign(listeners, { searching: process.listenerCount("SIGINT") }),
  });
  expect(lines.filter((line) => line.includes("past 400 KB"))).toEqual([
    expect.stringContaining("library.js"),
  ]);
  expect(listeners).toEqual({ reading: 0, searching: 1 });
});

test("the stopwatch runs while the main thread is busy", () => {
  const path = join(folderWith({}), "log");
  const descriptor = openSync(path, "w");
  const stop = startStopwatch({ descriptor, milliseconds: 5, since: Date.now(), before: "[", after: " s]" });
  const never = new Int32Array(new SharedArrayBuffer(4));
  for (let tries = 0; tries < 9000 && readFileSync(path).length === 0; tries++) Atomics.wait(never, 0, 0, 10);
  stop();
  closeSync(descriptor);
  expect(readFileSync(path, "utf8")).toMatch(/^\[\d+ s\]/);
});
