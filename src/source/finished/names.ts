import { parse } from "../../js/syntax/parse.ts";
import { resolve } from "../../js/syntax/resolve.ts";
import type { Parsed } from "../../text/syntax.ts";

export interface Names {
  /** Those that it uses and doesn't declare. */
  free: string[];
  /** Its top level's `let`, `const` and `class`. */
  lexical: string[];
  /** Its top level's `var` and `function`, and the latter by themselves. */
  hoisted: string[];
  functions: string[];
  /** It has a direct `eval`. */
  hasEval: boolean;
}

export function namesOf({ code, kind, tree }: Parsed): Names {
  const { free, top, evals } = resolve(parse(code, kind).root, kind);
  const declared = (asVar: boolean): string[] =>
    [...top].flatMap(([name, { isVar }]) => (isVar === asVar ? [name] : []));
  return {
    free: [...free.keys()],
    lexical: declared(false),
    hoisted: declared(true),
    functions: tree.body.flatMap((node) => (node.type === "FunctionDeclaration" ? [node.id.name] : [])),
    hasEval: evals.length > 0,
  };
}
