// npm run test262 -- CHECKOUT [PART...]
// Runs the tests under CHECKOUT/test/language whose paths hold a PART, as written and with every rewrite forced on.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { asUnpacked } from "./compare.ts";
import { cook, EXACT_REWRITES, forced } from "./recipe.ts";
import { freshContext, withTimeout } from "./sandbox.ts";
import { permittedKind } from "./test262-kinds.ts";

const [checkout, ...parts] = process.argv.slice(2);
if (!checkout) throw new Error("Give the path of a checkout of github.com/tc39/test262.");

const TIMEOUT_MILLISECONDS = 10_000;
/** The harness catches what a test's callbacks throw. A program that did so itself would have a `try`. */
const CATCHES = "\n;try{assert(true)}catch{}";
const harness = new Map<string, Script>();

function listed(test: string, key: string): string[] {
  return new RegExp(`^${key}: *\\[(.*)\\]`, "m").exec(test)?.[1].split(/, */) ?? [];
}

/** Why the code fails, or nothing. The harness is outside code, so the test is built as with `--keep`. */
function failureOf(code: string, test: string): string {
  const context = freshContext();
  const isAsync = listed(test, "flags").includes("async");
  context.self = context;
  let printed = "never finished";
  context.print = (message: string) => {
    printed = message;
  };
  try {
    withTimeout(TIMEOUT_MILLISECONDS, () => {
      for (const name of [
        "assert.js",
        "sta.js",
        ...(isAsync ? ["doneprintHandle.js"] : []),
        ...listed(test, "includes"),
      ]) {
        const script = harness.get(name) ?? new Script(readFileSync(join(checkout, "harness", name), "utf8"));
        harness.set(name, script);
        script.runInContext(context);
      }
      new Script(code).runInContext(context);
    });
  } catch (error) {
    return `threw ${(error as Error | undefined)?.message}`;
  }
  return !isAsync || printed === "Test262:AsyncTestComplete" ? "" : printed;
}

function outcomeOf(path: string, test: string): string {
  const flags = listed(test, "flags");
  if (/^negative:/m.test(test) || flags.includes("module") || /\bimport\s*[(.]/.test(test))
    return "not run: a module or an early error";
  const code = (flags.includes("onlyStrict") ? '"use strict";\n' : "") + test + CATCHES;
  if (failureOf(code, test)) return "not run: fails in this Node as written";
  let failure: string;
  let text = "";
  try {
    const cooked = cook(
      { code, kind: "script", hot: [] },
      { ...forced(EXACT_REWRITES), keep: ["assert"], host: { globals: {}, runs: "once" }, walk: 0 },
    );
    text = cooked.text;
    failure = failureOf(asUnpacked(cooked), test);
  } catch (error) {
    failure = `crash: ${(error as Error).stack?.split("\n", 3).join(" ")}`;
  }
  if (!failure) return "same";
  const kind = permittedKind(path, test, failure);
  if (!kind) console.log(`${path}\n  ${failure}\n  ${text.slice(0, 600)}`);
  return kind ? `permitted: ${kind}` : "different";
}

// Many tests reject promises on purpose.
process.on("unhandledRejection", () => {});

const folder = join(checkout, "test", "language");
const tally: Record<string, number> = {};
for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
  if (!path.endsWith(".js") || path.includes("_FIXTURE")) continue;
  if (parts.length > 0 && !parts.some((part) => path.includes(part))) continue;
  const outcome = outcomeOf(path, readFileSync(join(folder, path), "utf8"));
  tally[outcome] = (tally[outcome] ?? 0) + 1;
  await new Promise(setImmediate);
}
console.table(tally);
process.exitCode = tally.different ? 1 : 0;
