import {
  type Expression,
  type Module,
  node,
  type Routine,
  reference,
  type Variable,
} from "../shader/tree.ts";
import { type Attribute, arrayOf, type Field, structType, type Type } from "../shader/types.ts";
import { eachStatement, mapRoots } from "../shader/walk.ts";
import { zeroOf } from "./front/conversions.ts";

export interface Reshaping {
  /** Those that stay. */
  fields: Field[];
  /** The one that stays takes the struct's place. */
  unwraps: boolean;
}

function remembered<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? make(key);
    known.set(key, value);
    return value;
  };
}

/** Changes structs throughout a module. What functions are known to read and write is stale afterwards. */
export function reshape(shader: Module, changes: ReadonlyMap<Type, Reshaping>): void {
  const fieldOf = remembered(
    (field: Field): Field => (field.kept ? field : { ...field, type: typeOf(field.type) }),
  );
  const typeOf = remembered((type: Type): Type => {
    const { element, struct, length, rows } = type;
    if (element) return length ? { ...type, element: typeOf(element) } : arrayOf(typeOf(element), rows);
    if (!struct || struct.kept) return type;
    const { fields, unwraps } = changes.get(type) ?? { fields: struct.fields, unwraps: false };
    return unwraps ? typeOf(fields[0].type) : structType({ ...struct, fields: fields.map(fieldOf) });
  });
  /** An entry point's input or output takes over the attributes of the field that it becomes. */
  const attributesOf = (
    type: Type,
    own: Attribute[] | undefined,
    isInterface: boolean | undefined,
  ): Attribute[] | undefined => {
    const change = changes.get(type);
    return isInterface && change?.unwraps ? change.fields[0].attributes : own;
  };
  const inputs = new Set(
    shader.functions.flatMap(({ routine }) => (routine.isEntry ? routine.parameters : [])),
  );
  const variableOf = remembered((variable: Variable): Variable => {
    const type = typeOf(variable.type);
    if (type === variable.type) return variable;
    const attributes = attributesOf(variable.type, variable.attributes, inputs.has(variable));
    return { ...variable, type, attributes, constant: variable.constant && rebuilt(variable.constant) };
  });
  const routineOf = remembered(
    (routine: Routine): Routine => ({
      ...routine,
      returns: typeOf(routine.returns),
      returnAttributes: attributesOf(routine.returns, routine.returnAttributes, routine.isEntry),
      parameters: routine.parameters.map(variableOf),
    }),
  );

  function rebuilt(part: Expression): Expression {
    const { at } = part;
    const type = typeOf(part.type);
    if (part.kind === "variable") return reference(variableOf(part.head), at);
    const operands = part.operands.map(rebuilt);
    if (part.kind === "call") return node("call", routineOf(part.head), operands, type, at);
    if (part.kind === "field")
      return changes.get(part.operands[0].type)?.unwraps
        ? operands[0]
        : node("field", fieldOf(part.head), operands, type, at);
    const change = part.kind === "construct" && changes.get(part.type);
    if (!change) return node(part.kind, part.head, operands, type, at);
    const left = operands.filter((_, index) =>
      change.fields.some((field) => field === part.type.struct?.fields[index]),
    );
    return change.unwraps ? (left[0] ?? zeroOf(type, at)) : node("construct", undefined, left, type, at);
  }

  const all = [...shader.globals, ...shader.functions.flatMap(({ body }) => body)];
  mapRoots(all, rebuilt);
  eachStatement(all, (statement) => {
    if (statement.kind === "declare") statement.variable = variableOf(statement.variable);
  });
  for (const definition of shader.functions) definition.routine = routineOf(definition.routine);
  shader.structs = shader.structs.flatMap((type) => (changes.get(type)?.unwraps ? [] : typeOf(type)));
}
