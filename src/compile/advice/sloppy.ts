import { hasMember } from "../../js/analysis/host/interfaces.ts";
import { Outline } from "../../js/syntax/outline.ts";
import type { Source } from "../../program/program.ts";
import { runsString } from "../../source/bundle.ts";
import { ignoreInputError } from "../../text/input-error.ts";
import { sharingThis } from "../../text/syntax.ts";

/** Whether an `import` may break the program, by making its code strict and its top-level names private. */
export function needsSloppyScript({ code, kind, locate, isAlone }: Source): boolean {
  if (kind === "module" || isAlone) return false;
  try {
    const { parsed, mentions } = new Outline({ code, kind: "module", locate });
    return (
      mentions.some(
        ({ binding, isWrite }) => isWrite && binding.free && !hasMember("window", binding.name),
      ) ||
      parsed.nodes.some(runsString) ||
      sharingThis(parsed.tree).some(({ type }) => type === "ThisExpression")
    );
  } catch (error) {
    return ignoreInputError(error) ?? true;
  }
}
