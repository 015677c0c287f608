import type { Program } from "../src/program/program.ts";
import { parseAs, plainText } from "../src/text/syntax.ts";
import { openShaderMinifier } from "./rivals.ts";

/** The program with its shaders as Shader Minifier leaves them, since Terser doesn't look inside strings. */
export async function withMinifiedShaders<Given extends Program>(program: Given): Promise<Given> {
  const texts = program.embedded?.map(({ text }) => text) ?? [];
  if (!texts.length) return program;
  const minify = await openShaderMinifier();
  const { nodes } = parseAs(program.code, [program.kind], () => undefined);
  let { code } = program;
  for (const node of nodes.toSorted((first, second) => second.start - first.start)) {
    const text = node.type === "TemplateElement" ? undefined : plainText(node);
    if (text === undefined || !texts.includes(text)) continue;
    code = code.slice(0, node.start) + JSON.stringify(minify(text).trim()) + code.slice(node.end);
  }
  return { ...program, code };
}
