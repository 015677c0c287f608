import { expect, test } from "vitest";
import { Notes, NUMBER_HOLE, shortened, TEXT_HOLE } from "./notes.ts";
import { readDeclarations, readSheet } from "./read.ts";

const holed = (text: string): string => text.replaceAll("№", NUMBER_HOLE).replaceAll("…", TEXT_HOLE);

test.each([
  ["\r\n margin : 0px ; /* why */ background: #FFFFFF;\r\n", "margin:0;background:#fff"],
  ["color: rgb( 255, 0, 0 ) !important; opacity: 1.00", "color:#f00!important;opacity:1"],
  ["content: '😀  0.50'; top: -0.50em", "content:'😀  0.50';top:-.5em"],
  ["transform: translate(№px, 0.0px)  scale(1.50);", "transform:translate(№px,0) scale(1.5)"],
  ["z-index: 1.0; flex: 1 0px; line-height: 0px", "z-index:1.0;flex:1 0px;line-height:0px"],
  [
    "width: calc( 0px  +  1.0px ); top: 0.№0px; left: №.50px",
    "width:calc(0px + 1.0px);top:0.№0px;left:№.50px",
  ],
  ["--a: 0.50,  1; --b: ; top: var( --a, 0.50px )", "--a:0.50,  1;--b: ;top:var( --a, 0.50px )"],
  ["border: 0.50px  …; … ; top: 0px", "border:0.50px  …;…;top:0"],
  ["margin: 1/* a */2", "margin:1/**/2"],
])("the declarations %j", (css, expected) => {
  expect(shortened(holed(css), readDeclarations)).toBe(holed(expected));
});

test.each([
  ["a > b ,\n c  :hover { top: 0px; }\n", "a>b,c :hover{top:0}"],
  [
    "@media (min-width: 0.50px) { #aabbcc { color: #aabbcc } }",
    "@media (min-width: 0.50px){#aabbcc{color:#abc}}",
  ],
  ["a { b :hover { top: 0 } }", "a{b :hover{top:0}}"],
  [".a\\31  b { top: 0 } .open  ", ".a\\31  b{top:0} .open  "],
])("the sheet %j", (css, expected) => {
  expect(shortened(css, readSheet)).toBe(expected);
});

test("a sheet names classes, ids and keyframes", () => {
  const notes = new Notes();
  readSheet(
    `.a:not(.b) #c[d=".e"] { color: #fff; fill: url(#f); mask: url(x.svg#g); animation: h 1s both; --x: i }
    @keyframes j { 0.5% { top: 0 } } .k\\:l, #1m {}`,
    notes,
  );
  expect(
    notes.all.mentions.map(({ kind, name, fixed }) => `${kind} ${name}${fixed ? " stays" : ""}`),
  ).toEqual([
    "class a",
    "class b",
    "id c",
    "id f",
    "id g stays",
    "keyframes h",
    "keyframes both stays",
    "keyframes j",
    "class k:l stays",
    "id 1m stays",
  ]);
});
