// The code that a family of strings spells, and how what is made of it goes back into their pieces.
import { formsOf, type Piece, type Shape } from "../../js/analysis/strings/shape.ts";
import { parse } from "../../js/syntax/parse.ts";
import type { LiveText } from "../../js/syntax/tree.ts";
import { nodesOf } from "../../js/syntax/walk.ts";
import { percentEscape, toLatin1, toUtf8 } from "../../packers/bytes.ts";
import type { Program } from "../../program/program.ts";
import { DATA_HEAD } from "../files.ts";
import { type Family, textsFor, type Whole, wholesOf } from "../wholes.ts";
import { programOf, type Thread } from "./threads.ts";

export type Compiled = Required<LiveText>;

/** Some programs, and the texts for the pieces that held them. */
export interface Codes {
  programs: { program: Program; given?: string[] }[];
  /** The origins of what is compiled are offsets in its program's code. */
  textsOf(compiled: Compiled[]): Map<Piece, string | LiveText>;
}

function after(head: string, { text, origins }: Compiled): Compiled {
  return {
    text: () => head + text(),
    origins: () => Int32Array.of(...Array.from(head, () => -1), ...origins()),
  };
}

/** What the URL parser would drop, act on or decode. */
const IN_ADDRESS = /[^ -~]+|#|%(?=[\da-f]{2})/gi;

function asAddress(head: string, compiled: Compiled): Compiled {
  const escaped = (text: string): string => toLatin1(toUtf8(text)).replace(/./gs, percentEscape);
  const text = (): string => compiled.text().replace(IN_ADDRESS, escaped);
  // The escapes, before and after, leave each place only roughly known.
  const origins = (): Int32Array => {
    const own = compiled.origins();
    const { length } = text();
    return Int32Array.from({ length }, (_, index) => own[Math.floor((index * own.length) / length)]);
  };
  return after(head, { text, origins });
}

/** The code at a `data:` address, as the URL and Fetch standards read it. */
function codeAt(address: string): string | undefined {
  const [head, base64] = DATA_HEAD.exec(address) ?? [];
  const body = address
    .slice(head?.length)
    .trimEnd()
    .replace(/[\t\n\r]|#.*/gs, "");
  try {
    const escapes = base64
      ? atob(body).replace(/./gs, percentEscape)
      : body.replace(/%(?![\da-f]{2})/gi, "%25");
    // A fragment can be read, and a query is encoded in the page's charset.
    return head && !/#|\?.*[^\0-~]/s.test(address) ? decodeURIComponent(escapes) : undefined;
  } catch {
    return undefined;
  }
}

/** A string says what is wrong with the code, and undefined that there is none to be had. */
export function codesOf(family: Family, thread: Thread, isAddress: boolean): Codes | string | undefined {
  const read = (text: string): Program | string | undefined => {
    const code = isAddress ? codeAt(text) : text;
    return code === undefined ? undefined : programOf(code, thread);
  };
  // A piece that is missing leaves the word `undefined`, which no author means as code.
  const wholes = wholesOf(family, () => false);
  if (!wholes) return isAddress ? undefined : withNumbers(family, thread);
  const programs = wholes.map(({ text }) => read(text));
  if (!programs.every((program) => typeof program === "object"))
    return programs.find((one) => typeof one === "string");
  const headOf = ({ text }: Whole): string => (DATA_HEAD.exec(text)?.[0] ?? "").replace(/;base64/i, "");
  return {
    programs: programs.map((program) => ({ program })),
    textsOf: (compiled) =>
      textsFor(family, wholes, (whole) => {
        const own = compiled[wholes.indexOf(whole)];
        return isAddress ? asAddress(headOf(whole), own) : own;
      }),
  };
}

const PUT_TOGETHER = "is put together as the program runs";

/** Numbers that are known only as the page runs become variables, which the pieces before them declare. */
function withNumbers({ shapes, pieces }: Family, thread: Thread): Codes | string | undefined {
  if (pieces.some(({ obstacle }) => obstacle)) return undefined;
  const shape: Shape = { kind: "choice", items: shapes };
  const [form, other] = formsOf(shape, 2) ?? [];
  if (!form || other || form.trims?.length || new Set(form).size < form.length) return PUT_TOGETHER;
  const holes = form.filter((leaf) => leaf.kind === "unknown");
  const names = holes.map((_, index) => `$${index}`);
  const texts = form.map((leaf) => (leaf.kind === "piece" ? leaf.text : names[holes.indexOf(leaf)]));
  const standsAlone = (index: number): boolean =>
    form[index - 1]?.kind === "piece" &&
    form[index + 1]?.kind === "piece" &&
    /[^\w$.]$/.test(texts[index - 1]) &&
    /^[^\w$.]/.test(texts[index + 1]);
  const isPlain = form.every((leaf, index) =>
    leaf.kind === "piece" ? !leaf.isTested && !/\$\d/.test(leaf.text) : leaf.isNumber && standsAlone(index),
  );
  const program = isPlain ? programOf(texts.join(""), thread) : PUT_TOGETHER;
  if (typeof program === "string") return PUT_TOGETHER;
  // A hole may lie in a string or a key, and nothing may come before a directive.
  const { root } = parse(program.code, program.kind);
  const read = nodesOf(root).flatMap((node) => (node.type === "Name" ? node.binding.name : []));
  if (root.useStrict || !names.every((name) => read.includes(name))) return PUT_TOGETHER;
  const starts = texts.map((_, index) => texts.slice(0, index).join("").length);
  const origin = (at: number): number => {
    const index = starts.findLastIndex((start) => start <= at);
    const leaf = form[index];
    return leaf?.kind === "piece" ? leaf.origin(at - starts[index]) : -1;
  };
  return {
    programs: [{ program, given: names }],
    textsOf([compiled]) {
      const all = new Map<Piece, string | LiveText>(pieces.map((piece) => [piece, ""]));
      for (const [index, hole] of holes.entries())
        all.set(form[form.indexOf(hole) - 1] as Piece, `${index ? "," : "let "}${names[index]}=`);
      const { text, origins } = after(";", compiled);
      return all.set(form.at(-1) as Piece, { text, origins: () => origins().map(origin) });
    },
  };
}
