import { Fault } from "../../shader/fault.ts";
import { type Expression, evaluation, type Routine, type Statement } from "../../shader/tree.ts";
import { BOOL, INT, UINT, VOID } from "../../shader/types.ts";
import type { Cursor } from "./cursor.ts";
import type { DeclarationParser } from "./parse-declaration.ts";
import type { ExpressionParser } from "./parse-expression.ts";
import { requireType } from "./typing.ts";

/** Parses one function's body. Plain braces leave no trace: names are resolved, so scopes have done their job. */
export class StatementParser {
  private readonly enclosing: ("loop" | "switch")[] = [];
  private readonly cursor: Cursor;
  private readonly expressions: ExpressionParser;
  private readonly declarations: DeclarationParser;
  private readonly routine: Routine;

  constructor(
    cursor: Cursor,
    expressions: ExpressionParser,
    declarations: DeclarationParser,
    routine: Routine,
  ) {
    this.cursor = cursor;
    this.expressions = expressions;
    this.declarations = declarations;
    this.routine = routine;
  }

  /** Statements in braces, in the present scope. */
  braces(): Statement[] {
    const statements: Statement[] = [];
    this.cursor.expect("{");
    while (!this.cursor.accept("}")) {
      if (this.cursor.peek().kind === "end") throw this.cursor.unexpected("`}`");
      for (const statement of this.statement()) statements.push(statement);
    }
    return statements;
  }

  private statement(): Statement[] {
    const { cursor } = this;
    const { text, at } = cursor.peek();
    return cursor.nested((): Statement[] => {
      if (text === "{") return cursor.scoped(() => this.braces());
      if (cursor.accept("if")) {
        const value = this.condition();
        const body = this.branch();
        return [{ kind: "if", at, value, body, otherwise: cursor.accept("else") ? this.branch() : [] }];
      }
      if (cursor.sees("for", "while", "do")) return [cursor.scoped(() => this.loop())];
      if (cursor.accept("switch")) return [cursor.scoped(() => this.switch(at))];
      if (cursor.sees("return", "break", "continue", "discard")) return [this.jump()];
      return this.declarations.precisionStatement() ? [] : this.simple();
    });
  }

  private simple(): Statement[] {
    if (this.declarations.startsDeclaration()) return this.declarations.local();
    const value = this.cursor.sees(";") ? undefined : this.expressions.expression();
    this.cursor.expect(";");
    return value ? [evaluation(value)] : [];
  }

  private branch(): Statement[] {
    return this.cursor.scoped(() => this.statement());
  }

  private test(): Expression {
    if (this.declarations.startsDeclaration()) {
      throw new Fault(
        "A declaration as a condition is not supported: declare it before.",
        this.cursor.peek().at,
      );
    }
    return requireType(this.expressions.expression(), BOOL, "A condition");
  }

  private condition(): Expression {
    this.cursor.expect("(");
    const value = this.test();
    this.cursor.expect(")");
    return value;
  }

  private loop(): Statement {
    const { cursor } = this;
    const { text, at } = cursor.take();
    const body = (): Statement[] => {
      this.enclosing.push("loop");
      const statements = this.branch();
      this.enclosing.pop();
      return statements;
    };
    if (text !== "for") this.expressions.typing.since300(`A \`${text}\` loop`, at);
    if (text === "while") return { kind: "loop", at, start: [], value: this.condition(), body: body() };
    if (text === "do") {
      const statements = body();
      cursor.expect("while");
      const value = this.condition();
      cursor.expect(";");
      return { kind: "do", at, value, body: statements };
    }
    cursor.expect("(");
    const start = this.simple();
    const value = cursor.sees(";") ? undefined : this.test();
    cursor.expect(";");
    const step = cursor.sees(")") ? undefined : this.expressions.expression();
    cursor.expect(")");
    return { kind: "loop", at, start, value, step, body: body() };
  }

  private switch(at: number): Statement {
    const { cursor } = this;
    this.expressions.typing.since300("`switch`", at);
    cursor.expect("(");
    const value = this.expressions.expression();
    if (value.type !== UINT) requireType(value, INT, "The value of a switch");
    cursor.expect(")");
    cursor.expect("{");
    this.enclosing.push("switch");
    const body: Statement[] = [];
    const seen = new Set<unknown>();
    while (!cursor.accept("}")) {
      const label = cursor.accept("case", "default");
      if (!label && !body.length) throw cursor.unexpected("`case`");
      if (!label) {
        body.push(...this.statement());
        continue;
      }
      const match = label.text === "case" ? this.expressions.constantInteger("A case") : undefined;
      if (seen.has(match?.head)) throw new Fault("The switch already has this case.", label.at);
      seen.add(match?.head);
      body.push({ kind: "case", at: label.at, value: match && requireType(match, value.type, "This case") });
      cursor.expect(":");
    }
    this.enclosing.pop();
    return { kind: "switch", at, value, body };
  }

  private jump(): Statement {
    const { cursor, routine } = this;
    const { text, at } = cursor.take();
    const value = text === "return" && !cursor.sees(";") ? this.expressions.expression() : undefined;
    cursor.expect(";");
    if (text === "return") {
      if (value ? routine.returns === VOID : routine.returns !== VOID) {
        throw new Fault(
          `\`${routine.source}\` has to return ${value ? "nothing" : routine.returns.name}.`,
          at,
        );
      }
      return {
        kind: "return",
        at,
        value: value && requireType(value, routine.returns, "The returned value"),
      };
    }
    if (text === "discard") return { kind: "discard", at };
    if (text === "break" ? !this.enclosing.length : !this.enclosing.includes("loop")) {
      throw new Fault(`\`${text}\` is outside any loop.`, at);
    }
    return { kind: text === "break" ? "break" : "continue", at };
  }
}
