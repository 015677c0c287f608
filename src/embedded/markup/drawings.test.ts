import { expect, test } from "vitest";
import { NUMBER_HOLE, shortened } from "../css/notes.ts";
import { shortenedSvg } from "./drawings.ts";
import { readPath } from "./svg.ts";

test.each([
  ["M 0.50, 0.50 L 9.00 -9.00 Z ", "M.5.5L9-9Z"],
  ["M1.0 0.5 2.50.50", "M1 .5 2.5.5"],
  ["M0 0a1 1 0 00.50 1", "M0 0a1 1 0 00.5 1"],
  ["M 1.0.5 L 1e-2 0.5", "M1.0.5L1e-2 .5"],
  ["M № 0.50 L -№ , №", "M№ .5L-№ №"],
  ["M №,№ L 1,-2", "M№,№L1-2"],
  ["M 1№ 0.50", "M 1№ 0.50"],
  ["M 0 0, L 1.0 1", "M 0 0, L 1.0 1"],
])("the path %s", (path, expected) => {
  expect(shortened(path.replaceAll("№", NUMBER_HOLE), readPath).replaceAll(NUMBER_HOLE, "№")).toBe(expected);
});

test("a file stays XML", () => {
  const file = `\xef\xbb\xbf<?xml version="1.0" encoding="UTF-8"?>\r\n<!-- by hand -->
<svg xmlns="http://www.w3.org/2000/svg"  viewBox="0 0 9.0 9.0">
  <style> .a { fill: #ff0000; } </style>
  <rect class="a" width="0.50" />
  <text xml:space="preserve">a  <tspan>b</tspan></text></svg>\n`;
  expect(shortenedSvg(file)).toBe(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><style>.a{fill:#f00}</style><rect class="a" width=".5"/><text xml:space="preserve">a  <tspan>b</tspan></text></svg>',
  );
});

test.each(["<style><![CDATA[ a { } ]]></style>", "<script> a </script>", '<g onclick="a()" />'])(
  "a file with %s stays as it is",
  (content) => {
    expect(shortenedSvg(`<svg> ${content} </svg>`)).toBe(`<svg> ${content} </svg>`);
  },
);
