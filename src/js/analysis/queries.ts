import { numberSpellings } from "../print/literals.ts";
import type * as T from "../syntax/tree.ts";
import { contains, walk } from "../syntax/walk.ts";
import { SYMBOL_KEY } from "./keys.ts";
import { binaryValue, unaryValue } from "./operators.ts";
import { isLoop, type Scopes, type Variable } from "./scopes.ts";
import type { Thing } from "./thing.ts";
import * as V from "./value.ts";

/** What the expression may evaluate to. Ask it about kinds and ranges only: a new node may hold any thing. */
export function holdsOf(node: T.Expression): V.Value {
  if (node.type === "Literal") return node.live ? V.ANY_STRING : V.ofConstant(node.value);
  // Where only its truth matters, a part may have been changed for one that is no boolean, as `x` for `x > 0`.
  const passesOn = node.type === "Logical" || node.type === "Conditional" || node.type === "Sequence";
  if (node.holds && !(passesOn && V.isOnly(node.holds, V.BOOLEAN)))
    return V.isNothing(node.holds) ? V.UNKNOWN : node.holds;
  switch (node.type) {
    case "Unary":
    case "Binary":
      return resultOf(node);
    case "Logical":
      return V.join(holdsOf(node.left), holdsOf(node.right));
    case "Conditional":
      return V.join(holdsOf(node.yes), holdsOf(node.no));
    case "Sequence":
      return holdsOf(node.items.at(-1) as T.Expression);
    case "Assign":
      return node.operator === "" ? holdsOf(node.value) : V.UNKNOWN;
    default:
      return V.UNKNOWN;
  }
}

/** What the operator gives for what its operands hold. */
export function resultOf(node: T.Unary | T.Binary): V.Value {
  return node.type === "Unary"
    ? unaryValue(node.operator, holdsOf(node.operand))
    : binaryValue(node.operator, holdsOf(node.left), holdsOf(node.right));
}

export function isNumeric(node: T.Expression): boolean {
  return V.isOnly(holdsOf(node), V.NUMERIC);
}

export function isPrimitive(node: T.Expression): boolean {
  return !V.mayBeObject(holdsOf(node));
}

/** Whether evaluating the node twice may give two things that can be told apart. */
export function makesObject(node: T.Node): boolean {
  if (node.type === "Literal") return node.live !== undefined;
  if (node.type === "Call" || node.type === "Template") return !isPrimitive(node);
  if (node.type === "Member") return node.act?.calls.length !== 0 && !isPrimitive(node);
  return /^(?:Function|Class|Array|Object|RegExp)$/.test(node.type);
}

/** The name of the property, if the node is a member with a literal key. */
export function keyName(node: T.Node): string | undefined {
  return node.type === "Member" && node.key.type === "Literal" ? String(node.key.value) : undefined;
}

export function numberOf(node: T.Node | undefined): number | undefined {
  return node?.type === "Literal" && typeof node.value === "number" ? node.value : undefined;
}

export function stringOf(node: T.Node | undefined): string | undefined {
  return node?.type === "Literal" && typeof node.value === "string" && !node.live && !node.symbol
    ? node.value
    : undefined;
}

/** The host's object or function that the expression always is, by its name in `host/`. */
export function hostNameOf(node: T.Expression, ignoredKinds = 0): string | undefined {
  const { kinds, things } = holdsOf(node);
  return (kinds & ~ignoredKinds) === 0 && things.length === 1 && things[0].kind === "host"
    ? things[0].hostName
    : undefined;
}

/** Whether it is always one of the program's own arrays, with all of an array's methods as they should be. */
export function isOwnArray(node: T.Expression): boolean {
  const { kinds, things } = holdsOf(node);
  const isPlain = ({ kind, escaped, reflected, isLocked, fields }: Thing): boolean =>
    kind === "array" && !escaped && !reflected && !isLocked && !fields.has(SYMBOL_KEY);
  return kinds === 0 && things.every(isPlain);
}

/** Whether a `?.` in this member or call, or further left in its chain, may skip it. */
export function isInChain(node: T.Expression): boolean {
  if (node.type === "Member") return node.optional || isInChain(node.object);
  return node.type === "Call" && !node.isNew && (node.optional || isInChain(node.callee));
}

/** Whether another expression of the same value could stand in its place. */
export function isReplaceable(node: T.Expression): boolean {
  switch (node.type) {
    case "Member":
      return node.use === "read" && !isInChain(node);
    case "Chain":
      return node.value.type !== "Member" || node.value.use === "read";
    case "Keyword":
      return node.word !== "super" && node.word !== "import";
    case "Spread":
    case "Hole":
    case "Private":
      return false;
    default:
      return !isInChain(node);
  }
}

export function isValueUsed(node: T.Expression, scopes: Scopes): boolean {
  const parent = scopes.parentOf(node);
  switch (parent?.type) {
    case "Expression":
      return false;
    case "For":
      return parent.update !== node;
    case "Sequence":
      return parent.items.at(-1) === node && isValueUsed(parent, scopes);
    case "Logical":
      return parent.left === node || isValueUsed(parent, scopes);
    case "Conditional":
      return parent.test === node || isValueUsed(parent, scopes);
    default:
      return true;
  }
}

/** Whether all that matters of the expression is if it is truthy. */
export function isOnlyTested(node: T.Expression, scopes: Scopes): boolean {
  const parent = scopes.parentOf(node);
  switch (parent?.type) {
    case "Expression":
    case "If":
    case "For":
    case "DoWhile":
      return true;
    case "Unary":
      return parent.operator === "!";
    case "Conditional":
      return parent.test === node || isOnlyTested(parent, scopes);
    case "Logical":
      return (parent.operator !== "??" || parent.right === node) && isOnlyTested(parent, scopes);
    case "Sequence":
      return parent.items.at(-1) !== node || isOnlyTested(parent, scopes);
    default:
      return false;
  }
}

function reachesArguments(node: T.Node): boolean {
  return (node.type === "Name" || node.type === "Store") && /^(?:arguments|eval)$/.test(node.binding.name);
}

/** Whether the function uses its own `this`, `arguments`, `super` or `new.target`, or (if an arrow) those around it. */
export function usesContext(node: T.Node): boolean {
  return contains(
    node,
    (inner) => (inner.type === "Keyword" && inner.word !== "import") || reachesArguments(inner),
    (inner) => inner.type !== "Function" || inner.form === "arrow",
  );
}

export function usesArguments(node: T.FunctionNode): boolean {
  return contains(node, reachesArguments);
}

/** Whether a node of the function's own, not of one inside it, passes the test. */
export function containsOwn(root: T.Node, test: (node: T.Node) => boolean): boolean {
  return contains(root, test, (node) => node.type !== "Function");
}

export function mentions(root: T.Node, binding: T.Binding): boolean {
  return contains(
    root,
    (node) => (node.type === "Name" || node.type === "Store") && node.binding === binding,
  );
}

/** Whether control never reaches the end of these statements. */
export function alwaysExits(body: T.Statement[]): boolean {
  const last = body.at(-1);
  if (last?.type === "If") return alwaysExits(last.yes.body) && alwaysExits(last.no.body);
  return last?.type === "Block" ? alwaysExits(last.body) : last?.type === "Exit" || last?.type === "Jump";
}

/** Whether the block declares anything for itself, so that its statements can't move out of it. */
export function hasOwnScope({ slots, body }: T.Block): boolean {
  return slots.length > 0 || body.some((item) => item.type === "Declare" && item.kind !== "var");
}

/** Whether a `continue` in the loop's body may be meant for it. */
export function hasContinue(loop: T.Node): boolean {
  const isLabelled = (node: T.Node): boolean =>
    node.type === "Jump" && node.word === "continue" && node.label !== undefined;
  const isPlain = (node: T.Node): boolean => node.type === "Jump" && node.word === "continue";
  return (
    containsOwn(loop, isLabelled) ||
    contains(loop, isPlain, (node) => node.type !== "Function" && !isLoop(node))
  );
}

/** The plain assignment that is this slot's only write. */
export function soleAssignment(variable: Variable, scopes: Scopes): T.Assign | undefined {
  if (variable.kind !== "slot" || variable.binding.shared || variable.writes.length !== 1) return undefined;
  const parent = scopes.parentOf(variable.writes[0]);
  return parent?.type === "Assign" && parent.operator === "" ? parent : undefined;
}

/** Whether each instance of the variable has one value all its life. */
export function isSettled(variable: Variable, scopes: Scopes): boolean {
  const { binding, writes, kind, owner, scope } = variable;
  if (binding.shared || writes.length > 1) return false;
  if (kind === "free") return writes.length === 0;
  if (kind !== "slot") return kind !== "var";
  const [write] = writes;
  if (!write || scopes.ownerOf(write) !== owner) return false;
  const loop = scopes.loopOf(write);
  return !loop || (scope !== undefined && scopes.isWithin(scope, loop));
}

/** About how many characters the node takes once names are short. */
export function roughLength(root: T.Node): number {
  let length = 0;
  walk(root, (node) => {
    length += ownLength(node);
  });
  return length;
}

function ownLength(node: T.Node): number {
  switch (node.type) {
    case "Literal": {
      const { value } = node;
      if (typeof value === "string") return node.symbol ? 1 : value.length + 1;
      if (typeof value !== "number") return typeof value === "boolean" ? 2 : 5;
      return Number.isFinite(value) ? numberSpellings(Math.abs(value))[0].length + Number(value < 0) : 3;
    }
    case "Name":
    case "Store":
      return node.binding.named ? node.binding.name.length : 1;
    case "Binary":
    case "Logical":
      return node.operator.length;
    case "Call":
      return 1 + Math.max(1, node.args.length) + (node.isNew ? 4 : 0);
    case "Array":
    case "Sequence":
      return 1 + node.items.length;
    case "Template":
      return node.texts.join("").length + 3 * node.parts.length + 2;
    case "Member":
      return node.key.type === "Literal" && typeof node.key.value === "string" ? 0 : 2;
    case "Function":
    case "Class":
    case "For":
    case "ForEach":
    case "Exit":
    case "RegExp":
      return 7;
    case "Keyword":
    case "If":
      return 4;
    case "Block":
      return 0;
    default:
      return 1;
  }
}

const BOOKKEEPING = new Set(["at", "holds", "act", "spelled", "direct", "use"]);

/** Whether two expressions are written alike. Functions and classes never are. */
export function isSame(first: unknown, second: unknown): boolean {
  if (typeof first !== "object" || typeof second !== "object" || !first || !second)
    return Object.is(first, second);
  if (Array.isArray(first) && Array.isArray(second)) {
    return first.length === second.length && first.every((item, index) => isSame(item, second[index]));
  }
  const [one, other] = [first as Record<string, unknown>, second as Record<string, unknown>];
  if (typeof one.type !== "string" || one.type === "Function" || one.type === "Class")
    return first === second;
  if ((one.use === "call") !== (other.use === "call")) return false;
  return Object.keys({ ...one, ...other }).every(
    (key) => BOOKKEEPING.has(key) || isSame(one[key], other[key]),
  );
}
