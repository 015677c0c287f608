import { MIRRORED } from "../../shader/algebra.ts";
import { decimalText, floatText } from "../../shader/numbers.ts";
import type { Output } from "../../shader/print/output.ts";
import { type Style, swaps } from "../../shader/print/style.ts";
import type { Expression, Node } from "../../shader/tree.ts";
import { isAbstract, type Type } from "../../shader/types.ts";
import { BUILTINS } from "../front/builtins.ts";
import { SWIZZLE_SETS } from "../front/operations.ts";
import type { Shader } from "../tree.ts";
import { baseOf, isFloat, isInteger, nameOf, SUFFIXES, shapeName } from "../types.ts";

/**
 * How much of its type a value has to show. Literals are abstract, and their place often converts them.
 * `free`: the place does. `default`: it makes an f32 of a number with a point and an i32 of one without.
 * `exact`: it converts nothing, and arithmetic on abstract numbers would be done in double precision.
 */
export type Need = "free" | "default" | "exact";

const [LOOSEST, RELATION, SHIFT, SUM, PRODUCT, PREFIX, SUFFIX] = [0, 6, 7, 8, 9, 10, 11];
const LEVELS: Record<string, number> = {
  ...{ "||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "<<": SHIFT, ">>": SHIFT },
  ...{ "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "%": PRODUCT },
};

const LARGEST_FLOAT = (2 - 2 ** -23) * 2 ** 127;

/** The shortest digits of the largest f32 are a little above it, which WGSL refuses. */
function singleText(size: number): string {
  return size === LARGEST_FLOAT ? "34028234e31" : floatText(size);
}

function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

/** The abstract value of which this is only the conversion that WGSL makes unasked. */
function converted({ kind, type, operands }: Expression): Expression | undefined {
  const [value] = operands;
  if (kind !== "construct" || operands.length !== 1 || value.type.base !== "abstract-float") return undefined;
  return isFloat(type.base) && !isAbstract(type) && value.type.kind === type.kind ? value : undefined;
}

function isPointerParameter({ kind, head }: Expression): boolean {
  return kind === "variable" && head.direction === "inout";
}

function precedence(expression: Expression): number {
  const inner = converted(expression);
  if (inner) return precedence(inner);
  if (expression.kind === "binary") return LEVELS[expression.head] ?? RELATION;
  const hasSign = expression.kind === "literal" && isNegative(expression.head);
  return expression.kind === "unary" || hasSign || isPointerParameter(expression) ? PREFIX : SUFFIX;
}

/** Whether it may print a `<` or a `>` outside all brackets. */
function showsAngle(expression: Expression): boolean {
  if (expression.kind !== "binary") return false;
  return (
    /[<>]/.test(expression.head) ||
    (precedence(expression) <= RELATION && expression.operands.some(showsAngle))
  );
}

export function isZero({ kind, head, operands, type }: Expression): boolean {
  if (kind === "literal") return Object.is(head, 0);
  return kind === "construct" && !isAbstract(type) && operands.every(isZero);
}

/** Whether it shows a point anyway, and so is an f32 by default. */
function hasPoint(expression: Expression): boolean {
  if (expression.kind === "literal") return !Number.isInteger(expression.head);
  return converted(expression) !== undefined || expression.operands.some(hasPoint);
}

/** Prints expressions with the fewest brackets, suffixes and points. */
export class ExpressionPrinter {
  /** The places whose operands could go either way. */
  readonly flippable = new Set<number>();
  private readonly output: Output;
  private readonly style: Style;
  private readonly shader: Shader;

  constructor(output: Output, style: Style, shader: Shader) {
    this.output = output;
    this.style = style;
    this.shader = shader;
  }

  type(type: Type, byAlias = true): void {
    const { output } = this;
    const named = (byAlias && this.shader.aliases.get(type)) || type.struct;
    if (named) output.name(named);
    else if (type.element) {
      output.write("array<");
      this.type(type.element);
      if (type.rows || type.length) output.write(type.rows ? `,${type.rows}` : ",");
      if (type.length) this.print(type.length, "default", SUM);
      output.write(">");
    } else output.write(nameOf(type));
  }

  print(expression: Expression, given: Need, lowest = LOOSEST): void {
    const { output } = this;
    const base = baseOf(expression.type);
    const hasDefault = base === "float" || base === "int" || base === "abstract-float";
    const need =
      base === "abstract-float" && given === "exact"
        ? "default"
        : given === "default" && !hasDefault
          ? "exact"
          : given;
    const inner = converted(expression);
    const outer = output.at;
    output.at = expression.at;
    if (inner && need !== "exact") this.print(inner, inner.kind === "literal" ? need : "default", lowest);
    else if (inner?.kind === "literal" && !isNegative(inner.head)) this.literal(inner, need, expression.type);
    else {
      const bracketed = !inner && precedence(expression) < lowest;
      if (bracketed) output.write("(");
      this.bare(expression, need);
      if (bracketed) output.write(")");
    }
    output.at = outer;
  }

  pointer(place: Expression): void {
    if (place.kind === "variable" && isPointerParameter(place)) this.output.name(place.head);
    else {
      this.output.write("&");
      this.print(place, "free", PREFIX);
    }
  }

  private bare(expression: Expression, need: Need): void {
    const { output } = this;
    const { operands } = expression;
    switch (expression.kind) {
      case "literal":
        this.literal(expression, need, expression.type);
        break;
      case "variable":
        if (isPointerParameter(expression)) output.write("*");
        output.name(expression.head);
        break;
      case "unary":
        output.write(expression.head);
        this.print(operands[0], expression.head === "-" ? need : "exact", PREFIX);
        break;
      case "assign":
      case "postfix":
        this.print(operands[0], "free");
        output.write(expression.head);
        if (operands[1]) this.print(operands[1], "free");
        break;
      case "binary":
        this.binary(expression);
        break;
      case "index":
        this.object(operands[0], expression.constant ? "exact" : "default");
        output.write("[");
        this.print(operands[1], "free");
        output.write("]");
        break;
      case "field":
        this.object(operands[0], "exact");
        output.write(".");
        output.name(expression.head);
        break;
      case "swizzle":
        this.object(operands[0], "exact");
        output.write(
          `.${expression.head.map((component) => SWIZZLE_SETS[this.style.swizzleSet][component]).join("")}`,
        );
        break;
      case "call":
        output.name(expression.head);
        this.list(
          operands,
          expression.head.parameters.map(({ space }) => (space ? "pointer" : "free")),
        );
        break;
      case "builtin":
        this.builtin(expression);
        break;
      default:
        this.construct(expression, need);
    }
  }

  private object(object: Expression, need: Need): void {
    if (this.shader.dereferences && isPointerParameter(object)) this.pointer(object);
    else this.print(object, need, SUFFIX);
  }

  private literal({ head: value, at }: Node<"literal">, need: Need, type: Type): void {
    const { output } = this;
    const { base = "int" } = type;
    const size = Math.abs(value);
    const suffix = need === "exact" ? SUFFIXES[base] : "";
    output.at = at;
    if (base === "bool") output.write(`${value === 1}`);
    else if (suffix === "i" && size === 2 ** 31) output.write(`i32(${value})`);
    else {
      if (isNegative(value)) output.write("-");
      const text = isInteger(base) ? `${size}` : base === "float" ? singleText(size) : decimalText(size);
      // Past 2^24 the shortest digits are not the number itself, and a browser may round a whole number otherwise.
      const mayBeWhole =
        need === "free" && this.style.wholeNumbers && size <= 2 ** 24 && !Object.is(value, -0);
      output.write((suffix || mayBeWhole ? text.replace(/\.$/, "") : text) + suffix);
    }
  }

  /** Whether it shows its type whatever is asked of it. */
  private isTyped(expression: Expression): boolean {
    const { kind, head, operands, type } = expression;
    if (kind === "literal") return type.base === "bool";
    if (kind === "unary") return head !== "-" || this.isTyped(operands[0]);
    if (kind !== "construct") return true;
    return (
      !converted(expression) &&
      (this.namesType(expression, "free") || operands.some((it) => this.isTyped(it)))
    );
  }

  /** For values that share their kind of component: if none shows it, one has to. */
  private needsOf(group: readonly Expression[], need: Need): Need[] {
    if (need === "free" || group.some((value) => this.isTyped(value))) return group.map(() => "free");
    const shown = Math.max(group.findIndex(hasPoint), 0);
    return group.map((_, index) => (index === shown ? need : "free"));
  }

  /** Whether a constructor is written with its whole type. */
  private namesType(expression: Expression, need: Need): boolean {
    const { type, operands } = expression;
    const { infer, zero } = this.shader.spelling;
    if (isAbstract(type)) return false;
    if (
      type.kind === "scalar" ||
      type.struct ||
      !operands.length ||
      baseOf(operands[0].type) !== baseOf(type)
    )
      return true;
    if (type.element || type.base === "bool") return false;
    if (!infer || this.shader.aliases.has(type) || (zero && isZero(expression))) return true;
    if (operands.some((operand) => this.isTyped(operand))) return false;
    return (
      infer === 2 ||
      need === "exact" ||
      (need === "default" && type.base === "float" && !hasPoint(expression))
    );
  }

  private construct(expression: Expression, need: Need): void {
    const { type, operands } = expression;
    if (!this.namesType(expression, need)) {
      this.output.write(type.element ? "array" : shapeName(type));
      this.list(operands, this.needsOf(operands, need));
      return;
    }
    this.type(type);
    const isBare = this.shader.spelling.zero > 0 && type.kind !== "scalar" && isZero(expression);
    const needOf = (operand: Expression): Need =>
      !type.base || operand.type.base === type.base ? "free" : "exact";
    this.list(isBare ? [] : operands, operands.map(needOf));
  }

  private builtin(expression: Node<"builtin">): void {
    const { output } = this;
    const { name } = expression.head;
    const operands = swaps(expression, this.style, precedence, this.flippable)
      ? expression.operands.toReversed()
      : expression.operands;
    output.write(name);
    if (name === "discard") return;
    if (name === "bitcast") {
      output.write("<");
      this.type(expression.type);
      output.write(">");
      this.list(operands, ["exact"]);
      return;
    }
    const { parameters = "", takes = "any" } = BUILTINS.get(name) ?? {};
    const isFixed = typeof takes !== "string" || parameters[0] === "p";
    const group = operands.filter((_, index) => !isFixed && "TSX".includes(parameters[index]));
    const shared = this.needsOf(group, expression.constant || expression.head.varies ? "exact" : "default");
    const needs = operands.map((operand, index): Need | "pointer" => {
      if (parameters[index] === "p") return "pointer";
      if (index < group.length) return shared[index];
      // Where i32 and u32 both do, a number past i32's range has to show that it is the other.
      const isEither = parameters[index] === "n" || (!parameters && operand.type.base === "uint");
      return isEither ? "default" : "free";
    });
    this.list(operands, needs);
  }

  private list(parts: readonly Expression[], needs: (Need | "pointer")[]): void {
    const { output } = this;
    // `a<b,c>d` would be read as a template list.
    const last = parts.findLastIndex(showsAngle);
    output.write("(");
    for (let index = 0; index < parts.length; index++) {
      const need = needs[index];
      if (index) output.write(",");
      if (need === "pointer") this.pointer(parts[index]);
      else this.print(parts[index], need, index < last && showsAngle(parts[index]) ? SUM : LOOSEST);
    }
    output.write(")");
  }

  private binary(expression: Node<"binary">): void {
    const { head, operands, constant } = expression;
    const own = precedence(expression);
    const need = constant ? "exact" : "default";
    const needs: Need[] = own === SHIFT ? [need, "free"] : this.needsOf(operands, need);
    const swapped = swaps(expression, this.style, precedence, this.flippable);
    const operator = swapped ? MIRRORED[head] : head;
    const side = (index: number, isLeft: boolean): void => {
      const operand = operands[index];
      let lowest =
        own >= SUM
          ? own + +!isLeft
          : own === RELATION
            ? SHIFT
            : head.length === 2 && own < RELATION
              ? RELATION
              : PREFIX;
      // Logical and bitwise operators chain only with themselves, and `a<b>>c` would be read as a template list.
      if (
        own < RELATION &&
        operand.head === head &&
        operand.kind === "binary" &&
        (isLeft || !operand.constant)
      )
        lowest = own;
      if (operator === "<" && !isLeft && operand.head === ">>") lowest = SUM;
      this.print(operand, needs[index], lowest);
    };
    side(+swapped, true);
    this.output.write(operator);
    side(+!swapped, false);
  }
}
