import type { TaggedTemplateExpression } from "acorn";
import type { ShaderFile } from "../../embedded/glsl/front/flat-text.ts";
import { parseShader } from "../../embedded/glsl/front/parse.ts";
import { explainUndeclared } from "../../embedded/glsl/hosts.ts";
import { glsl } from "../../embedded/glsl/program/language.ts";
import { InputError } from "../../text/input-error.ts";
import { isName, type Parsed, parseAs } from "../../text/syntax.ts";
import { offsetIn, positionIn, type TextFile } from "../../text/text-file.ts";
import { declare } from "../embedded.ts";
import type { Reader } from "../reader.ts";
import { includerFor } from "./includes.ts";

/** Checks a shader, and gives the text that the script should hold for it. */
export async function embed(file: ShaderFile, label: string, reader: Reader): Promise<string> {
  const include = await includerFor(file, reader);
  const { flat } = parseShader(file, { include, explainUndeclared });
  declare({ language: glsl, label, text: flat.text, locate: (offset) => flat.locate(offset) }, reader);
  return flat.text;
}

const IDENTITY = /^(String\.raw|\(?(\w+)\)?=>\2(\[0\]|\.raw\[0\]|\.join\((""|'')?\))?)$/;

/** The bundler numbers a name that several modules declare. */
const TAG = /^glsl\d*$/;

/** The tags that are ours: all of them if nothing defines `glsl`, and whole shaders if it is a mere marker. */
function shaderTags({ nodes, code }: Parsed): TaggedTemplateExpression[] {
  const tags = nodes
    .filter((node) => node.type === "TaggedTemplateExpression")
    .filter(({ tag }) => tag.type === "Identifier" && TAG.test(tag.name));
  if (!tags.length) return [];
  const plain = tags.filter(({ tag }) => isName(tag, "glsl"));
  const isUndefined = nodes.filter((node) => isName(node, "glsl")).length === plain.length;
  const markers = nodes.flatMap((node) => {
    if (node.type !== "VariableDeclarator" || node.id.type !== "Identifier" || !TAG.test(node.id.name))
      return [];
    return node.init && IDENTITY.test(code.slice(node.init.start, node.init.end).replace(/\s/g, ""))
      ? node.id.name
      : [];
  });
  const isWhole = ({ quasi }: TaggedTemplateExpression): boolean =>
    !quasi.expressions.length && /\bvoid\s+main\b/.test(quasi.quasis[0].value.raw);
  return tags.filter(
    (it) => (isUndefined && plain.includes(it)) || (isName(it.tag, ...markers) && isWhole(it)),
  );
}

/** Turns each glsl`...` into a plain string. `files` are those that the code was made from. */
export async function replaceTags(
  parsed: Parsed,
  files: Map<string, TextFile>,
  reader: Reader,
): Promise<Parsed> {
  const tags = shaderTags(parsed).sort((first, second) => first.start - second.start);
  if (!tags.length) return parsed;
  let [code, copied] = ["", 0];
  const shifts = [{ from: 0, by: 0 }];
  for (const { start, end, quasi } of tags) {
    const [substitution] = quasi.expressions;
    if (substitution) {
      const message =
        "A glsl`...` shader is compiled ahead, so it takes no substitution. Use #include, #define or a uniform.";
      throw new InputError(message, parsed.locate(substitution.start));
    }
    const position = parsed.locate(start);
    const written = position && files.get(position.file);
    const opening = written
      ? written.text.indexOf("`", offsetIn(written, position.line, position.column)) + 1
      : 0;
    const file: ShaderFile = {
      name: position?.file ?? "",
      text: quasi.quasis[0].value.raw,
      locate: (offset) => (written ? positionIn(written, opening + offset) : position),
    };
    code += parsed.code.slice(copied, start) + JSON.stringify(await embed(file, "tag", reader));
    copied = end;
    shifts.push({ from: code.length, by: end - code.length });
  }
  code += parsed.code.slice(copied);
  return parseAs(code, [parsed.kind], (offset) =>
    parsed.locate(offset + (shifts.findLast(({ from }) => from <= offset)?.by ?? 0)),
  );
}
