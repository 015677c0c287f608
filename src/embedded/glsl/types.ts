import { matrixOf, type Type, VOID, vectorOf } from "../shader/types.ts";
import type { Version } from "./tree.ts";

export const SWIZZLE_SETS = ["xyzw", "rgba", "stpq"];

export const BUILTIN_TYPES = new Map<string, Type>();

function define(type: Type, name = type.name): void {
  BUILTIN_TYPES.set(name, type);
}

define(VOID);
for (const rows of [1, 2, 3, 4]) {
  for (const base of ["float", "int", "uint", "bool"] as const) define(vectorOf(base, rows));
  for (const columns of rows > 1 ? [2, 3, 4] : []) {
    define(matrixOf(columns, rows));
    define(matrixOf(columns, rows), `mat${columns}x${rows}`);
  }
}
for (const shape of ["2D", "Cube", "3D", "2DArray"]) {
  const names = [`sampler${shape}`, `isampler${shape}`, `usampler${shape}`];
  if (shape !== "3D") names.push(`sampler${shape}Shadow`);
  for (const name of names) define({ kind: "sampler", name, rows: 1, columns: 1 });
}

export function typeNamed(name: string): Type {
  const type = BUILTIN_TYPES.get(name);
  if (!type) throw new Error(`No GLSL type is called ${name}`);
  return type;
}

export function firstVersionOf({ kind, name, base, rows, columns }: Type): Version {
  if (kind === "sampler") return name === "sampler2D" || name === "samplerCube" ? 100 : 300;
  return base === "uint" || (kind === "matrix" && rows !== columns) ? 300 : 100;
}
