import type { TaggedTemplateExpression } from "acorn";
import { basename } from "pathe";
import type { ShaderFile } from "../../embedded/glsl/front/flat-text.ts";
import { parseShader } from "../../embedded/glsl/front/parse.ts";
import { explainUndeclared } from "../../embedded/glsl/hosts.ts";
import { glsl } from "../../embedded/glsl/program/language.ts";
import { ignoreInputError } from "../../text/input-error.ts";
import { isName, type Parsed, parseAs } from "../../text/syntax.ts";
import { offsetIn, positionIn, type TextFile } from "../../text/text-file.ts";
import { declare } from "../embedded.ts";
import type { Reader } from "../reader.ts";
import { includerFor, readShaderFile } from "./includes.ts";

/** Checks a shader, and gives the text that the script should hold for it. */
export async function embed(file: ShaderFile, label: string, reader: Reader): Promise<string> {
  const include = await includerFor(file, reader);
  const { flat } = parseShader(file, { include, explainUndeclared });
  declare({ language: glsl, label, text: flat.text, locate: (offset) => flat.locate(offset) }, reader);
  return flat.text;
}

/** The same for a file that may as well be a part of a shader, or none at all. */
export async function wholeShaderIn(path: string, reader: Reader): Promise<string | undefined> {
  if (!/\.(?:glsl|frag|vert)$/i.test(path)) return undefined;
  return embed(await readShaderFile(path, reader), basename(path), reader).catch(ignoreInputError);
}

const IDENTITY = /^(String\.raw|\(?(\w+)\)?=>\2(\[0\]|\.raw\[0\]|\.join\((""|'')?\))?)$/;

/** The bundler numbers a name that several modules declare. */
const TAG = /^glsl\d*$/;

interface Tag {
  node: TaggedTemplateExpression;
  /** It may be a whole shader. */
  mayBeWhole: boolean;
  /** It means the same without its tag, and its program may put shaders together from such parts. */
  mayBePart: boolean;
}

/** The tags that are ours, since nothing defines `glsl` or it is a mere marker. */
function shaderTags({ nodes, code }: Parsed): Tag[] {
  const tags = nodes
    .filter((node) => node.type === "TaggedTemplateExpression")
    .filter(({ tag }) => tag.type === "Identifier" && TAG.test(tag.name));
  if (!tags.length) return [];
  const plain = tags.filter(({ tag }) => isName(tag, "glsl"));
  const isUndefined = nodes.filter((node) => isName(node, "glsl")).length === plain.length;
  const markers = new Map(
    nodes.flatMap((node): [string, string][] => {
      if (node.type !== "VariableDeclarator" || node.id.type !== "Identifier" || !TAG.test(node.id.name))
        return [];
      const value = node.init ? code.slice(node.init.start, node.init.end).replace(/\s/g, "") : "";
      return IDENTITY.test(value) ? [[node.id.name, value]] : [];
    }),
  );
  const isInPieces = plain.some(({ quasi }) => quasi.expressions.length > 0);
  return tags.flatMap((node): Tag[] => {
    const { tag, quasi } = node;
    const hasHoles = quasi.expressions.length > 0;
    if (isUndefined && plain.includes(node)) return [{ node, mayBeWhole: !hasHoles, mayBePart: isInPieces }];
    const marker = tag.type === "Identifier" ? markers.get(tag.name) : undefined;
    // The other markers drop what is in a hole.
    const keepsHoles = marker === "String.raw" || !hasHoles;
    const hasEscapes = quasi.quasis.some(({ value }) => value.raw.includes("\\"));
    return marker && keepsHoles && !hasEscapes ? [{ node, mayBeWhole: !hasHoles, mayBePart: true }] : [];
  });
}

/** Turns each glsl`...` into a plain string or template. `files` are those that the code was made from. */
export async function replaceTags(
  parsed: Parsed,
  files: Map<string, TextFile>,
  reader: Reader,
): Promise<Parsed> {
  const tags = shaderTags(parsed).sort((first, second) => first.node.start - second.node.start);
  if (!tags.length) return parsed;
  let [code, copied] = ["", 0];
  const shifts = [{ from: 0, by: 0 }];
  for (const { node, mayBeWhole, mayBePart } of tags) {
    const { start, end, quasi } = node;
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
    const embedding = mayBeWhole ? embed(file, "tag", reader) : undefined;
    const whole = await (mayBePart ? embedding?.catch(ignoreInputError) : embedding);
    // Of a part only the tag goes, so the tags in its holes get their turns.
    code += parsed.code.slice(copied, start) + (whole === undefined ? "" : JSON.stringify(whole));
    copied = whole === undefined ? quasi.start : end;
    shifts.push({ from: code.length, by: copied - code.length });
  }
  code += parsed.code.slice(copied);
  return parseAs(code, [parsed.kind], (offset) =>
    parsed.locate(offset + (shifts.findLast(({ from }) => from <= offset)?.by ?? 0)),
  );
}
