// Where a script's strings can go, roughly: a list or an object stands for all that it holds, and functions and
// properties are matched by spelling. That errs towards seeing a way where there is none.

import type { AnyNode } from "acorn";
import { childrenOf } from "../../text/syntax.ts";

/** An expression, or the key of a variable or a property. */
type Place = AnyNode | string;
type Callable = Extract<AnyNode, { params: unknown }>;

const EDITING_METHODS = /^(replace(All)?|concat|join|split|slice|substr(ing)?|pad(Start|End))$/;
const PASSING =
  /^(Array|Object|Logical|Conditional|Sequence|Chain|Await|Member)Expression$|^(Property|SpreadElement)$/;

function spelling(node: AnyNode | null | undefined): string | undefined {
  if (node?.type === "MemberExpression") return spelling(node.property);
  return node?.type === "Identifier" ? node.name : undefined;
}

/** The names and members that a pattern stores into. */
function targetsOf(pattern: AnyNode): AnyNode[] {
  if (pattern.type === "Identifier") return [pattern];
  if (pattern.type === "MemberExpression") return pattern.computed ? targetsOf(pattern.object) : [pattern];
  if (pattern.type === "AssignmentPattern") return targetsOf(pattern.left);
  return pattern.type === "Property" ? targetsOf(pattern.value) : childrenOf(pattern).flatMap(targetsOf);
}

export class TextFlow {
  private readonly parents = new Map<AnyNode, AnyNode>();
  private readonly locals = new Set<string>();
  private readonly functions = new Map<string | undefined, Callable[]>();
  private readonly ways = new Map<Place, { to: Place; edits: boolean }[]>();
  /** The texts that `shaderSource` is given. */
  private readonly sources = new Set<Place>();

  constructor(nodes: AnyNode[]) {
    for (const node of nodes) for (const child of childrenOf(node)) this.parents.set(child, node);
    for (const node of nodes) this.declare(node);
    for (const node of nodes) this.connect(node);
  }

  /** Whether WebGL may get a text that was made out of the one in these literals. */
  isEditedOnTheWay(literals: AnyNode[]): boolean {
    const [whole, edited] = [new Set<Place>(literals), new Set<Place>()];
    for (const reached of [whole, edited]) {
      for (const place of reached) {
        for (const { to, edits } of this.ways.get(place) ?? []) (edits ? edited : reached).add(to);
      }
    }
    return [...this.sources].some((source) => edited.has(source));
  }

  private ownerOf(node: AnyNode): Callable | undefined {
    let outer = this.parents.get(node);
    while (outer && !("params" in outer)) outer = this.parents.get(outer);
    return outer;
  }

  private keyOf(node: AnyNode): string {
    if (node.type !== "Identifier") return `.${spelling(node)}`;
    let owner = this.ownerOf(node);
    while (owner && !this.locals.has(`${owner.start} ${node.name}`)) owner = this.ownerOf(owner);
    return `${owner?.start} ${node.name}`;
  }

  /** What calls of a function say. */
  private nameOf(node: Callable): string | undefined {
    const parent = this.parents.get(node);
    if (node.type === "FunctionDeclaration" || !parent) return spelling(node.id);
    if (parent.type === "MethodDefinition" && parent.kind === "constructor") return "new";
    if (parent.type === "AssignmentExpression") return spelling(parent.left);
    return "key" in parent ? spelling(parent.key) : "id" in parent ? spelling(parent.id) : undefined;
  }

  private declare(node: AnyNode): void {
    const isFunction = "params" in node;
    const patterns = isFunction ? node.params : node.type === "VariableDeclarator" ? [node.id] : [];
    for (const target of patterns.flatMap(targetsOf)) {
      this.locals.add(`${this.ownerOf(target)?.start} ${spelling(target)}`);
    }
    const name = isFunction && this.nameOf(node);
    if (name) this.functions.set(name, [...(this.functions.get(name) ?? []), node]);
  }

  private add(from: Place, to: Place, edits = false): void {
    const ways = this.ways.get(from) ?? [];
    ways.push({ to, edits });
    this.ways.set(from, ways);
  }

  private store(value: Place | null | undefined, pattern: AnyNode | undefined): void {
    if (value && pattern) for (const target of targetsOf(pattern)) this.add(value, this.keyOf(target));
  }

  private connect(node: AnyNode): void {
    const joins = node.type === "TemplateLiteral" || ("operator" in node && /^\+=?$/.test(node.operator));
    if (joins || PASSING.test(node.type)) for (const child of childrenOf(node)) this.add(child, node, joins);
    if (node.type === "Identifier" || node.type === "MemberExpression") this.add(this.keyOf(node), node);
    else if (node.type === "VariableDeclarator") this.store(node.init, node.id);
    else if (node.type === "ForOfStatement") this.store(node.right, node.left);
    else if (node.type === "CallExpression" || node.type === "NewExpression") this.call(node);
    else if (node.type === "ArrowFunctionExpression") this.add(node.body, node);
    else if (node.type === "ReturnStatement" && node.argument) {
      // A function's node stands for what it returns.
      this.add(node.argument, this.ownerOf(node) ?? node);
    } else if (node.type === "AssignmentExpression" || node.type === "AssignmentPattern") {
      this.add(node.right, node);
      this.store(node, node.left);
    } else if ((node.type === "Property" || node.type === "PropertyDefinition") && node.value) {
      this.add(node.value, `.${spelling(node.key)}`);
    }
  }

  private call(node: Extract<AnyNode, { callee: unknown }>): void {
    const { callee, arguments: values } = node;
    const name = spelling(callee);
    if (name === "shaderSource" && values[1]) this.sources.add(values[1]);
    const known = (key: string | undefined): Callable[] => this.functions.get(key) ?? [];
    const constructors = node.type === "NewExpression" ? known("new") : [];
    for (const called of "params" in callee ? [callee] : [...known(name), ...constructors]) {
      for (const [index, value] of values.entries()) this.store(value, called.params[index]);
      this.add(called, node);
    }
    if (callee.type !== "MemberExpression") return;
    const edits = EDITING_METHODS.test(name ?? "");
    this.add(callee.object, node, edits);
    for (const value of values) {
      if (edits) this.add(value, node, true);
      if (name === "push") this.store(value, callee.object);
      for (const callback of "params" in value ? [value] : known(spelling(value))) {
        this.store(callee.object, callback.params[0]);
        this.add(callback, node);
      }
    }
  }
}
