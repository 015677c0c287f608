import { createContext, runInContext } from "node:vm";
import { join } from "pathe";
import { describe, expect, test } from "vitest";
import { oneThread } from "../../../test/support/compile.ts";
import { folderWith } from "../../../test/support/folder.ts";
import { crushed, shifted } from "../../../test/support/packed.ts";
import { fromUtf8 } from "../../packers/bytes.ts";
import { js1k } from "../../targets/js1k.ts";
import { type Finished, openFinished } from "./open.ts";

function open(code: string, platform = oneThread): Promise<Finished | undefined> {
  return openFinished(join(folderWith({ "entry.js": code }), "entry.js"), platform, js1k);
}

async function unpacked(code: string): Promise<string> {
  const finished = await open(code);
  expect(finished?.wasPacked).toBe(true);
  return fromUtf8(finished?.unpacked.get(finished.entry) as Uint8Array);
}

/** What a script logs, with its timers, beside a host's `var a`. */
function logsOf(code: string): unknown[] {
  const logs: unknown[] = [];
  const timers: (string | (() => void))[] = [];
  const context = createContext({
    log: (value: unknown) => logs.push(value),
    setInterval: (task: string) => timers.push(task),
  });
  runInContext("var a = 'host', window = this", context);
  runInContext(code, context);
  for (const task of [...timers, ...timers]) typeof task === "string" ? runInContext(task, context) : task();
  return logs;
}

const HELLO = 'log("some words to look for")';

describe("the unpacked script behaves like the packed one", () => {
  test.each([
    ["substitution", crushed(HELLO)],
    ["a made function", `eval(${shifted(HELLO)})`],
    ["an indirect eval", crushed(HELLO, "(0,eval)(_)")],
    ["Function", crushed(`${HELLO};return`, "Function(_)()")],
    [
      "one packer inside another",
      `eval(${shifted(crushed(crushed(HELLO).replaceAll("x01", "x02").replaceAll("u0001", "u0002")))})`,
    ],
    ["code before and after", `log(1);BUILD=7;${crushed(`${HELLO};log(BUILD)`)},log(2)`],
    ["a launch in a sequence", `log(1),eval(${shifted(HELLO)}),log(2)`],
    [
      "a variable of the decoder's from an earlier statement",
      `n=1;log(0);k=2;${crushed(HELLO, "eval(_.slice(k-2))")}`,
    ],
    ["with(Math)", crushed(`${HELLO};log(cos(0))`, "with(Math)eval(_)")],
    ["a timer as the loop", `${crushed(`${HELLO};log(t++)`, "t=0;setInterval(_,33)")}`],
    ["a timer whose variables last", crushed(`${HELLO};var n=-~n;log(n)`, "setInterval(_,33)")],
    ["a timer around the eval", `setInterval(()=>eval(${shifted(`${HELLO};var n=-~n;log(n)`)}),9)`],
    ["the decoder's last match", crushed(`${HELLO};log(G)`)],
    ["the same, read by a function", crushed(`f=()=>log(G);${HELLO};f();G=1`)],
    ["the same, assigned only on a branch", crushed(`${HELLO};if(a=="")G=1;log(G)`)],
    ["the same, on the window", crushed(`${HELLO};log(window.G)`)],
    ["the same, declared again", crushed(`var G;${HELLO};log(G)`)],
    ["the same, assigned in strict code", crushed(`${HELLO};new class{constructor(){G=2}}`)],
    ["a let with the name of a leftover", crushed(`let G=3,_=4;${HELLO};log(G+_)`)],
    ["a function with the name of a leftover", crushed(`${HELLO};log(typeof G);function G(){}`)],
    ["a let with the name of the host's variable", crushed(`let a=2,b={a};${HELLO};log(b.a+a)`)],
    ["a let that later code must not see", `${crushed(`const k=2;${HELLO}`)};log(typeof k)`],
    ["a var that later code must see", `${crushed(`var k=2;${HELLO}`)};log(k)`],
    [
      "a strict program",
      `${crushed(`"use strict";var k=2;${HELLO};log(function(){return this}())`)};log(typeof k)`,
    ],
    ["a comment at the end", `${crushed(`${HELLO}//end`)};log(2)`],
    ["NUL and half a pair", crushed(`${HELLO};log("\0\ud800\\\\\0")`)],
  ])("%s", async (_name, code) => {
    const text = await unpacked(code);
    expect(text).toContain("some words to look for");
    expect(text).not.toMatch(/shift\(\)|Uint16Array/);
    expect(logsOf(text)).toEqual(logsOf(code));
  });
});

test("the decoder's text stays only for a program that may read it", async () => {
  const reading = crushed(`${HELLO};log(_.length)`);
  expect(logsOf(await unpacked(reading))).toEqual(logsOf(reading));
  for (const own of ["_=1;log(_)", "f=()=>log(_);_=1;f()", "for(_ of[1])log(_)", "[1].map(_=>log(_))"])
    expect((await unpacked(crushed(`${HELLO};${own}`))).match(/some words/g), own).toHaveLength(1);
});

test("a decoder stays if the program needs what can't be written out", async () => {
  const finished = await open(crushed(`${HELLO};log(T[0])`, "T=new Uint8Array(9);eval(_)"));
  expect(finished).toMatchObject({ wasPacked: false, notices: [expect.stringContaining("may use the T")] });
});

test.each([
  ["asks what its host has", crushed(HELLO, "eval(typeof innerWidth=='undefined'?_:'')")],
  ["catches the lack of it", crushed(HELLO, "try{innerWidth}catch{};eval(_)")],
  ["uses chance", crushed(HELLO, "eval(_+';'+Math.random())")],
  ["uses the clock", crushed(HELLO, "eval(_+';'+Date.now())")],
  ["adds to a built-in", crushed(HELLO, "Array.prototype.last=1;eval(_)")],
  ["reaches for Node", crushed(HELLO, "eval(_+this.constructor.constructor('return process')().pid)")],
  ["only pieces a text together", `n=3;eval(${JSON.stringify(`${HELLO};log`)}+"("+n+")")`],
])("code that %s is no decoder", async (_name, code) => {
  expect(await open(code)).toBeUndefined();
});

test.each([
  ["time", "for(;;);"],
  ["time", "try{for(;;);}catch{}"],
  ["memory", "T=new Uint8Array(2e9);"],
])("a decoder that takes too much %s is stopped", async (what, statement) => {
  const finished = await open(crushed(HELLO, `${statement}eval(_)`));
  expect(finished).toMatchObject({ wasPacked: false, notices: [expect.stringContaining(`more ${what}`)] });
});

test("a decoder that swells past the limit is refused", async () => {
  await expect(open(crushed(HELLO, "eval(_.repeat(1e6))"))).rejects.toThrow("limit of 4 MB");
});

test("an ordinary source starts no sandbox", async () => {
  const platform = { ...oneThread, workers: () => expect.unreachable() };
  const shader = JSON.stringify("void main(){gl_FragColor=vec4(1);}".repeat(9));
  for (const code of [
    `s=${shader};function loop(){}setInterval(loop,9)`,
    "for(s='',i=9;i--;)s+='<p style=color:red>'+i;document.write(s)",
    'setInterval("log(1);log(2);log(3)",9)',
  ])
    expect(await open(code, platform)).toBeUndefined();
});
