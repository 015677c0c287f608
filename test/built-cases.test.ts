import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { run } from "../src/cli/program.ts";
import { type BuildResult, nodePlatform } from "../src/index.ts";
import { findTarget } from "../src/targets/index.ts";
import { withLibrary } from "../src/targets/library.ts";
import embedded from "./embedded.json" with { type: "json" };
import longNames from "./long-names.json" with { type: "json" };
import projects from "./projects.json" with { type: "json" };
import { folderWith } from "./support/folder.ts";
import { sessionForTests } from "./support/session.ts";
import tinyPages from "./tiny-pages.json" with { type: "json" };
import wrongPages from "./wrong-pages.json" with { type: "json" };
import wrongScripts from "./wrong-scripts.json" with { type: "json" };

/** An input, and what must hold of the file that is built from it. */
interface BuiltCase {
  name: string;
  kind: string;
  /** The first is the entry. */
  files: Partial<Record<string, string>>;
  /** More files, in base64. */
  binary?: Partial<Record<string, string>>;
  target: string;
  /** Words of the command line. */
  flags?: string[];
  /** What the server says that the page is written in. */
  charset?: string;
  click?: boolean;
  logs?: string[];
  /** The colour in the middle of the window. */
  pixel?: number[];
  zipHas?: string[];
  /** Strings that the packed text does not hold. */
  absent?: string[];
  /** The largest size that passes. */
  most?: number;
}

const cases: BuiltCase[] = [
  ...wrongPages,
  ...wrongScripts,
  ...longNames,
  ...projects,
  ...tinyPages,
  ...embedded,
];
const platform = nodePlatform();
const session = await sessionForTests();
afterAll(() => platform.close());

/** Runs `bytekiln build` in this process, whose threads stay warm from case to case. */
async function build(words: string[]): Promise<BuildResult> {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const status = await run(["build", ...words, "--no-verify", "--effort", "quick", "--json"], platform);
  const printed = log.mock.calls.join("\n");
  expect(status, printed).toBe(0);
  return JSON.parse(printed);
}

test.each(cases)(
  "$name: $kind",
  async ({
    files,
    binary = {},
    target,
    flags = [],
    charset,
    logs,
    click,
    pixel,
    zipHas = [],
    absent = [],
    most,
  }) => {
    const decoded = Object.entries(binary).map(([name, base64 = ""]) => [
      name,
      Buffer.from(base64, "base64"),
    ]);
    const entry = join(folderWith({ ...files, ...Object.fromEntries(decoded) }), Object.keys(files)[0]);
    const emitMin = `${entry}.min`;
    const { out, bytes } = await build([entry, "--target", target, "--emit-min", emitMin, ...flags]);
    if (most !== undefined) expect(bytes).toBeLessThanOrEqual(most);
    expect(absent.filter((text) => readFileSync(emitMin, "utf8").includes(text))).toEqual([]);
    const site = (await withLibrary(findTarget(target), platform)).hostFile(readFileSync(out));
    expect(Object.keys(site.files)).toEqual(expect.arrayContaining(zipHas));
    if (charset) site.files["index.html"].headers = { "content-type": `text/html; charset=${charset}` };
    const replay = await session.replay(
      { ...site, via: "http" },
      { frames: 30, screenshot: pixel !== undefined, ...(click && { input: ["click"] }) },
    );
    expect(replay.errors).toEqual([]);
    if (logs) expect(replay.logs).toEqual(logs);
    if (!pixel) return;
    const { data, width, height, channels } = decode(replay.screenshot as Uint8Array);
    const middle = ((height >> 1) * width + (width >> 1)) * channels;
    // A half may be rounded either way.
    expect(pixel.map((level, index) => Math.abs(data[middle + index] - level) <= 1)).toEqual([
      true,
      true,
      true,
    ]);
  },
);
