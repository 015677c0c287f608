import fc from "fast-check";
import { expect, test } from "vitest";
import { type Culprits, NO_CULPRITS, together } from "../program/avoidance.ts";
import { blame, type Suspect } from "./blame.ts";

const rewrites = Array.from({ length: 32 }, (_, index) => `r${index}`);
const packers = ["mix", "crush", "vote", "plain"];

async function blamed(
  behaves: (leftOut: Culprits) => boolean,
): Promise<{ culprits?: Culprits; replays: number }> {
  let replays = 0;
  const packerOf = (leftOut: Suspect[]): string | undefined =>
    packers.find((name) => !together(leftOut).packers.includes(name));
  const found = await blame(rewrites, {
    packerOf: async (leftOut) => packerOf(leftOut),
    async behaves(leftOut) {
      if (!packerOf(leftOut)) return false;
      replays++;
      return behaves(together(leftOut));
    },
  });
  return { culprits: found && together(found), replays };
}

test("exactly the faulty rewrites and packers are named", async () => {
  const faulty = fc.record({
    rewrites: fc.subarray(rewrites, { maxLength: 4 }),
    packers: fc.nat(packers.length - 1).map((count) => packers.slice(0, count)),
  });
  const property = fc.asyncProperty(faulty, async (names) => {
    fc.pre(names.rewrites.length + names.packers.length > 0);
    const { culprits } = await blamed(
      (leftOut) =>
        names.rewrites.every((name) => leftOut.rewrites.includes(name)) &&
        names.packers.every((name) => leftOut.packers.includes(name)),
    );
    expect(culprits).toEqual({ ...NO_CULPRITS, ...names, rewrites: names.rewrites.toReversed() });
  });
  await fc.assert(property, { seed: 1 });
});

test("of two rewrites that are wrong only together, the later is named", async () => {
  const { culprits } = await blamed((leftOut) =>
    ["r3", "r9"].some((name) => leftOut.rewrites.includes(name)),
  );
  expect(culprits?.rewrites).toEqual(["r9"]);
});

test.each<[string, Partial<Culprits>, (leftOut: Culprits) => boolean, number]>([
  ["a rewrite", { rewrites: ["r20"] }, (leftOut) => leftOut.rewrites.includes("r20"), 7],
  ["a packer", { packers: ["mix"] }, (leftOut) => leftOut.packers.includes("mix"), 3],
  ["a choice of the search", { search: true }, ({ search, rewriting }) => search || rewriting, 5],
  ["the printer", { rewriting: true }, ({ rewriting }) => rewriting, 6],
  [
    "the printer with a packer",
    { rewriting: true, packers: ["mix"] },
    (leftOut) => leftOut.rewriting && leftOut.packers.includes("mix"),
    7,
  ],
])("%s is found in few replays", async (_what, culprit, behaves, replays) => {
  expect(await blamed(behaves)).toEqual({ culprits: together([culprit]), replays });
});

test("that nothing helps is found in nine", async () => {
  expect(await blamed(() => false)).toEqual({ culprits: undefined, replays: 9 });
});
