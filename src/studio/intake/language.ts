import type { Bundler } from "../../platform/platform.ts";
import { FRAME_END, FRAME_HEAD } from "../../program/program.ts";
import { tokensOf } from "../../report/tokens.ts";
import { translateAlone } from "../../source/typescript.ts";
import { ignoreInputError } from "../../text/input-error.ts";
import { type Parsed, parseAs } from "../../text/syntax.ts";

/** Undefined unless it is JavaScript. A dweet may end its own function. */
export function asJavaScript(text: string): Parsed | undefined {
  for (const code of [text, FRAME_HEAD + text + FRAME_END]) {
    try {
      return parseAs(code, ["script", "module"], () => undefined);
    } catch (error) {
      ignoreInputError(error);
    }
  }
  return undefined;
}

/** The extension of a file that holds this text. One that nothing can read is a script, whose faults are then shown. */
export async function extensionFor(text: string, bundler: Bundler): Promise<string> {
  if (text.trimStart().startsWith("<")) return ".html";
  // By tokens, since a script may hold a shader in a string, and a short shader can be valid JavaScript.
  const words = tokensOf("main.js", text).flatMap(({ kind, text }) =>
    kind === "comment" ? [] : kind === "string" ? '""' : text,
  );
  const outline = ` ${words.join(" ")}`;
  if (/ void main(Image)? \( [\w ,]*\) \{/.test(outline)) return ".glsl";
  if (/ @ (fragment|compute|vertex) [^;{]*?fn \w+ \(/.test(outline)) return ".wgsl";
  if (asJavaScript(text)) return ".js";
  const typed = await translateAlone({ path: "/main.ts", text }, bundler, {}).catch(ignoreInputError);
  return typed ? ".ts" : ".js";
}
