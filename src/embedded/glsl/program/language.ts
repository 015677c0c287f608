import type { Piece } from "../../../js/analysis/strings/shape.ts";
import { argumentSinks } from "../../../js/analysis/strings/sinks.ts";
import type { LiveText } from "../../../js/syntax/tree.ts";
import { nodesOf } from "../../../js/syntax/walk.ts";
import type { Embedding, Found, Language } from "../../language.ts";
import { type ShaderInput, ShaderSubject } from "../../shader/subject.ts";
import { parseShader } from "../front/parse.ts";
import { shaderRewriteNames } from "../rewrites/index.ts";
import type { Shader } from "../tree.ts";
import { interfaceNames } from "./interface-names.ts";
import { functionsOf, shaderCompiler } from "./shader-compiler.ts";
import { CONTEXTS, shaderNamesOf } from "./shader-names.ts";

export const glsl: Language = {
  name: "GLSL",
  rewriteNames: shaderRewriteNames,
  minifying: ["glsl-names"],
  compiledBy: ["shaderSource"],
  diagnostics: ["getShaderParameter", "getProgramParameter", "getShaderInfoLog", "getProgramInfoLog"],
  sinks: (uses) => argumentSinks(uses, CONTEXTS, "shaderSource", 1, { role: "source" }),
  read,
  alone: shaderCompiler,
};

function read({ declared, program, settings, uses, pieceOf }: Found): Embedding | undefined {
  if (declared.length === 0) return undefined;
  const texts = declared.map(({ text }) => text);
  const inputs = (): ShaderInput<Shader>[] =>
    declared.map(({ label, text, numbers }) => ({
      label,
      shader: parseShader({ name: label, text, numbers }).shader,
    }));
  const shaders = inputs().map(({ shader }) => shader);
  const { markup = "", markupAfter = "" } = program.page ?? {};
  const { renamable, reserved, mentions } = interfaceNames(
    shaders,
    texts,
    shaderNamesOf(uses),
    markup + markupAfter,
  );
  // Outside code may ask for any name.
  const shared = settings.keep.length ? [] : renamable;
  return {
    functions: shaders.flatMap((shader, index) => functionsOf(shader, declared[index].at + 1)),
    open(decisions, disable) {
      const subject = new ShaderSubject(inputs(), { renamable: shared, reserved, disable }, decisions);
      const live = new Map<Piece, LiveText>();
      declared.forEach(({ pieces, at }, index) => {
        const origins = (): Int32Array =>
          subject.origins(index).map((offset) => (offset < 0 ? -1 : at + 1 + offset));
        for (const piece of pieces) live.set(piece, { text: () => subject.text(index), origins });
      });
      for (const node of nodesOf(uses.root)) {
        const name = mentions.get(node.at);
        if (node.type !== "Literal" || !name || !shared.includes(name)) continue;
        const rest = String(node.value).slice(name.length);
        live.set(pieceOf(node), { text: () => subject.nameOf(name) + rest });
      }
      return { texts: live, subject, rewritesUsed: () => subject.rewritesUsed() };
    },
  };
}
