import { toUtf8 } from "../../packers/bytes.ts";
import { attributeValue } from "../../packers/page/attribute.ts";
import type { Site } from "../../platform/site.ts";
import type { Source } from "../../program/program.ts";
import { siteFiles } from "../../targets/page-target.ts";
import type { Target } from "../../targets/target.ts";
import type { Position } from "../../text/input-error.ts";
import { parseAs } from "../../text/syntax.ts";
import { offsetIn } from "../../text/text-file.ts";
import type { CodePlace } from "../backend.ts";
import { SOURCE_NAME } from "../frame/names.ts";
import { guardLoops } from "./guard-loops.ts";

export interface Runnable {
  site: Site;
  locate(place: CodePlace): Position | undefined;
}

/** The lines that `Function` puts before a body. */
const FUNCTION_HEAD_LINES = 2;

/** The source in its host page, made so that it can't hang and its errors lead back to the author's lines. */
export function previewOf(source: Source, target: Target): Runnable {
  if (source.isAlone) return { site: target.hostSource(source), locate: () => undefined };
  const guarded = guardLoops(parseAs(source.code, [source.kind], source.locate));
  // On a line of its own, so that its columns don't depend on what the host puts before it.
  const code = `\n${guarded.code}\n//# sourceURL=${SOURCE_NAME}\n`;
  const linesBefore = 1 + (target.runs === "frame" && !source.closesFrame ? FUNCTION_HEAD_LINES : 0);

  const { page, kind } = source;
  const script = page?.handler
    ? attributeValue(code)
    : `<script ${kind === "module" ? "type=module " : ""}src=${SOURCE_NAME}></script>`;
  // A page's program is in a file of its own, where its lines don't depend on the markup.
  const site: Site = page
    ? {
        via: "http",
        files: siteFiles({
          ...page.assets,
          [SOURCE_NAME]: toUtf8(code),
          "index.html": toUtf8(`\ufeff${page.doctype}${page.markup}${script}${page.markupAfter}`),
        }),
      }
    : target.hostSource({ ...source, code, original: undefined });
  return {
    site,
    locate: (place) =>
      "loop" in place
        ? source.locate(place.loop - 1)
        : guarded.locate(offsetIn({ path: "", text: guarded.code }, place.line - linesBefore, place.column)),
  };
}
