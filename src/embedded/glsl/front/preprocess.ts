import { Fault } from "../../shader/fault.ts";
import type { Version } from "../tree.ts";
import { conditionValue } from "./condition.ts";
import type { FlatText, ShaderFile } from "./flat-text.ts";
import { Macros } from "./macros.ts";
import { integerValue, type Token, tokenise } from "./tokens.ts";

/** Undefined if there is no such file. */
export type Includer = (path: string, from: ShaderFile) => ShaderFile | undefined;

export interface Preprocessed {
  tokens: Token[];
  version: Version;
  directives: string[];
}

interface Group {
  at: number;
  active: boolean;
  /** One of its branches has been taken, or none may be. */
  settled: boolean;
  sawElse: boolean;
}

const MAX_LENGTH = 1_000_000;
export const ALWAYS_DEFINED = ["GL_ES", "GL_FRAGMENT_PRECISION_HIGH"];
/** Shadertoy defines this as 0 on a phone and as 1 elsewhere. */
const FAST_DEVICE = "HW_PERFORMANCE";
/** Macros that a WebGL 1 shader sees only if the script has enabled the extension. */
const EXTENSION_MACRO = /^GL_(OES_standard_derivatives|EXT_(shader_texture_lod|frag_depth|draw_buffers))$/;

/** Expands macros and includes, and writes the text to `flat`. Tokens' offsets are in that text. */
export function preprocess(
  entry: ShaderFile,
  version: Version,
  flat: FlatText,
  include?: Includer,
): Preprocessed {
  const result: Preprocessed = { tokens: [], version, directives: [] };
  const lineOf = (at: number): number => flat.locate(at)?.line ?? 0;
  /** What `#line` adds to `__LINE__`. Messages keep the true lines. */
  let lineShift = 0;
  const macros = new Macros((at) => lineOf(at) + lineShift);
  for (const name of ALWAYS_DEFINED) macros.predefine(name, 1);
  macros.predefine("__FILE__", 0);
  macros.predefine("__VERSION__", version);
  const open: string[] = [];
  const once = new Set<string>();
  let waiting: Token[] = [];

  function flush(): void {
    for (const token of macros.expand(waiting)) result.tokens.push(token);
    waiting = [];
  }

  function isDefined(name: Token | undefined, at: number, nextLine: Token[] = []): boolean {
    if (name?.kind !== "name") throw new Fault("A macro's name is missing.", at);
    if (result.version === 300 || !EXTENSION_MACRO.test(name.text)) return macros.has(name.text);
    // Enabling an extension that is not there is only a warning, so this guard changes nothing.
    if (spell(nextLine) === `#extension ${name.text}:enable#endif`) return true;
    throw new Fault(
      `Whether \`${name.text}\` is defined is known only at run time. Keep one branch.`,
      name.at,
    );
  }

  function holds(name: Token, rest: Token[], following: Token[]): boolean {
    if (name.text === "ifdef") return isDefined(rest[0], name.at, following);
    if (name.text === "ifndef") return !isDefined(rest[0], name.at);
    const tokens: Token[] = [];
    for (let index = 0; index < rest.length; index++) {
      const token = rest[index];
      if (token.text === "defined") {
        const bracketed = rest[index + 1]?.text === "(" && rest[index + 3]?.text === ")";
        const value = isDefined(rest[index + (bracketed ? 2 : 1)], token.at);
        tokens.push({ ...token, kind: "number", text: `${+value}` });
        index += bracketed ? 3 : 1;
      } else tokens.push(token);
    }
    return conditionValue(macros.expand(tokens), name.at) !== 0;
  }

  /** Handles `#if` and its kin, and says whether the line was one of them. */
  function branch(groups: Group[], name: Token, rest: Token[], following: Token[]): boolean {
    const group = groups.at(-1);
    if (/^if(n?def)?$/.test(name.text)) {
      const reached = group?.active ?? true;
      const active = reached && holds(name, rest, following);
      groups.push({ at: name.at, active, settled: active || !reached, sawElse: false });
      return true;
    }
    if (!["elif", "else", "endif"].includes(name.text)) return false;
    if (!group || (group.sawElse && name.text !== "endif")) {
      throw new Fault(`This \`#${name.text}\` belongs to no \`#if\`.`, name.at);
    }
    group.sawElse = name.text === "else";
    if (name.text === "endif") groups.pop();
    else group.active = !group.settled && (group.sawElse || holds(name, rest, following));
    group.settled ||= group.active;
    return true;
  }

  function directive(name: Token, rest: Token[], file: ShaderFile, first: boolean): void {
    const text = spell(rest);
    // Not at a condition, which may stand among a macro's arguments.
    flush();
    if (name.text === "define" || name.text === "undef") {
      if (rest[0]?.kind !== "name") throw new Fault("A macro's name is missing.", name.at);
      if (name.text === "define") macros.define(rest[0], rest.slice(1));
      else macros.undefine(rest[0].text);
    } else if (name.text === "version") {
      if (!first) throw new Fault("`#version` has to come before anything else.", name.at);
      if (text !== "100" && text !== "300 es") {
        throw new Fault(`WebGL has \`#version 100\` and \`#version 300 es\`, not \`${text}\`.`, name.at);
      }
      result.version = text === "100" ? 100 : 300;
      macros.predefine("__VERSION__", result.version);
      if (result.version === 300) result.directives.push("#version 300 es");
    } else if (name.text === "extension") {
      if (!/^\w+:(enable|require|warn|disable)$/.test(text)) {
        throw new Fault("Expected `#extension name : enable`.", name.at);
      }
      result.directives.push(`#extension ${text}`);
    } else if (name.text === "pragma") {
      if (text === "once") once.add(file.name);
      if (text.startsWith("STDGL")) result.directives.push(`#pragma ${text}`);
    } else if (name.text === "error") throw new Fault(`#error ${text}`, name.at);
    else if (name.text === "line") renumber(name, macros.expand(rest));
    else throw new Fault(`Unknown directive \`#${name.text}\`.`, name.at);
  }

  function renumber(name: Token, values: Token[]): void {
    const [line, file] = values.map(({ text }) => integerValue(text));
    if (line !== undefined) lineShift = line - lineOf(name.at) - 1;
    if (file !== undefined) macros.predefine("__FILE__", file);
  }

  function included(name: Token, rest: Token[], from: ShaderFile): ShaderFile {
    const path = /^"(.+)"$|^<(.+)>$/.exec(spell(rest));
    if (!path) throw new Fault('Expected `#include "file"`.', name.at);
    const file = include?.(path[1] ?? path[2], from);
    if (!file) throw new Fault(`Can't find ${path[0]} to include.`, rest[0].at);
    // A file with include guards may be entered again: its guard then hides its own includes.
    if (open.filter((other) => other === file.name).length > 1) {
      const cycle = [...open.slice(open.lastIndexOf(file.name)), file.name];
      throw new Fault(`These files include each other: ${cycle.join(" -> ")}.`, rest[0].at);
    }
    if (flat.text.length > MAX_LENGTH)
      throw new Fault(`Includes make this longer than ${MAX_LENGTH} characters.`, name.at);
    return file;
  }

  /** The places where a condition counts on Shadertoy's macro, without asking whether there is one. */
  function deviceTests(name: Token | undefined, rest: Token[]): Token[] {
    if (!/^(el)?if$/.test(name?.text ?? "") || macros.has(FAST_DEVICE)) return [];
    return rest.some(({ text }) => text === "defined") ? [] : rest.filter(({ text }) => text === FAST_DEVICE);
  }

  function read(file: ShaderFile): void {
    const tokens = tokenise(file.text);
    for (const token of tokens) token.text = file.numbers?.[token.at] ?? token.text;
    const groups: Group[] = [];
    // WebGL wants `#version` on the very first line.
    let copied = tokens[0]?.text === "#" && tokens[1]?.text === "version" ? tokens[0].at : 0;
    flat.continueWith(file, copied);
    open.push(file.name);
    if (file.text.length > MAX_LENGTH)
      throw new Fault(`This is longer than ${MAX_LENGTH} characters.`, flat.text.length);
    for (let start = 0, end = 1; start < tokens.length; start = end++) {
      while (end < tokens.length && !tokens[end].startsLine) end++;
      const shift = flat.text.length - copied;
      const line = tokens.slice(start, end).map((token) => ({ ...token, at: token.at + shift }));
      const active = groups.at(-1)?.active ?? true;
      if (line[0].text !== "#") {
        if (active) for (const token of line) waiting.push(token);
        continue;
      }
      const [, name, ...rest] = line;
      for (const token of deviceTests(name, rest)) {
        // In the text too, since a browser would refuse the undefined name.
        flat.text += file.text.slice(copied, token.at - shift) + "1".padEnd(FAST_DEVICE.length);
        copied = token.at - shift + FAST_DEVICE.length;
        Object.assign(token, { kind: "number", text: "1" });
      }
      if (!name || branch(groups, name, rest, tokens.slice(end, end + 7)) || !active) continue;
      if (name.text !== "include") {
        directive(name, rest, file, start === 0 && open.length === 1);
        continue;
      }
      const inner = included(name, rest, file);
      flat.text += file.text.slice(copied, tokens[start].at);
      if (!once.has(inner.name)) read(inner);
      flat.text += "\n";
      copied = tokens[end - 1].at + tokens[end - 1].text.length;
      flat.continueWith(file, copied);
    }
    flat.text += file.text.slice(copied);
    if (groups.length) throw new Fault("This `#if` has no `#endif`.", groups[groups.length - 1].at);
    open.pop();
  }

  read(entry);
  flush();
  return result;
}

/** With a space only between words. */
function spell(tokens: Token[]): string {
  return tokens.reduce(
    (text, { text: next }) => text + (/\w$/.test(text) && /^\w/.test(next) ? " " : "") + next,
    "",
  );
}
