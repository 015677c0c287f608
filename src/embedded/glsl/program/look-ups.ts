// The strings by which a script asks WebGL for its shaders' uniforms and attributes.
import { type Form, formsOf, type Piece, piecesOf } from "../../../js/analysis/strings/shape.ts";
import * as V from "../../../js/analysis/value.ts";
import type { Found } from "../../language.ts";

const MOST_FORMS = 256;

export interface LookUps {
  /** The pieces that start with a name, and have no other use. */
  mentions: Map<Piece, string>;
  /** All the names that are asked for, by role. */
  asked: Map<string, Set<string>>;
  /** Those of them that are spelt where they can't be changed. */
  fixed: Set<string>;
  /** By role: any name with such a start may be asked for. */
  starts: Map<string, string[]>;
}

const firstWord = (text: string): string => /^\w*/.exec(text)?.[0] ?? "";

export function lookUpsIn(texts: Found["texts"]): LookUps {
  const found: LookUps = { mentions: new Map(), asked: new Map(), fixed: new Set(), starts: new Map() };
  const busy = new Set<Piece>();
  for (const { sink, shape } of texts) {
    const { role } = sink;
    const forms = role === "source" ? undefined : formsOf(shape, MOST_FORMS);
    const starts = found.starts.get(role) ?? [];
    found.starts.set(role, starts);
    if (!forms) {
      starts.push("");
      for (const piece of piecesOf(shape)) busy.add(piece);
    }
    for (const form of forms ?? []) {
      const leaves = form.filter((leaf) => leaf.kind === "unknown" || leaf.text !== "");
      const { name, open } = nameIn(form);
      const [first] = leaves;
      const isOwn =
        !open && first?.kind === "piece" && firstWord(first.text) === name && !first.obstacle && !form.trims;
      for (const leaf of leaves.slice(Number(isOwn))) if (leaf.kind === "piece") busy.add(leaf);
      if (open) starts.push(...open);
      else found.asked.set(role, (found.asked.get(role) ?? new Set()).add(name));
      if (isOwn) found.mentions.set(first, name);
      else if (!open) found.fixed.add(name);
    }
  }
  for (const [piece, name] of found.mentions) if (busy.has(piece)) found.fixed.add(name);
  return found;
}

/** The name that the string starts with, or if a hole may go on with that, the ways in which it may start. */
function nameIn(form: Form): { name: string; open?: string[] } {
  if (form.trims) return { name: "", open: [""] };
  let known = "";
  for (const leaf of form) {
    if (leaf.kind === "unknown") {
      const { exact, numerals, start } = leaf.value.texts;
      const isString = V.isOnly(V.without(leaf.value, V.NULLISH), V.STRING) && !numerals;
      const rests = isString ? (exact ?? [start]) : [""];
      return { name: known, open: rests.map((rest) => known + firstWord(rest)) };
    }
    known += firstWord(leaf.text);
    if (firstWord(leaf.text) !== leaf.text) break;
  }
  return { name: known };
}
