// Which scripts of a page can run as one without changing what they do.
import type { AnyNode } from "acorn";
import {
  childrenOf,
  declaredNames,
  isAwaiting,
  isInside,
  isName,
  outsideFunctions,
  type Parsed,
  parseAs,
} from "../../text/syntax.ts";
import { type Code, stitch } from "./code.ts";
import { hasOwnThis, nameOf, ownNodes } from "./name-flow.ts";

/** By these a script leaves something for the browser to do before the next one starts. */
const BETWEEN_SCRIPTS = /^(?:then|catch|finally|queueMicrotask|MutationObserver|write|writeln)$/;

const parse = ({ code, kind, locate }: Code): Parsed => parseAs(code, [kind], locate);

const isStrict = ({ kind, tree }: Parsed): boolean =>
  kind === "script" &&
  tree.body.some((statement) => "directive" in statement && statement.directive === "use strict");

/** The names that a script declares, assigns or asks about, and so would find hoisted from a later one. */
function sensedNames(parsed: Parsed): Set<string> {
  const asked = parsed.nodes.flatMap((node): AnyNode[] => {
    if (node.type === "UnaryExpression" && node.operator === "typeof") return [node.argument];
    if (node.type === "AssignmentExpression") return [node.left];
    const ofWindow = node.type === "MemberExpression" && isName(node.object, "window", "self", "globalThis");
    return ofWindow ? [node.property] : [];
  });
  const functions = parsed.tree.body.filter(({ type }) => type === "FunctionDeclaration");
  const early = asked.filter((node) => !functions.some((outer) => isInside(node, outer)));
  return new Set([
    ...declaredNames(parsed, true),
    ...early.flatMap((node) => (node.type === "Identifier" ? [node.name] : [])),
  ]);
}

/** Whether the top level, or a declared function or class that it leads to, may start a promise or write markup. */
export function leavesWork({ tree }: Parsed): boolean {
  const declared = new Map<string, AnyNode>();
  const running: AnyNode[] = [];
  for (const statement of tree.body) {
    const declares = statement.type === "FunctionDeclaration" || statement.type === "ClassDeclaration";
    if (declares) declared.set(statement.id.name, statement);
    else running.push(statement);
  }
  for (const node of running) {
    const name = nameOf(node) ?? "";
    if (isAwaiting(node) || BETWEEN_SCRIPTS.test(name)) return true;
    const reached = node.type === "Identifier" ? declared.get(name) : undefined;
    if (reached) declared.delete(name);
    for (const next of reached ? [reached] : childrenOf(node)) running.push(next);
  }
  return false;
}

export function canMerge(earlier: Code, later: Code): boolean {
  const [first, second] = [parse(earlier), parse(later)];
  if (isStrict(first) !== isStrict(second) && second.kind === "script") return false;
  if (leavesWork(first)) return false;
  const sensed = sensedNames(first);
  return !declaredNames(second, false).some((name) => sensed.has(name));
}

/** A module as a classic script. Its names stay its own, it stays strict, and its `this` stays undefined. */
export function asClassic(compiled: Code): Code {
  if (compiled.kind === "script") return compiled;
  const { tree } = parse(compiled);
  const awaits = outsideFunctions(tree).some(isAwaiting);
  const hasThis = ownNodes(tree, hasOwnThis).some(({ type }) => type === "ThisExpression");
  const opening = `(${awaits ? "async " : ""}${hasThis ? "function()" : "()=>"}{"use strict";`;
  return stitch("script", [opening, compiled, "\n})()"]);
}

export function merged(earlier: Code, later: Code): Code {
  return stitch("script", [asClassic(earlier), "\n;", asClassic(later)]);
}
