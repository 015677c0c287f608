import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { join } from "pathe";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../../test/support/folder.ts";
import { parseMarkup } from "../../embedded/markup/parse.ts";
import { elementsOf, textOf } from "../../embedded/markup/tree.ts";
import { nodeCodecs } from "../../runtimes/node/codecs.ts";
import { Random } from "../../search/random.ts";
import { deflate } from "../deflate/deflate.ts";
import type { Page } from "../packer.ts";
import { type Needs, NO_NEEDS, type Packer, type PackJob } from "../packer.ts";
import { brotliPackers, htmlPackers, introPackers, zipPackers } from "./page-packers.ts";
import { BARE_PAGE } from "./staging.ts";

const PACKERS = [...new Set([...htmlPackers, ...introPackers, ...brotliPackers, ...zipPackers])];
const CODE = readFileSync("node_modules/acorn/dist/acorn.mjs", "utf8")
  .replace(/\s*\/\/ .*|\n\s*/g, "")
  .slice(20_000);

const jobOf = (text: string, needs: Needs = NO_NEEDS, page?: Page): PackJob => ({
  text,
  needs,
  page,
  codecs: nodeCodecs,
});
const byId = (id: string): Packer => PACKERS.filter((packer) => packer.id === id)[0];

function expectRoundTrip(packer: Packer, given: PackJob): void {
  // It stands in for another only where that can't be used.
  const job: PackJob =
    packer.id === "mix-utf-8" ? { ...given, needs: { ...given.needs, encoding: "utf-8" } } : given;
  const scorer = packer.open(job);
  if (!scorer && job.needs.encoding && (packer.fragile || packer.id.endsWith("utf-16"))) return;
  const { ownScript, deferred } = job.needs;
  if (!scorer && packer.id === "crush-in-page" && (!job.page || ownScript || deferred)) return;
  if (!scorer) throw new Error(`${packer.id} declined`);
  const { file, costs, overhead } = packer.pack(job, scorer.save());
  expect(packer.unpack(file, job)).toBe(job.text);
  expect(scorer.exact()).toBe(file.length);
  expect(costs).toHaveLength(job.text.length);
  expect(costs.reduce((sum, cost) => sum + cost, overhead)).toBeCloseTo(file.length);
}

const awkward = fc.constantFrom(
  "</script>",
  "<!--",
  "-->",
  "*/",
  "\0",
  "\r",
  "\n",
  "\ud800",
  "\udc00",
  "\ufeff",
  "${",
  "`",
  "'",
  '"',
  "\\",
  "let ",
  '"use strict";',
);
const texts = fc
  .array(fc.oneof(awkward, fc.string(), fc.string({ unit: "binary" })), { maxLength: 20 })
  .map((parts) => parts.join(""));
const needs = fc.record<Needs>({
  reserved: fc.subarray([..."etaoC"]),
  anyGlobal: fc.boolean(),
  ownScript: fc.boolean(),
  loadEvents: fc.boolean(),
  parser: fc.boolean(),
  deferred: fc.constantFrom(undefined, "module", "script"),
  encoding: fc.constantFrom(undefined, undefined, "addresses", "utf-8"),
});
const pages = fc.option(
  fc
    .record({
      doctype: fc.constantFrom("", "<!doctypehtml>"),
      markup: fc.constantFrom("", "<p id=e></p>", "<p id=e>é`'\"\\"),
      markupAfter: fc.constantFrom("", " ", "<p>${"),
      handlers: fc.constantFrom<string[]>([], ["go()"]),
    })
    .map((parts): Page => ({ ...BARE_PAGE, ...parts })),
  { nil: undefined, freq: 2 },
);

describe.each(PACKERS.map((packer) => [packer.id, packer] as const))("%s", (_, packer) => {
  test("gives back any text, whatever its needs and page", () => {
    const property = fc.property(texts, needs, pages, (...parts) => expectRoundTrip(packer, jobOf(...parts)));
    fc.assert(property, { seed: 3, numRuns: packer.name === "mix" ? 4 : 8 });
  });

  test("gives back nothing, every byte value and noise", () => {
    const random = new Random(4);
    const everyByte = String.fromCharCode(...Array(256).keys());
    const noise = String.fromCharCode(...Array.from({ length: 400 }, () => random.below(0x3000)));
    for (const text of ["", everyByte, noise]) expectRoundTrip(packer, jobOf(text));
  });
});

describe("a self-reading page", () => {
  const sizes = [0, 100, 700, 1100, 1500, 1900, 2300, 4000, 25_000];

  test.each(sizes)(
    "of %i characters is one deflate stream and an empty body, at most 142 bytes over deflate",
    (size) => {
      const text = `x${CODE.slice(size, 2 * size)}`;
      const { file } = byId("deflate-self-reading").pack(jobOf(text), null);
      const { buffer, engine } = inflateRawSync(file, { info: true }) as unknown as {
        buffer: Buffer;
        engine: { bytesWritten: number };
      };
      expect(engine.bytesWritten).toBe(file.length);
      expect(buffer.toString().replace(/\/\/>.*\n/, "")).toContain(`Q\u03d0:${text}`);
      const elements = elementsOf(parseMarkup(Buffer.from(file).toString("latin1")).root).map(
        ({ element }) => element,
      );
      expect(elements.map((element) => element.tagName + textOf(element))).toEqual(["html", "head", "body"]);
      expect(elements[2].properties.onLoad).toMatch(/^fetch.*\(eval\)$/);
      expect(file.length - deflate(Buffer.from(text)).length).toBeLessThanOrEqual(142);
    },
  );
});

test("unzip and Python accept a zip, in which each asset is as small as it can be", () => {
  const random = new Random(5);
  const assets = {
    "art/é.png": Uint8Array.from({ length: 300 }, () => random.below(256)),
    "level.txt": Buffer.from("ab".repeat(99)),
  };
  const { file } = byId("deflate-zip").pack(
    jobOf(CODE.slice(0, 500), NO_NEEDS, { ...BARE_PAGE, assets }),
    null,
  );
  const path = join(folderWith({ "game.zip": file }), "game.zip");
  expect(execFileSync("unzip", ["-t", path], { encoding: "utf8" })).toContain("No errors detected");
  const script =
    "import sys, json, zipfile; z = zipfile.ZipFile(sys.argv[1]); print(json.dumps([z.testzip(), [[i.filename, i.compress_type] for i in z.infolist()]]))";
  expect(JSON.parse(execFileSync("python3", ["-c", script, path], { encoding: "utf8" }))).toEqual([
    null,
    [
      ["index.html", 8],
      ["art/é.png", 0],
      ["level.txt", 8],
    ],
  ]);
});
