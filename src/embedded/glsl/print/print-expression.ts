import { MIRRORED } from "../../shader/algebra.ts";
import { floatText } from "../../shader/numbers.ts";
import type { Output } from "../../shader/print/output.ts";
import { type Style, swaps } from "../../shader/print/style.ts";
import type { Expression, Node } from "../../shader/tree.ts";
import type { Type } from "../../shader/types.ts";
import { BINARY_PRECEDENCE } from "../front/tokens.ts";
import { SWIZZLE_SETS } from "../types.ts";

export const [SEQUENCE, ASSIGNMENT] = [0, 1];
const [CONDITIONAL, PREFIX, SUFFIX] = [2, 20, 21];

function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

function precedence(expression: Expression): number {
  switch (expression.kind) {
    case "sequence":
      return SEQUENCE;
    case "assign":
      return expression.operands.length === 2 ? ASSIGNMENT : PREFIX;
    case "conditional":
      return CONDITIONAL;
    case "binary":
      return BINARY_PRECEDENCE.get(expression.head) ?? 0;
    case "unary":
      return PREFIX;
    default:
      return expression.kind === "literal" && isNegative(expression.head) ? PREFIX : SUFFIX;
  }
}

/** Prints expressions with the fewest brackets. */
export class ExpressionPrinter {
  /** The places whose operands could go either way. */
  readonly flippable = new Set<number>();
  /** An operation whose operands have to stay where they are. */
  fixed?: Expression;
  private readonly output: Output;
  private readonly style: Style;

  constructor(output: Output, style: Style) {
    this.output = output;
    this.style = style;
  }

  /** Leaves the brackets of an array to the caller. */
  typeName(type: Type): void {
    const { struct, name } = type.element ?? type;
    if (struct) this.output.name(struct);
    else this.output.write(name);
  }

  print(expression: Expression, lowest: number): void {
    const { output } = this;
    const outer = output.at;
    const bracketed = precedence(expression) < lowest;
    output.at = expression.at;
    if (bracketed) output.write("(");
    this.bare(expression);
    if (bracketed) output.write(")");
    output.at = outer;
  }

  private bare(expression: Expression): void {
    const { output } = this;
    const { operands } = expression;
    switch (expression.kind) {
      case "literal":
        this.literal(expression, false);
        break;
      case "variable":
        output.name(expression.head);
        break;
      case "unary":
      case "assign":
        if (operands.length === 2) this.print(operands[0], PREFIX);
        output.write(expression.head);
        this.print(operands[operands.length - 1], operands.length === 2 ? ASSIGNMENT : PREFIX);
        break;
      case "postfix":
        this.print(operands[0], SUFFIX);
        output.write(expression.head);
        break;
      case "binary":
        this.binary(expression);
        break;
      case "conditional":
        this.print(operands[0], CONDITIONAL + 1);
        output.write("?");
        this.print(operands[1], SEQUENCE);
        output.write(":");
        this.print(operands[2], ASSIGNMENT);
        break;
      case "sequence":
        this.list(operands, false);
        break;
      case "index":
        this.print(operands[0], SUFFIX);
        output.write("[");
        this.print(operands[1], SEQUENCE);
        output.write("]");
        break;
      case "field":
        this.print(operands[0], SUFFIX);
        output.write(".");
        output.name(expression.head);
        break;
      case "swizzle": {
        this.print(operands[0], SUFFIX);
        let text = ".";
        for (const component of expression.head) text += SWIZZLE_SETS[this.style.swizzleSet][component];
        output.write(text);
        break;
      }
      default:
        this.call(expression);
    }
  }

  private call(expression: Node<"call"> | Node<"builtin"> | Node<"construct">): void {
    const { output } = this;
    const { kind, type, operands } = expression;
    if (kind === "call") output.name(expression.head);
    else if (kind === "builtin") output.write(expression.head.name);
    else this.typeName(type);
    if (kind === "construct" && type.element) output.write("[]");
    output.write("(");
    const wholeNumbers = kind === "construct" && type.base === "float" && this.style.wholeNumbers;
    this.list(kind === "builtin" && this.swaps(expression) ? operands.toReversed() : operands, wholeNumbers);
    output.write(")");
  }

  private list(parts: readonly Expression[], wholeNumbers: boolean): void {
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      if (index) this.output.write(",");
      if (wholeNumbers && part.kind === "literal") this.literal(part, true);
      else this.print(part, ASSIGNMENT);
    }
  }

  private literal({ head: value, type, at }: Node<"literal">, mayBeWhole: boolean): void {
    const { output } = this;
    const outer = output.at;
    output.at = at;
    if (isNegative(value)) output.write("-");
    const size = Math.abs(value);
    if (type.base === "float") {
      const text = floatText(size);
      const isWhole = mayBeWhole && text.endsWith(".") && size < 2 ** 15 && !Object.is(value, -0);
      output.write(isWhole ? text.slice(0, -1) : text);
    } else
      output.write(type.base === "bool" ? `${value === 1}` : type.base === "uint" ? `${size}u` : `${size}`);
    output.at = outer;
  }

  private swaps(expression: Expression): boolean {
    return expression !== this.fixed && swaps(expression, this.style, precedence, this.flippable);
  }

  private binary(expression: Node<"binary">): void {
    const own = precedence(expression);
    const swapped = this.swaps(expression);
    this.print(expression.operands[+swapped], own);
    this.output.write(swapped ? MIRRORED[expression.head] : expression.head);
    this.print(expression.operands[+!swapped], own + 1);
  }
}
