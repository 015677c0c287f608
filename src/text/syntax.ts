import { type AnyNode, type Options, Parser, type Program as Tree, tokenizer, tokTypes } from "acorn";
import { InputError, type Position } from "./input-error.ts";
import { MAX_DEPTH, tooDeep } from "./nesting.ts";

export type Locate = (offset: number) => Position | undefined;

/** JavaScript that parses, with the way back to what the author wrote. */
export interface Parsed {
  code: string;
  kind: "script" | "module";
  tree: Tree;
  /** Every node of the tree, parents before their children. */
  nodes: AnyNode[];
  locate: Locate;
}

export interface Extent {
  start: number;
  end: number;
}

/** A dweet is the body of a function. `readScript` refuses any other script's stray `return`. */
export const SYNTAX: Options = { ecmaVersion: "latest", allowReturnOutsideFunction: true };

type ParseError = SyntaxError & { pos: number };

/** Firefox has a kind of its own for it. */
function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError || (error as Error).name === "InternalError";
}

class GuardedParser extends Parser {
  declare start: number;
  declare raise: (offset: number, message: string) => never;

  /** Acorn's is protected. */
  constructor(options: Options, code: string) {
    super(options, code);
  }

  /** Acorn's own runs a regular expression with no stack left, and compiling that can abort the whole process. */
  catchStackOverflow<Result>(parse: () => Result): Result {
    try {
      return parse();
    } catch (error) {
      if (isStackOverflow(error)) this.raise(this.start, "Not enough stack");
      throw error;
    }
  }
}

/** Parses code as the first of `kinds` that it is. The error is that of the reading that got furthest. */
export function parseAs(code: string, kinds: Parsed["kind"][], locate: Locate): Parsed {
  const errors: ParseError[] = [];
  for (const kind of kinds) {
    try {
      const tree = new GuardedParser({ ...SYNTAX, sourceType: kind }, code).parse();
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

export function childrenOf(node: AnyNode): AnyNode[] {
  const children: AnyNode[] = [];
  for (const value of Object.values(node)) {
    if (typeof value !== "object") continue;
    for (const child of Array.isArray(value) ? value : [value])
      if (typeof child?.type === "string") children.push(child);
  }
  return children;
}

/** Walks without recursion, since this is what vouches for the tree's depth. */
function listNodes(tree: Tree, locate: Locate): AnyNode[] {
  const nodes: AnyNode[] = [tree];
  const depths = [0];
  for (let index = 0; index < nodes.length; index++) {
    if (depths[index] > MAX_DEPTH) throw tooDeep(locate(nodes[index].end - 1));
    for (const child of childrenOf(nodes[index])) {
      nodes.push(child);
      depths.push(depths[index] + 1);
    }
  }
  return nodes;
}

/** The nodes that lie in no function. */
export function outsideFunctions(tree: Tree): AnyNode[] {
  const nodes: AnyNode[] = [tree];
  for (const node of nodes)
    for (const child of childrenOf(node)) if (!child.type.includes("Function")) nodes.push(child);
  return nodes;
}

/** The names that a script's top level declares, and for a pattern a few more. */
export function declaredNames({ kind, tree, nodes }: Parsed, withVars: boolean): string[] {
  if (kind === "module") return [];
  const targets = tree.body.flatMap((statement): AnyNode[] => {
    if (statement.type === "FunctionDeclaration" || statement.type === "ClassDeclaration")
      return [statement.id];
    const declares = statement.type === "VariableDeclaration" && (withVars || statement.kind !== "var");
    return declares ? statement.declarations.map(({ id }) => id) : [];
  });
  return targets.flatMap((target) => {
    const within = target.type === "Identifier" ? [target] : nodes.filter((node) => isInside(node, target));
    return within.flatMap((node) => (node.type === "Identifier" ? [node.name] : []));
  });
}

export function isAwaiting(node: AnyNode): boolean {
  return node.type === "AwaitExpression" || (node.type === "ForOfStatement" && node.await);
}

/** Comments, types and exports that nothing uses leave no code. */
export function isEmpty(code: string): boolean {
  for (const { type } of tokenizer(code, { ecmaVersion: "latest" })) if (type !== tokTypes.semi) return false;
  return true;
}

export function isInside(inner: Extent, outer: Extent): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function isName(node: AnyNode | null | undefined, ...names: string[]): boolean {
  return node?.type === "Identifier" && names.includes(node.name);
}

export function isString(node: AnyNode | undefined): boolean {
  return node?.type === "Literal" && typeof node.value === "string";
}

/** The text of a string, of a template with nothing computed in it, or of a template's piece. */
export function plainText(node: AnyNode): string | undefined {
  if (node.type === "TemplateLiteral")
    return node.quasis.length === 1 ? plainText(node.quasis[0]) : undefined;
  if (node.type === "TemplateElement") return node.value.cooked ?? undefined;
  return node.type === "Literal" && typeof node.value === "string" ? node.value : undefined;
}

/** A node with those inside it that see its `this` and its `arguments`. */
export function sharingThis(outer: AnyNode): AnyNode[] {
  const nodes = [outer];
  for (const node of nodes)
    for (const child of childrenOf(node)) if (!/^(?:Function|Class)/.test(child.type)) nodes.push(child);
  return nodes;
}
