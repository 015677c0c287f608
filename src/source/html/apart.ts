// The scripts that can't be a part of the program.
import { readScript } from "../../js/script.ts";
import { ScriptSubject } from "../../js/subject.ts";
import { parse } from "../../js/syntax/parse.ts";
import { resolve } from "../../js/syntax/resolve.ts";
import { translate } from "../esbuild.ts";
import type { Code } from "./code.ts";
import type { PageFile } from "./page-file.ts";

/** The code without its comments and white space, and with nothing else changed. */
export async function compact({ code }: Pick<Code, "code">, { context, folder }: PageFile): Promise<string> {
  const options = { stdin: { contents: code }, tsconfigRaw: {} };
  return (await translate(context.bundler, folder, new Map(), options)).code.trimEnd();
}

/** Gives a script every rewrite's first choice, with no search. `others` is all the other code of its page. */
export function optimised(
  { code, kind, hot }: Code,
  others: string[],
  ids: string[],
  { context }: PageFile,
): string {
  // Others may finish a name with a number, as in `window["level" + n]`.
  const isNumbered = (name: string): boolean =>
    /\D\d+$/.test(name) && others.some((other) => other.includes(name.replace(/\d+$/, "")));
  const numbered = [...resolve(parse(code, kind).root, kind).top.keys()].filter(isNumbered);
  const page = { doctype: "", markup: "", markupAfter: "", assets: {}, ids, handlers: others };
  const keep = [...context.keep, ...numbered];
  const settings = { rewrite: true, keep, allow: [], disable: context.rewriting?.disable ?? [] };
  return new ScriptSubject(readScript({ code, kind, hot, page }, context.host, settings)).print();
}
