import { FLOAT, INT, type Scalar, type Type, UINT, VOID, vectorOf } from "../../shader/types.ts";
import { nameOf, opaqueType } from "../types.ts";

const PLAIN =
  /^(sampler(_comparison)?|texture_(external|depth_(2d|2d_array|cube|cube_array|multisampled_2d)))$/;
export const SAMPLED = /^texture_(1d|2d|2d_array|3d|cube|cube_array|multisampled_2d)$/;
export const STORAGE = /^texture_storage_(1d|2d|2d_array|3d)$/;

/** A sampler, or a texture whose name takes no template list. */
export function plainHandle(name: string): Type | undefined {
  return PLAIN.test(name) ? opaqueType("sampler", name, FLOAT) : undefined;
}

export function sampledTexture(name: string, holds: Type): Type {
  return opaqueType("sampler", `${name}<${nameOf(holds)}>`, holds);
}

export function storageTexture(name: string, format: string, access: string): Type {
  const holds = format.endsWith("uint") ? UINT : format.endsWith("sint") ? INT : FLOAT;
  return opaqueType("sampler", `${name}<${format},${access}>`, holds);
}

export function isWritableTexture({ kind, name }: Type): boolean {
  return kind === "sampler" && name.endsWith("write>");
}

export interface TextureParameter {
  /** A number stands for that many components of i32 or u32. */
  type: Type | number | "handle";
  isConstant?: boolean;
  isOptional?: boolean;
}

export const TEXTURE_FUNCTIONS = [
  ..."Dimensions NumLayers NumLevels NumSamples Load Store Gather GatherCompare".split(" "),
  ..." Bias Compare CompareLevel Grad Level BaseClampToEdge".split(" ").map((ending) => `Sample${ending}`),
].map((ending) => `texture${ending}`);

/** The parameters and the result of a texture function, for this texture. */
export function textureSignature(
  name: string,
  texture: Type,
): { parameters: TextureParameter[]; returns: Type } {
  const has = (word: string): boolean => texture.name.split("<")[0].includes(word);
  const size = has("1d") ? 1 : has("3d") || has("cube") ? 3 : 2;
  const base: Scalar = texture.holds?.base ?? "float";
  const [texel, place] = [vectorOf(base, 4), vectorOf("float", size)];
  const sample = has("depth") ? FLOAT : texel;
  const of = (...types: TextureParameter["type"][]): TextureParameter[] => types.map((type) => ({ type }));
  const layer = has("array") ? [1] : [];
  if (name.startsWith("textureNum")) return { parameters: of("handle"), returns: UINT };
  if (name === "textureDimensions")
    return {
      parameters: [...of("handle"), { type: 1, isOptional: true }],
      returns: vectorOf("uint", has("cube") ? 2 : size),
    };
  if (name === "textureStore") return { parameters: of("handle", size, ...layer, texel), returns: VOID };
  if (name === "textureLoad")
    return {
      parameters: of("handle", size, ...layer, ...(has("storage") || has("external") ? [] : [1])),
      returns: sample,
    };
  const parameters = of("handle", "handle", place, ...layer);
  if (name === "textureGather" && !has("depth")) parameters.unshift({ type: 1, isConstant: true });
  if (name.endsWith("Grad")) parameters.push(...of(place, place));
  else if (/Bias|Compare/.test(name)) parameters.push(...of(FLOAT));
  else if (name.endsWith("Level")) parameters.push(...of(has("depth") ? 1 : FLOAT));
  parameters.push({ type: vectorOf("int", size), isConstant: true, isOptional: true });
  return { parameters, returns: name.includes("Gather") ? texel : sample };
}
