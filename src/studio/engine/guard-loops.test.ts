import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { parseAs } from "../../text/syntax.ts";
import { LOOP_GUARD } from "../frame/names.ts";
import { guardLoops } from "./guard-loops.ts";

const guarded = (code: string): string => guardLoops(parseAs(code, ["script"], () => undefined)).code;

test.each([
  "n=0;outer:again:for(i=0;i<3;i++)for(j=0;j<3;j++){if(j>i)continue outer;n+=j}n",
  "n=0;if(n)for(;;);else while(n<3)n++\nn",
  "n=0;do n++;while(n<3)n",
  "n=0;for(;n<2;)n++;for(;n<5;)n++;n",
  "n='';for(k in{a:1,b:2})for(const v of[1,2])n+=k+v;n",
  "f=[];for(let i=0;i<2;i++){let i2=i;f.push(()=>i+i2)}f[1]()",
  "Function('n','for(;n<4;)n++;return n // the end')(1)",
  "eval(`for(n=0;n<'\\x33';)n++;n`)",
])("guards leave the result of %j alone", (code) => {
  let turns = 0;
  expect(runInNewContext(guarded(code), { [LOOP_GUARD]: () => turns++ })).toBe(runInNewContext(code));
  expect(turns).toBeGreaterThan(1);
});

test.each([
  ["n=1;for(;;);", "for"],
  ["n=1;while(n){continue}", "while"],
  ["n=1;do;while(n)", "do"],
  ["n=[1];for(v of n)n.push(v)", "for"],
  ["n=1;setInterval('for(;;);',9)", "setInterval"],
])("the endless loop of %j meets the guard, with its place", (code, place) => {
  let turns = 0;
  const guard = (loop: number): void => {
    if (++turns > 100) throw new Error(`at ${loop - 1}.`);
  };
  const context = { [LOOP_GUARD]: guard, setInterval: (text: string) => runInNewContext(text, context) };
  expect(() => runInNewContext(guarded(code), context, { timeout: 60_000 })).toThrow(
    `at ${code.indexOf(place)}.`,
  );
});

test("a string that is not code is left for the browser to refuse", () => {
  expect(guarded("setTimeout('for(')")).toBe("setTimeout('for(')");
});
