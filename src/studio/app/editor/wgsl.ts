import { StreamLanguage } from "@codemirror/language";

const KEYWORD =
  /^(alias|break|case|const|const_assert|continue|continuing|default|diagnostic|discard|else|enable|fn|for|if|let|loop|override|requires|return|struct|switch|var|while)$/;
const TYPE =
  /^([iuf]32|f16|bool|vec[2-4][fhiu]?|mat[2-4]x[2-4][fh]?|array|atomic|ptr|sampler\w*|texture_\w+)$/;

/** Enough of WGSL to colour it. Its block comments nest. */
export const wgslLanguage = StreamLanguage.define({
  name: "wgsl",
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    if (stream.match("/*")) state.depth++;
    else if (state.depth > 0) {
      if (stream.match("*/")) state.depth--;
      else stream.next();
    } else if (!stream.match(/^\/\/.*/)) {
      if (stream.match(/^(0x[\da-f.]+|\.?\d[\d.]*(e[-+]?\d+)?)\w*|^(true|false)\b/i)) return "number";
      if (!stream.match(/^@?\w+/)) stream.next();
      const word = stream.current();
      return word.startsWith("@") || KEYWORD.test(word) ? "keyword" : TYPE.test(word) ? "typeName" : null;
    }
    return "comment";
  },
  languageData: { commentTokens: { line: "//", block: { open: "/*", close: "*/" } } },
});
