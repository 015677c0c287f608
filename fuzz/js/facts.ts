import { analyseFlow } from "../../src/js/analysis/flow.ts";
import { print } from "../../src/js/print/index.ts";
import type * as T from "../../src/js/syntax/tree.ts";
import type { Program } from "../../src/program/program.ts";
import type { Check } from "./failure.ts";
import { instrument, PROBE, type Probe } from "./instrument.ts";
import { describeFact, Membership } from "./membership.ts";
import { scriptFor } from "./recipe.ts";
import { behaviourOf, differenceOf } from "./sandbox.ts";

/** How much of the source to quote, from where a node starts. */
const QUOTED_LENGTH = 40;

/** Runs the program with a probe around each expression. Each value has to lie within what the analysis said. */
export const checkFacts: Check = (program, expected, recipe, timeout) => {
  const { root, surroundings } = scriptFor(program, recipe);
  analyseFlow(root, surroundings);
  const { broken, behaviour } = runAgainstFacts(root, program, timeout);
  const difference = broken ?? differenceOf(expected, behaviour)?.replace(/^/, "probed ");
  return difference === undefined ? undefined : { difference };
};

/** Instruments an analysed tree and runs it. `broken` tells of the first fact that didn't hold. */
export function runAgainstFacts(
  root: T.FunctionNode,
  { code, page }: Pick<Program, "code" | "page">,
  timeout?: number,
) {
  const probes = instrument(root);
  const membership = new Membership();
  let broken: string | undefined;
  const probe = (index: number, value: unknown): unknown => {
    const fault = broken ? undefined : faultAt(probes[index], value, membership);
    if (fault) {
      const { type, at } = probes[index].node;
      broken = `fact: the ${type} at ${JSON.stringify(code.slice(at, at + QUOTED_LENGTH))} ${fault}`;
    }
    return value;
  };
  const behaviour = behaviourOf({ code: print(root), kind: "script", page }, timeout, { [PROBE]: probe });
  return { broken, behaviour };
}

function faultAt({ node, sees }: Probe, value: unknown, membership: Membership): string | undefined {
  if (sees === "entry")
    return (node as T.FunctionNode).usage?.reached ? undefined : "runs, but isn't reached";
  if (!node.holds) return "runs, but has no fact";
  if (sees === "literal") membership.tag(value as object, node.holds);
  if (membership.allows(node.holds, value)) return undefined;
  return `gives ${membership.describe(value)}, but holds ${describeFact(node.holds)}`;
}
