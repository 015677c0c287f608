import { expect, test } from "vitest";
import { compile } from "../../test/support/compile.ts";
import { fragileHints } from "./hints.ts";

const WORDS = Array.from({ length: 500 }, (_, index) => (index ** 3 % 40009).toString(36)).join(" ");
const FILES = { "main.js": `console.log("${WORDS}")` };
const allow = ["one-byte-charset"];

test("a one-byte charset waits for --allow, and a hint tells what it would save", async () => {
  const { job, optimised } = await compile(FILES, { target: "html", packer: "deflate" });
  const allowed = (await compile(FILES, { target: "html", packer: "deflate", allow })).optimised;
  expect([optimised.solution.packer, allowed.solution.packer]).toEqual(["deflate-utf-16", "deflate-linked"]);
  const saves = job.sizeOf(optimised) - job.sizeOf(allowed);
  expect(await fragileHints(job, optimised)).toContainEqual({ allow: allow[0], saves });
});

test("it is not used, even so, where the program could tell", async () => {
  const files = { "main.js": `${FILES["main.js"]}; location.href = "?" + prompt()` };
  const { optimised } = await compile(files, { target: "html", packer: "deflate", allow });
  expect(optimised.solution.packer).toBe("deflate-utf-16");
});

test.each([
  ["deflate-linked", "deflate-utf-16"],
  ["mix-comment", "mix-utf-16"],
  ["vote", "vote-utf-8"],
])("a lock that names %s builds with %s", async (packer, heir) => {
  const { job, optimised } = await compile(FILES, { target: "html" });
  const starts = [{ packer, decisions: optimised.solution.decisions, tuning: null }];
  expect((await job.optimise({ effort: "replay", starts })).solution.packer).toBe(heir);
});
