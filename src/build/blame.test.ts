import fc from "fast-check";
import { expect, test } from "vitest";
import { blame } from "./blame.ts";

const rewrites = ["a", "b", "c", "d", "e", "f", "g"];
const suspects = { rewrites, disabled: [], packer: "crush", otherPackers: ["vote", "plain"] };

test("exactly the faulty rewrites are named", async () => {
  const faulty = fc.subarray(rewrites, { minLength: 1 });
  const property = fc.asyncProperty(faulty, async (names) => {
    const found = await blame(suspects, async ({ disable = [] }) =>
      names.every((name) => disable.includes(name)),
    );
    expect(found.avoidWith).toBe(`--disable ${names}`);
  });
  await fc.assert(property, { seed: 1 });
});

test("of two rewrites that are wrong only together, one is named, after those that the user left out", async () => {
  const found = await blame({ ...suspects, disabled: ["z"] }, async ({ disable = [] }) =>
    ["c", "f"].some((name) => disable.includes(name)),
  );
  expect(found).toEqual({ culprit: "the rewrite c", avoidWith: "--disable z,c" });
});

test("when no rewrite is at fault, the packer and the printer are tried", async () => {
  expect((await blame(suspects, async ({ packer }) => packer === "plain")).avoidWith).toBe("--packer plain");
  expect((await blame(suspects, async ({ rewrite }) => rewrite === false)).avoidWith).toBe("--no-rewrite");
  expect((await blame(suspects, async () => false)).avoidWith).toBeUndefined();
});
