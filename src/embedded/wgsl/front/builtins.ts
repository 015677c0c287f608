import { evaluate } from "../../shader/evaluate.ts";
import type { Expression } from "../../shader/tree.ts";
import { BOOL, INT, matrixOf, structType, type Type, UINT, VOID, vectorOf } from "../../shader/types.ts";
import { nameOf, withBase } from "../types.ts";

export interface Builtin {
  /**
   * A letter for each parameter. `T` is the type that varies, `S` its scalar and `X` either. `b` is a bool or bools in
   * T's shape, `e` is i32 in T's shape, `u` is u32, `n` is i32 or u32, and `p` is a pointer.
   */
  parameters: string;
  /** What T's components may be. */
  takes: "float" | "integer" | "number" | "bool" | "any" | Type;
  /** Whether T may be abstract. */
  abstract?: boolean;
  returns(type: Type): Type;
  /** What T has to be, if not a scalar or a vector. */
  shape?(type: Type): boolean;
  /** What sets it apart from plain arithmetic. */
  kind?: "derivative" | "memory" | "collective" | "size";
  refuses?(operands: readonly Expression[]): boolean;
}

const same = (type: Type): Type => type;
const scalar = (type: Type): Type => vectorOf(type.base ?? "float", 1);
const isVector = ({ kind }: Type): boolean => kind === "vector";

const results = new Map<string, Type>();

/** A struct that has no name in WGSL, and whose fields keep theirs. */
function resultOf(name: string, fields: Record<string, Type>): Type {
  const key = `the result of ${name}(${nameOf(Object.values(fields)[0])})`;
  const members = Object.entries(fields).map(([source, type]) => ({ source, key: source, kept: true, type }));
  const type = results.get(key) ?? structType({ source: key, key, kept: true, fields: members });
  results.set(key, type);
  return type;
}

/** Refuses when two operands are both constant, and some of their components fail the test or can't be told to pass. */
function bothConstant(first: number, fails: (one: number, other: number) => boolean): Builtin["refuses"] {
  return (operands) => {
    const pair = operands.slice(first, first + 2);
    if (!pair.every(({ constant }) => constant)) return false;
    const [ones, others] = pair.map(evaluate);
    return !ones || !others || ones.some((one, index) => fails(one, others[index]));
  };
}

export const BUILTINS = new Map<string, Builtin>();

function define(
  names: string,
  parameters: string,
  takes: Builtin["takes"],
  rest: Partial<Builtin> = {},
): void {
  for (const name of names.split(" ")) BUILTINS.set(name, { parameters, takes, returns: same, ...rest });
}

const abstract = true;
define(
  "acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract inverseSqrt log log2 radians round " +
    "saturate sin sinh sqrt tan tanh trunc",
  "T",
  "float",
  { abstract },
);
define("atan2 pow step", "TT", "float", { abstract });
define("fma", "TTT", "float", { abstract });
define("mix", "TTX", "float", { abstract });
define("smoothstep", "TTT", "float", { abstract, refuses: bothConstant(0, (low, high) => low === high) });
define("abs sign", "T", "number", { abstract });
define("min max", "TT", "number", { abstract });
define("clamp", "TTT", "number", { abstract, refuses: bothConstant(1, (low, high) => low > high) });
define("select", "TTb", "any", { abstract });
define("length", "T", "float", { abstract, returns: scalar });
define("distance", "TT", "float", { abstract, returns: scalar });
define("dot", "TT", "number", { abstract, returns: scalar, shape: isVector });
define("normalize", "T", "float", { abstract, shape: isVector });
define("reflect", "TT", "float", { abstract, shape: isVector });
define("refract", "TTS", "float", { abstract, shape: isVector });
define("faceForward", "TTT", "float", { abstract, shape: isVector });
define("cross", "TT", "float", { abstract, shape: (type) => isVector(type) && type.rows === 3 });
define("determinant", "T", "float", {
  abstract,
  returns: scalar,
  shape: (it) => it.kind === "matrix" && it.rows === it.columns,
});
define("transpose", "T", "float", {
  abstract,
  returns: ({ rows, columns, base }) => matrixOf(rows, columns, base),
  shape: ({ kind }) => kind === "matrix",
});
define("ldexp", "Te", "float", {
  refuses: ([, power]) => power.constant && (evaluate(power)?.some((it) => it > 128) ?? true),
});
define("frexp", "T", "float", {
  returns: (type) => resultOf("frexp", { fract: type, exp: withBase(type, "int") }),
});
define("modf", "T", "float", { returns: (type) => resultOf("modf", { fract: type, whole: type }) });
define("quantizeToF16", "T", "float");
define("all any", "T", "bool", { returns: scalar });
define(
  "countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit reverseBits",
  "T",
  "integer",
);
define("extractBits", "Tuu", "integer", { refuses: bothConstant(1, (offset, count) => offset + count > 32) });
define("insertBits", "TTuu", "integer", { refuses: bothConstant(2, (offset, count) => offset + count > 32) });
define("dot4U8Packed", "uu", UINT);
define("dot4I8Packed", "uu", INT);
for (const [formats, type] of [
  ["4x8snorm 4x8unorm", vectorOf("float", 4)],
  ["2x16snorm 2x16unorm 2x16float", vectorOf("float", 2)],
  ["4xI8 4xI8Clamp", vectorOf("int", 4)],
  ["4xU8 4xU8Clamp", vectorOf("uint", 4)],
] as const) {
  for (const format of formats.split(" ")) {
    define(`pack${format}`, "T", type, { returns: () => UINT });
    if (!format.endsWith("Clamp")) define(`unpack${format}`, "u", type);
  }
}
for (const name of ["dpdx", "dpdy", "fwidth"])
  define(`${name} ${name}Coarse ${name}Fine`, "T", "float", { kind: "derivative" });

define("arrayLength", "p", "any", {
  kind: "size",
  returns: () => UINT,
  shape: ({ element, rows }) => !!element && !rows,
});
const atomic: Partial<Builtin> = {
  kind: "memory",
  shape: ({ kind }) => kind === "atomic",
  returns: ({ holds }) => holds ?? VOID,
};
define("atomicLoad", "p", "any", atomic);
define("atomicStore", "pS", "any", { ...atomic, returns: () => VOID });
define(
  "atomicAdd atomicSub atomicMax atomicMin atomicAnd atomicOr atomicXor atomicExchange",
  "pS",
  "any",
  atomic,
);
define("atomicCompareExchangeWeak", "pSS", "any", {
  ...atomic,
  returns: ({ holds = UINT }) => resultOf("atomicCompareExchangeWeak", { old_value: holds, exchanged: BOOL }),
});
define("workgroupUniformLoad", "p", "any", {
  kind: "collective",
  shape: () => true,
  returns: (type) => type.holds ?? type,
});
define("storageBarrier textureBarrier workgroupBarrier", "", "any", {
  kind: "collective",
  returns: () => VOID,
});

const kind = "collective";
const subgroup = (names: string): string => names.replace(/\w+/g, "subgroup$&");
define(
  subgroup("Add ExclusiveAdd InclusiveAdd Mul ExclusiveMul InclusiveMul Min Max BroadcastFirst"),
  "T",
  "number",
  { kind },
);
define("quadSwapDiagonal quadSwapX quadSwapY", "T", "number", { kind });
define(subgroup("And Or Xor"), "T", "integer", { kind });
define(subgroup("All Any"), "T", BOOL, { kind });
define("subgroupBallot", "T", BOOL, { kind, returns: () => vectorOf("uint", 4) });
define("subgroupElect", "", BOOL, { kind });
define("subgroupBroadcast subgroupShuffle quadBroadcast", "Tn", "number", { kind });
define(subgroup("ShuffleDown ShuffleUp ShuffleXor"), "Tu", "number", { kind });

/** Those on whose result the shader compiler and the GPU agree to the last bit. */
export const EXACT =
  /^(abs|sign|floor|ceil|trunc|round|min|max|clamp|saturate|step|select|all|any|transpose|(count|first|reverse|extract|insert)[A-Z]\w+)$/;
