// Generated styles, paths and markup, each given to a browser as it was written and as it is shortened.
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Notes, shortened } from "../src/embedded/css/notes.ts";
import { readDeclarations, readSheet, readValue } from "../src/embedded/css/read.ts";
import { UNSEEN } from "../src/embedded/markup/drawings.ts";
import { readMarkup } from "../src/embedded/markup/read.ts";
import { readPath } from "../src/embedded/markup/svg.ts";
import { sharedBrowser } from "./support/browser.ts";

const browser = sharedBrowser();
const numRuns = Number(process.env.RESPELLED_RUNS ?? 600);

const oneOf = (words: string, between = " "): fc.Arbitrary<string> =>
  fc.constantFrom(...words.split(between));
const joined = (...parts: fc.Arbitrary<string>[]): fc.Arbitrary<string> =>
  fc.tuple(...parts).map((texts) => texts.join(""));
const some = (part: fc.Arbitrary<string>, maxLength: number): fc.Arbitrary<string> =>
  fc.array(part, { minLength: 1, maxLength, size: "max" }).map((texts) => texts.join(""));

const gap = oneOf("| | |\n  |/**/| /* a */ ", "|");
const number = oneOf("0 0.0 1.0 0.50 -0.50 -0.0 10.250 .30 1 00.1 0.777 2e1");
const length = joined(number, oneOf("px px % em s deg "));
const colour = fc.oneof(
  oneOf("#ffffff|#FF0000|#11223344|#123456|red|rgb(255, 0, 17)|rgb(300,0,0)|rgb(1 2 3)|ff0000", "|"),
  joined(
    oneOf("rgba(1, 2,3,|rgba( 1.50,2,3 ,|hsla(10, 20%, 30.0%, |rgb(1 2 3 / ", "|"),
    number,
    gap,
    oneOf(")"),
  ),
);
const call = joined(
  oneOf("calc( translate( scale( blur( var(--a, linear-gradient( steps( rotate("),
  some(joined(gap, fc.oneof(length, colour), gap, oneOf(",|,||+|*|/", "|")), 1),
  length,
  oneOf(")"),
);
const value = some(
  joined(gap, fc.oneof(length, length, colour, call, oneOf("solid , / !important 'a b"))),
  2,
);
const property = oneOf(
  "margin top width color background border opacity z-index flex line-height transform box-shadow --a font-size filter transition border-radius gap fill scale outline letter-spacing inset",
);
const declarations = some(joined(gap, property, gap, oneOf(":"), value, gap, oneOf("; ; ; ;; ")), 3);
const selector = some(joined(gap, oneOf("a .b #c > + ~ , :hover * [d='e'] :is(a,.b) :nth-child(2n+1) &")), 3);
const sheet = some(joined(selector, gap, oneOf("{"), declarations, oneOf("} } } a{}}"), gap), 2);

const comma = oneOf(" | | |,|, |\n|", "|");
const pair = joined(number, comma, number, comma);
const step = fc.oneof(
  joined(oneOf("L|l |T|", "|"), pair),
  joined(oneOf("h|V ", "|"), number, comma),
  joined(oneOf("a5 5 |A 3,4 ", "|"), number, oneOf(" 0 1 | 01| 1,0| 0 0", "|"), pair),
  oneOf("z|Z ", "|"),
);
const path = joined(oneOf("M| M ", "|"), pair, some(step, 4));

const markup = some(
  oneOf(
    `<div>|</div>|<p>|</p>|<b>|</b>|<li>|</li>|<pre>|</pre>|<br />|<svg width="9.0">|</svg>|<g>|</g>|<path d="M 0 0" />|<text y="9">|</text>|<!-- a -->|<i class="a"  title='b c' >|</i>|<input value="a"/>|<textarea>|</textarea>|<table><tr><td>|</td>|<td>|<style> b { top: 0px } </style>|a|b c|&amp|;|<| |\n  | |\n`,
    "|",
  ),
  9,
);

const VIEW = { ...UNSEEN, showsSpace: false, restyles: false };

/** The elements with their boxes, and the place of every letter. */
const LAYOUT = `(text) => { box.innerHTML = text; const seen = [], walker = document.createTreeWalker(box, 5), range = new Range();
  const place = (thing) => { const { x, y, width, height } = thing.getBoundingClientRect(); return width ? [x, y, width, height].map(Math.round) : 0 };
  for (let node; (node = walker.nextNode()); ) {
    if (node.localName) seen.push(node.localName, node.parentNode.localName, node.className + "", node.title, node.value, node.localName == "br" || place(node));
    else if (node.parentNode.localName != "style") for (const { 0: letter, index } of node.data.matchAll(/\\S/g))
      range.setStart(node, index), range.setEnd(node, index + 1), seen.push(letter, node.parentNode.localName, place(range));
  } return seen.join() }`;

test.each<[string, fc.Arbitrary<string>, (text: string, notes: Notes) => void, string]>([
  ["declarations", declarations, readDeclarations, "(text) => (box.style.cssText = text, box.style.cssText)"],
  [
    "colours",
    joined(gap, colour, gap),
    (text, notes) => readValue("color", text, notes),
    "(text) => (box.style.color = 'tan', box.style.color = text, box.style.color)",
  ],
  [
    "sheets",
    sheet,
    readSheet,
    "(text) => { const sheet = new CSSStyleSheet(); sheet.replaceSync(text); return [...sheet.cssRules].map((rule) => rule.cssText).join() }",
  ],
  [
    "paths",
    path,
    readPath,
    "(text) => (line.setAttribute('d', text), getComputedStyle(line).d + line.getTotalLength())",
  ],
  ["markup", markup, (text, notes) => readMarkup(text, { view: VIEW }, notes), LAYOUT],
])("a browser makes the same of shortened %s", async (_, texts, read, observe) => {
  const pairs = fc.sample(texts, { numRuns, seed: numRuns }).map((text) => [text, shortened(text, read)]);
  const changed = pairs.filter(([text, short]) => text !== short);
  expect(changed.length).toBeGreaterThan(numRuns / 3);
  const bytes = new TextEncoder().encode("<div id=box></div><svg><path id=line /></svg>");
  const page = await browser.open(`${browser.serve({ "index.html": { bytes } })}index.html`);
  const differing = await page.evaluate(
    `${JSON.stringify(changed)}.map((pair) => [...pair, ...pair.map(${observe})]).filter(([, , one, other]) => one != other).slice(0, 6)`,
  );
  expect(differing).toEqual([]);
});
