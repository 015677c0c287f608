export type Scalar = "float" | "int" | "uint" | "bool";
export type Precision = "lowp" | "mediump" | "highp";

/** From low to high. */
export const PRECISIONS: Precision[] = ["lowp", "mediump", "highp"];
export const SWIZZLE_SETS = ["xyzw", "rgba", "stpq"];

/** Anything that the output calls by a name. */
export interface Named {
  /** As the author wrote it. */
  source: string;
  /** Names it in decisions. Copies made by inlining share their original's key. */
  key: string;
  /** Something outside the shader knows it by this name, whatever the options. */
  kept?: boolean;
}

export interface Field extends Named {
  type: Type;
  precision?: Precision;
}

export interface Struct extends Named {
  fields: Field[];
}

/** Types are interned, so `===` compares them. */
export interface Type {
  kind: "void" | "scalar" | "vector" | "matrix" | "sampler" | "struct" | "array";
  name: string;
  /** Of a scalar, vector or matrix. */
  base?: Scalar;
  /** The length of a vector, of a matrix's columns, or of an array. */
  rows: number;
  columns: number;
  element?: Type;
  struct?: Struct;
  /** The first version that has it. */
  since: 100 | 300;
}

export const BUILTIN_TYPES = new Map<string, Type>();

function define(
  kind: Type["kind"],
  name: string,
  since: 100 | 300,
  base?: Scalar,
  rows = 1,
  columns = 1,
): Type {
  const type: Type = { kind, name, base, rows, columns, since };
  BUILTIN_TYPES.set(name, type);
  return type;
}

export const VOID = define("void", "void", 100);
export const FLOAT = define("scalar", "float", 100, "float");
export const INT = define("scalar", "int", 100, "int");
export const UINT = define("scalar", "uint", 300, "uint");
export const BOOL = define("scalar", "bool", 100, "bool");

const VECTOR_PREFIX = { float: "", int: "i", uint: "u", bool: "b" };

for (const rows of [2, 3, 4]) {
  for (const base of ["float", "int", "uint", "bool"] as const) {
    define("vector", `${VECTOR_PREFIX[base]}vec${rows}`, base === "uint" ? 300 : 100, base, rows);
  }
  for (const columns of [2, 3, 4]) {
    const name = `mat${columns}x${rows}`;
    if (rows === columns) BUILTIN_TYPES.set(name, define("matrix", `mat${rows}`, 100, "float", rows, rows));
    else define("matrix", name, 300, "float", rows, columns);
  }
}
for (const shape of ["2D", "Cube", "3D", "2DArray"]) {
  define("sampler", `sampler${shape}`, shape === "2D" || shape === "Cube" ? 100 : 300);
  define("sampler", `isampler${shape}`, 300);
  define("sampler", `usampler${shape}`, 300);
  if (shape !== "3D") define("sampler", `sampler${shape}Shadow`, 300);
}

export function typeNamed(name: string): Type {
  const type = BUILTIN_TYPES.get(name);
  if (!type) throw new Error(`No GLSL type is called ${name}`);
  return type;
}

/** A scalar when `length` is 1. */
export function vectorOf(base: Scalar, length: number): Type {
  return typeNamed(length === 1 ? base : `${VECTOR_PREFIX[base]}vec${length}`);
}

export function matrixOf(columns: number, rows: number): Type {
  return typeNamed(`mat${columns}x${rows}`);
}

const arrays = new WeakMap<Type, Map<number, Type>>();

/** A length of 0 stands for `[]`, until an initialiser settles it. */
export function arrayOf(element: Type, length: number): Type {
  const known = arrays.get(element) ?? new Map<number, Type>();
  const name = `${element.name}[${length || ""}]`;
  const type = known.get(length) ?? { kind: "array", name, rows: length, columns: 1, element, since: 100 };
  arrays.set(element, known.set(length, type));
  return type;
}

export function structType(struct: Struct): Type {
  return { kind: "struct", name: struct.source, rows: 1, columns: 1, struct, since: 100 };
}

export function componentCount(type: Type): number {
  return type.rows * type.columns;
}

export function indexLimit(type: Type): number {
  return type.kind === "matrix" ? type.columns : type.rows;
}

export function withoutArray(type: Type): Type {
  return type.element ?? type;
}

export function contains(type: Type, kind: Type["kind"]): boolean {
  if (type.kind === kind) return true;
  if (type.element) return contains(type.element, kind);
  return (
    type.struct !== undefined &&
    [...new Set(type.struct.fields.map((field) => field.type))].some((it) => contains(it, kind))
  );
}

/** Whether every version can copy it, pass it through a comma and hold it in a local. */
export function isPlain(type: Type): boolean {
  return type !== VOID && !contains(type, "array") && !contains(type, "sampler");
}

/** The type whose `precision` statement covers this one, if it takes a precision at all. */
export function precisionClass(type: Type): string | undefined {
  const { base, kind, name } = withoutArray(type);
  if (kind === "sampler") return name;
  if (base === "bool") return undefined;
  return base === "uint" ? "int" : base;
}
