import { not } from "../../shader/algebra.ts";
import { Fault } from "../../shader/fault.ts";
import { freshCopy } from "../../shader/splice-call.ts";
import {
  assignment,
  type Expression,
  evaluation,
  type Loop,
  literal,
  node,
  type Routine,
  reference,
  type Statement,
  type Variable,
  withOperands,
} from "../../shader/tree.ts";
import { BOOL, type Type, VOID } from "../../shader/types.ts";
import { leaves, listsOf, sizeOf } from "../../shader/walk.ts";
import { concreteOf, isConstructible, isInteger, nameOf } from "../types.ts";
import type { Calls } from "./calls.ts";
import { type Conversions, workedOut, zeroOf } from "./conversions.ts";
import type { Cursor } from "./cursor.ts";
import type { DeclarationParser } from "./parse-declaration.ts";
import type { ExpressionParser } from "./parse-expression.ts";
import { asValue, inMemory, isPointer, pointee, pointerTo, requireWritable } from "./places.ts";
import type { Token } from "./tokens.ts";

export interface Parsers {
  cursor: Cursor;
  conversions: Conversions;
  calls: Calls;
  expressions: ExpressionParser;
  declarations: DeclarationParser;
}

const ASSIGNMENTS = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];
/** The most tokens that copies of a `continuing` block may add up to. */
const MAX_COPIED = 20_000;

/** The lists that end a turn of the loop whose body this is with `continue`. */
function continuesIn(
  list: Statement[],
  inSwitch = false,
): { list: Statement[]; exit: Statement; inSwitch: boolean }[] {
  return list.flatMap((exit) => {
    if (exit.kind === "continue") return { list, exit, inSwitch };
    return exit.kind === "loop"
      ? []
      : listsOf(exit).flatMap((inner) => continuesIn(inner, inSwitch || exit.kind === "switch"));
  });
}

/** Reads the body of one function. */
export class StatementParser {
  private readonly parsers: Parsers;
  private readonly cursor: Cursor;
  private readonly routine: Routine;
  /** The loops and switches around this point. */
  private readonly around: string[] = [];

  constructor(parsers: Parsers, routine: Routine) {
    this.parsers = parsers;
    this.cursor = parsers.cursor;
    this.routine = routine;
  }

  /** In the present scope. */
  braces(): Statement[] {
    this.open();
    const list = this.statements("}");
    this.cursor.expect("}");
    return list;
  }

  private open(): void {
    this.parsers.declarations.attributes();
    this.cursor.expect("{");
  }

  private statements(...ends: string[]): Statement[] {
    const { cursor } = this;
    const list: Statement[] = [];
    const seesBreakIf = (): boolean =>
      cursor.sees("break") && cursor.peek(1).text === "if" && ends.includes("break if");
    while (!cursor.sees(...ends) && !seesBreakIf()) list.push(...cursor.nested(() => this.statement()));
    return list;
  }

  private block(): Statement[] {
    return this.cursor.scoped(() => this.braces());
  }

  private inside<T>(kind: "loop" | "switch", parse: () => T): T {
    this.around.push(kind);
    const result = parse();
    this.around.pop();
    return result;
  }

  private condition(): Expression {
    return this.parsers.conversions.to(BOOL, asValue(this.parsers.expressions.expression()));
  }

  private statement(): Statement[] {
    const { cursor } = this;
    this.parsers.declarations.attributes();
    const { at } = cursor.peek();
    if (cursor.accept(";")) return [];
    if (cursor.sees("{")) return [{ kind: "block", at, body: this.block() }];
    if (cursor.accept("if")) return [this.branch(at)];
    if (cursor.accept("switch")) return [this.switch(at)];
    if (cursor.accept("for")) return cursor.scoped(() => this.for(at));
    if (cursor.accept("loop")) return cursor.scoped(() => this.loop(at));
    if (cursor.accept("while")) {
      const value = this.condition();
      return [{ kind: "loop", at, start: [], value, body: this.inside("loop", () => this.block()) }];
    }
    const result = this.jump() ?? this.simple();
    cursor.expect(";");
    return result;
  }

  private jump(): Statement[] | undefined {
    const { cursor, routine } = this;
    const { conversions, expressions, calls, declarations } = this.parsers;
    const keyword = cursor.accept("return", "break", "continue", "discard", "const_assert");
    if (!keyword) return undefined;
    const { text, at } = keyword;
    if (text === "discard") return [evaluation(calls.discard(at))];
    if (text === "const_assert") {
      declarations.assertion();
      return [];
    }
    if (text === "return") {
      const value =
        routine.returns === VOID
          ? undefined
          : conversions.to(routine.returns, asValue(expressions.expression()));
      return [{ kind: "return", at, value }];
    }
    if (text === "break" ? !this.around.length : !this.around.includes("loop"))
      throw new Fault(`\`${text}\` is outside a loop.`, at);
    return [{ kind: text === "break" ? "break" : "continue", at }];
  }

  private branch(at: number): Statement {
    const { cursor } = this;
    const [value, body] = [this.condition(), this.block()];
    if (!cursor.accept("else")) return { kind: "if", at, value, body, otherwise: [] };
    const next = cursor.accept("if");
    return {
      kind: "if",
      at,
      value,
      body,
      otherwise: next ? [cursor.nested(() => this.branch(next.at))] : this.block(),
    };
  }

  /** Each clause becomes its labels, a block and a `break`. */
  private switch(at: number): Statement {
    const { cursor } = this;
    const { conversions, expressions } = this.parsers;
    const selector = asValue(expressions.expression());
    const body: Statement[] = [];
    this.open();
    while (!cursor.accept("}")) {
      if (!cursor.sees("default")) cursor.expect("case");
      do {
        const { at } = cursor.peek();
        const value = cursor.accept("default")
          ? undefined
          : expressions.operations.requireConstant(expressions.expression());
        body.push({ kind: "case", at, value: value && (workedOut(value) ?? value) });
      } while (cursor.accept(",") && !cursor.sees(":", "{"));
      cursor.accept(":");
      const { at } = cursor.peek();
      const clause = this.inside("switch", () => this.block());
      if (clause.at(-1)?.kind === "break") clause.pop();
      body.push({ kind: "block", at, body: clause }, { kind: "break", at });
    }
    const labels = body.filter(({ kind }) => kind === "case");
    if (labels.filter(({ value }) => !value).length !== 1)
      throw new Fault("A switch needs one `default`.", at);
    const type = concreteOf(
      (conversions.unified([selector, ...labels.flatMap(({ value }) => value ?? [])])?.[0] ?? selector).type,
    );
    if (type.kind !== "scalar" || !isInteger(type.base))
      throw new Fault(`A switch can't take ${nameOf(type)}.`, selector.at);
    for (const label of labels) label.value &&= conversions.to(type, label.value);
    return { kind: "switch", at, value: conversions.to(type, selector), body };
  }

  private for(at: number): Statement[] {
    const { cursor } = this;
    cursor.expect("(");
    const start = cursor.sees(";") ? [] : this.simple();
    cursor.expect(";");
    const value = cursor.sees(";") ? undefined : this.condition();
    cursor.expect(";");
    const step = cursor.sees(")") ? undefined : this.action();
    cursor.expect(")");
    const loop: Loop = {
      kind: "loop",
      at,
      start: start.splice(-1),
      value,
      step,
      body: this.inside("loop", () => this.block()),
    };
    return [...start, loop];
  }

  /** The `continuing` block is copied to each end of a turn, since it may use the body's variables. */
  private loop(at: number): Statement[] {
    const { cursor } = this;
    this.open();
    const body = this.inside("loop", () => this.statements("}", "continuing"));
    const loop: Loop = { kind: "loop", at, start: [], body };
    const exits = continuesIn(body);
    const ending = cursor.accept("continuing")
      ? cursor.scoped(() =>
          this.continuing(
            loop,
            exits.some((it) => it.inSwitch),
          ),
        )
      : [];
    cursor.expect("}");
    if (sizeOf(ending) * exits.length > MAX_COPIED)
      throw new Fault("This loop has too many `continue`s for its `continuing` block.", at);
    for (const { list, exit } of exits) list.splice(list.indexOf(exit), 0, ...freshCopy(ending, new Map()));
    if (!leaves(body) || !exits.length) body.push(...ending);
    return [loop];
  }

  /** In a switch, `break` would only leave that, so there the loop is ended by a variable. */
  private continuing(loop: Loop, needsFlag: boolean): Statement[] {
    const { cursor } = this;
    const outer = this.around.splice(0);
    this.open();
    const list = this.statements("}", "break if");
    this.around.push(...outer);
    const exit = cursor.accept("break");
    if (exit) {
      const { at } = cursor.expect("if");
      const value = this.condition();
      cursor.expect(";");
      if (needsFlag) {
        const variable = this.local({ ...exit, text: "goesOn" }, BOOL);
        loop.start = [{ kind: "declare", at, variable, value: literal(1, BOOL, at) }];
        loop.value = reference(variable, at);
        list.push(evaluation(assignment(loop.value, not(value))));
      } else list.push({ kind: "if", at, value, body: [{ kind: "break", at }], otherwise: [] });
    }
    cursor.expect("}");
    return list;
  }

  private local({ text }: Token, type: Type): Variable {
    return {
      source: text,
      key: this.parsers.declarations.keyFor(`${this.routine.key}/${text}`),
      type,
      storage: "local",
    };
  }

  /** What may start a `for`. */
  private simple(): Statement[] {
    const { cursor } = this;
    const { declarations, conversions } = this.parsers;
    if (cursor.accept("const")) {
      const { name, meaning } = declarations.constant(`${this.routine.key}/`);
      cursor.declare(name, meaning);
      return [];
    }
    const keyword = cursor.accept("var", "let");
    if (!keyword) return [evaluation(this.action())];
    const isVar = keyword.text === "var";
    if (isVar && cursor.sees("<:")) cursor.list("<:", ":>", () => cursor.expect("function"));
    const { name, type: given, value: initial, space } = declarations.typedName();
    if (!isVar && !initial) throw cursor.unexpected("`=`");
    const before: Statement[] = [];
    if (!isVar && initial && (isPointer(initial) || given.kind === "sampler")) {
      cursor.declare(name, {
        value: isPointer(initial)
          ? pointerTo(this.pinned(pointee(initial), name, before), initial.at)
          : initial,
      });
      return before;
    }
    const type = concreteOf(given);
    if (space || !isConstructible(type))
      throw new Fault(`A local can't be ${space ? "a pointer" : nameOf(type)}.`, name.at);
    const variable = this.local(name, type);
    const zero = type.base && type.kind !== "matrix" ? zeroOf(type, name.at) : undefined;
    const value = initial ? conversions.to(type, asValue(initial)) : zero;
    cursor.declare(name, { value: reference(isVar ? inMemory(variable) : variable, name.at) });
    return [{ kind: "declare", at: name.at, variable, value }];
  }

  /** The place with its indices held in new variables, so that it stays the one that the pointer was made for. */
  private pinned(place: Expression, name: Token, before: Statement[]): Expression {
    if (place.kind === "variable") return place;
    const [object, index] = [this.pinned(place.operands[0], name, before), place.operands[1]];
    if (!index || index.constant) return withOperands(place, index ? [object, index] : [object]);
    const variable = this.local(name, index.type);
    before.push({ kind: "declare", at: index.at, variable, value: index });
    return withOperands(place, [object, reference(variable, index.at)]);
  }

  /** An assignment, a step or a call. */
  private action(): Expression {
    const { cursor } = this;
    const { expressions, conversions } = this.parsers;
    if (cursor.accept("_")) {
      cursor.expect("=");
      const value = expressions.expression();
      return isPointer(value) ? pointee(value) : conversions.concrete(asValue(value));
    }
    const target = expressions.unary();
    const operator = cursor.accept(...ASSIGNMENTS, "++", "--");
    if (!operator) {
      if (target.kind === "call" || (target.kind === "builtin" && !target.pure)) return target;
      throw cursor.unexpected("an assignment");
    }
    const { text, at } = operator;
    const { type } = asValue(target);
    requireWritable(target);
    if (!isConstructible(type)) throw new Fault(`${nameOf(type)} can't be assigned.`, at);
    if (text === "=")
      return node(
        "assign",
        text,
        [target, conversions.to(type, asValue(expressions.expression()))],
        type,
        at,
      );
    const isStep = text === "++" || text === "--";
    if (isStep && (type.kind !== "scalar" || !isInteger(type.base)))
      throw new Fault(`\`${text}\` can't take ${nameOf(type)}.`, at);
    if (isStep) return node("postfix", text, [target], type, at);
    const stored = expressions.operations.binary(
      { text: text.slice(0, -1), at },
      target,
      expressions.expression(),
    );
    return node("assign", text, conversions.to(type, stored).operands, type, at);
  }
}
