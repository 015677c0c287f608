import { brotliDecompressSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { compile } from "../../../test/support/compile.ts";
import { builtSite } from "../../compile/built-site.ts";
import { BROWSER_NAMES } from "../../platform/verdict.ts";
import { brotliCmd } from "../../targets/brotli-cmd.ts";
import { openSession } from "../../verify/session.ts";

const LOG = "console.log(document.contentType, document.body.tagName)";

/** With whether the launcher has to name the type. */
const ENTRIES = [
  [{ "a.js": LOG }, "brotli", false],
  [{ "a.js": LOG }, "mix", false],
  [{ "a.html": `<canvas></canvas><script>${LOG}</script>` }, "brotli", true],
  [{ "a.html": `<!doctype html><p>é<script>${LOG}</script>` }, "brotli", true],
] as const;

const buildAll = (): Promise<Buffer[]> =>
  Promise.all(
    ENTRIES.map(async ([contents, packer]) => {
      const { optimised } = await compile(contents, { target: "brotli-cmd", packer });
      return Buffer.from(optimised.packed.file);
    }),
  );

test("the launcher is one line, and the range that it sends is the whole stream", async () => {
  for (const [index, file] of (await buildAll()).entries()) {
    const line = file.toString("latin1", 0, file.indexOf("\n"));
    const size = Number(/^powershell -c "[^"]*\[-(\d+)\.\.-1\][^"]*"&exit\/b$/.exec(line)?.[1]);
    expect(line.length + 1 + size).toBe(brotliCmd.measure(file));
    expect(brotliDecompressSync(file.subarray(-size)).toString()).toContain("<script>");
    expect(line.includes("text/html")).toBe(ENTRIES[index][2]);
  }
});

test.each(BROWSER_NAMES)("%s takes what it sends for a page", async (browser) => {
  const session = await openSession(browser);
  onTestFinished(() => session.close());
  for (const file of await buildAll())
    expect((await session.replay(brotliCmd.hostFile(file), { frames: 1 })).logs).toEqual(["text/html BODY"]);
});

test("a file with another launcher, or one that has changed in size, is refused", async () => {
  const [whole] = await buildAll();
  for (const file of [Buffer.from("@echo\n"), whole.subarray(0, -1)])
    expect(() => builtSite(brotliCmd, file, "a.cmd")).toThrow("doesn't start with our launcher");
});
