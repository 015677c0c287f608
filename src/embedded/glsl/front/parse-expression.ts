import { evaluate } from "../../shader/evaluate.ts";
import { Fault, MAX_DEPTH } from "../../shader/fault.ts";
import { type Expression, literal, reference } from "../../shader/tree.ts";
import { arrayOf, BOOL, FLOAT, INT, type Type, UINT, VOID } from "../../shader/types.ts";
import { firstVersionOf } from "../types.ts";
import type { Cursor } from "./cursor.ts";
import { BINARY_PRECEDENCE, integerValue, type Token } from "./tokens.ts";
import { Typing } from "./typing.ts";

const ASSIGNMENT = /^([-+*/%&|^]|<<|>>)?=$/;
const FLOAT_LITERAL = /^((\d+\.\d*|\.\d+)([eE][-+]?\d+)?|\d+[eE][-+]?\d+)[fF]?$/;
const MAX_ARRAY_LENGTH = 65_536;

/** Parses expressions into typed trees. */
export class ExpressionParser {
  readonly typing: Typing;
  private readonly cursor: Cursor;
  private readonly explainUndeclared: (name: string) => string | undefined;

  constructor(cursor: Cursor, explainUndeclared: (name: string) => string | undefined) {
    this.cursor = cursor;
    this.typing = new Typing(cursor.version);
    this.explainUndeclared = explainUndeclared;
  }

  expression(): Expression {
    const parts = [this.assignment()];
    const { at } = this.cursor.peek();
    while (this.cursor.accept(",")) parts.push(this.assignment());
    return parts.length === 1 ? parts[0] : this.typing.sequence(parts, at);
  }

  assignment(): Expression {
    return this.cursor.nested(() => {
      const left = this.binary(0);
      const question = this.cursor.accept("?");
      if (question) {
        const first = this.expression();
        this.cursor.expect(":");
        return this.typing.conditional(left, first, this.assignment(), question.at);
      }
      if (!ASSIGNMENT.test(this.cursor.peek().text)) return left;
      return this.typing.assign(this.cursor.take(), left, this.assignment());
    });
  }

  /** An integer that has to be known now. */
  constantInteger(role: string): Expression {
    const expression = this.assignment();
    const { type, at } = expression;
    const value = type === INT || type === UINT ? evaluate(expression) : undefined;
    if (!value) throw new Fault(`${role} has to be a constant integer.`, at);
    return literal(value[0], type, at);
  }

  /** A type's name, with the brackets that may follow it. In 1.00 they may only for a parameter or a field. */
  type(isMember = false): Type {
    const type = this.cursor.typeAt();
    if (!type) throw this.cursor.unexpected("a type");
    const { at, text } = this.cursor.take();
    if (firstVersionOf(type) === 300 || /^mat\dx/.test(text))
      this.typing.since300(`The type \`${text}\``, at);
    if (!isMember && this.cursor.sees("[")) this.typing.since300("An array type before a name or `(`", at);
    return this.brackets(type);
  }

  brackets(element: Type): Type {
    const open = this.cursor.accept("[");
    if (!open) return element;
    if (element.element || element === VOID)
      throw new Fault(`There are no arrays of ${element.name}.`, open.at);
    if (this.cursor.accept("]")) return arrayOf(element, 0);
    const length = Number(this.constantInteger("An array's length").head);
    if (length < 1 || length > MAX_ARRAY_LENGTH) {
      throw new Fault(`An array's length has to be from 1 to ${MAX_ARRAY_LENGTH}.`, open.at);
    }
    this.cursor.expect("]");
    return arrayOf(element, length);
  }

  private binary(above: number): Expression {
    let left = this.unary();
    while ((BINARY_PRECEDENCE.get(this.cursor.peek().text) ?? 0) > above) {
      const operator = this.cursor.take();
      const right = this.binary(BINARY_PRECEDENCE.get(operator.text) ?? 0);
      left = shallow(this.typing.binary(operator, left, right));
    }
    return left;
  }

  private unary(): Expression {
    const { cursor, typing } = this;
    const prefix = cursor.accept("+", "-", "!", "~", "++", "--");
    if (prefix) return cursor.nested(() => typing.unary(prefix, this.unary()));
    let value = this.primary();
    while (cursor.sees("[", ".", "++", "--")) {
      const suffix = cursor.take();
      if (suffix.text === "[") {
        value = typing.index(value, this.expression(), suffix.at);
        cursor.expect("]");
      } else value = suffix.text === "." ? this.member(value) : typing.unary(suffix, value, true);
      shallow(value);
    }
    return value;
  }

  private member(object: Expression): Expression {
    if (this.cursor.peek().kind !== "name") throw this.cursor.unexpected("a field or a swizzle");
    const name = this.cursor.take();
    if (name.text !== "length" || !object.type.element) return this.typing.member(object, name);
    this.typing.since300("`.length()`", name.at);
    if (this.arguments().length || !object.pure) {
      throw new Fault("`.length()` takes no arguments, and an array without side effects.", name.at);
    }
    return literal(object.type.rows, INT, name.at);
  }

  private primary(): Expression {
    const { cursor } = this;
    const token = cursor.peek();
    if (token.kind === "number") return this.number(cursor.take());
    if (cursor.accept("true", "false")) return literal(+(token.text === "true"), BOOL, token.at);
    if (cursor.accept("(")) {
      const inner = this.expression();
      cursor.expect(")");
      return inner;
    }
    if (token.kind !== "name") throw cursor.unexpected("a value");
    if (cursor.typeAt()) return this.typing.construct(this.type(), this.arguments(), token.at);
    const meaning = cursor.meaningOf(cursor.take().text);
    if (meaning && "variable" in meaning) {
      if (cursor.sees("("))
        throw new Fault(`\`${token.text}\` is a variable here, not a function.`, token.at);
      return reference(meaning.variable, token.at);
    }
    if (cursor.sees("(")) {
      return this.typing.call(
        token,
        meaning && "routines" in meaning ? meaning.routines : [],
        this.arguments(),
      );
    }
    if (meaning) throw new Fault(`\`${token.text}\` is a function, so it has to be called.`, token.at);
    throw new Fault(this.explainUndeclared(token.text) ?? `\`${token.text}\` is not declared.`, token.at);
  }

  private arguments(): Expression[] {
    return this.cursor.list(() => this.assignment());
  }

  private number({ text, at }: Token): Expression {
    if (FLOAT_LITERAL.test(text)) {
      if (/f$/i.test(text)) this.typing.since300(`The suffix of \`${text}\``, at);
      return literal(Math.fround(Number.parseFloat(text)), FLOAT, at);
    }
    const value = integerValue(text);
    if (value === undefined) throw new Fault(`\`${text}\` is not a number.`, at);
    if (value >= 2 ** 32) throw new Fault(`\`${text}\` doesn't fit in 32 bits.`, at);
    if (!/u$/i.test(text)) return literal(value | 0, INT, at);
    this.typing.since300(`The unsigned \`${text}\``, at);
    return literal(value, UINT, at);
  }
}

function shallow(expression: Expression): Expression {
  if (expression.depth <= MAX_DEPTH) return expression;
  throw new Fault(
    `This expression is more than ${MAX_DEPTH} operations deep, which browsers refuse.`,
    expression.at,
  );
}
