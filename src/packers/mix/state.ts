/** The decoder's fragments that follow the signals, and that make keys of them. */
import { literal } from "../pasted/literal.ts";
import { CLOSERS, OPENERS } from "./alphabet.ts";
import type { Outline } from "./outline.ts";
import { BITS, type Phase, SIGNALS, withSources } from "./signals.ts";
import type { Tuning } from "./tuning.ts";

/** Strings go first, so that `+` joins the numbers after them and doesn't add them. The bits go last. */
export function keyOf(names: string[], reads: Map<string, string>): string {
  const strings = names.filter((name) => SIGNALS[name]?.isString);
  const others = names.filter((name) => !strings.includes(name) && name !== BITS);
  const parts = [...strings, ...others, ...names.filter((name) => name === BITS)].map((name) =>
    reads.get(name),
  );
  if (strings.length === 0 && parts.length > 1) parts.splice(1, 0, '""');
  return parts.join("+") || "0";
}

interface State {
  variables: string[];
  /** The expression for each signal. */
  reads: Map<string, string>;
  /** Takes in the finished symbol. */
  update: string;
}

export function stateOf({ contexts, selectors, firstLetter }: Tuning, outline: Outline): State {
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
