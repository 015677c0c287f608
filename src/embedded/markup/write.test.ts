import fc from "fast-check";
import { parse, serialize } from "parse5";
import { expect, test } from "vitest";
import { parseMarkup } from "./parse.ts";
import { shortestMarkup } from "./write.ts";

function shortened(markup: string): string | undefined {
  const { root, doctype } = parseMarkup(markup);
  const short = shortestMarkup(root, doctype);
  return short === undefined ? undefined : doctype + short;
}

test.each([
  ["<html><head></head><body><ul><li>a</li><li>b</li></ul><p>c</p></body></html>", "<ul><li>a<li>b</ul><p>c"],
  ["<label><p>a</p></label><b>b</b>", "<label><p>a</p></label><b>b"],
  ["<p>a</p><table></table>x", "<p>a</p><table></table>x"],
  ["<!doctype html><p>a</p><table></table>x", "<!doctypehtml><p>a<table></table>x"],
  [
    '<svg viewBox="0 0 1 1"><use xlink:href="#a"></use></svg>x',
    '<svg viewBox="0 0 1 1"><use xlink:href=#a /></svg>x',
  ],
  [
    '<a href="?a=1&b=2&amp;copy" hidden="">1 &lt; 2 &amp;lt; &lt;b',
    "<a href=?a=1&b=2&#38copy hidden>1 < 2 &amp;lt; &ltb",
  ],
  ["<form><div></form><form>", undefined],
])("%s becomes %s", (markup, expected) => {
  expect(shortened(markup)).toBe(expected);
});

const TAGS =
  "p b li ul dd table tr td caption select option pre textarea svg title template noscript label h1".split(
    " ",
  );
const OTHERS = [" ", "\n", "x", "&amp;", "lt;", "&lt;", "<!--c-->", "<br>", `<i title='" &amp;lt'>`, "<g/>"];

test("any markup that is shortened parses as it did", () => {
  const piece = fc.constantFrom(...TAGS.flatMap((tag) => [`<${tag}>`, `</${tag}>`]), ...OTHERS);
  const property = fc.property(fc.array(piece, { maxLength: 14, size: "max" }), (pieces) => {
    const markup = pieces.join("");
    const short = shortened(markup);
    fc.pre(short !== undefined);
    expect(serialize(parse(short))).toBe(serialize(parse(markup)));
  });
  fc.assert(property, { seed: 1, numRuns: 2000, maxSkipsPerRun: 0.02 });
});
