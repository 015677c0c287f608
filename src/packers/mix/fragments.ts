/**
 * The decoder, as fragments in which `$name` is a variable. `exact-model.ts` does the same arithmetic in the
 * same order for the encoder. `**` is the only operation whose result may differ between engines.
 *
 * $text     the text so far            $time     counts characters, from $scale on
 * $symbol   a 1 and the bits so far    $table    nodes and sets of weights, by key
 * $nodes    a node for each context    $inputs   what the nodes say, positive for a 0
 * $sets     a set for each selector    $sum      the weighted inputs: a multiple of log2 of the odds against a 1
 * $chance   of a 1, then its error     $stack    the nested signals at each open bracket
 *
 * A node is [count of 0s, count of 1s, time of the last 0, of the last 1, node after a 0, after a 1].
 */
import type { Outline } from "./outline.ts";
import { needsPlainLoops } from "./pace.ts";
import { keyOf, stateOf } from "./state.ts";
import { inputsPerContext, type Tuning } from "./tuning.ts";

/** Probabilities are whole multiples of one in this. */
export const SCALE = 65536;

/** From this many symbols on, nodes are made with room for their children, which halves the memory. */
const ROOMY_LENGTH = 16000;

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

/** Names that are only ever parameters, or that a parameter may hide. They stay as they are unless taken. */
export const PARAMETERS = ["$item", "$index", "$other", "$fourth"];

/** The head of the loop over the characters, and a way to list keys within it. */
export function characterLoop(
  tuning: Tuning,
  outline: Outline,
  coder: Pick<Coder, "empty" | "setUp">,
): { head: string; keys: (lines: string[][]) => string } {
  const state = stateOf(tuning, outline);
  const empty = [...coder.empty, "$text", ...state.variables].join("=");
  const setUp = [...coder.setUp, "$table=[]", `$scale=$time=${SCALE}`, `${empty}=""`];
  return {
    head: `for(${setUp};$time++<${SCALE + outline.length};${state.update})`,
    keys: (lines) => `[${lines.map((names) => keyOf(names, state.reads))}]`,
  };
}

export function assemble(tuning: Tuning, outline: Outline, coder: Coder): Program {
  const { rates, contexts, selectors } = tuning;
  const children = rates.recencyScale ? 4 : 2;
  const node = `[${Array(children).fill(0)}${outline.length < ROOMY_LENGTH ? "" : ",,,"}]`;
  const { head, keys } = characterLoop(tuning, outline, coder);
  const findRoots = `$nodes=${keys(contexts)}.map(($item,$index)=>$table[$index+","+$item]??=${node})`;
  const loops = `${head}for(${findRoots},$symbol=1;$symbol<128;`;
  const gather = [
    // The first input is a spare, so that a set's first weight can keep its pace of learning.
    `$nodes.map(${inputsOf(tuning)},${rates.patience ? "$inputs=[$sum=0]" : "$inputs=[],$sum=0"})`,
    `$sets=${keys(selectors)}.map(($item,$index)=>$table[~$index+","+$item]??=[])`,
  ];
  const weigh = (input: string, weight: string): string =>
    `$sum+=${input}*(${weight}??=${short(rates.startWeight)})`;
  // With patience, the first weight grows as the root of the summed squared errors, and divides each step.
  const code = rates.patience ? `${coder.code},$inputs[0]=$chance/${rates.patience}` : coder.code;
  const train = (input: string, set: string, weight: string): string =>
    `${weight}+=${input}*$chance${rates.patience ? `/${set}[0]` : ""}`;
  const descend = `$nodes=$nodes.map($item=>(${countsOf(tuning)},$item[$bit+${children}]??=${node})),$symbol+=$symbol+$bit`;

  const result = outline.escaped ? "unescape($text)" : "$text";
  if (!needsPlainLoops(tuning, outline.length)) {
    const each = (step: string): string => `$sets.map($other=>$inputs.map(($item,$index)=>${step}))`;
    const steps = [
      ...gather,
      each(weigh("$item", "$other[$index]")),
      code,
      each(train("$item", "$other", "$other[$index]")),
      descend,
    ];
    return { loop: `${loops}${steps})for(;${coder.hungry};)${coder.feed};`, result };
  }
  // Some 20 bytes longer, but a sum that is local needn't be boxed, and the weights take half the time.
  const inputCount = contexts.length * inputsPerContext(rates) + Math.sign(rates.patience);
  const each = `for($set of $sets)for($lane=${inputCount};$lane--;)`;
  const steps = [
    "let $sum",
    `for(${gather};${coder.hungry};)${coder.feed}`,
    each + weigh("$inputs[$lane]", "$set[$lane]"),
    code,
    each + train("$inputs[$lane]", "$set", "$set[$lane]"),
  ];
  return { loop: `${loops}${descend}){${steps.join(";")}}`, result };
}

const short = (value: number): string => String(value).replace(/^0\./, ".");

function inputsOf({ rates }: Tuning): string {
  const { countScale, countPrior, countStep, certainty, recencyScale } = rates;
  // Without a step the counts are sums of errors, and those of the 1s are negative.
  const [lead, total] = countStep ? ["$item-$index", "$item+$index"] : ["$item+$index", "$item-$index"];
  const inputs = [`(${lead})/(${total}+${short(countPrior)})${countScale > 1 ? `*${countScale}` : ""}`];
  if (certainty) inputs.push(recencyScale ? "!$fourth-!$other" : "!$index-!$item");
  if (recencyScale) inputs.push(`${recencyScale}/($time-$other)-${recencyScale}/($time-$fourth)`);
  return `([${PARAMETERS.slice(0, recencyScale ? 4 : 2)}])=>$inputs.push(${inputs})`;
}

function countsOf({ rates }: Tuning): string {
  const { countStep, surprise, discount, recencyScale, recencyDelay } = rates;
  // A bit that came as a surprise counts for more. Whole counts are quicker, as they needn't be boxed.
  const error = countStep ? "($bit?-$chance:$chance)" : "$chance";
  const whole = `${error}*${surprise}${countStep ? `+${countStep}` : ""}|0`;
  const gain = [countStep, error][surprise] ?? whole;
  const steps = [gain === 1 ? "$item[$bit]++" : `$item[$bit]+=${gain}`];
  if (discount < 1) steps.push(`$item[1-$bit]*=${short(discount)}`);
  if (recencyScale) steps.push(`$item[$bit+2]=$time-${recencyDelay}`);
  return steps.join();
}
