// The contest that a program most likely belongs to. It is only a start: the user can choose another.
import { readInputs } from "../../compile/inputs.ts";
import type { Platform } from "../../platform/platform.ts";
import { translateAlone } from "../../source/typescript.ts";
import { findTarget, targets } from "../../targets/index.ts";
import { type Edit, editedText } from "../../text/edit.ts";
import { ignoreInputError } from "../../text/input-error.ts";
import type { Parsed } from "../../text/syntax.ts";
import type { TextFile } from "../../text/text-file.ts";
import { isPage, isScript } from "../file-kinds.ts";
import { HostNames } from "./host-names.ts";
import { asJavaScript } from "./language.ts";

/** A source with more characters is hardly meant for a kilobyte. */
const GAME_LENGTH = 20_000;

export interface Candidate {
  entry: TextFile;
  /** All its files' lengths together. */
  length: number;
  /** It comes with pictures or sounds, which only a page can hold. */
  hasAssets: boolean;
  /** Kept if it suits. */
  present?: string;
}

/** A module without its imports and exports, which the analysis doesn't read. */
function withoutLinks({ code, kind, tree }: Parsed): Pick<Parsed, "code" | "kind"> {
  const edits = tree.body.flatMap((node): Edit[] => {
    const kept = node.type === "ExportNamedDeclaration" ? node.declaration : undefined;
    return /^(Import|Export)/.test(node.type)
      ? [{ start: node.start, end: kept?.start ?? node.end, text: ";" }]
      : [];
  });
  return { code: editedText(code, edits), kind };
}

/** `platform` has the entry among its files. */
export async function contestFor(candidate: Candidate, platform: Platform): Promise<string> {
  const { entry, length, hasAssets, present } = candidate;
  const isGame = hasAssets || length > GAME_LENGTH;
  const pages = targets.filter(({ takesPages }) => takesPages).map(({ name }) => name);
  if (isPage(entry.path)) return pages.find((name) => name === present) ?? (isGame ? "js13k" : "html");
  if (!isScript(entry.path)) {
    for (const target of [present ?? [], "js1024-shader"].flat())
      if (await readInputs({ entry: entry.path, target }, platform).catch(ignoreInputError)) return target;
    return "html";
  }
  const translated = /\.[cm]?js$/i.test(entry.path)
    ? undefined
    : await translateAlone(entry, platform.bundler, {}).catch(ignoreInputError);
  const parsed = asJavaScript(translated?.code ?? entry.text);
  const closesFrame = parsed && !translated && parsed.code !== entry.text;
  if (closesFrame) return "dwitter";
  const names = new HostNames(parsed ? withoutLinks(parsed) : { code: "", kind: "script" });
  const ranked = names.contests();
  const suits = (name: string | undefined): name is string => {
    const target = findTarget(name ?? "");
    if (!target || !ranked.includes(target) || (names.isSketch && !target.library)) return false;
    // These two run a script in a way of their own, so it has to show that it is meant for them.
    if (target.library || target.runs === "frame") return target === ranked[0];
    return names.lackedBy(target).length <= names.lackedBy(ranked[0]).length;
  };
  return [present, isGame ? "js13k" : undefined].find(suits) ?? ranked[0].name;
}
