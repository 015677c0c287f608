import { expect, test } from "vitest";
import { estimateSize } from "./estimate.ts";

const TEXT = "size = 1234; // note";
const file = { path: "/a.js", text: TEXT, cost: 4, tokens: [{ start: 7, end: 11, cost: 4 }] };
// Half a byte for each character of the minified text.
const heat = { size: 1000, decoder: 200, page: [], text: "x".repeat(1600), files: [file] };

test.each([
  ["size = 123456; // note", 1001],
  ["size = 12; // note", 998],
  ["size = 1234;", 1000],
  ["size =   1234; // note", 1000],
])("an edit to %j is priced by what it removes and adds", (text, size) => {
  expect(estimateSize(heat, () => text)).toBe(size);
});

test("an unchanged source and a large edit get no estimate", () => {
  const texts = [TEXT, undefined, TEXT + "draw();".repeat(9)];
  expect(texts.map((text) => estimateSize(heat, () => text))).toEqual([undefined, undefined, undefined]);
});
