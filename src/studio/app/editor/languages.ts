import { type Completion, completeAnyWord, completeFromList, ifNotIn } from "@codemirror/autocomplete";
import { htmlLanguage } from "@codemirror/lang-html";
import { javascriptLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import { jsonLanguage } from "@codemirror/lang-json";
import {
  delimitedIndent,
  HighlightStyle,
  indentNodeProp,
  LRLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { parseMixed } from "@lezer/common";
import { tags } from "@lezer/highlight";
import { parser } from "lezer-glsl";
import { extname } from "pathe";
import { BUILTIN_FUNCTIONS, builtinVariables } from "../../../embedded/glsl/front/builtins.ts";
import { SERVED_INPUTS } from "../../../embedded/glsl/hosts.ts";
import { isScript, isShader } from "../../file-kinds.ts";
import { wgslLanguage } from "./wgsl.ts";

const GLSL_WORDS = `void bool int uint float vec2 vec3 vec4 ivec2 ivec3 ivec4 mat2 mat3 mat4 sampler2D struct const
uniform attribute varying in out inout precision highp mediump lowp return if else for while break continue discard`;

const glslNames: Completion[] = [
  ...[...new Map([...BUILTIN_FUNCTIONS[100], ...BUILTIN_FUNCTIONS[300]])].map(
    ([label, [{ parameters }]]) => ({
      label,
      type: "function",
      detail: `(${parameters.map(({ name }) => name).join(", ")})`,
    }),
  ),
  ...(["vertex", "fragment"] as const)
    .flatMap((stage) => builtinVariables(stage, 100))
    .map(({ source, type }) => ({ label: source, type: "variable", detail: type.name })),
  ...Object.keys(SERVED_INPUTS).map((label) => ({ label, type: "variable" })),
  ...GLSL_WORDS.split(/\s/).map((label) => ({ label, type: "keyword" })),
];

export const glslLanguage = LRLanguage.define({
  name: "glsl",
  parser: parser.configure({
    props: [indentNodeProp.add({ CompoundStatement: delimitedIndent({ closing: "}" }) })],
  }),
  languageData: {
    commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
    indentOnInput: /^\s*\}$/,
  },
});

const glslCompletion = [completeFromList(glslNames), completeAnyWord].map((source) =>
  glslLanguage.data.of({ autocomplete: ifNotIn(["LineComment", "BlockComment", "Number"], source) }),
);

/** Reads a template that is tagged `glsl` as a shader. */
const wrap = parseMixed(({ name, node, from, to }, input) => {
  const tag = name === "TemplateString" && node.prevSibling;
  const isShader = tag && input.read(tag.from, tag.to) === "glsl" && to - from > 2;
  return isShader ? { parser: glslLanguage.parser, overlay: [{ from: from + 1, to: to - 1 }] } : null;
});

export function languageOf(path: string): Extension {
  const extension = extname(path).toLowerCase();
  if (isScript(path)) {
    return [
      (extension.includes("t") ? typescriptLanguage : javascriptLanguage).configure({ wrap }),
      glslCompletion,
    ];
  }
  // Its comments, numbers and braces are GLSL's, but not its words.
  if (extension === ".wgsl") return [wgslLanguage, wgslLanguage.data.of({ autocomplete: completeAnyWord })];
  if (isShader(path)) return [glslLanguage, glslCompletion];
  return extension === ".json" ? jsonLanguage : extension.startsWith(".htm") ? htmlLanguage : [];
}

/** Few and cool colours, since the warm ones are the heat's. */
export const highlighting: Extension = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.comment, color: "var(--code-comment)" },
    { tag: [tags.keyword, tags.processingInstruction, tags.tagName], color: "var(--code-keyword)" },
    { tag: [tags.number, tags.bool, tags.null], color: "var(--code-number)" },
    { tag: [tags.string, tags.regexp], color: "var(--code-string)" },
    { tag: tags.typeName, color: "var(--code-type)" },
    { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "600" },
  ]),
);
