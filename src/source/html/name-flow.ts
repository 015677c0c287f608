// Where one kind of value may go in a page's scripts and handlers, taken as one program. Properties are told apart
// only by their names, and the variables of a function too, which errs towards yes.
import type { AnyNode, Function as FunctionNode, Identifier, MemberExpression } from "acorn";
import { childrenOf, isName, plainText } from "../../text/syntax.ts";

const isFunction = (node: AnyNode): node is AnyNode & FunctionNode => node.type.includes("Function");

export const hasOwnThis = ({ type }: AnyNode): boolean => /^(?:Function|Class)/.test(type);

/** Undefined for a key that is computed. */
export function keyOf(node: MemberExpression | { key: AnyNode; computed: boolean }): string | undefined {
  const key = "property" in node ? node.property : node.key;
  return key.type === "Identifier" && !node.computed ? key.name : plainText(key);
}

/** The name of a variable or a member. An item goes by the name of its list. */
export function nameOf(node: AnyNode): string | undefined {
  if (node.type === "Identifier") return node.name;
  return node.type === "MemberExpression" ? (keyOf(node) ?? nameOf(node.object)) : undefined;
}

/** A function's nodes, less those of the functions in it that `isApart` picks. */
export function ownNodes(outer: AnyNode, isApart: (node: AnyNode) => boolean = isFunction): AnyNode[] {
  const nodes = [outer];
  for (const node of nodes) for (const child of childrenOf(node)) if (!isApart(child)) nodes.push(child);
  return nodes;
}

/** The variables and members that a pattern or an assignment stores into. */
function targetsIn(target: AnyNode): AnyNode[] {
  if (target.type === "Identifier" || target.type === "MemberExpression") return [target];
  if (target.type === "VariableDeclaration") return targetsIn(target.declarations[0].id);
  if (target.type === "AssignmentPattern") return targetsIn(target.left);
  return target.type === "Property" ? targetsIn(target.value) : childrenOf(target).flatMap(targetsIn);
}

/** Where a node stores a value, and that value. A property stands for its key. */
function storeOf(node: AnyNode): [AnyNode[], AnyNode | null | undefined] {
  switch (node.type) {
    case "VariableDeclarator":
      return [targetsIn(node.id), node.init];
    case "AssignmentExpression":
    case "AssignmentPattern":
    case "ForOfStatement":
      return [targetsIn(node.left), node.right];
    case "ForInStatement":
      return [targetsIn(node.left), node];
    case "Property":
    case "PropertyDefinition":
    case "MethodDefinition":
      return [[node], node.value];
    case "FunctionDeclaration":
      return [node.id ? [node.id] : [], node];
    case "ClassDeclaration": {
      const made = node.body.body.find((member) => "kind" in member && member.kind === "constructor");
      return [node.id ? [node.id] : [], made && "value" in made ? made.value : undefined];
    }
    default:
      return [[], undefined];
  }
}

/** The variables that a node declares in the function around it. */
function declaredBy(node: AnyNode): AnyNode[] {
  if (node.type === "VariableDeclarator") return targetsIn(node.id);
  if (node.type === "CatchClause") return node.param ? targetsIn(node.param) : [];
  return (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") && node.id
    ? [node.id]
    : [];
}

/** Members that give a node if their object is one. A program's own objects often have them too. */
const LEADS_TO_NODES =
  /^(?:item|self|top|parent|head|body|all|scripts|forms?|links|images|elements|rows|cells|options|labels|content|children)$/;

/** The expressions whose value an expression may have, or may hold as an item. A function stands for its results. */
function partsOf(node: AnyNode): AnyNode[] {
  if (isFunction(node)) {
    if (node.body.type !== "BlockStatement") return [node.body];
    return ownNodes(node).flatMap((own) => (own.type === "ReturnStatement" && own.argument) || []);
  }
  switch (node.type) {
    case "ConditionalExpression":
      return [node.consequent, node.alternate];
    case "AssignmentExpression":
      return [node.right];
    case "SequenceExpression":
      return node.expressions.slice(-1);
    case "MemberExpression":
      return LEADS_TO_NODES.test(keyOf(node) ?? "item") ? [node.object] : [];
    case "TaggedTemplateExpression":
      return [node.tag];
    case "CallExpression":
      return [node.callee, ...listsOf(node.callee, node.arguments)];
    case "LogicalExpression":
    case "ArrayExpression":
    case "SpreadElement":
    case "AwaitExpression":
    case "ChainExpression":
      return childrenOf(node);
    default:
      return [];
  }
}

const PASSES_ITEMS = /^(?:at|bind|call|concat|filter|find|from|get|item|map|pop|shift|slice|values|assign)$/;

function listsOf(callee: AnyNode, args: AnyNode[]): AnyNode[] {
  const passes = callee.type === "MemberExpression" && PASSES_ITEMS.test(keyOf(callee) ?? "");
  return passes ? [callee.object, ...args] : [];
}

/** As `comptime` does. Each call of such a function has a value of its own. */
function callsItsArgument(node: FunctionNode): boolean {
  const name = node.params.length === 1 ? nameOf(node.params[0]) : undefined;
  return partsOf(node as AnyNode).every(
    (part) => part.type === "CallExpression" && isName(part.callee, name ?? ""),
  );
}

/** A variable, by its function and its name, or a property, by a dot and its name. */
type Slot = string;

export class NameFlow {
  private readonly nodes: AnyNode[];
  /** The innermost function around each node. The top level has none. */
  private readonly homes = new Map<AnyNode, AnyNode>();
  private readonly variables = new Map<AnyNode | undefined, Map<string, Slot>>();
  private readonly functions = new Map<Slot, FunctionNode[]>();
  /** For each node or slot, those that get its value. */
  private readonly takers = new Map<AnyNode | Slot, (AnyNode | Slot)[]>();
  /** The right sides of `+=`. */
  private readonly appended = new Set<AnyNode>();
  private givers: Map<Slot, AnyNode[]> | undefined;

  /** Parents come before their children. */
  constructor(nodes: AnyNode[]) {
    this.nodes = nodes;
    for (const node of nodes) {
      const home = isFunction(node) ? node : this.homes.get(node);
      if (home) for (const child of childrenOf(node)) this.homes.set(child, home);
      this.declare(this.homes.get(node), declaredBy(node));
      if (isFunction(node)) this.declare(node, node.params.flatMap(targetsIn));
    }
    for (const node of nodes) {
      const [targets, value] = storeOf(node);
      for (const slot of targets.flatMap((target) => this.slotOf(target) ?? [])) {
        if (value) append(this.takers, value, slot);
        if (value && isFunction(value)) append(this.functions, slot, value);
      }
      if (node.type === "AssignmentExpression" && node.operator === "+=") this.appended.add(node.right);
      for (const part of partsOf(node)) append(this.takers, part, node);
      const slot = this.slotOf(node);
      if (slot) append(this.takers, slot, node);
      if (node.type !== "ObjectPattern") continue;
      for (const part of node.properties) for (const target of targetsIn(part)) this.store(part, target);
    }
    for (const node of nodes)
      if (node.type === "CallExpression" || node.type === "NewExpression")
        this.call(node.callee, node.arguments);
  }

  /** Whether a name is the browser's, or an element's, since no script declares it. */
  isFree(node: Identifier): boolean {
    return this.variableOf(node) === undefined;
  }

  /** All the expressions that may have the value of one that `isSource` picks. */
  from(isSource: (node: AnyNode) => boolean): Set<AnyNode | Slot> {
    const reached = new Set<AnyNode | Slot>(this.nodes.filter(isSource));
    for (const giver of reached) for (const taker of this.takers.get(giver) ?? []) reached.add(taker);
    return reached;
  }

  /** The expressions that make a text, or only its start. One that can't be followed further back stands for itself. */
  originsOf(text: AnyNode, ofStart = false): AnyNode[] {
    const reached = new Set([text]);
    const origins: AnyNode[] = [];
    for (const node of reached) {
      const earlier =
        ofStart && node.type === "BinaryExpression" && node.operator === "+"
          ? [node.left]
          : this.before(node);
      for (const giver of earlier ?? []) if (!ofStart || !this.appended.has(giver)) reached.add(giver);
      if (!earlier) origins.push(node);
    }
    return origins;
  }

  /** All that a node may have its value from, if that is known. */
  private before(node: AnyNode): AnyNode[] | undefined {
    if (isFunction(node) || /^(?:Conditional|Logical|Sequence)/.test(node.type)) return partsOf(node);
    if (node.type === "CallExpression" && node.callee.type === "Identifier") {
      const called = this.functionsOf(node.callee);
      if (called.length === 0) return undefined;
      return called.every(callsItsArgument) ? node.arguments.slice(0, 1) : [node.callee];
    }
    if (node.type !== "Identifier" || this.isFree(node)) return undefined;
    this.givers ??= this.followedGivers();
    return this.givers.get(this.slotOf(node) ?? "");
  }

  /** What each slot is given, less the parameters of each function that more than its named calls may call. */
  private followedGivers(): Map<Slot, AnyNode[]> {
    const givers = new Map<Slot, AnyNode[]>();
    for (const [giver, takers] of this.takers) {
      if (typeof giver === "string") continue;
      for (const taker of takers) if (typeof taker === "string") append(givers, taker, giver);
    }
    const plain = new Set(
      this.nodes.flatMap((node) => ("callee" in node ? [node.callee] : declaredBy(node))),
    );
    const variables = this.nodes.filter(({ type }) => type === "Identifier");
    const handed = new Set(variables.flatMap((node) => (plain.has(node) ? [] : [this.slotOf(node)])));
    const kept = new Set(
      variables.flatMap((node) => (handed.has(this.slotOf(node)) ? [] : this.functionsOf(node))),
    );
    for (const node of this.nodes) {
      if (!isFunction(node) || kept.has(node)) continue;
      for (const target of node.params.flatMap(targetsIn)) givers.delete(this.slotOf(target) ?? "");
    }
    return givers;
  }

  private declare(home: AnyNode | undefined, targets: AnyNode[]): void {
    for (const name of targets.flatMap((target) => nameOf(target) ?? [])) {
      const own = this.variables.get(home) ?? new Map<string, Slot>();
      this.variables.set(home, own);
      if (!own.has(name)) own.set(name, home ? `${this.variables.size} ${home.start} ${name}` : name);
    }
  }

  private variableOf(node: Identifier): Slot | undefined {
    for (let home = this.homes.get(node); ; home = this.homes.get(home)) {
      const slot = this.variables.get(home)?.get(node.name);
      if (slot || !home) return slot;
    }
  }

  private slotOf(node: AnyNode): Slot | undefined {
    if (node.type === "Identifier") return this.variableOf(node) ?? node.name;
    if ("key" in node && "computed" in node) return `.${keyOf(node)}`;
    if (node.type !== "MemberExpression") return undefined;
    const key = keyOf(node);
    if (key === undefined) return this.slotOf(node.object);
    return isName(node.object, "window", "self", "globalThis") ? key : `.${key}`;
  }

  private store(value: AnyNode, target: AnyNode): void {
    const slot = this.slotOf(target);
    if (slot) append(this.takers, value, slot);
  }

  private functionsOf(node: AnyNode): FunctionNode[] {
    return isFunction(node) ? [node] : (this.functions.get(this.slotOf(node) ?? "") ?? []);
  }

  private call(callee: AnyNode, args: AnyNode[]): void {
    for (const { params } of this.functionsOf(callee)) {
      for (const [index, param] of params.entries()) {
        const given = param.type === "RestElement" ? args.slice(index) : args.slice(index, index + 1);
        for (const target of targetsIn(param)) for (const arg of given) this.store(arg, target);
      }
    }
    if (callee.type !== "MemberExpression" || keyOf(callee) === "addEventListener") return;
    // A list takes items by its methods, and hands them to callbacks.
    for (const arg of args) {
      if (/^(?:push|unshift|add|set)$/.test(keyOf(callee) ?? "")) this.store(arg, callee.object);
      for (const { params } of this.functionsOf(arg))
        for (const target of params.slice(0, 1).flatMap(targetsIn)) this.store(callee.object, target);
    }
  }
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
