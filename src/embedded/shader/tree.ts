import type { Dialect } from "./dialect.ts";
import { evaluate, isLeftOpen } from "./evaluate.ts";
import { type Attribute, type Field, indexLimit, type Named, type Precision, type Type } from "./types.ts";

/** `attribute` and `varying` are `input` and `output`. `given` variables are declared by WebGL or by the host. */
export type Storage = "local" | "parameter" | "global" | "uniform" | "input" | "output" | "given";

export interface Variable extends Named {
  type: Type;
  storage: Storage;
  /** What it has by its own qualifier or by the default where it was declared. */
  precision?: Precision;
  /** What stands before an interface variable's precision and type, as tokens. */
  qualifiers?: string[];
  /** Of a parameter. */
  direction?: "in" | "out" | "inout";
  /** In WGSL: the address space of a global, or the one that an `inout` parameter points into, with any access mode. */
  space?: string;
  /** A global that has to be declared even if nothing uses it, and stay a global. */
  stays?: boolean;
  /** Present for a `const`: its initialiser. */
  constant?: Expression;
  readOnly?: boolean;
  /** Declared in a function that is marked `@hot`, or that one calls. */
  hot?: boolean;
  /** Made to hold a repeated value, so not to be inlined again. */
  extracted?: boolean;
  /** The variable of whose later values this one was split off. */
  splitFrom?: Variable;
}

export function sameDeclaredType(first: Variable, second: Variable): boolean {
  return (
    first.type === second.type && first.precision === second.precision && !first.constant === !second.constant
  );
}

/** What running a piece of code does, besides giving a value. */
export interface Effects {
  reads: Set<Variable>;
  writes: Set<Variable>;
  /** It takes a derivative, as texture lookups do, so it matters which neighbouring pixels run it too. */
  derivative: boolean;
  discards: boolean;
  /** It calls a function that loops, or is long. */
  slow: boolean;
}

export interface Routine extends Named {
  returns: Type;
  precision?: Precision;
  parameters: Variable[];
  /** On variables outside it. Rewrites only ever make this an overestimate. */
  effects: Effects;
  hot?: boolean;
  /** The browser calls it. */
  isEntry?: boolean;
  /** WGSL's, on its result. */
  returnAttributes?: Attribute[];
}

export interface BuiltinUse {
  name: string;
  /** The shader compiler and the GPU may round it differently. */
  inexact: boolean;
  derivative: boolean;
  /** Whether the source's call was a constant expression, and so was left to the shader compiler. */
  folded: boolean;
  /** The index of the operand that it stores into. */
  target?: number;
  /** What else it does, as a barrier does. */
  effects?: Effects;
  /** Even with constant operands it is no constant expression. */
  varies?: boolean;
  /** WGSL checks constant operands ahead: whether it might refuse these. Every built-in of that language has this. */
  refuses?(operands: readonly Expression[]): boolean;
}

interface Heads {
  literal: number;
  variable: Variable;
  /** `++` and `--` before their operand are `assign`s with one operand. */
  unary: string;
  postfix: string;
  binary: string;
  assign: string;
  conditional: undefined;
  sequence: undefined;
  index: undefined;
  construct: undefined;
  call: Routine;
  builtin: BuiltinUse;
  swizzle: number[];
  field: Field;
}

/** Expressions never change, so they are shared freely and facts about them can be cached. */
export interface Node<Kind extends keyof Heads> {
  readonly kind: Kind;
  readonly head: Heads[Kind];
  readonly operands: readonly Expression[];
  readonly type: Type;
  /** The offset in the shader's text of the token that it came from. */
  readonly at: number;
  /** A rough count of tokens. */
  readonly size: number;
  readonly depth: number;
  /** A constant expression, as the specification has it. */
  readonly constant: boolean;
  /** It writes nothing and can't discard. */
  readonly pure: boolean;
  /**
   * No rewrite may leave such an expression. Either an inexact built-in has moved between the shader compiler
   * and the GPU: their sines differ, and hash functions blow that up to the whole range. Or the compiler
   * would now meet a bad index or an open result, such as a division by zero, that used to wait for run
   * time, or an output with an index that varies.
   */
  readonly unsound: boolean;
}

export type Expression = { [Kind in keyof Heads]: Node<Kind> }[keyof Heads];

export function node<Kind extends keyof Heads>(
  kind: Kind,
  head: Heads[Kind],
  operands: readonly Expression[],
  type: Type,
  at: number,
): Expression {
  const made = {
    kind,
    head,
    operands,
    type,
    at,
    size: 1,
    depth: 1,
    constant: true,
    pure: true,
    unsound: false,
  };
  for (const operand of operands) {
    made.size += operand.size;
    made.depth = Math.max(made.depth, operand.depth + 1);
    made.constant &&= operand.constant;
    made.pure &&= operand.pure;
    made.unsound ||= operand.unsound;
  }
  const result = made as Expression;
  if (result.kind === "variable") made.constant = result.head.constant !== undefined;
  else if (result.kind === "sequence") made.constant = false;
  else if (result.kind === "assign" || result.kind === "postfix") made.constant = made.pure = false;
  else if (result.kind === "call") {
    const { effects, parameters } = result.head;
    made.constant = false;
    made.pure &&=
      !effects.writes.size && !effects.discards && parameters.every((it) => it.direction === "in");
  } else if (result.kind === "builtin") {
    const { target, effects, varies, inexact, folded, refuses } = result.head;
    if (target !== undefined || effects) made.pure = false;
    if (varies) made.constant = false;
    made.unsound ||= (inexact && made.constant !== folded) || refuses?.(operands) === true;
  } else if (result.kind === "index" && operands[1].constant) {
    const index = evaluate(operands[1])?.[0] ?? -1;
    made.unsound ||= index < 0 || index >= (indexLimit(operands[0].type) || Infinity);
  } else if (result.kind === "index")
    made.unsound ||= operands[0].kind === "variable" && operands[0].head.storage === "output";
  else if (made.constant || operands[1]?.constant) made.unsound ||= isLeftOpen(result);
  return result;
}

export function withOperands(expression: Expression, operands: readonly Expression[]): Expression {
  return node(expression.kind, expression.head, operands, expression.type, expression.at);
}

/** Booleans are 0 and 1. */
export function literal(value: number, type: Type, at: number): Expression {
  return node("literal", value, [], type, at);
}

export function reference(variable: Variable, at: number): Expression {
  return node("variable", variable, [], variable.type, at);
}

export function assignment(target: Expression, value: Expression): Expression {
  return node("assign", "=", [target, value], target.type, target.at);
}

export function negation(test: Expression): Expression {
  return node("unary", "!", [test], test.type, test.at);
}

export function sequence(parts: Expression[]): Expression {
  const flat = parts.flatMap((part) => (part.kind === "sequence" ? part.operands : [part]));
  const last = flat[flat.length - 1];
  return flat.length === 1 ? last : node("sequence", undefined, flat, last.type, last.at);
}

/** Declares one variable. The printer joins neighbours of one type. */
export interface Declaration {
  kind: "declare";
  at: number;
  variable: Variable;
  value?: Expression;
}

export interface Branch {
  kind: "if";
  at: number;
  value: Expression;
  body: Statement[];
  otherwise: Statement[];
}

/** `for` and `while`. `value` is the condition. */
export interface Loop {
  kind: "loop";
  at: number;
  start: Statement[];
  value?: Expression;
  step?: Expression;
  body: Statement[];
}

/** Statements are changed in place. Each holds its main expression, if it has one, as `value`. */
export type Statement =
  | Declaration
  | Branch
  | Loop
  | { kind: "expression"; at: number; value: Expression }
  | { kind: "do" | "switch"; at: number; value: Expression; body: Statement[] }
  | { kind: "block"; at: number; value?: undefined; body: Statement[] }
  | { kind: "return" | "case"; at: number; value?: Expression }
  | { kind: "break" | "continue" | "discard"; at: number; value?: undefined };

export function evaluation(value: Expression): Statement {
  return { kind: "expression", at: value.at, value };
}

export interface Definition {
  routine: Routine;
  /** Where it starts and ends in the text. */
  at: number;
  end: number;
  body: Statement[];
}

/** What the rewrites know of a shader in either language. */
export interface Module {
  dialect: Dialect;
  /** What has to stay at the start: `#version`, `#extension`, `enable`. */
  directives: string[];
  /** Loops have to count between constants, as in WebGL 1. */
  hasFixedLoops: boolean;
  /** The lowest precision that anything of each class is declared with. Empty in WGSL. */
  lowestPrecisions: Record<string, Precision>;
  /** The classes that are declared with more than one. */
  mixedPrecisions: Set<string>;
  structs: Type[];
  globals: Declaration[];
  /** Callees before their callers. */
  functions: Definition[];
  /** Keys for the places in the text, by function and count, so that an edit elsewhere leaves them as they are. */
  sites: Map<number, string>;
}
