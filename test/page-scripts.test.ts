import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { summary } from "../src/cli/summary.ts";
import { build } from "../src/index.ts";
import { findTarget } from "../src/targets/index.ts";
import { folderWith } from "./support/folder.ts";
import { sessionForTests } from "./support/session.ts";

const session = await sessionForTests();

/** A string is a script, unless it starts with `<`. Spaces keep each page larger than its build. */
const pageOf = (parts: string[]): string =>
  parts
    .map((part) =>
      part.startsWith("<") ? part : `<script>${part.replaceAll("log(", "console.log(")}</script>`,
    )
    .join("") + " ".repeat(2000);

interface Built {
  logs: string[];
  errors: string[];
  text: string;
  reasons: string[];
  summary: string;
}

async function built(parts: string[], target = "js13k", packer = "deflate"): Promise<Built> {
  const entry = join(folderWith({ "index.html": pageOf(parts) }), "index.html");
  const emitMin = `${entry}.min`;
  const result = await build({
    entry,
    emitMin,
    target,
    packer,
    effort: "quick",
    verify: false,
  });
  const site = findTarget(target).hostFile(readFileSync(result.out));
  const { logs, errors } = await session.replay(site, { frames: 3 });
  const reasons = (result.apart ?? []).map(({ reason }) => reason);
  return { logs, errors, text: readFileSync(emitMin, "utf8"), reasons, summary: summary(result) };
}

const MODE = "(function(){return this===undefined})()";

test.each<[string, string[], string[], number?]>([
  [
    "a handler names what comes later",
    ["onload=()=>log(longName());document.title='a'", "function longName(){return 1}"],
    ["1"],
  ],
  [
    "a member is only called then",
    ["const longName={then(){log(1)}};longName.then()", "longName.then()"],
    ["1", "1"],
  ],
  [
    "a promise settles between them",
    ["let longName=1;Promise.resolve().then(()=>longName++)", "class A{static b=longName};log(A.b)"],
    ["2"],
  ],
  [
    "a microtask is queued under another name",
    ["var longName=self['queue'+'Microtask'];longName(()=>log(1))", "log(2)"],
    ["1", "2"],
  ],
  [
    "a later script settles an earlier one's promise",
    ["let longName;(async()=>{await new Promise(r=>longName=r);log(2)})()", "longName();log(1)", "log(3)"],
    ["1", "2", "3"],
  ],
  [
    "an observer is told between them",
    [
      "<body>",
      "const longName=new MutationObserver(()=>log(1));longName.observe(document.body,{attributes:true})",
      "document.body.title='a'",
      "log(2)",
    ],
    ["1", "2"],
  ],
  [
    "one is strict",
    [
      `function longName(){return ${MODE}}`,
      `"use strict";function own(a=1){return ${MODE}}\nconst [b]=[own()]`,
      `log(longName(),own(),b,${MODE})`,
    ],
    ["false true true false"],
  ],
  [
    "markup stands between them",
    [
      "const longName=()=>log(document.querySelectorAll('p').length);longName()",
      "<p>",
      "for(var i of[1])longName()\nvar j\n(log(i))",
      "<p>",
    ],
    ["0", "1", "1"],
  ],
  [
    "one only declares, before markup",
    ["const longName=()=>log(document.querySelectorAll('p').length)", "<p>", "longName()"],
    ["1"],
  ],
  [
    "one writes markup",
    [
      "const longName='<p id=a';document.write(longName)",
      "< >",
      "log(!!document.querySelector('p'),longName.length)",
    ],
    ["true 7"],
  ],
  ["one throws", ["let longName=1;if(Date.now())throw Error('no');longName=2", "log(longName)"], ["1"], 1],
  ["one calls what nothing defines", ["function longName(){log(1)}missing();log(0)", "longName()"], ["1"], 1],
  [
    "one misses an element",
    ["var longName=document.getElementById('none');longName.title=1", "log(longName)"],
    ["null"],
    1,
  ],
  [
    "one comes before its element",
    ["var longName=1;document.querySelector('#late').title=longName++", "log(longName)", "<p id=late>"],
    ["2"],
    1,
  ],
  [
    "the page listens for errors",
    [
      "<body>",
      "onerror=()=>(log('error'),true)",
      "var longName=1;document.getElementById('none').title=longName++;log(0)",
      "log(longName)",
    ],
    ["error", "2"],
  ],
])("scripts are one program where %s", async (_, parts, logs, errors = 0) => {
  const result = await built(parts);
  expect(result).toMatchObject({ logs, reasons: [], errors: { length: errors } });
  expect(result.text).not.toContain("longName");
});

test.each<[string, string[], string[], RegExp]>([
  [
    "asks for a later function",
    ["log(typeof later)", "function later(){}"],
    ["undefined"],
    /later may be used/,
  ],
  [
    "asks the window for it",
    ["const has=k=>k in self;log(has('later'))", "var later"],
    ["false"],
    /later may be used/,
  ],
  [
    "asks in a microtask",
    ["queueMicrotask(()=>{try{later}catch(e){log(e.name)}})", "let later=1;log(later)"],
    ["ReferenceError", "1"],
    /later may be used/,
  ],
  [
    "assigns a later variable",
    ["later=1", "let later=2;log(later,self.later)"],
    ["2 1"],
    /later may be used/,
  ],
  [
    "calls a function that is declared again",
    ["function f(){log(1)}f()", "function f(){log(2)}f()"],
    ["1", "2"],
    /f may/,
  ],
  ["declares a name again", ["let a=1", "let a=2;log(0)", "log(a)"], ["1"], /declares a again/],
])("a script stays apart where one %s", async (_, parts, logs, reason) => {
  expect(await built(parts)).toMatchObject({ logs, reasons: [expect.stringMatching(reason)] });
});

test.each([
  ["js13k", "mix"],
  ["html", "mix"],
])("later scripts keep their turns behind the decoder of %s and %s", async (target, packer) => {
  const first = "const count=()=>log(document.querySelectorAll('p').length);queueMicrotask(count)";
  const deferred = "<script type=module>count();console.log(document.readyState)</script>";
  const result = await built([deferred, first, "<p>", "count()", "<p>"], target, packer);
  expect(result).toMatchObject({ logs: ["0", "1", "2", "interactive"], errors: [], reasons: [] });
});

test("a decoder that runs after the page has loaded can't give microtasks their turn", async () => {
  await expect(built(["queueMicrotask(()=>log(1))", "log(2)"], "html", "deflate")).rejects.toThrow(/deflate/);
});

test("a script that stays apart is optimised, is in the summary, and is emitted", async () => {
  const first = "function unused(){log('dead')}const privateName='marker';log(privateName,typeof later)";
  const result = await built([first, `function later(){}log(${"1+".repeat(60)}1)`]);
  expect(result.logs).toEqual(["marker undefined", "61"]);
  expect(result.text).toMatch(/marker.*61/s);
  expect(result.text).not.toMatch(/dead|privateName/);
  expect(result.summary).toMatch(/stay apart.*\n.*index\.html:1 \(\d+ characters\): later may be used/);
});

test.each([
  ["", "js13k", "deflate"],
  ["defer", "js13k", "mix"],
  ["", "intro", "deflate"],
])("a script from a file finds its address: %s %s %s", async (timing, target, packer) => {
  const folder = folderWith({
    "index.html": `<script ${timing} src="js/main.js?v=2"></script><p>text`,
    "js/main.js": `"use strict"; const { src } = self.document.currentScript;
      console.log(src.replace(location.href.replace(/[^/]*$/, ""), ""), ${MODE});`,
  });
  const { out } = await build({
    entry: join(folder, "index.html"),
    target,
    packer,
    effort: "quick",
    verify: false,
  });
  const { logs, errors } = await session.replay(findTarget(target).hostFile(readFileSync(out)), {
    frames: 3,
  });
  expect({ logs, errors }).toEqual({ logs: ["js/main.js?v=2 true"], errors: [] });
});
