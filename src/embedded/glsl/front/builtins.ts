import type { Variable } from "../../shader/tree.ts";
import { literal } from "../../shader/tree.ts";
import { arrayOf, INT, structType, type Type } from "../../shader/types.ts";
import type { Stage, Version } from "../tree.ts";
import { typeNamed } from "../types.ts";

export interface Overload {
  returns: Type;
  parameters: Type[];
}

// Each line is `names: result parameters | result parameters`. F, I, U and B stand for a float, int, uint or bool
// scalar or vector; `#` is 2, 3 and 4 in turn, and so is `@`; `$` is each prefix of a sampler: none, `i` and `u`.
const BOTH = `
radians degrees sin cos tan asin acos exp log exp2 log2 sqrt inversesqrt abs sign floor ceil fract normalize: F F
dFdx dFdy fwidth: F F
atan: F F | F F F
pow reflect: F F F
mod min max: F F F | F F float
clamp: F F F F | F F float float
mix: F F F F | F F F float
step: F F F | F float F
smoothstep: F F F F | F float float F
length: float F
distance dot: float F F
cross: vec3 vec3 vec3
faceforward: F F F F
refract: F F F float
matrixCompMult: mat#x@ mat#x@ mat#x@
lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual: bvec# vec# vec# | bvec# ivec# ivec# | bvec# uvec# uvec#
equal notEqual: bvec# bvec# bvec#
any all: bool bvec#
not: bvec# bvec#`;

const ONLY_100 = `
texture2D: vec4 sampler2D vec2 | vec4 sampler2D vec2 float
texture2DProj: vec4 sampler2D vec3 | vec4 sampler2D vec4
texture2DProj texture2DProjLod texture2DProjLodEXT: vec4 sampler2D vec3 float | vec4 sampler2D vec4 float
texture2DLod texture2DLodEXT: vec4 sampler2D vec2 float
textureCube: vec4 samplerCube vec3
textureCube textureCubeLod textureCubeLodEXT: vec4 samplerCube vec3 float
texture2DGradEXT: vec4 sampler2D vec2 vec2 vec2
texture2DProjGradEXT: vec4 sampler2D vec3 vec2 vec2 | vec4 sampler2D vec4 vec2 vec2
textureCubeGradEXT: vec4 samplerCube vec3 vec3 vec3`;

const ONLY_300 = `
sinh cosh tanh asinh acosh atanh trunc round roundEven: F F
abs sign: I I
min max: I I I | I I int | U U U | U U uint
clamp: I I I I | I I int int | U U U U | U U uint uint
mix: F F F B
modf: F F F
isnan isinf: B F
floatBitsToInt: I F
floatBitsToUint: U F
intBitsToFloat: F I
uintBitsToFloat: F U
packSnorm2x16 packUnorm2x16 packHalf2x16: uint vec2
unpackSnorm2x16 unpackUnorm2x16 unpackHalf2x16: vec2 uint
outerProduct: mat#x@ vec@ vec#
transpose: mat#x@ mat@x#
determinant: float mat#
inverse: mat# mat#
textureSize: ivec2 $sampler2D int | ivec2 $samplerCube int | ivec3 $sampler3D int | ivec3 $sampler2DArray int
textureSize: ivec2 sampler2DShadow int | ivec2 samplerCubeShadow int | ivec3 sampler2DArrayShadow int
texelFetch: $vec4 $sampler2D ivec2 int | $vec4 $sampler3D ivec3 int | $vec4 $sampler2DArray ivec3 int
texelFetchOffset: $vec4 $sampler2D ivec2 int ivec2 | $vec4 $sampler3D ivec3 int ivec3 | $vec4 $sampler2DArray ivec3 int ivec2`;

/** For each sampler: what a lookup gives, its coordinates, its projective coordinates, and its dimensions. */
const SAMPLERS: [sampler: string, result: string, plain: string, projective: string[], size: number][] = [
  ["$sampler2D", "$vec4", "vec2", ["vec3", "vec4"], 2],
  ["$sampler3D", "$vec4", "vec3", ["vec4"], 3],
  ["$samplerCube", "$vec4", "vec3", [], 3],
  ["$sampler2DArray", "$vec4", "vec3", [], 2],
  ["sampler2DShadow", "float", "vec3", ["vec4"], 2],
  ["samplerCubeShadow", "float", "vec4", [], 3],
  ["sampler2DArrayShadow", "float", "vec4", [], 2],
];

function textureLines(): string[] {
  return SAMPLERS.flatMap(([sampler, result, plain, projective, size]) =>
    [plain, ...projective].flatMap((coordinates, index) => {
      const [name, start] = [index ? "textureProj" : "texture", `${result} ${sampler} ${coordinates}`];
      return [
        ["", ""],
        ["Offset", ` ivec${size}`],
      ].flatMap(([suffix, offset]) => [
        `${name}${suffix}: ${start}${offset} | ${start}${offset} float`,
        `${name}Lod${suffix}: ${start} float${offset}`,
        `${name}Grad${suffix}: ${start} vec${size} vec${size}${offset}`,
      ]);
    }),
  );
}

function spellings(pattern: string): string[] {
  if (/\b[FIUB]\b/.test(pattern)) {
    const scalars: Record<string, string> = { F: "float", I: "int", U: "uint", B: "bool" };
    const vectors: Record<string, string> = { F: "vec#", I: "ivec#", U: "uvec#", B: "bvec#" };
    return [scalars, vectors].flatMap((names) =>
      spellings(pattern.replace(/\b[FIUB]\b/g, (it) => names[it])),
    );
  }
  const mark = /[#@$]/.exec(pattern)?.[0];
  if (!mark) return [pattern];
  return (mark === "$" ? ["", "i", "u"] : ["2", "3", "4"]).flatMap((it) =>
    spellings(pattern.replaceAll(mark, it)),
  );
}

function table(lines: string[]): Map<string, Overload[]> {
  const functions = new Map<string, Overload[]>();
  for (const line of lines.filter(Boolean)) {
    const [names, patterns] = line.split(": ");
    const overloads = patterns
      .split(" | ")
      .flatMap(spellings)
      .map((signature) => signature.split(" ").map(typeNamed))
      .map(([returns, ...parameters]) => ({ returns, parameters }));
    for (const name of names.split(" ")) functions.set(name, [...(functions.get(name) ?? []), ...overloads]);
  }
  return functions;
}

export const BUILTIN_FUNCTIONS: Record<Version, Map<string, Overload[]>> = {
  100: table((BOTH + ONLY_100).split("\n")),
  300: table([...(BOTH + ONLY_300).split("\n"), ...textureLines()]),
};

/** 3.00 forbids a function with the name of a built-in, but browsers let these through. */
export const REDECLARABLE = /^(mix|texelFetch|texture(Size|Lod|Grad)?)$/;

/** Functions that involve no rounding. */
export const EXACT =
  /^(abs|sign|floor|ceil|fract|trunc|min|max|step|clamp|any|all|not|transpose|.*(qual|Than))$/;
/** Functions that need an extension in 1.00. */
export const EXPLICIT_DERIVATIVE = /^(dFd[xy]|fwidth)$/;

/** Those, and the lookups that take a derivative to choose a mipmap level. */
export const DERIVATIVE = /^(dFd[xy]|fwidth|texture(2D|Cube)?(Proj)?(Offset)?)$/;

/** `name type`, with `=` after those that can be written. */
const VARIABLES: Record<Stage, Record<Version, string>> = {
  vertex: {
    100: "gl_Position vec4 =,gl_PointSize float =",
    300: "gl_Position vec4 =,gl_PointSize float =,gl_VertexID int,gl_InstanceID int",
  },
  fragment: {
    100: "gl_FragCoord vec4,gl_FrontFacing bool,gl_PointCoord vec2,gl_FragColor vec4 =,gl_FragDepthEXT float =",
    300: "gl_FragCoord vec4,gl_FrontFacing bool,gl_PointCoord vec2,gl_FragDepth float =",
  },
};

const LIMITS =
  "VertexAttribs VertexUniformVectors VaryingVectors VertexTextureImageUnits CombinedTextureImageUnits " +
  "TextureImageUnits FragmentUniformVectors DrawBuffers VertexOutputVectors FragmentInputVectors";

export function givenVariable(name: string, type: Type, readOnly: boolean): Variable {
  return { source: name, key: name, kept: true, type, storage: "given", readOnly };
}

export function builtinVariables(stage: Stage, version: Version): Variable[] {
  const variables = VARIABLES[stage][version].split(",").map((entry) => {
    const [name, type, writable] = entry.split(" ");
    return givenVariable(name, typeNamed(type), !writable);
  });
  if (stage === "fragment" && version === 100) {
    variables.push(givenVariable("gl_FragData", arrayOf(typeNamed("vec4"), 16), false));
  }
  // These are constants whose values only the device knows, so NaN keeps them from being folded.
  for (const limit of LIMITS.split(" ")) {
    variables.push({ ...givenVariable(`gl_Max${limit}`, INT, true), constant: literal(Number.NaN, INT, 0) });
  }
  const fields = ["near", "far", "diff"].map((name) => givenVariable(name, typeNamed("float"), true));
  const range = structType({ source: "gl_DepthRangeParameters", key: "", kept: true, fields });
  return [...variables, givenVariable("gl_DepthRange", range, true)];
}
