import type {
  Assign,
  Binary,
  BinaryOperator,
  Binding,
  Block,
  Call,
  Conditional,
  Declare,
  Exit,
  Expression,
  ExpressionStatement,
  FunctionNode,
  If,
  Literal,
  Logical,
  LogicalOperator,
  Member,
  Name,
  Primitive,
  Statement,
  Store,
  Target,
  Unary,
} from "./tree.ts";

export function binding(name: string, at: number): Binding {
  return { name, at, free: false, named: false, shared: false, dynamic: false, printed: name };
}

export function literal(value: Primitive, at: number): Literal {
  return { type: "Literal", at, value };
}

export function name(variable: Binding, at: number): Name {
  return { type: "Name", at, binding: variable };
}

export function store(variable: Binding, at: number): Store {
  return { type: "Store", at, binding: variable };
}

export function assign(target: Target, value: Expression): Assign {
  return { type: "Assign", at: target.at, operator: "", target, value };
}

export function unary(operator: Unary["operator"], operand: Expression): Unary {
  return { type: "Unary", at: operand.at, operator, operand };
}

export function binary(operator: BinaryOperator, left: Expression, right: Expression, at: number): Binary {
  return { type: "Binary", at, operator, left, right };
}

export function logical(operator: LogicalOperator, left: Expression, right: Expression, at: number): Logical {
  return { type: "Logical", at, operator, left, right };
}

export function conditional(test: Expression, yes: Expression, no: Expression, at: number): Conditional {
  return { type: "Conditional", at, test, yes, no };
}

export function member(object: Expression, key: Expression, use: Member["use"]): Member {
  return { type: "Member", at: key.at, object, key, optional: false, use };
}

export function call(callee: Expression, args: Expression[], at: number): Call {
  return { type: "Call", at, callee, args, isNew: false, optional: false, direct: false };
}

/** One expression that evaluates all of these, of which there is at least one. */
export function sequence(items: Expression[]): Expression {
  const flat = items.flatMap((item) => (item.type === "Sequence" ? item.items : [item]));
  return flat.length === 1 ? flat[0] : { type: "Sequence", at: flat[0].at, items: flat };
}

export function statement(value: Expression): ExpressionStatement {
  return { type: "Expression", at: value.at, value };
}

export function declare(kind: Declare["kind"], target: Target, value?: Expression): Declare {
  return { type: "Declare", at: target.at, kind, target, value };
}

export function block(body: Statement[], at: number): Block {
  return { type: "Block", at, slots: [], body };
}

export function ifElse(test: Expression, yes: Statement[], no: Statement[], at: number): If {
  return { type: "If", at, test, yes: block(yes, at), no: block(no, at) };
}

export function returns(value: Expression | undefined, at: number): Exit {
  return { type: "Exit", at, word: "return", value };
}

export function func(form: FunctionNode["form"], params: Target[], body: Block, at: number): FunctionNode {
  return {
    type: "Function",
    at,
    form,
    self: undefined,
    params,
    body,
    isAsync: false,
    isGenerator: false,
    useStrict: false,
    id: 0,
  };
}
