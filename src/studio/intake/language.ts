import { readInputs } from "../../compile/inputs.ts";
import { toUtf8 } from "../../packers/bytes.ts";
import type { Platform } from "../../platform/platform.ts";
import { FRAME_END, FRAME_HEAD } from "../../program/program.ts";
import { tokensOf } from "../../report/tokens.ts";
import { overlay } from "../../source/finished/overlay.ts";
import { translateAlone } from "../../source/typescript.ts";
import { ignoreInputError } from "../../text/input-error.ts";
import { type Parsed, parseAs } from "../../text/syntax.ts";
import { passesIn } from "../passes.ts";

const TRIAL = "/main.glsl";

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
export async function extensionFor(text: string, platform: Platform): Promise<string> {
  if (passesIn({ path: "", text }).length > 0) return ".json";
  if (text.trimStart().startsWith("<")) return ".html";
  // By tokens, since a script may hold a shader in a string, and a short shader can be valid JavaScript.
  const words = tokensOf("main.js", text).flatMap(({ kind, text }) =>
    kind === "comment" ? [] : kind === "string" ? '""' : text,
  );
  const outline = ` ${words.join(" ")}`;
  if (/ void main(Image)? \( [\w ,]*\) \{/.test(outline)) return ".glsl";
  if (/ @ (fragment|compute|vertex) [^;{]*?fn \w+ \(/.test(outline)) return ".wgsl";
  // A shader for twigl is bare statements, which only their types tell from a script's.
  const statements = overlay(platform, new Map([[TRIAL, toUtf8(text)]]), true);
  if (await readInputs({ entry: TRIAL, target: "html" }, statements).catch(ignoreInputError)) return ".glsl";
  if (asJavaScript(text)) return ".js";
  const typed = await translateAlone({ path: "/main.ts", text }, platform.bundler, {}).catch(
    ignoreInputError,
  );
  return typed ? ".ts" : ".js";
}
