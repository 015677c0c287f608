import { execFileSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../test/support/folder.ts";
import { anyText, jobFor, packWith, SAMPLE } from "../../test/support/packing.ts";
import { BROWSER_NAMES } from "../platform/verdict.ts";
import { dwitter } from "../targets/dwitter.ts";
import { js1024 } from "../targets/js1024.ts";
import { openSession } from "../verify/session.ts";
import { fromUtf8 } from "./bytes.ts";
import { crush } from "./crush/crush.ts";
import { literal } from "./pasted/literal.ts";
import { RATES } from "./vote/rates.ts";
import { vote } from "./vote/vote.ts";

const texts = [SAMPLE, ...fc.sample(anyText, { seed: 1, numRuns: 12 })];

/** Holds the texts as they are, and logs a sum that any changed character would change. */
function checker(held: string[]): { program: string; log: string } {
  const sum = `[${held.map((text) => literal(text, '"'))}].join().split("").reduce((s,c)=>(s*31+c.charCodeAt())%1e9,0)`;
  return { program: `console.log(${sum})`, log: `${new Function(`return ${sum}`)()}` };
}

test("JavaScriptCore gives the exact text from every decoder", () => {
  const entries = [crush, vote, ...dwitter.packers].flatMap((packer) =>
    texts.map((text) => {
      const { program, log } = checker([text]);
      return { script: fromUtf8(packWith(packer, jobFor(program)).file), log };
    }),
  );
  for (const rates of RATES.keys()) {
    const { program, log } = checker([SAMPLE.slice(0, 400)]);
    entries.push({ script: fromUtf8(vote.pack(jobFor(program), { rates }).file), log });
  }
  const scripts = entries.map(({ script }) => script).join(";\n");
  const folder = folderWith({ "entries.js": `console={log:print};t=0;${scripts}` });
  const printed = execFileSync("jsc", [join(folder, "entries.js")], { encoding: "utf8" });
  expect(printed.trim().split("\n")).toEqual(entries.map(({ log }) => log));
});

describe.each(BROWSER_NAMES)("%s", (browser) => {
  test("gives the exact text from every decoder, in its host page", async () => {
    const { program, log } = checker(texts.slice(0, 5));
    const session = await openSession(browser);
    try {
      for (const packer of [crush, vote]) {
        for (const needs of [{}, { anyGlobal: true, ownScript: true }]) {
          const site = js1024.hostFile(packWith(packer, jobFor(program, needs)).file);
          expect(await session.replay(site, { frames: 2 })).toMatchObject({ logs: [log], errors: [] });
        }
      }
      const dweet = `if(frame==3)console.log(t*60|0,c.width,c.height,x.canvas==c,R(1.5,2,3),S(0),C(0),T(0)),${program}`;
      const sites = dwitter.packers.map((packer) => dwitter.hostFile(packWith(packer, jobFor(dweet)).file));
      for (const site of [...sites, dwitter.hostSource({ code: dweet, kind: "script", hot: [] })]) {
        const logs = ["2 1920 1080 true rgba(1,2,3,1) 0 1 0", log];
        expect(await session.replay(site, { frames: 4 })).toMatchObject({ logs, errors: [] });
      }
    } finally {
      await session.close();
    }
  });
});
