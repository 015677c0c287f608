import { readFileSync } from "node:fs";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PlainParser } from "../../../test/support/plain-parser.ts";
import { Random } from "../../search/random.ts";
import { SYMBOLS } from "./alphabet.ts";
import { deflate } from "./deflate.ts";
import { parserOf } from "./parser.ts";
import { planBits, planDeflate } from "./plan.ts";
import { openDeflateScorer } from "./scorer.ts";
import { endOfPlan, Fines, steer } from "./steer.ts";
import { byteCosts } from "./writer.ts";

const CODE = readFileSync("node_modules/acorn/dist/acorn.mjs", "utf8")
  .replace(/\s*\/\/ .*|^\s+/gm, "")
  .slice(20_000);
const code = (size: number): Buffer => Buffer.from(CODE.slice(0, size));

function noise(size: number, values = 256): Uint8Array {
  const random = new Random(size);
  return Uint8Array.from({ length: size }, () => random.below(values));
}

/** Pieces of a few kinds in any order, so that there are matches, runs and reasons to split. */
const inputs = fc
  .tuple(
    fc.array(fc.uint8Array({ maxLength: 40 }), { minLength: 1 }),
    fc.array(fc.nat(), { maxLength: 60, size: "max" }),
  )
  .map(([pieces, order]) => Buffer.concat(order.map((index) => pieces[index % pieces.length])));

describe("the encoder", () => {
  test("gives back any input", () => {
    fc.assert(
      fc.property(inputs, (bytes) => inflateRawSync(deflate(bytes)).equals(bytes)),
      { seed: 1, numRuns: 60 },
    );
  });

  test.each<[string, Uint8Array]>([
    ["nothing", new Uint8Array()],
    ["one byte", Uint8Array.of(7)],
    ["every byte value", Uint8Array.from({ length: 256 }, (_, byte) => byte)],
    ["one long run", new Uint8Array(70_000)],
    ["two values", noise(3000, 2)],
    ["noise longer than a stored block", noise(70_000)],
    ["a repeat from beyond the window", Buffer.concat([code(500), noise(33_000, 16), code(500)])],
    [
      "counts that would make a deep tree",
      Uint8Array.from(noise(60_000), (_, index) => Math.clz32(Math.imul(index, 0x9e3779b1))),
    ],
  ])("packs %s, and no larger than zlib does", (_, bytes) => {
    const stream = deflate(bytes);
    expect(inflateRawSync(stream).equals(bytes)).toBe(true);
    expect(stream.length).toBeLessThanOrEqual(deflateRawSync(bytes, { level: 9 }).length);
  });

  test("is well under zlib on code, and accounts for its size", () => {
    const plan = planDeflate(code(2000));
    const { length } = deflate(code(2000));
    expect(length).toBeLessThan(deflateRawSync(code(2000), { level: 9 }).length - 12);
    expect(Math.ceil(planBits(plan) / 8)).toBe(length);
    const header = length - byteCosts(plan).reduce((sum, cost) => sum + cost);
    expect(header).toBeGreaterThan(30);
    expect(header).toBeLessThan(70);
  });

  test("gives a payload of 64 characters a block of its own", () => {
    const payload = noise(6000, 64).map((digit) => digit + 63);
    const together = deflate(Buffer.concat([code(900), payload])).length;
    expect(together).toBeLessThan(deflate(code(900)).length + 6000 * 0.75 + 30);
  });

  test("steers round unwanted bytes for a few bytes more", () => {
    const bytes = code(3000);
    const plan = planDeflate(bytes);
    const unwanted = [0, 34, 62];
    const [way] = steer(plan, new Fines(unwanted, Infinity), () => {}, true);
    const stream = way.after(endOfPlan(plan)).written().bytes();
    expect(inflateRawSync(stream).equals(bytes)).toBe(true);
    expect(deflate(bytes).filter((byte) => unwanted.includes(byte)).length).toBeGreaterThan(5);
    expect(stream.subarray(0, -2).filter((byte) => unwanted.includes(byte))).toHaveLength(0);
    expect(stream.length).toBeLessThan(deflate(bytes).length + 6);
  });
});

test("the WASM parser equals the plain one", () => {
  const prices = fc.int32Array({ minLength: SYMBOLS, maxLength: SYMBOLS, min: 1, max: 400 });
  const samples = fc.oneof(
    inputs,
    fc.constantFrom<Uint8Array>(code(9000), noise(700, 2), new Uint8Array(600)),
    fc
      .array(fc.tuple(fc.nat(2), fc.nat(40)))
      .map((runs) => Buffer.concat(runs.map(([byte, size]) => Buffer.alloc(size, byte)))),
  );
  const property = fc.property(
    samples,
    prices,
    fc.boolean(),
    fc.nat(20),
    (bytes, priced, thorough, margin) => {
      const plain = new PlainParser();
      plain.load(bytes, thorough);
      const [from, to] = bytes.length > 2 * margin ? [margin, bytes.length - margin] : [0, bytes.length];
      const [first, second] = [plain, parserOf(bytes, thorough)].map((parser) => {
        parser.parse(from, to, priced);
        const matches = parser.matches.slice(0, 2 * parser.firstMatches[bytes.length]);
        return [matches.join(), parser.tokens.slice(from, to).join(), parser.counts.join()];
      });
      expect(second).toEqual(first);
    },
  );
  fc.assert(property, { seed: 2, numRuns: 60 });
});

describe("the scorer", () => {
  const text = CODE.slice(0, 2000);

  test("estimates within two per cent", () => {
    const scorer = openDeflateScorer(text);
    expect(scorer.exact()).toBe(deflate(code(2000)).length);
    expect(scorer.cost / scorer.exact()).toBeCloseTo(1.005, 1.5);
  });

  test("charges a repeat less than new text, and forgets a change that is dropped", () => {
    const scorer = openDeflateScorer(text);
    const { cost } = scorer;
    const costs = [text.slice(100, 160), CODE.slice(9000, 9060), ""].map((more) => {
      const proposed = scorer.propose(text + more, false);
      scorer.settle(false);
      return proposed - cost;
    });
    expect(costs[0]).toBeLessThan(8);
    expect(costs[1]).toBeGreaterThan(15);
    expect([costs[2], scorer.cost]).toEqual([0, cost]);
  });
});
