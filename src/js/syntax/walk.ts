import type { Binding, Block, Expression, FunctionNode, Node, Statement, Store, Target } from "./tree.ts";

type Mapper = <T extends Node>(child: T) => T;
type ListMapper = <T extends Node>(children: T[], map: Mapper) => T[];

const inPlace: ListMapper = (children, map) => {
  for (let index = 0; index < children.length; index++) children[index] = map(children[index]);
  return children;
};

const copied: ListMapper = (children, map) => children.map((child) => map(child));

/** Replaces each child, in the order of the source text. */
function mapChildren(node: Node, map: Mapper, mapList: ListMapper): void {
  switch (node.type) {
    case "Literal":
    case "Name":
    case "Store":
      return;
    case "Member":
      node.object = map(node.object);
      node.key = map(node.key);
      return;
    case "Binary":
    case "Logical":
      node.left = map(node.left);
      node.right = map(node.right);
      return;
    case "Expression":
    case "Spread":
    case "Chain":
      node.value = map(node.value);
      return;
    case "Assign":
    case "Default":
      node.target = map(node.target);
      node.value = map(node.value);
      return;
    case "Call":
      node.callee = map(node.callee);
      node.args = mapList(node.args, map);
      return;
    case "Block":
      node.body = mapList(node.body, map);
      return;
    case "Function":
      node.self &&= map(node.self);
      node.params = mapList(node.params, map);
      node.body = map(node.body);
      return;
    case "Unary":
      node.operand = map(node.operand);
      return;
    case "Conditional":
    case "If":
      node.test = map(node.test);
      node.yes = map(node.yes);
      node.no = map(node.no);
      return;
    case "Exit":
    case "Pause":
      node.value &&= map(node.value);
      return;
    case "Array":
    case "Sequence":
      node.items = mapList(node.items, map);
      return;
    case "ArrayPattern":
      node.items = mapList(node.items, map);
      return;
    case "Object":
      node.members = mapList(node.members, map);
      return;
    case "ObjectPattern":
      node.members = mapList(node.members, map);
      return;
    case "Property":
      node.key = map(node.key);
      node.value = map(node.value);
      return;
    case "PatternProperty":
      node.key = map(node.key);
      node.target = map(node.target);
      return;
    case "Update":
    case "Delete":
    case "Rest":
      node.target = map(node.target);
      return;
    case "Template":
      node.tag &&= map(node.tag);
      node.parts = mapList(node.parts, map);
      return;
    case "Class":
      node.self &&= map(node.self);
      node.parent &&= map(node.parent);
      node.members = mapList(node.members, map);
      return;
    case "Declare":
      node.target = map(node.target);
      node.value &&= map(node.value);
      return;
    case "For":
      node.init = mapList(node.init, map);
      node.test &&= map(node.test);
      node.update &&= map(node.update);
      node.body = map(node.body);
      return;
    case "DoWhile":
      node.body = map(node.body);
      node.test = map(node.test);
      return;
    case "ForEach":
      node.target = map(node.target);
      node.subject = map(node.subject);
      node.body = map(node.body);
      return;
    case "Labelled":
      node.body = map(node.body);
      return;
    case "Switch":
      node.subject = map(node.subject);
      node.cases = mapList(node.cases, map);
      return;
    case "Case":
      node.test &&= map(node.test);
      node.body = map(node.body);
      return;
    case "Try":
      node.body = map(node.body);
      node.handler &&= map(node.handler);
      node.finalizer &&= map(node.finalizer);
      return;
    case "Catch":
      node.param &&= map(node.param);
      node.body = map(node.body);
      return;
    case "With":
      node.object = map(node.object);
      node.body = map(node.body);
      return;
  }
}

/** Replaces each child with what `replace` gives, which has to fit the child's place. */
export function replaceChildren(node: Node, replace: (child: Node) => Node): void {
  mapChildren(node, replace as Mapper, inPlace);
}

export function eachChild(node: Node, visit: (child: Node) => void): void {
  replaceChildren(node, (child) => {
    visit(child);
    return child;
  });
}

/** Visits parents before children. Returning false skips the children. */
export function walk(root: Node, visit: (node: Node) => unknown): void {
  const step = (node: Node): Node => {
    if (visit(node) !== false) replaceChildren(node, step);
    return node;
  };
  step(root);
}

/** Parents before children, in the same order for a tree and its clone. */
export function nodesOf(root: Node): Node[] {
  const nodes: Node[] = [];
  walk(root, (node) => nodes.push(node));
  return nodes;
}

/** Like `walk`, but stays out of the functions inside `root`. */
export function walkOwn(root: Node, visit: (node: Node) => void): void {
  walk(root, (node) => {
    visit(node);
    return node === root || node.type !== "Function";
  });
}

/** Whether any node passes the test. `enter` may keep the search out of some nodes' children. */
export function contains(
  root: Node,
  test: (node: Node) => boolean,
  enter?: (node: Node) => boolean,
): boolean {
  let found = false;
  walk(root, (node) => {
    found ||= test(node);
    return !found && (node === root || !enter || enter(node));
  });
  return found;
}

const NOT_EXPRESSIONS = new Set<Node["type"]>([
  ...(["Store", "ArrayPattern", "ObjectPattern", "PatternProperty", "Default", "Rest", "Property"] as const),
  ...(["Expression", "Declare", "Block", "If", "For", "DoWhile", "ForEach", "Exit", "Jump"] as const),
  ...(["Labelled", "Switch", "Case", "Try", "Catch", "With"] as const),
]);

export function isExpression(node: Node): node is Expression {
  return !NOT_EXPRESSIONS.has(node.type);
}

/** Offers each expression, children first, and puts what `rewrite` returns in its place. */
export function rewriteExpressions(
  root: Node,
  rewrite: (node: Expression, parent: Node) => Expression | undefined,
): void {
  let parent = root;
  const step = (node: Node): Node => {
    const own = parent;
    parent = node;
    replaceChildren(node, step);
    parent = own;
    return (isExpression(node) && rewrite(node, own)) || node;
  };
  replaceChildren(root, step);
}

/** Visits each block, inner ones first, with its parent and the function that it belongs to. */
export function eachBlock(
  root: FunctionNode,
  visit: (block: Block, parent: Node, owner: FunctionNode) => void,
): void {
  let parent: Node = root;
  let owner = root;
  const step = (node: Node): Node => {
    const [ownParent, ownOwner] = [parent, owner];
    parent = node;
    if (node.type === "Function") owner = node;
    replaceChildren(node, step);
    parent = ownParent;
    owner = ownOwner;
    if (node.type === "Block") visit(node, parent, owner);
    return node;
  };
  replaceChildren(root, step);
}

/** Offers each statement of each block, inner ones first, and puts what `rewrite` returns in its place. */
export function rewriteStatements(
  root: FunctionNode,
  rewrite: (statement: Statement, owner: FunctionNode) => Statement[] | undefined,
): void {
  eachBlock(root, (block, _parent, owner) => {
    const body: Statement[] = [];
    for (const statement of block.body) {
      const replacement = rewrite(statement, owner);
      if (replacement) for (const item of replacement) body.push(item);
      else body.push(statement);
    }
    block.body = body;
  });
}

/** A deep copy, in which the bindings of `renewed` are exchanged. */
export function clone<T extends Node>(root: T, renewed?: ReadonlyMap<Binding, Binding>): T {
  const step: Mapper = (node) => {
    const copy: Node = { ...node };
    if (copy.type === "Block") copy.slots = copy.slots.map((slot) => renewed?.get(slot) ?? slot);
    else if (renewed && (copy.type === "Name" || copy.type === "Store")) {
      copy.binding = renewed.get(copy.binding) ?? copy.binding;
    }
    mapChildren(copy, step, copied);
    return copy as typeof node;
  };
  return step(root);
}

/** The variables that a pattern assigns. */
export function storesOf(target: Target): Store[] {
  switch (target.type) {
    case "Store":
      return [target];
    case "Member":
      return [];
    case "ArrayPattern":
      return target.items.flatMap((item) => (item.type === "Hole" ? [] : storesOf(item)));
    case "ObjectPattern":
      return target.members.flatMap((item) => storesOf(item.target));
    default:
      return storesOf(target.target);
  }
}

export function sizeOf(root: Node): number {
  let size = 0;
  walk(root, () => {
    size++;
  });
  return size;
}
