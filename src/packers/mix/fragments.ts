/**
 * The decoder, as fragments in which `$name` is a variable. The encoder runs them too, with a coder of
 * its own. `**` is the only operation whose result may differ between engines.
 *
 * $text     the text so far            $time     counts characters, from $scale on
 * $symbol   a 1 and the bits so far    $table    nodes and sets of weights, by key
 * $nodes    a node for each context    $inputs   what the nodes say, positive for a 0
 * $sets     a set for each selector    $sum      the weighted inputs: a multiple of log2 of the odds against a 1
 * $chance   of a 1, then its error     $stack    the nested signals at each open bracket
 */
import { nodeFragments, shortNumber } from "./nodes.ts";
import type { Outline } from "./outline.ts";
import { needsPlainLoops } from "./pace.ts";
import { keyOf, stateOf } from "./state.ts";
import { inputsPerContext, type Tuning } from "./tuning.ts";

/** Probabilities are whole multiples of one in this. */
export const SCALE = 65536;

/** The part that reads the payload. */
export interface Coder {
  /** Variables that have to start empty, and other assignments to make first. */
  empty: string[];
  setUp: string[];
  /** The condition and the body of a loop that runs before each bit. */
  hungry: string;
  feed: string;
  /** Sets `$chance` from `$sum`, then sets `$bit` and takes it from `$chance`. */
  code: string;
}

export interface Program {
  /** Ends in `;` or `}`. */
  loop: string;
  /** The expression that gives the text after the loop. */
  result: string;
}

/** The head of the loop over the characters, and a way to list keys within it. */
function characterLoop(
  tuning: Tuning,
  outline: Outline,
  coder: Pick<Coder, "empty" | "setUp">,
): { head: string; keys: (lines: string[][]) => string } {
  const state = stateOf(tuning, outline);
  const empty = [...coder.empty, "$text", ...state.variables].join("=");
  const setUp = [
    ...coder.setUp,
    "$table=[]",
    `${outline.store === "pool" ? "$used=" : ""}$scale=$time=${SCALE}`,
    `${empty}=""`,
  ];
  return {
    head: `for(${setUp};$time++<${SCALE + outline.length};${state.update})`,
    keys: (lines) => `[${lines.map((names) => keyOf(names, state.reads))}]`,
  };
}

export function assemble(tuning: Tuning, outline: Outline, coder: Coder, nodeCount: number): Program {
  const { rates, contexts, selectors } = tuning;
  const nodes = nodeFragments(tuning, outline.store, nodeCount, SCALE);
  const { head, keys } = characterLoop(tuning, outline, {
    ...coder,
    setUp: [...coder.setUp, ...nodes.setUp],
  });
  const findRoots = `$nodes=${keys(contexts)}.map(($item,$index)=>$table[$index+","+$item]??=${nodes.fresh})`;
  const loops = `${head}for(${findRoots},$symbol=1;$symbol<128;`;
  const start = shortNumber(rates.startWeight);
  const gather = (freshSet: string): string[] => [
    // The first input is a spare, so that a set's first weight can keep its pace of learning.
    `$nodes.map(${nodes.read},${rates.patience ? "$inputs=[$sum=0]" : "$inputs=[],$sum=0"})`,
    `$sets=${keys(selectors)}.map(($item,$index)=>$table[~$index+","+$item]??=${freshSet})`,
  ];
  // With patience, the first weight grows as the root of the summed squared errors, and divides each step.
  const code = rates.patience ? `${coder.code},$inputs[0]=$chance/${rates.patience}` : coder.code;
  const descend = `$nodes=$nodes.map(${nodes.update}),$symbol+=$symbol+$bit`;

  // A large table is let go, or it would weigh on the program's memory for good.
  const text = { tight: "$text", roomy: "$table=$text", pool: "$pool=$table=$text" }[outline.store];
  const result = outline.escaped ? `unescape(${text})` : text;
  if (!needsPlainLoops(tuning)) {
    const each = (step: string): string => `$sets.map($other=>$inputs.map(($item,$index)=>${step}))`;
    const steps = [
      ...gather("[]"),
      each(`$sum+=$item*($other[$index]??=${start})`),
      code,
      each(`$other[$index]+=$item*$chance${rates.patience ? "/$other[0]" : ""}`),
      descend,
    ];
    return { loop: `${loops}${steps})for(;${coder.hungry};)${coder.feed};`, result };
  }
  // Some 30 bytes longer, but locals needn't be boxed, a set has no holes, and a step takes no division.
  const inputCount = contexts.length * inputsPerContext(rates) + Math.sign(rates.patience);
  const each = (first = ""): string => `for($set of $sets)for(${first}$lane=${inputCount};$lane--;)`;
  const steps = [
    "let $sum,$lane,$set,$inputs",
    `for(${gather(`$inputs.map($item=>${start})`)};${coder.hungry};)${coder.feed}`,
    `${each()}$sum+=$inputs[$lane]*$set[$lane]`,
    code,
    rates.patience
      ? `${each("$sum=$chance/$set[0],")}$set[$lane]+=$inputs[$lane]*$sum`
      : `${each()}$set[$lane]+=$inputs[$lane]*$chance`,
  ];
  return { loop: `${loops}${descend}){${steps.join(";")}}`, result };
}
