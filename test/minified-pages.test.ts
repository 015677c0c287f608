// Pages that look at themselves, each run as its author wrote it and as it is built.
import { expect, test } from "vitest";
import { toUtf8 } from "../src/packers/bytes.ts";
import type { Site } from "../src/platform/site.ts";
import { js13k } from "../src/targets/js13k.ts";
import { sharedBrowser } from "./support/browser.ts";
import { compile } from "./support/compile.ts";

const browser = sharedBrowser();

/** Where each element and each word of the body lies, and what the page's script reported. */
const SURVEY = `JSON.stringify([self.told, [...document.body.querySelectorAll(":not(script, style, link)")].map((element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  const { color, backgroundImage } = getComputedStyle(element);
  return [element.localName, element.parentNode.localName, x, y, width, height, color, backgroundImage].join();
})], null, 1)`;

async function surveyOf(files: Site["files"]): Promise<unknown> {
  const page = await browser.open(`${browser.serve(files)}index.html`);
  return page.evaluate(SURVEY);
}

const PAIR = "<div id=box>\n  <b>one</b>\n  <!-- note -->\n  <b>two   words</b>\n</div>";
const BLOCKS = "<div id=box>\n  <p>one</p>\n  <p>two</p>\n</div>";
const SHEET =
  "<style id=css>\n/* ink */ .a { color: #ff0000 } .b { color: red } .c {}\n</style><p class=b id=t>x</p>";

test.each<[name: string, markup: string, script: string, others?: Record<string, string>]>([
  ["an end tag that is not implied", "<label><p>Sound</p></label><b>next</b><a><li>x</li></a><i>y</i>", ""],
  ["a table after a paragraph, in quirks mode", "<p>a</p><table><tr><td>b</td></tr></table><p>c</p>", ""],
  ["a fallback in the head", "<head><noscript><img src='data:,' alt=no></noscript></head><p>a</p>", ""],
  [
    "text in a drawing",
    '<svg width=300 height=60>\n <text y=20 xml:space="preserve">HP    10</text>\n <text y=40><tspan>a</tspan> <tspan>b</tspan></text></svg>',
    "",
  ],
  [
    "space beside a hidden block",
    "<b>a</b> <div hidden></div> <b>b</b> <p style=float:left></p> <b>c</b>",
    "",
  ],
  ["space that makes an element not empty", "<style>p:empty{height:9px}</style><p> </p><p></p>", ""],
  ["space before generated content", '<style>p::after{content:"x"}p{float:left}</style><p>a\n</p>', ""],
  ["space that a script shows", PAIR, 'box.style.whiteSpace = "pre"'],
  ["space that a script's sheet shows", PAIR, 'document.body.style.cssText = "white-space: " + "pre-wrap"'],
  [
    "space between blocks that a script lines up",
    BLOCKS,
    'for (const p of box.children) p.style.display = "inline"',
  ],
  [
    "space before what a script adds",
    "<canvas></canvas>\n",
    'document.body.append(document.createElement("canvas"))',
  ],
  ["space after what a script puts first", PAIR, 'box.prepend("zero")'],
  ["a level in hidden text", "<div id=level hidden>\n##  #\n#   #\n</div>", "tell(level.innerText)"],
  ["nodes", PAIR, "tell([...box.childNodes].map((node) => node.nodeValue))"],
  ["nodes that are taken apart", PAIR, "const { firstChild } = box; tell(firstChild.data)"],
  ["text under a key in a variable", PAIR, 'for (const key of ["textContent"]) tell(box[key])'],
  [
    "text under a key that is put together",
    PAIR,
    'const get = (node, kind) => node["inner" + kind]; tell(get(box, "HTML"))',
  ],
  [
    "text under a key that is decoded",
    PAIR,
    'tell(document.getElementById("box")[atob("dGV4dENvbnRlbnQ=")])',
  ],
  ["text that evaluated code reads", PAIR, 'tell(eval("box.text" + "Content"))'],
  ["text that a handler reads", "<p id=p onclick='tell(textContent)'> a  b </p>", "p.click()"],
  [
    "the spelling of attributes",
    '<input id=i class=" a  b" accept="a, b" size=010 disabled=disabled style="top : 0 ;" datax="a&amp;lt" title="\'&quot; &#13;">',
    "tell([...i.attributes].map(({ name, value }) => name + value))",
  ],
  [
    "an attribute that a selector matches",
    '<style>[style="top: 0"]{color:red}</style><p style="top: 0">a</p>',
    "",
  ],
  [
    "custom properties",
    "<style>:root{--ink:#ff0000;--speed:0.50;--pair:'a',  1000ms;--set:{a:b}}</style><p style='--x: 0.0  1'>",
    'tell(["--ink", "--speed", "--pair", "--set", "--x"].map((key) => getComputedStyle(document.querySelector("p")).getPropertyValue(key)))',
  ],
  ["a gradient", "<style>p{background:linear-gradient(red 0%, blue 100%)}</style><p>a</p>", ""],
  [
    "rules by index",
    SHEET,
    'const { cssRules } = css.sheet; cssRules[1].style.color = "blue"; tell(cssRules.length)',
  ],
  ["a sheet's text", SHEET, "tell(css.textContent)"],
  [
    "rules after an import",
    '<link rel=stylesheet href="a.css"><p>a</p>',
    "onload = () => tell([...document.styleSheets[0].cssRules].map(({ type }) => type))",
    { "a.css": '@import "b.css"; i { top: 0 }', "b.css": "p { color: red } b { top: 0 }" },
  ],
  [
    "imports with conditions, a circle and an open end",
    '<link rel=stylesheet href="a.css"><p>a</p><b>b</b><i>c</i>',
    "",
    {
      "a.css": '@import "b.css" print; @import "c.css"; @import url("d.css"); i { color: green }',
      "b.css": "p { color: red }",
      "c.css": "b { color: blue",
      "d.css": '@import "a.css"; b::before { content: "</style>" }',
    },
  ],
  [
    "what a sheet that stays apart loads",
    '<link id=theme rel=stylesheet href="css/a.css"><img src="big.svg"><p>a</p>',
    "",
    {
      "css/a.css": "p { float: left } p::before { content: url(../big.svg) }",
      "big.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>${" ".repeat(2000)}`,
    },
  ],
  [
    "a link that a script switches off",
    '<link id=theme rel=stylesheet href="a.css"><meta charset=utf-8><p>a</p>',
    'theme.disabled = true; tell([theme.localName, document.querySelectorAll("meta, link").length])',
    { "a.css": "p { color: red }" },
  ],
])("a built page keeps %s", async (_, markup, script, others = {}) => {
  const tell = "function tell(value) { self.told = value }";
  const contents = { "index.html": `${markup}<script>${tell}${script}</script>\n`, ...others };
  const { optimised } = await compile(contents, { target: "js13k", packer: "deflate" });
  const files = Object.entries(contents).map(([name, text]) => [name, { bytes: toUtf8(text) }]);
  const expected = await surveyOf(Object.fromEntries(files));
  expect(await surveyOf(js13k.hostFile(optimised.packed.file).files)).toBe(expected);
  expect(String(expected).startsWith("[\n null")).toBe(!script.includes("tell") && !markup.includes("tell"));
});
