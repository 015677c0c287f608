// Tells what kind of shader a file is, and gives each kind that needs a host a `mainImage`.
import type { ShaderFile } from "../../../embedded/glsl/front/flat-text.ts";
import { expandedTokens, hasFunction, parseShader } from "../../../embedded/glsl/front/parse.ts";
import type { Includer } from "../../../embedded/glsl/front/preprocess.ts";
import { SERVED_INPUTS, SHADERTOY_INPUTS } from "../../../embedded/glsl/hosts.ts";
import { ignoreInputError } from "../../../text/input-error.ts";
import { joined, withoutVersion } from "../joined.ts";
import type { Pass } from "../toy.ts";
import type { Wiring } from "./directives.ts";
import { KEYBOARD_HELPERS } from "./keyboard.ts";
import { olderNames } from "./older-names.ts";
import { TWIGL_INPUTS, twiglHelpers } from "./twigl.ts";

export interface Hosted extends Pick<Pass, "file" | "inputs" | "leastInputs"> {
  isTwigl: boolean;
  hasSound: boolean;
}

/** It stands before the code, out of reach of its macros. The code's own `main` and `mainImage` get other names. */
function callingMain(output: string): string {
  return `vec4 ${output};
void bytekilnMain();
void mainImage(out vec4 bytekilnResult, vec2 bytekilnPlace) { bytekilnMain(); bytekilnResult = ${output}; }
#define main bytekilnMain
#define mainImage bytekilnMainImage
#define gl_FragColor ${output}`;
}

function parses(file: ShaderFile, include: Includer): boolean {
  try {
    return Boolean(parseShader(file, { include }));
  } catch (error) {
    return ignoreInputError(error) ?? false;
  }
}

/** Undefined for a shader that asks nothing of a host. */
export function hostedCode(given: ShaderFile, include: Includer, wiring: Wiring): Hosted | undefined {
  const tokens = expandedTokens(given, include);
  const names = new Set(tokens.map(({ text }) => text));
  const hasMain = hasFunction(tokens, "main") && !wiring.isStrict;
  const hasImage = hasFunction(tokens, "mainImage");
  // Such a shader has chosen its own interface.
  const declares = tokens.some(
    ({ text }, index) =>
      /^(uniform|varying|attribute|layout)$/.test(text) ||
      (text === "out" && /^[;}]?$/.test(tokens[index - 1]?.text ?? "")),
  );
  if (hasMain && (declares || parses(given, include))) return undefined;

  const code = withoutVersion(given);
  const isShadertoy = (name: string): boolean =>
    Object.hasOwn(SHADERTOY_INPUTS, name) || name.startsWith("iChannel");
  if (hasImage || (hasMain && (wiring.isWired || [...names].some(isShadertoy)))) {
    const above = [wiring.isWired && olderNames(given.text), wiring.hasKeyboard && KEYBOARD_HELPERS];
    const parts = [...above, hasMain && callingMain("bytekilnPainted")];
    const file = parts.some(Boolean) ? joined(given.name, [...parts, code]) : given;
    const hasSound = hasFunction(tokens, "mainSound");
    return { file, inputs: SHADERTOY_INPUTS, leastInputs: SERVED_INPUTS, isTwigl: false, hasSound };
  }

  // A file of functions has one at its very start or after a declaration, where statements can have none.
  const isLibrary = tokens.some(
    ({ text, kind }, index) =>
      kind === "name" &&
      text !== "else" &&
      text !== "return" &&
      tokens[index + 1]?.kind === "name" &&
      tokens[index + 2]?.text === "(" &&
      !/^(if|for|while)$/.test(tokens[index + 1].text),
  );
  const paints = names.has("o") || names.has("gl_FragColor");
  if (!paints || (hasMain ? !names.has("FC") && !names.has("r") : isLibrary && !names.has("FC")))
    return undefined;
  const helpers = [olderNames(given.text), twiglHelpers(names)];
  // Under WebGL 1's name for the output, `o` is free for other things.
  const start = callingMain(names.has("gl_FragColor") ? "bytekilnPainted" : "o");
  const file = joined(given.name, [...helpers, start, ...(hasMain ? [code] : ["void main() {", code, "}"])]);
  return { file, inputs: TWIGL_INPUTS, isTwigl: true, hasSound: false };
}
