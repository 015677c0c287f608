// Scripts as parts of one program. One that has to stand in a function or a `try` leaves its declarations outside.
import type { AnyNode, VariableDeclaration } from "acorn";
import { Scopes } from "../../js/analysis/scopes.ts";
import { parse } from "../../js/syntax/parse.ts";
import { isDirectEval, resolve } from "../../js/syntax/resolve.ts";
import type * as T from "../../js/syntax/tree.ts";
import { contains } from "../../js/syntax/walk.ts";
import type { Edit } from "../../text/edit.ts";
import { isAwaiting, outsideFunctions, parseAs, sharingThis } from "../../text/syntax.ts";
import { type Code, edited, sliceOf, stitch } from "./code.ts";

/** A classic script, and what it does with the names that all scripts share. */
export interface Classic {
  compiled: Code;
  /** Undefined for a module, which is strict by itself. */
  isStrict: boolean | undefined;
  declared: Map<string, "var" | "function" | "let" | "const">;
  /** The globals that it assigns, other than by declaring them. */
  assigned: Set<string>;
  /** It means the same inside a function: no `eval` or block declares a global for it. */
  isLiftable: boolean;
}

/** A module as a classic script. Its names stay its own, it stays strict, and its `this` stays undefined. */
export function asClassic(compiled: Code): Code {
  if (compiled.kind === "script") return compiled;
  const { tree } = parseAs(compiled.code, ["module"], compiled.locate);
  const awaits = outsideFunctions(tree).some(isAwaiting);
  const hasThis = sharingThis(tree).some(({ type }) => type === "ThisExpression");
  const opening = `(${awaits ? "async " : ""}${hasThis ? "function()" : "()=>"}{"use strict";`;
  return stitch("script", [opening, compiled, "\n})()"]);
}

export function classicOf(given: Code): Classic {
  const compiled = asClassic(given);
  const { root } = parse(compiled.code, "script");
  const { top, free } = resolve(root, "script");
  const scopes = new Scopes(root);
  const declared: Classic["declared"] = new Map();
  const assigned = new Set<string>();
  const isFunction = (store: T.Store): boolean => {
    const parent = scopes.parentOf(store);
    return parent?.type === "Declare" && parent.kind === "function";
  };
  for (const [name, { binding, isVar }] of top) {
    const { kind, writes } = scopes.variable(binding);
    const hoisted = writes.some(isFunction) ? "function" : "var";
    declared.set(name, isVar ? hoisted : kind === "const" ? kind : "let");
    if (writes.length > 1) assigned.add(name);
  }
  for (const [name, binding] of free) if (scopes.variable(binding).writes.length > 0) assigned.add(name);
  const declaresGlobal = (node: T.Node): boolean =>
    node.type === "Declare"
      ? node.kind.endsWith("using") ||
        (node.kind === "function" && !root.useStrict && scopes.parentOf(node) !== root.body)
      : isDirectEval(node) && !root.useStrict;
  return {
    compiled,
    isStrict: given.kind === "script" ? root.useStrict : undefined,
    declared,
    assigned,
    isLiftable: !contains(root, declaresGlobal, ({ type }) => type !== "Function"),
  };
}

/** The declaration as an expression. */
function undeclared(
  { start, end, kind }: VariableDeclaration,
  holder: AnyNode | undefined,
  code: string,
): Edit[] {
  const isTarget = holder && "left" in holder;
  const keyword = { start, end: start + kind.length, text: isTarget ? "" : "0," };
  return holder || code[end - 1] === ";" ? [keyword] : [keyword, { start: end, end, text: ";" }];
}

/**
 * Splits a script into its declarations and the statements that run. With `keepsFunctions` these stay among the
 * statements, for a script that gets its strictness from the place of those. `assigned` are the globals that any script assigns.
 */
export function lifted(
  { compiled, declared }: Classic,
  keepsFunctions: boolean,
  assigned: Set<string>,
): { declarations: Code; statements: Code } {
  const { code, locate } = compiled;
  const { tree } = parseAs(code, ["script"], locate);
  const nodes = outsideFunctions(tree);
  const staticBlocks = nodes
    .filter(({ type }) => type === "StaticBlock")
    .flatMap((node) => sharingThis(node));
  const edits: Edit[] = [];
  const functions: (Code | string)[] = [];
  for (const node of tree.body) {
    const { start, end } = node;
    if (node.type === "ClassDeclaration")
      edits.push({ start, end: start, text: `;${node.id.name}=` }, { start: end, end, text: ";" });
    if (node.type === "VariableDeclaration") edits.push(...undeclared(node, undefined, code));
    if (node.type !== "FunctionDeclaration") continue;
    edits.push({ start, end, text: ";" });
    const { id } = node;
    // Inside a function expression, its name would be a constant of its own.
    const parts =
      keepsFunctions && assigned.has(id.name)
        ? [sliceOf(compiled, start, id.start), sliceOf(compiled, id.end, end)]
        : [sliceOf(compiled, start, end)];
    functions.push(keepsFunctions ? `${id.name}=` : "", ...parts, ";");
  }
  for (const node of nodes) {
    if (node.type !== "VariableDeclaration" || node.kind !== "var") continue;
    if (tree.body.includes(node) || staticBlocks.includes(node)) continue;
    const loop = nodes.find(
      (one) => ("left" in one && one.left === node) || ("init" in one && one.init === node),
    );
    edits.push(...undeclared(node, loop, code));
  }
  const declaring = (word: string, ...kinds: (string | false)[]): string => {
    const names = [...declared].flatMap(([name, kind]) => (kinds.includes(kind) ? name : []));
    return names.length > 0 ? `${word} ${names};` : "";
  };
  const variables = declaring("let", "let", "const") + declaring("var", "var", keepsFunctions && "function");
  return {
    declarations: stitch("script", [variables, ...(keepsFunctions ? [] : functions)]),
    statements: stitch("script", [...(keepsFunctions ? functions : []), edited(compiled, edits)]),
  };
}
