// What code in a string may do to the built-ins. Unless it can be parsed, it may do anything with any of its words.
import { scriptIfValid } from "../syntax/parse.ts";
import type * as T from "../syntax/tree.ts";
import { eachChild, walk } from "../syntax/walk.ts";
import { membersOf } from "./host/interfaces.ts";
import { wordsOf } from "./texts.ts";

export interface CodeReach {
  /** The globals and members whose values it may change or hand on. Of any other it only reads or calls a member. */
  held: string[];
  /** The keys that it may assign, on any object that it holds. */
  assigned: string[];
  /** It may use a key that is computed. */
  computesKeys: boolean;
}

export function givesWindow(word: string): boolean {
  return (
    word === "this" ||
    membersOf("window", word).all.some(({ type }) => type.some((atom) => /^window$/i.test(atom)))
  );
}

/** Of code that is put together from these, in any order. */
export function reachOfPieces(pieces: readonly string[]): CodeReach {
  const words = pieces.flatMap(wordsOf);
  return { held: words, assigned: words, computesKeys: pieces.some((piece) => piece.includes("[")) };
}

/** Of code that is known whole. */
export function reachOfCode(code: string): CodeReach {
  const root = scriptIfValid(code);
  // It may be valid only in its place, as the parameters of `Function` are.
  if (!root) return reachOfPieces([code]);
  const reach: CodeReach = { held: [], assigned: [], computesKeys: false };
  const targets = targetsIn(root);
  const visit = (node: T.Node, isHeld: boolean): void => {
    const name = nameOf(node);
    if (name !== undefined && isHeld) reach.held.push(name);
    if (name !== undefined && targets.has(node)) reach.assigned.push(name);
    if (node.type === "Member" && name !== undefined) {
      visit(node.object, targets.has(node));
      return;
    }
    reach.computesKeys ||= "key" in node && node.key.type !== "Literal";
    // A string or a property's name may become a key in a call such as `Object.assign`, or be code in turn.
    const spelled = textsOf(node).flatMap(wordsOf);
    reach.held.push(...spelled);
    reach.assigned.push(...spelled);
    eachChild(node, (child) => visit(child, true));
  };
  visit(root, true);
  return reach;
}

function targetsIn(root: T.Node): Set<T.Node> {
  const targets = new Set<T.Node>();
  walk(root, (node) => {
    if ("target" in node && typeof node.target === "object") targets.add(node.target);
    if (node.type === "ArrayPattern") for (const item of node.items) targets.add(item);
  });
  return targets;
}

function nameOf(node: T.Node): string | undefined {
  if (node.type === "Name" || node.type === "Store") return node.binding.name;
  if (node.type === "Keyword") return node.word;
  return node.type === "Member" && node.key.type === "Literal" ? String(node.key.value) : undefined;
}

function textsOf(node: T.Node): string[] {
  if (node.type === "Template") return node.texts;
  return node.type === "Literal" && typeof node.value === "string" ? [node.value] : [];
}
