// A dweet that is no function's body, but is a script inside the site's braces, as one with `};{` is.
import type { FunctionDeclaration } from "acorn";
import { FRAME_END, FRAME_HEAD, type Translated } from "../program/program.ts";
import { ignoreInputError } from "../text/input-error.ts";
import { outsideFunctions, type Parsed, parseAs } from "../text/syntax.ts";
import { positionIn, type TextFile } from "../text/text-file.ts";
import { withDefined } from "./define.ts";

/** Undefined for any other dweet. */
export async function readClosedFrame(
  entry: TextFile,
  context: Parameters<typeof withDefined>[1],
): Promise<Translated | undefined> {
  const parsed = parseFramed(entry);
  if (!parsed) return undefined;
  const defined = await withDefined(parsed, context);
  const { code, locate } = defined === parsed ? parsed : framedAgain(defined);
  return { code, kind: "script", hot: [], locate, closesFrame: true };
}

function parseFramed(entry: TextFile): Parsed | undefined {
  const locate: Parsed["locate"] = (offset) =>
    positionIn(entry, Math.min(Math.max(offset - FRAME_HEAD.length, 0), entry.text.length));
  try {
    const parsed = parseAs(FRAME_HEAD + entry.text + FRAME_END, ["script"], locate);
    const returns = outsideFunctions(parsed.tree).some(({ type }) => type === "ReturnStatement");
    return parsed.tree.body.length === 1 || returns ? undefined : parsed;
  } catch (error) {
    return ignoreInputError(error);
  }
}

/** Putting constants in prints the script anew, so it no longer starts and ends with the site's own characters. */
function framedAgain({ code, tree, locate }: Parsed): Pick<Parsed, "code" | "locate"> {
  const start = (tree.body[0] as FunctionDeclaration).body.start + 1;
  return {
    code: `${FRAME_HEAD}${code.slice(start)}{${FRAME_END}`,
    locate: (offset) => locate(Math.min(Math.max(offset - FRAME_HEAD.length, 0) + start, code.length - 1)),
  };
}
