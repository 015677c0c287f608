import { parse } from "../../js/syntax/parse.ts";
import { type Resolved, resolve } from "../../js/syntax/resolve.ts";
import type { FunctionNode } from "../../js/syntax/tree.ts";
import { type Edit, editedText } from "../../text/edit.ts";
import type { Parsed } from "../../text/syntax.ts";
import { tryParse } from "./decoders.ts";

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

/** Our tree has no imports or exports. They become blanks, so that all else keeps its offset. */
export function resolved({ code, kind, tree }: Parsed): Resolved & { root: FunctionNode } {
  const blanks = tree.body.flatMap((node): Edit[] => {
    if (!/^(Import|Export)/.test(node.type)) return [];
    const inner = "declaration" in node ? node.declaration : undefined;
    const isNamed = node.type === "ExportNamedDeclaration" || (inner && "id" in inner && inner.id);
    const end = inner ? inner.start : node.end;
    const lead = inner && !isNamed ? ";!" : ";";
    const opens = inner && code.slice(node.start, end).includes("(");
    return [{ start: node.start, end, text: (opens ? `${lead}(` : lead).padEnd(end - node.start) }];
  });
  const plain = editedText(code, blanks);
  const { root } = parse(blanks.length === 0 || tryParse(plain, kind) ? plain : "", kind);
  return { root, ...resolve(root, kind) };
}

export function namesOf(parsed: Parsed): Names {
  const { tree } = parsed;
  const { free, top, evals } = resolved(parsed);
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
