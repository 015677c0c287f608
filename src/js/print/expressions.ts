import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { escapePattern, escapeText, isIdentifier, numberSpellings, quoteText } from "./literals.ts";
import type { Output } from "./output.ts";
import { isArithmetic, LEVEL, levelOf, MIRRORED, OPERATOR_LEVELS, shown } from "./precedence.ts";

/** Of the runs of characters that need an escape only when they are together, as `</script` does. */
const LONGEST_ESCAPED = 8;

/** What an expression may not start with where it stands. */
type Start = "anything" | "statement" | "arrow body";

/** The search prints each literal many times over. */
const numberTexts = new Map<number, string>();
const dottable = new WeakMap<T.Literal, boolean>();

export abstract class ExpressionPrinter {
  protected readonly out: Output;
  /** In the head of a `for`, `in` needs parentheses. */
  protected inForbidden = false;
  private start: Start = "anything";

  constructor(out: Output) {
    this.out = out;
  }

  protected abstract func(node: T.FunctionNode): void;
  protected abstract classNode(node: T.ClassNode): void;
  protected abstract property(node: T.Property, inClass: boolean): void;

  /** Prints an expression at the start of a statement or of an arrow's body. */
  protected opening(node: T.Expression, level: number, start: Start): void {
    this.start = start;
    this.expression(node, level);
  }

  protected expression(original: T.Expression, level: number): void {
    const node = shown(original);
    const { out } = this;
    const outer = out.at;
    out.at = node.at;
    if (levelOf(node) < level || this.isMisread(node)) this.parenthesised(node);
    else this.bare(node, level);
    out.at = outer;
  }

  /** Prints an expression between brackets of some kind, where `in` is free again. */
  protected enclosed(node: T.Expression, level: number): void {
    const { inForbidden } = this;
    this.inForbidden = false;
    this.expression(node, level);
    this.inForbidden = inForbidden;
  }

  protected token(token: string): void {
    this.start = "anything";
    this.out.token(token);
  }

  protected separated<Item>(items: readonly Item[], print: (item: Item) => void): void {
    for (let index = 0; index < items.length; index++) {
      if (index > 0) this.token(",");
      print(items[index]);
    }
  }

  private isMisread(node: T.Expression): boolean {
    if (node.type === "Binary") return this.inForbidden && node.operator === "in";
    if (this.start === "anything") return false;
    if (node.type === "Object" || (node.type === "Assign" && node.target.type === "ObjectPattern"))
      return true;
    if (this.start === "arrow body") return false;
    if (node.type === "Name") return node.binding.printed === "let";
    // A string alone could be taken for a directive.
    if (node.type === "Literal") return node.value === "use strict";
    return node.type === "Class" || (node.type === "Function" && node.form !== "arrow");
  }

  private parenthesised(node: T.Expression): void {
    const { inForbidden } = this;
    this.inForbidden = false;
    this.token("(");
    this.bare(node, LEVEL.sequence);
    this.token(")");
    this.inForbidden = inForbidden;
  }

  private bare(node: T.Expression, level: number): void {
    switch (node.type) {
      case "Name":
        this.token(node.binding.printed);
        break;
      case "Literal":
        this.literal(node, true);
        break;
      case "Member":
        this.member(node);
        break;
      case "Binary":
        this.binary(node);
        break;
      case "Call":
        this.call(node, level);
        break;
      case "Assign":
        this.assignment(node);
        break;
      case "Logical":
        this.logicalOperand(node, node.left);
        this.token(node.operator);
        this.logicalOperand(node, node.right);
        break;
      case "Conditional":
        this.expression(node.test, LEVEL.shortCircuit);
        this.token("?");
        this.enclosed(node.yes, LEVEL.assignment);
        this.token(":");
        this.expression(node.no, LEVEL.assignment);
        break;
      case "Sequence":
        this.separated(node.items, (item) => this.expression(item, LEVEL.sequence));
        break;
      case "Unary":
        this.token(node.operator);
        this.expression(operandOf(node), LEVEL.unary);
        break;
      case "Update":
        if (node.prefix) this.token(node.operator);
        this.target(node.target);
        if (!node.prefix) this.out.postfix(node.operator);
        break;
      case "Function":
        this.func(node);
        break;
      case "Array":
        this.items(node.items, (item) => this.enclosed(item, LEVEL.assignment));
        break;
      case "Object":
        this.token("{");
        this.separated(node.members, (item) =>
          item.type === "Spread" ? this.enclosed(item, LEVEL.assignment) : this.property(item, false),
        );
        this.token("}");
        break;
      case "Keyword":
        this.token(node.word);
        break;
      case "Template":
        this.template(node);
        break;
      case "Spread":
        this.token("...");
        this.expression(node.value, LEVEL.assignment);
        break;
      case "Class":
        this.classNode(node);
        break;
      case "Chain":
        this.expression(node.value, LEVEL.call);
        break;
      case "Delete":
        this.token("delete");
        if (node.target.type === "Store") this.target(node.target);
        else this.expression(node.target, LEVEL.unary);
        break;
      case "Pause":
        this.token(node.word);
        if (node.value) this.expression(node.value, levelOf(node));
        break;
      case "RegExp":
        this.token(`/${escapePattern(node.pattern)}/${node.flags}`);
        this.out.endRegExp();
        break;
      case "Private":
        this.token(`#${node.name}`);
        break;
      case "Hole":
        break;
    }
  }

  private literal(node: T.Literal, templateAllowed: boolean): void {
    const { value } = node;
    if (typeof value === "number") this.number(value, node.written);
    else if (typeof value === "string") {
      const text = node.symbol?.printed ?? node.live?.text() ?? value;
      const literal = quoteText(text, node.written ?? '"', templateAllowed);
      this.token(literal);
      this.traceLive(node, literal);
    } else if (typeof value === "boolean") {
      this.token("!");
      this.token(value ? "0" : "1");
    } else if (typeof value === "bigint") {
      if (value < 0) this.token("-");
      this.token(`${value < 0 ? -value : value}n`);
    } else this.token(value === null ? "null" : "void 0");
  }

  /** `literal` is the node's text as it was just printed, with a quote at each end. */
  private traceLive({ live }: T.Literal, literal: string, end = this.out.length): void {
    const origins = this.out.origins && live?.origins?.();
    if (origins) this.out.traceLiteral(literal, origins, end);
  }

  private number(value: number, written: string | undefined): void {
    if (value < 0 || Object.is(value, -0)) this.token("-");
    const size = Math.abs(value);
    if (!Number.isFinite(size)) {
      this.token(Number.isNaN(size) ? "0/0" : "1/0");
      return;
    }
    let text = written ?? numberTexts.get(size);
    if (text === undefined) {
      [text] = numberSpellings(size);
      numberTexts.set(size, text);
    }
    this.token(text);
  }

  private assignment({ target, operator, value }: T.Assign): void {
    const inner = shown(value);
    this.target(target);
    // Two variables that share a name are one, so `x=x*2` can be `x*=2`.
    if (
      operator === "" &&
      target.type === "Store" &&
      inner.type === "Binary" &&
      isArithmetic(inner.operator)
    ) {
      const first = shown(inner.swapped ? inner.right : inner.left);
      if (first.type === "Name" && first.binding.printed === target.binding.printed && !target.binding.free) {
        this.token(`${inner.operator}=`);
        this.expression(inner.swapped ? inner.left : inner.right, LEVEL.assignment);
        return;
      }
    }
    this.token(operator ? `${operator}=` : "=");
    this.expression(value, LEVEL.assignment);
  }

  private binary(node: T.Binary): void {
    const { swapped, operator } = node;
    const level = OPERATOR_LEVELS[operator];
    const isPower = operator === "**";
    this.expression(swapped ? node.right : node.left, isPower ? LEVEL.postfix : level);
    this.token(swapped ? (MIRRORED[operator] ?? operator) : operator);
    this.expression(swapped ? node.left : node.right, isPower ? level : level + 1);
  }

  /** These operators are associative, so need no parentheses on the right either; `??` never mixes with the others. */
  private logicalOperand(parent: T.Logical, operand: T.Expression): void {
    const inner = shown(operand);
    const mixes = inner.type === "Logical" && (inner.operator === "??") !== (parent.operator === "??");
    this.expression(operand, mixes ? LEVEL.bitwiseOr : OPERATOR_LEVELS[parent.operator]);
  }

  private member(node: T.Member): void {
    const object = shown(node.object);
    const before = this.out.length;
    this.expression(object, LEVEL.call);
    const name = plainKey(node.key);
    if (node.optional) this.token("?.");
    if (name === undefined) {
      this.token("[");
      this.enclosed(node.key, LEVEL.sequence);
      this.token("]");
      return;
    }
    if (!node.optional) {
      const isWhole =
        object.type === "Literal" &&
        typeof object.value === "number" &&
        /^[;\s]*\d+$/.test(this.out.textFrom(before));
      this.token(isWhole ? ".." : ".");
    }
    const outer = this.out.at;
    this.out.at = node.key.at;
    this.token(name);
    this.out.at = outer;
  }

  private call(node: T.Call, level: number): void {
    if (node.isNew) {
      this.token("new");
      if (holdsCall(node.callee)) this.parenthesised(shown(node.callee));
      else this.expression(node.callee, LEVEL.call);
      if (node.args.length === 0 && level < LEVEL.call) return;
    } else this.callee(node.callee, node.direct);
    if (node.optional) this.token("?.");
    this.token("(");
    this.separated(node.args, (item) => this.enclosed(item, LEVEL.assignment));
    this.token(")");
  }

  private callee(original: T.Expression, direct: boolean): void {
    const node = shown(original);
    const inner = node.type === "Chain" ? shown(node.value) : node;
    const gainsMeaning =
      (inner.type === "Member" && inner.use !== "call") ||
      (node.type === "Name" && !direct && (node.binding.dynamic || node.binding.name === "eval"));
    if (gainsMeaning) {
      this.token("(0,");
      this.enclosed(node, LEVEL.assignment);
      this.token(")");
    } else this.expression(node, LEVEL.call);
  }

  private template(node: T.Template): void {
    if (node.tag) this.callee(node.tag, true);
    this.token("`");
    node.texts.forEach((text, index) => {
      this.out.raw(node.tag ? text : escapeText(text, "`"));
      if (index === node.parts.length || this.standsInTemplate(node, index)) return;
      this.out.raw("${");
      this.enclosed(node.parts[index], LEVEL.sequence);
      this.out.raw("}");
    });
    this.out.raw("`");
  }

  /** Prints a part that is a live text as a stretch of the template, unless it needs escapes that its neighbours decide. */
  private standsInTemplate({ tag, parts, texts }: T.Template, index: number): boolean {
    const part = parts[index];
    if (tag || part.type !== "Literal" || !part.live) return false;
    const text = escapeText(part.live.text(), "`");
    const [before, after] = [
      this.out.textFrom(Math.max(this.out.length - LONGEST_ESCAPED, 0)),
      texts[index + 1],
    ];
    const joins = (left: string, right: string): boolean => {
      const [end, start] = [left.slice(-LONGEST_ESCAPED), right.slice(0, LONGEST_ESCAPED)];
      return escapeText(end + start, "`") === escapeText(end, "`") + escapeText(start, "`");
    };
    if (/\\0$/.test(before) || !joins(before, text + after) || !joins(before + part.live.text(), after))
      return false;
    this.out.raw(text);
    this.traceLive(part, `"${text}"`, this.out.length + 1);
    return true;
  }

  private items<Item extends T.Node>(items: Item[], print: (item: Item) => void): void {
    this.token("[");
    this.separated(items, print);
    if (items.at(-1)?.type === "Hole") this.token(",");
    this.token("]");
  }

  /** Prints the key of a property in a literal, a class or a pattern. */
  protected key(key: T.Expression, computed: boolean): void {
    const name = computed ? undefined : plainKey(key);
    if (name !== undefined) this.token(name);
    else if (!computed && key.type === "Literal" && !key.live && levelOf(key) === LEVEL.primary) {
      const isIndex = typeof key.value === "string" && /^(0|[1-9]\d{0,8})$/.test(key.value) && !key.symbol;
      if (isIndex) this.token(String(key.value));
      else this.literal(key, false);
    } else {
      this.token("[");
      this.enclosed(key, LEVEL.assignment);
      this.token("]");
    }
  }

  protected target(node: T.Target): void {
    const outer = this.out.at;
    this.out.at = node.at;
    switch (node.type) {
      case "Store":
        this.token(node.binding.printed);
        break;
      case "Member":
        this.member(node);
        break;
      case "Default":
        this.target(node.target);
        this.token("=");
        this.enclosed(node.value, LEVEL.assignment);
        break;
      case "Rest":
        this.token("...");
        this.target(node.target);
        break;
      case "ArrayPattern":
        this.items(node.items, (item) => item.type === "Hole" || this.target(item));
        break;
      case "ObjectPattern":
        this.token("{");
        this.separated(node.members, (item) => this.patternMember(item));
        this.token("}");
        break;
    }
    this.out.at = outer;
  }

  private patternMember(item: T.PatternProperty | T.Rest): void {
    if (item.type === "PatternProperty") {
      const variable = item.target.type === "Default" ? item.target.target : item.target;
      if (variable.type !== "Store" || variable.binding.printed !== plainKey(item.key)) {
        this.key(item.key, false);
        this.token(":");
      }
    }
    this.target(item.type === "Rest" ? item : item.target);
  }
}

/** The key as it is written after a dot, if it can be. */
export function plainKey(key: T.Expression): string | undefined {
  if (key.type === "Private") return `#${key.name}`;
  if (key.type !== "Literal" || typeof key.value !== "string" || key.live) return undefined;
  if (key.symbol) return key.symbol.printed;
  let isPlain = dottable.get(key);
  if (isPlain === undefined) {
    isPlain = isIdentifier(key.value);
    dottable.set(key, isPlain);
  }
  return isPlain ? key.value : undefined;
}

/** Whether `new` would take this callee's own arguments for its own. */
function holdsCall(original: T.Expression): boolean {
  const node = shown(original);
  if (node.type === "Member") return holdsCall(node.object);
  if (node.type === "Template") return node.tag !== undefined && holdsCall(node.tag);
  return node.type === "Call" && !node.isNew;
}

function operandOf({ operand, ofValue, at }: T.Unary): T.Expression {
  const mayBeMissing = ofValue && operand.type === "Name" && operand.binding.free;
  return mayBeMissing ? make.sequence([make.literal(0, at), operand]) : operand;
}
