import { Fault } from "../../shader/fault.ts";
import type { Token } from "./tokens.ts";

interface Macro {
  parameters?: string[];
  body: Token[];
}

/** A token, with the macros that it came out of, which may not expand it again. */
interface Marked extends Token {
  hidden?: ReadonlySet<string>;
}

const MAX_TOKENS = 500_000;
const MAX_DEPTH = 200;

/** The `#define`s in force, and their expansion. Tokens keep the position that they were written at. */
export class Macros {
  private readonly table = new Map<string, Macro>();
  private produced = 0;
  /** The use in the author's text that is being expanded. */
  private origin?: Token;
  private readonly lineOf: (at: number) => number;

  constructor(lineOf: (at: number) => number) {
    this.lineOf = lineOf;
  }

  has(name: string): boolean {
    return this.table.has(name) || name === "__LINE__";
  }

  predefine(name: string, value: number): void {
    const body: Token = {
      kind: "number",
      text: `${value}`,
      at: 0,
      startsLine: false,
      spaced: true,
      hot: false,
    };
    this.table.set(name, { body: [body] });
  }

  /** `rest` is what follows the name on its line. */
  define(name: Token, rest: Token[]): void {
    if (/^GL_|^(defined|__LINE__|__FILE__|__VERSION__)$/.test(name.text)) {
      throw new Fault(`The macro name \`${name.text}\` is reserved.`, name.at);
    }
    const macro: Macro = { body: rest };
    if (rest[0]?.text === "(" && !rest[0].spaced) {
      const close = rest.findIndex((token) => token.text === ")");
      const list = rest.slice(1, close).map((token) => token.text);
      if (close < 0 || !/^([A-Za-z_]\w*( , [A-Za-z_]\w*)*)?$/.test(list.join(" "))) {
        throw new Fault("A macro's parameters are names between commas, closed by `)`.", rest[0].at);
      }
      macro.parameters = list.filter((text) => text !== ",");
      macro.body = rest.slice(close + 1);
    }
    const spell = ({ parameters, body }: Macro): string =>
      `${parameters}:${body.map((it) => it.text).join(" ")}`;
    const earlier = this.table.get(name.text);
    if (earlier && spell(earlier) !== spell(macro)) {
      throw new Fault(`The macro \`${name.text}\` is already defined as something else.`, name.at);
    }
    this.table.set(name.text, macro);
  }

  undefine(name: string): void {
    this.table.delete(name);
  }

  expand(tokens: readonly Marked[], depth = 0): Token[] {
    const output: Token[] = [];
    const pending = tokens.toReversed();
    for (let token = pending.pop(); token; token = pending.pop()) {
      const macro = token.kind === "name" && !token.hidden?.has(token.text) && this.table.get(token.text);
      if (!token.hidden && depth === 0) this.origin = token;
      if (token.text === "__LINE__") {
        output.push({ ...token, kind: "number", text: `${this.lineOf((this.origin ?? token).at)}` });
      } else if (!macro || (macro.parameters && pending.at(-1)?.text !== "(")) output.push(token);
      else for (const made of this.replace(token, macro, pending, depth).reverse()) pending.push(made);
    }
    return output;
  }

  private replace(name: Marked, macro: Macro, pending: Marked[], depth: number): Marked[] {
    const hidden = new Set(name.hidden).add(name.text);
    this.spend(hidden.size, Math.max(depth, hidden.size));
    const values = macro.parameters ? takeArguments(name, macro.parameters.length, pending) : [];
    const expanded = values.map((value) => this.expand(value, depth + 1));
    const result: Marked[] = [];
    for (const token of macro.body) {
      const value: Marked[] = expanded[macro.parameters?.indexOf(token.text) ?? -1] ?? [token];
      this.spend(value.length, depth);
      for (const part of value) {
        // A macro's own name that survived inside an argument stays unexpanded for good.
        const spent = part.hidden?.has(part.text);
        result.push({ ...part, hidden: spent ? new Set(hidden).add(part.text) : hidden });
      }
    }
    if (result.length && name.hot) result[0].hot = true;
    return result;
  }

  private spend(tokens: number, depth: number): void {
    this.produced += tokens;
    if (this.produced <= MAX_TOKENS && depth <= MAX_DEPTH) return;
    const excess = depth > MAX_DEPTH ? `nests more than ${MAX_DEPTH} deep` : `passes ${MAX_TOKENS} tokens`;
    throw new Fault(
      `The macro \`${this.origin?.text}\` runs away: its expansion ${excess}.`,
      this.origin?.at ?? 0,
    );
  }
}

function takeArguments(name: Token, count: number, pending: Token[]): Token[][] {
  const values: Token[][] = [[]];
  pending.pop();
  for (let open = 0; ; ) {
    const token = pending.pop();
    if (!token) throw new Fault(`The arguments of the macro \`${name.text}\` are never closed.`, name.at);
    if (token.text === ")" && open-- === 0) break;
    if (token.text === "(") open++;
    if (token.text === "," && open === 0) values.push([]);
    else values[values.length - 1].push(token);
  }
  const given = count === 0 && values.length === 1 && !values[0].length ? 0 : values.length;
  if (given !== count)
    throw new Fault(`The macro \`${name.text}\` takes ${count} arguments, not ${given}.`, name.at);
  return values;
}
