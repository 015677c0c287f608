// What an expression may be as a file's name. `"img/" + name + ".png"` is a pattern with a hole in it.
import type { AnyNode, CallExpression, Function as FunctionNode } from "acorn";
import type { Outline } from "../../js/syntax/outline.ts";
import { childrenOf, isName, plainText } from "../../text/syntax.ts";
import { nameIn, nameOf } from "./loads.ts";

/** Stands in a pattern for a number, or for a string that the program holds somewhere. */
export const HOLE = "\0";
/** Stands for text that the program makes or is given, which could be anything. */
export const WILD = "\x01";
export const GAPS = new RegExp(`[${HOLE}${WILD}]+`, "g");

const MOST_PATTERNS = 64;
const MOST_STEPS = 2000;

/** Built-in calls that give a number, or a string as it was but for its case and padding. */
const HANDS_ON =
  /^(at|pop|shift|get|find|findLast|getAttribute|toString|toFixed|to(Lower|Upper)Case|trim|padStart|indexOf|now|String|Number|parseInt|encodeURI(Component)?)$/;
const MAKES_ADDRESS = /^(createObjectURL|toDataURL)$/;

export const makesAddress = (node: AnyNode): boolean => MAKES_ADDRESS.test(nameOf(node) ?? "");

/** What a node joins into one string, in order. */
export function joinedBy(node: AnyNode): AnyNode[] {
  if (node.type === "BinaryExpression" && node.operator === "+") return [node.left, node.right];
  if (node.type === "TemplateLiteral" && node.quasis.length > 1)
    return node.quasis.flatMap((quasi, index) => [quasi, ...node.expressions.slice(index, index + 1)]);
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return [];
  const { object, property } = node.callee;
  if (isName(property, "concat")) return [object, ...node.arguments];
  const joinsTightly =
    isName(property, "join") && node.arguments.length === 1 && plainText(node.arguments[0]) === "";
  return joinsTightly && object.type === "ArrayExpression"
    ? object.elements.filter((item) => item !== null)
    : [];
}

/** The same at any depth: only the ends. */
export function piecesOf(node: AnyNode): AnyNode[] {
  const parts = joinedBy(node);
  return parts.length > 0 ? parts.flatMap(piecesOf) : [node];
}

/** By its own text alone. */
export const patternOf = (node: AnyNode): string =>
  piecesOf(node)
    .map((piece) => plainText(piece) ?? HOLE)
    .join("");

/** The `./` or `/` before a name that is all computed. It adds nothing, and a slash would leave the page's folder. */
export function idleStartOf(node: AnyNode): AnyNode | undefined {
  return /^\.?\/\0$/.test(patternOf(node)) ? piecesOf(node).find(plainText) : undefined;
}

export interface Traced {
  patterns: string[];
  /** If the expression is always one of these strings, and they go nowhere else. */
  literals?: AnyNode[];
}

const isFunction = (node: AnyNode | undefined): node is AnyNode & FunctionNode =>
  /Function/.test(node?.type ?? "");

/** Follows an expression back through variables, parameters and results, within one script. */
export class Tracer {
  private readonly outline: Outline;
  /** The names that other code of the page has, by which it could call a function or set a variable of this one's. */
  private readonly elsewhere: Set<string>;
  private readonly mentions = new Map<unknown, Outline["mentions"]>();
  /** The properties, methods and assignments that give a member of each name its value. */
  private readonly members = new Map<unknown, AnyNode[]>();
  private readonly open: AnyNode[] = [];
  private steps = 0;
  private literals: AnyNode[] | undefined;

  constructor(outline: Outline, elsewhere: Set<string>) {
    this.outline = outline;
    this.elsewhere = elsewhere;
    for (const mention of outline.mentions) addTo(this.mentions, mention.binding, mention);
    for (const node of outline.parsed.nodes) {
      const named = node.type === "AssignmentExpression" ? node.left : node;
      if ("computed" in named && node.type !== "MemberExpression") addTo(this.members, nameOf(named), node);
    }
    this.members.delete(undefined);
  }

  trace(node: AnyNode): Traced {
    this.steps = 0;
    this.literals = [];
    const patterns = this.of(node);
    return { patterns, literals: this.literals };
  }

  private of(node: AnyNode | null | undefined): string[] {
    if (!node) return [];
    if (this.open.includes(node) || ++this.steps > MOST_STEPS) return this.lost(HOLE);
    this.open.push(node);
    const patterns = [...new Set(this.step(nameIn(node)))];
    this.open.pop();
    return patterns;
  }

  private lost(...patterns: string[]): string[] {
    this.literals = undefined;
    return patterns;
  }

  private all(nodes: (AnyNode | null | undefined)[]): string[] {
    return nodes.flatMap((node) => this.of(node));
  }

  private step(node: AnyNode): string[] {
    const text = plainText(node);
    if (text !== undefined) {
      this.literals?.push(node);
      return [text];
    }
    const parts = joinedBy(node);
    if (parts.length > 0) return this.lost(...parts.map((part) => this.of(part)).reduce(joined));
    switch (node.type) {
      case "ConditionalExpression":
        return this.all([node.consequent, node.alternate]);
      case "LogicalExpression":
        return this.all([node.left, node.right]);
      case "SequenceExpression":
        return this.of(node.expressions.at(-1));
      case "AwaitExpression":
        return this.of(node.argument);
      case "AssignmentExpression":
        return this.lost(...(node.operator === "=" ? this.of(node.right) : [HOLE]));
      case "Identifier":
        return this.ofVariable(node);
      case "CallExpression":
        return this.lost(...this.ofCall(node));
      case "MemberExpression":
        return this.lost(nameOf(node.object) === "location" ? WILD : HOLE);
      default:
        return this.lost(HOLE);
    }
  }

  private ofVariable(node: AnyNode): string[] {
    const mentions = this.mentionsOf(node);
    const writes = mentions.filter(({ isWrite }) => isWrite);
    if (mentions.length - writes.length > 1) this.lost();
    const patterns = writes.flatMap((write) => this.ofWrite(write.node));
    return patterns.length === 0 || this.isShared(node) ? this.lost(...patterns, HOLE) : patterns;
  }

  private mentionsOf(node: AnyNode): Outline["mentions"] {
    return this.mentions.get(this.outline.bindingOf(node)) ?? [];
  }

  private isShared(node: AnyNode): boolean {
    const binding = this.outline.bindingOf(node);
    if (!binding || binding.dynamic) return true;
    const isLocal =
      this.mentionsOf(node).every((mention) => this.functionAround(mention.node)) && !binding.free;
    return !isLocal && this.elsewhere.has(binding.name);
  }

  private functionAround(node: AnyNode): AnyNode | undefined {
    let parent = this.outline.parentOf(node);
    if (parent?.type === "FunctionDeclaration" && parent.id === node) parent = this.outline.parentOf(parent);
    while (parent && !isFunction(parent)) parent = this.outline.parentOf(parent);
    return parent;
  }

  private ofWrite(target: AnyNode): string[] {
    const parent = this.outline.parentOf(target);
    if (parent?.type === "AssignmentExpression") {
      if (parent.operator === "+=") return this.lost(...joined([HOLE], this.of(parent.right)));
      if (this.outline.parentOf(parent)?.type !== "ExpressionStatement") this.lost();
      return this.of(parent.right);
    }
    if (parent?.type === "VariableDeclarator") {
      const loop = this.outline.parentOf(this.outline.parentOf(parent) as AnyNode);
      if (loop?.type === "ForOfStatement") return this.ofItems(loop.right);
      return loop?.type === "ForInStatement" ? this.lost(HOLE) : this.of(parent.init);
    }
    if (parent?.type === "ForOfStatement") return this.ofItems(parent.right);
    if (parent?.type === "AssignmentPattern") return [...this.ofWrite(parent), ...this.of(parent.right)];
    const index = isFunction(parent) ? (parent.params as AnyNode[]).indexOf(target) : -1;
    return index < 0 ? this.lost(HOLE) : this.ofParameter(parent as AnyNode, index);
  }

  private ofItems(list: AnyNode): string[] {
    return list.type === "ArrayExpression" ? this.all(list.elements) : this.lost(HOLE);
  }

  private ofParameter(own: AnyNode, index: number): string[] {
    const parent = this.outline.parentOf(own);
    const holder =
      parent?.type === "AssignmentExpression"
        ? parent.left
        : parent?.type === "VariableDeclarator"
          ? parent.id
          : undefined;
    const name = own.type === "FunctionDeclaration" ? own.id : holder;
    if (name?.type !== "Identifier") return this.ofArgument(own, index);
    const reads = this.mentionsOf(name).filter(({ isWrite }) => !isWrite);
    const patterns = reads.flatMap(({ node }) => this.ofArgument(node, index));
    const isHandedOn =
      parent?.type === "AssignmentExpression" &&
      this.outline.parentOf(parent)?.type !== "ExpressionStatement";
    return isHandedOn || reads.length === 0 || this.isShared(name) ? this.lost(...patterns, HOLE) : patterns;
  }

  /** What a function is given at one place where it is used. */
  private ofArgument(used: AnyNode, index: number): string[] {
    const call = this.outline.parentOf(used);
    if (call?.type !== "CallExpression") return this.lost(HOLE);
    const { callee, arguments: given } = call;
    if (callee === used)
      return given.some(({ type }) => type === "SpreadElement") ? this.lost(HOLE) : this.of(given[index]);
    const walks = callee.type === "MemberExpression" && /^(map|forEach)$/.test(nameOf(callee) ?? "");
    return walks && index === 0 ? this.ofItems(callee.object) : this.lost(HOLE);
  }

  private ofCall({ callee, arguments: given }: CallExpression): string[] {
    const name = nameOf(callee) ?? "";
    if (makesAddress(callee)) return ["data:"];
    if (callee.type === "MemberExpression") {
      if (/^replace(All)?$/.test(name) && given.length === 2)
        return this.ofReplacing(callee.object, given[0], given[1]);
      if (isName(callee.object, "Math")) return [HOLE];
      if (name === "join" && callee.object.type === "ArrayExpression") {
        const parts = callee.object.elements.flatMap((item, index) =>
          index > 0 ? [given[0], item] : [item],
        );
        return parts.map((part) => (part ? this.of(part) : [HOLE])).reduce(joined, [""]);
      }
    }
    // Steps of a path that are joined again are still the program's strings.
    if (name === "join" && given.length === 1 && plainText(given[0]) === "/") return [HOLE];
    const own = this.functionsNamed(callee);
    if (own.length > 0) return own.flatMap((called) => this.all(resultsOf(called)));
    if (!HANDS_ON.test(name)) return [WILD];
    const from = this.of(callee.type === "MemberExpression" ? callee.object : given[0]);
    return [from.some((pattern) => pattern.includes(WILD)) ? WILD : HOLE];
  }

  /** A function by its variable, or any method with the name. */
  private functionsNamed(callee: AnyNode): (AnyNode & FunctionNode)[] {
    const homes =
      callee.type === "Identifier"
        ? this.mentionsOf(callee).map(({ node, isWrite }) =>
            isWrite ? this.outline.parentOf(node) : undefined,
          )
        : (this.members.get(nameOf(callee)) ?? []);
    const values = homes.map((home) => (home && !isFunction(home) ? childrenOf(home).at(-1) : home));
    return [callee, ...values].filter(isFunction);
  }

  private ofReplacing(text: AnyNode, part: AnyNode, by: AnyNode): string[] {
    const written = plainText(part) ?? (part.type === "Literal" && !part.regex ? part.raw : undefined);
    const fills = isFunction(by) ? [HOLE] : this.of(by);
    return this.of(text).flatMap((pattern) => {
      // Of a pattern's text, only the folder and the ending are likely to outlast an unknown replacement.
      if (!written)
        return [pattern, `${pattern.replace(/[^/]*$/, "")}${HOLE}${/\.\w+$/.exec(pattern) ?? ""}`];
      const [first, ...rest] = pattern.split(written);
      if (rest.length === 0)
        return pattern.search(GAPS) < 0 ? [pattern] : [pattern, ...joined([HOLE], joined(fills, [HOLE]))];
      return fills.flatMap((fill) => [first + fill + rest.join(written), [first, ...rest].join(fill)]);
    });
  }
}

function addTo<Value>(groups: Map<unknown, Value[]>, key: unknown, value: Value): void {
  const group = groups.get(key) ?? [];
  group.push(value);
  groups.set(key, group);
}

function joined(starts: string[], ends: string[]): string[] {
  const blurred = (patterns: string[]): string[] => [patterns.join().includes(WILD) ? WILD : HOLE];
  if (starts.length * ends.length > MOST_PATTERNS)
    return starts.length > ends.length ? joined(blurred(starts), ends) : joined(starts, blurred(ends));
  return starts.flatMap((start) => ends.map((end) => start + end));
}

function resultsOf({ body }: FunctionNode): (AnyNode | null | undefined)[] {
  if (body.type !== "BlockStatement") return [body];
  const nodes: AnyNode[] = [body];
  for (const node of nodes) nodes.push(...childrenOf(node).filter((child) => !isFunction(child)));
  return nodes.map((node) => (node.type === "ReturnStatement" ? node.argument : undefined));
}
