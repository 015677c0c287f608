import type { Act } from "../analysis/act.ts";
import type { Value } from "../analysis/value.ts";

/**
 * A variable's identity. Names in the tree point at bindings, and get their letters last of all,
 * so a rewrite can move code without minding what it is called.
 */
export interface Binding {
  /** What the author called it. */
  readonly name: string;
  /** Where it was declared, as an offset in the source. */
  readonly at: number;
  /** The program doesn't declare it. */
  free: boolean;
  /** It has to keep its name. */
  named: boolean;
  /** Code that we can't see may read or write it. */
  shared: boolean;
  /** It is shared, but the analysis sees each use: as a property of the `window`, or as a plain `variable`. */
  followed?: "window" | "variable";
  /** It is looked up through `with`, or past an `eval` that may declare it: it could be anything. */
  dynamic: boolean;
  /** For one that only `with` statements hide: the variable that it is wherever their objects lack the name. */
  outer?: Binding;
  /** What the printer calls it now. */
  printed: string;
}

interface Located {
  /** An offset in the source: for the heat map, and to name the site in a lock. */
  at: number;
}

interface Evaluated extends Located {
  /** What it may evaluate to. Left by the flow analysis, and stays true as the node is moved or copied. */
  holds?: Value;
  /** What this node does, apart from its children. Where it is missing, anything. */
  act?: Act;
  /** Printed in place of this node. It may share this node's children; analyses never see it. */
  spelled?: Expression;
}

export type Primitive = string | number | bigint | boolean | null | undefined;

/** Text that another compiler owns and may change between prints, such as a shader. */
export interface LiveText {
  text(): string;
  /** For each character of `text()`, the offset in the program's code that it came from, or -1. */
  origins?(): Int32Array;
}

export interface Literal extends Evaluated {
  type: "Literal";
  value: Primitive;
  /** How to write a number, or the quote for a string. */
  written?: string;
  /** As a property's name: the symbol that stands in for it. */
  symbol?: Binding;
  /** The analyses take such a literal for some unknown string. */
  live?: LiveText;
}

/** A variable that is read. */
export interface Name extends Evaluated {
  type: "Name";
  binding: Binding;
}

/** A variable that is declared, assigned, updated or deleted. */
export interface Store extends Evaluated {
  type: "Store";
  binding: Binding;
}

export interface Keyword extends Evaluated {
  type: "Keyword";
  word: "this" | "super" | "new.target" | "import" | "import.meta";
}

export interface RegExpLiteral extends Evaluated {
  type: "RegExp";
  pattern: string;
  flags: string;
}

export interface PrivateName extends Evaluated {
  type: "Private";
  name: string;
}

export interface Template extends Evaluated {
  type: "Template";
  /** The raw text if there is a tag, and the cooked text if not. One more than `parts`. */
  texts: string[];
  tag: Expression | undefined;
  parts: Expression[];
}

export interface Spread extends Evaluated {
  type: "Spread";
  value: Expression;
}

export interface Hole extends Evaluated {
  type: "Hole";
}

export interface ArrayLiteral extends Evaluated {
  type: "Array";
  items: Expression[];
}

export interface Property extends Evaluated {
  type: "Property";
  /** `prototype` is an object literal's `__proto__:`. A field's value is a function of the form `field`. */
  kind: "value" | "prototype" | "method" | "constructor" | "get" | "set" | "field" | "block";
  key: Expression;
  value: Expression;
  isStatic: boolean;
}

export interface ObjectLiteral extends Evaluated {
  type: "Object";
  members: (Property | Spread)[];
}

/** What the flow analysis found out about a function's callers. */
export interface Usage {
  /** Something may call it. */
  reached: boolean;
  /** Code that we can't see may call it, at any call to such code. */
  escapes: boolean;
  /** The browser calls it from the event loop. */
  scheduled: boolean;
  /** It may be used with `new`, or have its prototype looked at. */
  constructed: boolean;
  /** What becomes of its result. An `on…` handler `cancels` its event by returning false, and the rest is ignored. */
  result: "ignored" | "cancels" | "used";
}

export interface FunctionNode extends Evaluated {
  type: "Function";
  /** A `field` is a class field's initialiser and a `block` a static block: each runs like a method. */
  form: "program" | "function" | "arrow" | "method" | "setter" | "getter" | "field" | "block";
  /** The name by which a function expression knows itself. */
  self: Store | undefined;
  params: Target[];
  body: Block;
  isAsync: boolean;
  isGenerator: boolean;
  /** It has a "use strict" of its own. */
  useStrict: boolean;
  /** What `Act.calls` knows it by. Copies share it. */
  id: number;
  usage?: Usage;
  hot?: boolean;
  /** The program runs its text elsewhere, so it has to stay self-contained. */
  portable?: boolean;
  /** The program looks at its text, which is printed as it stands. */
  verbatim?: string;
  /** The program looks at its `length`, so its parameters stay as they are. */
  keepsLength?: boolean;
  /** Local variables that are printed as further parameters. */
  spare?: Binding[];
  /** One more parameter to print, which nothing uses. */
  filler?: Binding;
  /** Print an arrow's statements as one expression, whose value nobody uses. */
  bare?: boolean;
  /** Print an arrow's lone parameter in parentheses. */
  parenthesised?: boolean;
  /** Print a timer's callback as a string of code, in these quotes. */
  quoted?: string;
  /** The author wrote it as such a string. */
  wasString?: boolean;
  /** It is a dweet's own function, whose head and last brace the site writes. */
  isFrame?: boolean;
  /** For a program: what to print between two tokens that would run together, if not a space. */
  gap?: string;
}

export interface ClassNode extends Evaluated {
  type: "Class";
  self: Store | undefined;
  parent: Expression | undefined;
  members: Property[];
  verbatim?: string;
}

export interface Unary extends Evaluated {
  type: "Unary";
  operator: "-" | "+" | "!" | "~" | "typeof" | "void";
  operand: Expression;
  /** A `typeof` of more than a name. If only a missing global is left of that, it still throws. */
  ofValue?: boolean;
}

export interface Delete extends Evaluated {
  type: "Delete";
  target: Store | Member | Chain;
}

export interface Update extends Evaluated {
  type: "Update";
  operator: "++" | "--";
  prefix: boolean;
  target: Store | Member;
}

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%" | "**" | "|" | "&" | "^" | "<<" | ">>" | ">>>";
export type ComparisonOperator = "==" | "!=" | "===" | "!==" | "<" | "<=" | ">" | ">=";
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | "in" | "instanceof";
export type LogicalOperator = "&&" | "||" | "??";

export function isLogical(operator: string): operator is LogicalOperator {
  return operator === "&&" || operator === "||" || operator === "??";
}

export interface Binary extends Evaluated {
  type: "Binary";
  operator: BinaryOperator;
  left: Expression;
  right: Expression;
  /** Print the right operand first. */
  swapped?: boolean;
}

export interface Logical extends Evaluated {
  type: "Logical";
  operator: LogicalOperator;
  left: Expression;
  right: Expression;
}

export interface Assign extends Evaluated {
  type: "Assign";
  /** What comes before the `=`. */
  operator: "" | ArithmeticOperator | LogicalOperator;
  target: Target;
  value: Expression;
}

export interface Conditional extends Evaluated {
  type: "Conditional";
  test: Expression;
  yes: Expression;
  no: Expression;
}

export interface Call extends Evaluated {
  type: "Call";
  callee: Expression;
  args: Expression[];
  isNew: boolean;
  optional: boolean;
  /** The author called a plain name, which matters to `eval` and under `with`. */
  direct: boolean;
}

export interface Member extends Evaluated {
  type: "Member";
  object: Expression;
  key: Expression;
  optional: boolean;
  /** Only a `call` passes its object as `this`, so a `read` may be moved into a callee's place. */
  use: "read" | "write" | "call";
}

/** The extent that a `?.` skips. */
export interface Chain extends Evaluated {
  type: "Chain";
  value: Expression;
}

export interface Sequence extends Evaluated {
  type: "Sequence";
  items: Expression[];
}

export interface Pause extends Evaluated {
  type: "Pause";
  word: "await" | "yield" | "yield*";
  value: Expression | undefined;
}

export type Expression =
  | Literal
  | Name
  | Keyword
  | RegExpLiteral
  | PrivateName
  | Template
  | Spread
  | Hole
  | ArrayLiteral
  | ObjectLiteral
  | FunctionNode
  | ClassNode
  | Unary
  | Delete
  | Update
  | Binary
  | Logical
  | Assign
  | Conditional
  | Call
  | Member
  | Chain
  | Sequence
  | Pause;

export interface ArrayPattern extends Evaluated {
  type: "ArrayPattern";
  items: (Target | Hole)[];
}

export interface PatternProperty extends Evaluated {
  type: "PatternProperty";
  key: Expression;
  target: Target;
}

export interface ObjectPattern extends Evaluated {
  type: "ObjectPattern";
  members: (PatternProperty | Rest)[];
}

export interface Default extends Evaluated {
  type: "Default";
  target: Target;
  value: Expression;
}

export interface Rest extends Evaluated {
  type: "Rest";
  target: Target;
}

export type Target = Store | Member | ArrayPattern | ObjectPattern | Default | Rest;

export interface ExpressionStatement extends Located {
  type: "Expression";
  value: Expression;
  /** Print this assignment as the declaration of its variable. */
  declares?: "var" | "let";
}

export type DeclarationKind = "var" | "let" | "const" | "function" | "using" | "await using";

/** One declarator. The printer joins neighbours. */
export interface Declare extends Located {
  type: "Declare";
  kind: DeclarationKind;
  target: Target;
  value: Expression | undefined;
}

export interface Block extends Located {
  type: "Block";
  /**
   * Variables that are new at each entry of the block, and are always assigned before they are read.
   * Most declarations become a slot and an assignment; the rewrite `homes` later chooses how each is declared.
   */
  slots: Binding[];
  /** The slots that still have to be declared at the block's start, once the others are globals or parameters. */
  toDeclare?: Binding[];
  body: Statement[];
  /** Keep the braces where commas could do without them. */
  braced?: boolean;
  /** Join expression statements with commas even between braces. */
  commas?: boolean;
}

/** A statement whose head can take in the expression statements before it. */
interface Leading extends Located {
  /** How many of them to print there. */
  lead?: number;
}

export interface If extends Leading {
  type: "If";
  test: Expression;
  yes: Block;
  no: Block;
}

export interface For extends Leading {
  type: "For";
  init: (Declare | ExpressionStatement)[];
  test: Expression | undefined;
  update: Expression | undefined;
  body: Block;
  /** How many of the body's last expression statements to print before the update. */
  tail?: number;
}

export interface DoWhile extends Located {
  type: "DoWhile";
  body: Block;
  test: Expression;
}

export interface ForEach extends Located {
  type: "ForEach";
  word: "in" | "of";
  isAwait: boolean;
  kind: DeclarationKind | undefined;
  target: Target;
  subject: Expression;
  body: Block;
  /** What taking the next item does. */
  act?: Act;
}

export interface Exit extends Leading {
  type: "Exit";
  word: "return" | "throw";
  value: Expression | undefined;
}

/** Compared by identity. */
export interface Label {
  readonly name: string;
}

export interface Jump extends Located {
  type: "Jump";
  word: "break" | "continue";
  label: Label | undefined;
}

export interface Labelled extends Located {
  type: "Labelled";
  label: Label;
  body: Statement;
}

export interface Case extends Located {
  type: "Case";
  test: Expression | undefined;
  /** Not a scope: its declarations belong to the switch. */
  body: Block;
}

export interface Switch extends Located {
  type: "Switch";
  subject: Expression;
  cases: Case[];
}

export interface Catch extends Located {
  type: "Catch";
  param: Target | undefined;
  body: Block;
}

export interface Try extends Located {
  type: "Try";
  body: Block;
  handler: Catch | undefined;
  finalizer: Block | undefined;
}

export interface With extends Located {
  type: "With";
  object: Expression;
  body: Block;
}

export type Statement =
  | ExpressionStatement
  | Declare
  | Block
  | If
  | For
  | DoWhile
  | ForEach
  | Exit
  | Jump
  | Labelled
  | Switch
  | Try
  | With;

export type Node = Expression | Target | Statement | Property | PatternProperty | Case | Catch;
