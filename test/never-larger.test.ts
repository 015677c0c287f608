import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { build } from "../src/compile/build.ts";
import type { Options } from "../src/compile/options.ts";
import type { Optimised } from "../src/program/optimised.ts";
import { compile, jobFor, oneThread } from "./support/compile.ts";
import { folderWith } from "./support/folder.ts";

async function searched(text: string, options: Options): Promise<Optimised & { size: number }> {
  const { job } = await jobFor(join(folderWith({ "a.js": text }), "a.js"), { effort: "quick", ...options });
  const result = await job.optimise({});
  return { ...result, size: job.sizeOf(result) };
}

/** The rewrites put the constant in its places, and only `aliases` could undo that. */
const GOLFED = "n=s=64;onclick=e=>console.log(n++%s,-s,s,s,s)";
const disable = ["aliases"];

describe.each(["js1k", "html", "js13k", "brotli"])("for %s", (target) => {
  test("no build is larger than --no-rewrite makes it", async () => {
    const given = await searched(GOLFED, { target, rewrite: false });
    expect((await searched(GOLFED, { target, disable })).size).toBeLessThanOrEqual(given.size);
  });
});

test("a solution that keeps the text as given gives the same file again", async () => {
  const { job, optimised } = await compile({ "a.js": GOLFED }, { target: "js1k", disable });
  expect(optimised.text).toBe(GOLFED);
  expect((await job.replay(optimised, {})).packed.file).toEqual(optimised.packed.file);
});

test("a dweet that the search brings within 140 characters stays readable", async () => {
  const rows = Array.from({ length: 5 }, (_, index) => `x.fillRect(t,${index},9,9)`).join(";");
  const { packer, size } = await searched(`for(i=9;i--;){${rows};x.fillText(i,i*99+t,i*t*t*t)}`, {
    target: "dwitter",
  });
  expect([packer, size]).toEqual(["plain", 140]);
});

test("our own text loses at most 2 bytes when it is built again", async () => {
  const entry = join(import.meta.dirname, "../gallery/particles/main.ts");
  const { job } = await jobFor(entry, { effort: "quick", lock: false });
  const first = await job.optimise({});
  for (const rewrite of [false, true]) {
    const again = await searched(first.text, { target: "js1024", rewrite });
    expect(again.size).toBeLessThanOrEqual(job.sizeOf(first) + 2);
  }
});

test("a decoder leaves alone a global that the text as given may read first", async () => {
  const reserved = async (code: string): Promise<string[]> =>
    (await compile({ "a.js": code }, { rewrite: false })).optimised.needs.reserved;
  expect(await reserved("q=1;console.log(q)")).not.toContain("q");
  expect(await reserved("if(typeof q>'u')q=1;console.log(q)")).toContain("q");
  expect(await reserved("try{q++}catch{q=1}")).toContain("q");
  expect(await reserved("var q;console.log(q)")).toContain("q");
});

test("--emit-min writes a page that builds to the same size again", async () => {
  const page = "<canvas id=c></canvas><script>for (let row = 9; row--; ) console.log(c.width * row)</script>";
  const folder = folderWith({ "a.html": page });
  const [entry, emitMin] = [join(folder, "a.html"), join(folder, "min.html")];
  const options = { target: "js13k", effort: "quick", verify: false } as const;
  const first = await build({ ...options, entry, emitMin }, oneThread);
  expect(readFileSync(emitMin, "utf8")).toMatch(/^<canvas id=c><\/canvas><script>for\(\w=9.*<\/script>$/);
  expect((await build({ ...options, entry: emitMin, rewrite: false }, oneThread)).bytes).toBe(first.bytes);
});
