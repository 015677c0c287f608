import { type AnyNode, parse, type Program as Tree } from "acorn";
import { InputError, type Position } from "./input-error.ts";
import { MAX_DEPTH, tooDeep } from "./nesting.ts";

export type Locate = (offset: number) => Position | undefined;

/** JavaScript that parses, with the way back to what the author wrote. */
export interface Parsed {
  code: string;
  kind: "script" | "module";
  tree: Tree;
  /** Every node of the tree, in no particular order. */
  nodes: AnyNode[];
  locate: Locate;
}

type ParseError = SyntaxError & { pos: number };

/** Parses code as the first of `kinds` that it is. The error is that of the reading that got furthest. */
export function parseAs(code: string, kinds: Parsed["kind"][], locate: Locate): Parsed {
  const errors: ParseError[] = [];
  for (const kind of kinds) {
    try {
      const tree = parse(code, { ecmaVersion: "latest", sourceType: kind });
      return { code, kind, tree, nodes: listNodes(tree, locate), locate };
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      errors.push(error as ParseError);
    }
  }
  // A script's complaint about module syntax never explains why a module didn't parse.
  const rank = (error: ParseError): number => (error.message.includes("sourceType") ? -1 : error.pos);
  const { message, pos } = errors.reduce((best, error) => (rank(error) > rank(best) ? error : best));
  if (message.startsWith("Not enough stack")) throw tooDeep(locate(pos));
  throw new InputError(message.replace(/ \(\d+:\d+\)$/, ""), locate(pos));
}

/** Walks without recursion, since this is what vouches for the tree's depth. */
function listNodes(tree: Tree, locate: Locate): AnyNode[] {
  const nodes: AnyNode[] = [tree];
  const depths = [0];
  for (let index = 0; index < nodes.length; index++) {
    if (depths[index] > MAX_DEPTH) throw tooDeep(locate(nodes[index].end - 1));
    for (const child of Object.values(nodes[index]).flat()) {
      if (typeof child?.type !== "string") continue;
      nodes.push(child);
      depths.push(depths[index] + 1);
    }
  }
  return nodes;
}

export function isName(node: AnyNode | null | undefined, ...names: string[]): boolean {
  return node?.type === "Identifier" && names.includes(node.name);
}

export function isString(node: AnyNode | undefined): boolean {
  return node?.type === "Literal" && typeof node.value === "string";
}
