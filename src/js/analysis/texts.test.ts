import { expect, test } from "vitest";
import { concatenated, exactly, joinTexts, madeOf, mayBe, NUMERALS } from "./texts.ts";

const many = Array.from({ length: 100 }, (_, index) => `key${index}Down`).sort();

/** Each set, with some of the strings that it stands for. */
const SETS = [
  [exactly([""]), [""]],
  [exactly(["on"]), ["on"]],
  [exactly(["down", "up"]), ["down", "up"]],
  [exactly(many), many.slice(0, 3)],
  [NUMERALS, ["0", "-1.5", "NaN"]],
  [madeOf(0n), ["", "any"]],
];

test("a union and a concatenation leave out none of their strings", () => {
  for (const [left, starts] of SETS)
    for (const [right, ends] of SETS) {
      const pairs = starts.flatMap((start) => ends.map((end) => start + end));
      expect([...starts, ...ends].filter((text) => !mayBe(joinTexts(left, right), text))).toEqual([]);
      expect(pairs.filter((text) => !mayBe(concatenated(left, right), text))).toEqual([]);
    }
});

test("too many strings keep the start and the end that they share", () => {
  expect(exactly(many)).toMatchObject({ exact: undefined, start: "key", end: "Down" });
  expect(mayBe(concatenated(exactly(["on"]), madeOf(0n)), "score")).toBe(false);
});
