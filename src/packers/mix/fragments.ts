/**
 * The decoder, as fragments in which `$name` is a variable. The encoder runs the same fragments with another
 * coder, so the two can't disagree. `**` is the only operation whose result may differ between engines.
 *
 * $text     the text so far            $time     counts characters, from $scale on
 * $symbol   a 1 and the bits so far    $table    nodes and sets of weights, by key
 * $nodes    a node for each context    $inputs   what the nodes say, positive for a 0
 * $sets     a set for each selector    $sum      the weighted inputs: log2 of the odds against a 1
 * $chance   of a 1, then its error     $stack    the nested signals at each open bracket
 *
 * A node is [count of 0s, count of 1s, time of the last 0, of the last 1, node after a 0, after a 1].
 */
import { literal } from "../pasted/literal.ts";
import { CLOSERS, OPENERS, type Spelling } from "./alphabet.ts";
import { BITS, type Phase, SIGNALS, withSources } from "./signals.ts";
import type { Tuning } from "./tuning.ts";

/** Probabilities are whole multiples of one in this. */
export const SCALE = 65536;

/** From this many symbols on, nodes are made with room for their children, which halves the memory. */
const ROOMY_LENGTH = 16000;
/** A text with a longer word keeps only the ends of its words, or keys would take quadratic memory. */
const LONG_WORD = 200;

/** What the decoder has to know of a text, besides the payload. */
export interface Outline {
  length: number;
  table: string;
  escaped: boolean;
  hasLongWord: boolean;
  hasStrayCloser: boolean;
}

export function outlineOf({ symbols, table, escaped }: Spelling, firstLetter: number): Outline {
  const outline = { length: symbols.length, table, escaped, hasLongWord: false, hasStrayCloser: false };
  let depth = 0;
  let letters = 0;
  for (const symbol of symbols) {
    letters = symbol >= firstLetter ? letters + 1 : 0;
    if (letters > LONG_WORD) outline.hasLongWord = true;
    if (symbol >= table.length) continue;
    if (OPENERS.includes(table[symbol])) depth++;
    if (CLOSERS.includes(table[symbol]) && --depth < 0) outline.hasStrayCloser = true;
  }
  return outline;
}

/** The part in which the decoder and the encoder differ. */
export interface Coder {
  /** Variables that have to start empty, and other assignments to make first. */
  empty: string[];
  setUp: string[];
  /** A statement that runs before each bit. */
  refill: string;
  /** Sets `$chance` from `$sum`, then sets `$bit` and takes it from `$chance`. */
  code: string;
}

export interface Program {
  loop: string;
  /** The expression that gives the text after the loop. */
  result: string;
}

/** Names that are only ever parameters, or that a parameter may hide. They stay as they are unless taken. */
export const PARAMETERS = ["$item", "$index", "$other", "$fourth"];

export function assemble(tuning: Tuning, outline: Outline, coder: Coder): Program {
  const { rates, contexts, selectors } = tuning;
  const state = stateOf(tuning, outline);
  const keys = (lines: string[][]): string => `[${lines.map((names) => keyOf(names, state.reads))}]`;
  const children = rates.recencyScale ? 4 : 2;
  const node = `[${Array(children).fill(0)}${outline.length < ROOMY_LENGTH ? "" : ",,,"}]`;

  const empty = [...coder.empty, "$text", ...state.variables].join("=");
  const setUp = [...coder.setUp, "$table={}", `$scale=$time=${SCALE}`, `${empty}=""`];
  const findRoots = `$nodes=${keys(contexts)}.map(($item,$index)=>$table[[$index,$item]]??=${node})`;
  const perBit = [
    // The first input is a spare, so that a set's first weight can keep its pace of learning.
    `$inputs=${rates.patience ? "[$sum=0]" : "[]"}`,
    `$nodes.map(${inputsOf(tuning)})`,
    `$sets=${keys(selectors)}.map(($item,$index)=>$table[[~$index,$item]]??=[])`,
    `$sets.map($other=>$inputs.map(($item,$index)=>$sum+=$item*($other[$index]??=${short(rates.startWeight)}))${rates.patience ? "" : ",$sum=0"})`,
    coder.code,
    // With patience, the first weight grows as the root of the summed squared errors, and divides each step.
    ...(rates.patience ? [`$inputs[0]=$chance/${rates.patience}`] : []),
    `$sets.map($other=>$inputs.map(($item,$index)=>$other[$index]+=$item*$chance/${rates.inertia}${rates.patience ? "/$other[0]" : ""}))`,
    `$nodes=$nodes.map($item=>(${countsOf(tuning)},$item[$bit+${children}]??=${node}))`,
    "$symbol+=$symbol+$bit",
  ];
  const perChar = `for(${setUp};$time++<${SCALE + outline.length};${state.update})`;
  return {
    loop: `${perChar}for(${findRoots},$symbol=1;$symbol<128;${perBit})${coder.refill}`,
    result: outline.escaped ? "unescape($text)" : "$text",
  };
}

const short = (value: number): string => String(value).replace(/^0\./, ".");

function inputsOf({ rates }: Tuning): string {
  const { countScale, countPrior, certainty, recencyScale } = rates;
  const inputs = [
    `($item-$index)/($item+$index+${short(countPrior)})${countScale > 1 ? `*${countScale}` : ""}`,
  ];
  if (certainty) inputs.push("!$index-!$item");
  if (recencyScale) inputs.push(`${recencyScale}/($time-$other)-${recencyScale}/($time-$fourth)`);
  return `([${PARAMETERS.slice(0, recencyScale ? 4 : 2)}])=>$inputs.push(${inputs})`;
}

function countsOf({ rates }: Tuning): string {
  const { countStep, discount, recencyScale, recencyDelay } = rates;
  // A bit that came as a surprise counts for more.
  const steps = [countStep ? `$item[$bit]+=$chance*$chance+${short(countStep)}` : "$item[$bit]++"];
  if (discount < 1) steps.push(`$item[1-$bit]*=${short(discount)}`);
  if (recencyScale) steps.push(`$item[$bit+2]=$time-${recencyDelay}`);
  return steps.join();
}

/** Strings join with `+`, which is shorter than a list, and turn what follows them into strings too. */
function keyOf(names: string[], reads: Map<string, string>): string {
  const strings = names.filter((name) => SIGNALS[name]?.isString);
  const others = names.filter((name) => !strings.includes(name));
  const parts = [...strings, ...others].map((name) => reads.get(name));
  return strings.length > 0 || parts.length < 2 ? parts.join("+") || "0" : `[${parts}]`;
}

interface State {
  variables: string[];
  /** The expression for each signal. */
  reads: Map<string, string>;
  /** Takes in the finished symbol. */
  update: string;
}

function stateOf({ contexts, selectors, firstLetter }: Tuning, outline: Outline): State {
  const names = withSources(["char", ...contexts.flat(), ...selectors.flat()]);
  const phase = (name: Phase): string[] => names.flatMap((signal) => SIGNALS[signal].code?.[name] ?? []);
  const group = (steps: string[]): string => (steps.length > 1 ? `(${steps})` : steps[0]);
  const letter = phase("letter").map((step) => (outline.hasLongWord ? "$word=$word.slice(-31)+$char" : step));
  const marks = phase("mark");
  const words = letter.length
    ? `$symbol>${firstLetter - 1}?${group(letter)}:${group(marks)}`
    : `$symbol<${firstLetter}&&(${marks})`;
  const steps = [
    ...phase("shift"),
    `$text+=$char=${tableLiteral(outline.table)}[$symbol-=128]||String.fromCharCode($symbol)`,
    ...(marks.length ? [words] : []),
    ...phase("last"),
  ];

  const saved = names.filter((name) => SIGNALS[name].nested);
  const stacked = names.includes("bracket") ? [...saved, "char"] : saved;
  if (stacked.length) steps.push(bracketsOf(saved, stacked, outline));
  const reads = new Map([[BITS, "$symbol"]]);
  for (const name of names) {
    const { read = `$${name}`, outer } = SIGNALS[name];
    reads.set(name, outer ? `$stack[${stacked.indexOf(outer) + 1}]` : read);
  }
  const update = steps.join();
  const mentioned = new Set(update.match(/\$\w+/g));
  for (const shared of ["$text", "$symbol", "$table", "$time"]) mentioned.delete(shared);
  return { variables: [...mentioned], reads, update };
}

function bracketsOf(saved: string[], stacked: string[], { table, hasStrayCloser }: Outline): string {
  const among = (brackets: string): string => {
    const first = table.indexOf(brackets);
    if (first === 0) return "$symbol<3";
    return `$symbol>${first - 1}&$symbol<${first + 3}`;
  };
  const list = (names: string[]): string => ["$stack", ...names.map((name) => `$${name}`)].join();
  const close = `${among(CLOSERS)}${hasStrayCloser ? "&&$stack" : ""}?[${list(saved)}]=$stack`;
  const open = `${among(OPENERS)}&&($stack=[${list(stacked)}${saved.includes("commas") ? ",$commas=0" : ""}])`;
  return `${close}:${open}`;
}

/** In ASCII, and without a `$` that could be taken for a variable. */
function tableLiteral(table: string): string {
  return literal(table, '"').replace(/[^ -~]/g, (unit) => {
    const digits = unit.charCodeAt(0).toString(16);
    return digits.length > 2 ? `\\u${digits.padStart(4, "0")}` : `\\x${digits.padStart(2, "0")}`;
  });
}
