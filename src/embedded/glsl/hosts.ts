import { InputError } from "../../text/input-error.ts";
import { arrayOf, FLOAT, INT } from "../shader/types.ts";
import type { ShaderFile } from "./front/flat-text.ts";
import { type Host, type Parsed, type ParseOptions, parseShader } from "./front/parse.ts";
import { typeNamed } from "./types.ts";

const [VEC2, VEC3, VEC4, SAMPLER] = ["vec2", "vec3", "vec4", "sampler2D"].map(typeNamed);

/** The inputs of Shadertoy that our own bootstrap can serve. */
export const SERVED_INPUTS = {
  iResolution: VEC3,
  iTime: FLOAT,
  iGlobalTime: FLOAT,
  iTimeDelta: FLOAT,
  iFrameRate: FLOAT,
  iFrame: INT,
  iMouse: VEC4,
  iDate: VEC4,
};

export const SHADERTOY_INPUTS = {
  ...SERVED_INPUTS,
  ...Object.fromEntries([0, 1, 2, 3].map((channel) => [`iChannel${channel}`, SAMPLER])),
  iChannelResolution: arrayOf(VEC3, 4),
  iChannelTime: arrayOf(FLOAT, 4),
  iSampleRate: FLOAT,
};

export const JS1024_HOST: Host = {
  version: 100,
  precision: "mediump",
  inputs: { iTime: FLOAT, iTimeDelta: FLOAT, iFrame: FLOAT, iDate: FLOAT, iResolution: VEC2, iMouse: VEC4 },
};

/** For a name that Shadertoy declares and we don't. */
export function explainUndeclared(name: string): string | undefined {
  if (/^iChannel/.test(name)) {
    return `\`${name}\` belongs to Shadertoy's channels (textures, buffers, sound), which are not supplied here.`;
  }
  if (/^(iCh\d|st_assert|iMouseButton|iViewMatrix)$/.test(name))
    return `\`${name}\`, which Shadertoy or its VS Code extension declares, is not supported.`;
  return Object.hasOwn(SHADERTOY_INPUTS, name)
    ? `Shadertoy's \`${name}\` is neither declared nor supplied here.`
    : undefined;
}

/**
 * Reads code from Shadertoy, which doesn't say its version, in the first of these that takes it.
 * If none does, the fault is that of the last.
 */
export function parseHosted(file: ShaderFile, hosts: Host[], options: ParseOptions): Parsed {
  const [host, ...others] = hosts;
  try {
    return parseShader(file, { ...options, host, explainUndeclared });
  } catch (error) {
    if (!others.length || !(error instanceof InputError)) throw error;
    return parseHosted(file, others, options);
  }
}
