// Which of the names that modules share with the script can change, or be left out.

import { formsOf, isMissing, type Piece, piecesOf } from "../../../js/analysis/strings/shape.ts";
import type { Found } from "../../language.ts";
import { SHORT_NAMES } from "../../shader/naming.ts";
import { WGSL } from "../dialect.ts";
import { entryPointsOf, interfaceOf } from "../interface.ts";
import { type Shader, stageOf } from "../tree.ts";
import { isInSight, overrideKeysIn, unreadEntryPoints } from "./webgpu.ts";

const MOST_FORMS = 256;

export interface ScriptNames {
  /** The entry points that the script asks for. Undefined if it may ask for any. */
  entries?: Set<string>;
  /** The overrides that it sets, by name or number. Undefined if it may set any. */
  overrides?: Set<string>;
  /** The pieces that are just the name of an entry point, and have no other use. */
  mentions: Piece[];
  /** The keys that name overrides. */
  keys: Piece[];
  /** The names that are also spelt where they can't be changed. */
  fixed: Set<string>;
}

export function scriptNamesIn({ texts, uses, settings, pieceOf }: Found): ScriptNames {
  const names: ScriptNames = { mentions: [], keys: [], fixed: new Set() };
  // Outside code may ask for any name.
  if (settings.keep.length > 0 || !isInSight(uses)) return names;
  const shapes = texts.flatMap(({ sink, shape }) => (sink.role === "entry" ? shape : []));
  const forms = formsOf({ kind: "choice", items: shapes }, MOST_FORMS)?.filter(
    ([first, second]) => second || !first || !isMissing(first),
  );
  if (forms?.every((form) => !form.trims && form.every(({ kind }) => kind === "piece"))) {
    names.entries = new Set();
    const busy = new Set(piecesOf(...forms.filter(({ length }) => length > 1).flat()));
    for (const form of forms as Piece[][]) {
      const name = form.map(({ text }) => text).join("");
      const isOwn = (piece: Piece): boolean =>
        !busy.has(piece) && !piece.obstacle && piece.sinks.every(({ role }) => role === "entry");
      names.entries.add(name);
      if (form.every(isOwn)) names.mentions.push(...form);
      else names.fixed.add(name);
    }
  }
  const keys = overrideKeysIn(uses)?.map(pieceOf);
  names.overrides = keys && new Set(keys.map(({ text }) => text));
  for (const key of keys ?? []) {
    if (key.obstacle) names.fixed.add(key.text);
    else names.keys.push(key);
  }
  return names;
}

/** The mentions of entry points that WebGPU would pick by itself, since each is its module's only one for that stage. */
export function needlessMentions({ uses }: Found, { mentions }: ScriptNames, shaders: Shader[]): Set<Piece> {
  const ambiguous = new Set<string>();
  for (const entries of shaders.map(entryPointsOf)) {
    for (const entry of entries)
      if (entries.some((other) => other !== entry && stageOf(other) === stageOf(entry)))
        ambiguous.add(entry.source);
  }
  const unread = unreadEntryPoints(uses);
  const isNeedless = ({ node, text, sinks, isTested }: Piece): boolean =>
    node.type === "Literal" &&
    unread.has(node) &&
    !isTested &&
    !ambiguous.has(text) &&
    sinks.every(({ path }) => path?.length === 2);
  return new Set(mentions.filter((piece) => isNeedless(piece)));
}

/**
 * A letter for each override that the script sets. The search has no say, since a key that can still change would have
 * to be written in brackets.
 */
export function overrideLetters({ keys, fixed }: ScriptNames, shaders: Shader[]): Map<string, string> {
  const taken = new Set([
    ...keys.map(({ text }) => text),
    ...shaders.flatMap(interfaceOf).map(({ source }) => source),
    ...WGSL.keywords,
  ]);
  // The commonest letters are worth more to the locals.
  const letters = SHORT_NAMES.slice(12).filter((letter) => !taken.has(letter));
  const names = [...new Set(keys.map(({ text }) => text))].filter(
    (name) => name.length > 1 && !fixed.has(name) && !/^\d/.test(name),
  );
  return new Map(names.slice(0, letters.length).map((name, index) => [name, letters[index]]));
}
