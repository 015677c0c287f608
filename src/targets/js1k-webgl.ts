import { JS1K_GLOBALS, js1kShim } from "./js1k.ts";
import { scriptTarget } from "./script-target.ts";

/** The contest's shim turned these on before the entry ran. */
const EXTENSIONS = [
  "OES_texture_float",
  "OES_texture_float_linear",
  "OES_standard_derivatives",
  "EXT_texture_filter_anisotropic",
  "WEBGL_compressed_texture_s3tc",
];

export const js1kWebgl = scriptTarget({
  name: "js1k-webgl",
  globals: { ...JS1K_GLOBALS, g: "webgl" },
  shim: js1kShim(`g = a.getContext("webgl", { antialias: true, stencil: true });
${JSON.stringify(EXTENSIONS)}.forEach((name) => g.getExtension(name));`),
});
