import { arrayOf, matrixOf, type Scalar, type Type, vectorOf } from "../shader/types.ts";

const SCALAR_NAMES: Partial<Record<Scalar, string>> = {
  float: "f32",
  int: "i32",
  uint: "u32",
  half: "f16",
  bool: "bool",
};
/** Of literals, and of the predeclared aliases such as `vec3f`. */
export const SUFFIXES: Partial<Record<Scalar, string>> = { float: "f", int: "i", uint: "u", half: "h" };

/** The type of this shape with other components. */
export function withBase(type: Type, base: Scalar): Type {
  if (type.element) return arrayOf(withBase(type.element, base), type.rows);
  return type.kind === "matrix" ? matrixOf(type.columns, type.rows, base) : vectorOf(base, type.rows);
}

export function baseOf(type: Type): Scalar | undefined {
  return type.element ? baseOf(type.element) : type.base;
}

export function isFloat(base: Scalar | undefined): boolean {
  return base === "float" || base === "half" || base === "abstract-float";
}

export function isInteger(base: Scalar | undefined): boolean {
  return base === "int" || base === "uint" || base === "abstract-int";
}

/** Whether WGSL makes this conversion unasked. */
export function converts(from: Scalar | undefined, to: Scalar | undefined): boolean {
  if (from === "abstract-int") return to !== undefined && to !== "bool";
  return from === to || (from === "abstract-float" && isFloat(to));
}

/** What an abstract type becomes when nothing asks for another. */
export function concreteOf(type: Type): Type {
  const base = baseOf(type);
  return base === "abstract-int"
    ? withBase(type, "int")
    : base === "abstract-float"
      ? withBase(type, "float")
      : type;
}

/** Whether a value can have this type, and not just a place in memory. */
export function isConstructible({ kind, element, struct, rows }: Type): boolean {
  if (element) return rows > 0 && isConstructible(element);
  if (struct) return [...new Set(struct.fields.map(({ type }) => type))].every(isConstructible);
  return kind === "scalar" || kind === "vector" || kind === "matrix";
}

/** `vec3` or `mat2x2`. */
export function shapeName({ kind, rows, columns }: Type): string {
  return kind === "matrix" ? `mat${columns}x${rows}` : `vec${rows}`;
}

/** The shortest name of a type, with the author's names for structs. */
export function nameOf(type: Type): string {
  const { kind, base, element, holds, rows } = type;
  if (element) return `array<${nameOf(element)}${rows ? `,${rows}` : ""}>`;
  if (kind === "atomic" && holds) return `atomic<${nameOf(holds)}>`;
  if (!base) return kind === "void" ? "nothing" : type.name;
  const scalar = SCALAR_NAMES[base] ?? base.replace("-", " ");
  return kind === "scalar" ? scalar : shapeName(type) + (SUFFIXES[base] ?? `<${scalar}>`);
}

const interned = new Map<string, Type>();

/** A texture, a sampler or an atomic. */
export function opaqueType(kind: "sampler" | "atomic", name: string, holds?: Type): Type {
  const type = interned.get(name) ?? { kind, name, rows: 1, columns: 1, holds };
  interned.set(name, type);
  return type;
}

/** The types whose names take no template list, textures and samplers aside. */
export const PLAIN_TYPES = new Map<string, Type>();
for (const base of ["float", "half", "int", "uint", "bool"] as const) {
  const types = [vectorOf(base, 1)];
  for (const rows of base === "bool" ? [] : [2, 3, 4]) {
    types.push(vectorOf(base, rows));
    if (isFloat(base)) types.push(...[2, 3, 4].map((columns) => matrixOf(columns, rows, base)));
  }
  for (const type of types) PLAIN_TYPES.set(nameOf(type), type);
}
