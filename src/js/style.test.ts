import { expect, test } from "vitest";
import { html } from "../targets/html.ts";
import { readScript } from "./script.ts";
import { STYLE, STYLES } from "./style.ts";
import { ScriptSubject } from "./subject.ts";

const step = (index) =>
  `let count${index}=0;addEventListener("e${index}",()=>{let size=Math.random();3<++count${index}&&console.log(2*size,size)});`;
const programOf = (steps) => Array.from({ length: steps }, (_, index) => step(index)).join("");

function subjectOf(code, style) {
  const settings = { rewrite: true, keep: [], allow: [], disable: ["aliases", "with-math"] };
  return new ScriptSubject(readScript({ code, kind: "script", hot: [] }, html, settings), { [STYLE]: style });
}

test("a regular text has ifs, its constants on the right, and names by kind in the order of their first use", () => {
  const text = subjectOf(programOf(2), STYLES.regular).print();
  expect(text).toMatch(/^Pa=0;.*if\(\+\+Pa>3\)\{console.log\(A\*2,A\)\}.*Pb=0;.*if\(\+\+Pb>3\)/);
});

test("a program is regular by itself only if its live code is long", () => {
  const isRegular = (code) => subjectOf(code, STYLES.regularIfLong).print().includes("if(");
  expect(isRegular(programOf(3))).toBe(false);
  expect(isRegular(programOf(160))).toBe(true);
  expect(isRegular(`${programOf(3)}function unused(){${programOf(160)}}`)).toBe(false);
});

test("the other style is a trial, which forgets what was chosen for this one and can be taken back", () => {
  const subject = subjectOf(programOf(60), STYLES.brief);
  const brief = subject.print();
  const undo = subject.attempt(subject.trials().find(({ key }) => key === STYLE));
  expect(subject.print()).toBe(subjectOf(programOf(60), STYLES.regular).print());
  undo();
  expect(subject.print()).toBe(brief);
});

test("a short program spends no trial on it", () => {
  const keys = subjectOf(programOf(2), STYLES.brief)
    .trials()
    .map(({ key }) => key);
  expect(keys).toContain("names");
  expect(keys).not.toContain(STYLE);
});
