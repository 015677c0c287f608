import type { Expression } from "./tree.ts";

/** `half` and the abstract numbers are WGSL's. An abstract float is a double, and an abstract int has 64 bits. */
export type Scalar = (typeof SCALARS)[number];
export type Precision = "lowp" | "mediump" | "highp";

/** From low to high. */
export const PRECISIONS: Precision[] = ["lowp", "mediump", "highp"];
const SCALARS = ["float", "int", "uint", "bool", "half", "abstract-float", "abstract-int"] as const;

/** Anything that the output calls by a name. */
export interface Named {
  /** As the author wrote it. */
  source: string;
  /** Names it in decisions. Copies made by inlining share their original's key. */
  key: string;
  /** Something outside the shader knows it by this name, whatever the options. */
  kept?: boolean;
  /** The script or another shader may know it by name, so it changes on all sides or on none. */
  exposed?: boolean;
  /** WGSL's, as they are printed. */
  attributes?: Attribute[];
}

export interface Attribute {
  name: string;
  /** Words and numbers, or what depends on an override. */
  values: (string | Expression)[];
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
  /** Textures count as samplers. */
  kind: "void" | "scalar" | "vector" | "matrix" | "sampler" | "struct" | "array" | "atomic";
  /** GLSL's name, where it has the type. */
  name: string;
  /** Of a scalar, vector or matrix. */
  base?: Scalar;
  /** The length of a vector, of a matrix's columns, or of an array. */
  rows: number;
  columns: number;
  element?: Type;
  struct?: Struct;
  /** What an atomic holds, or a WGSL texture gives. */
  holds?: Type;
  /** The length of an array, where an override sets it. */
  length?: Expression;
}

export const VOID: Type = { kind: "void", name: "void", rows: 1, columns: 1 };

const VECTOR_PREFIX: Partial<Record<Scalar, string>> = { float: "", int: "i", uint: "u", bool: "b" };

function numeric(base: Scalar, rows: number, columns: number): Type {
  const prefix = VECTOR_PREFIX[base] ?? `${base} `;
  if (rows === 1) return { kind: "scalar", name: base, base, rows, columns };
  if (columns === 1) return { kind: "vector", name: `${prefix}vec${rows}`, base, rows, columns };
  const name = `${prefix}mat${columns}${rows === columns ? "" : `x${rows}`}`;
  return { kind: "matrix", name, base, rows, columns };
}

const SIZES = [1, 2, 3, 4];
const NUMERICS = Object.fromEntries(
  SCALARS.map((base) => [base, SIZES.map((columns) => SIZES.map((rows) => numeric(base, rows, columns)))]),
);

/** A scalar when `length` is 1. */
export function vectorOf(base: Scalar, length: number): Type {
  return NUMERICS[base][0][length - 1];
}

export function matrixOf(columns: number, rows: number, base: Scalar = "float"): Type {
  return NUMERICS[base][columns - 1][rows - 1];
}

export const FLOAT = vectorOf("float", 1);
export const INT = vectorOf("int", 1);
export const UINT = vectorOf("uint", 1);
export const BOOL = vectorOf("bool", 1);

export function isAbstract({ base, element }: Type): boolean {
  return element ? isAbstract(element) : base === "abstract-float" || base === "abstract-int";
}

const arrays = new WeakMap<Type, Map<number, Type>>();

/** A length of 0 stands for `[]`, until an initialiser or a buffer settles it. */
export function arrayOf(element: Type, length: number): Type {
  const known = arrays.get(element) ?? new Map<number, Type>();
  const name = `${element.name}[${length || ""}]`;
  const type = known.get(length) ?? { kind: "array", name, rows: length, columns: 1, element };
  arrays.set(element, known.set(length, type));
  return type;
}

export function structType(struct: Struct): Type {
  return { kind: "struct", name: struct.source, rows: 1, columns: 1, struct };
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
