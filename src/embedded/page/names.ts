// Gives short names to the classes, ids and keyframes all of whose uses are known.
import type { Piece } from "../../js/analysis/strings/shape.ts";
import type { Cause, Kept } from "../../program/obstacles.ts";
import type { Edit } from "../../text/edit.ts";
import { hasHole, NAME_KINDS, type NameKind, NUMBER_HOLE, TEXT_HOLE } from "../css/notes.ts";
import type { Found, Readings } from "./readings.ts";

/** What else than their mentions has a say in the names. */
export interface Bounds {
  /** Why every name of a kind stays. */
  all(kind: NameKind): Cause | undefined;
  /** Why this one stays, and no other may be given its name. */
  one(kind: NameKind, name: string, mentions: Found[]): Cause | undefined;
}

export interface Renaming {
  edits: Map<Piece, Edit[]>;
  ids: Map<string, string>;
  kept: Kept[];
}

/** An id is a global too, and capitals are the last letters that variables and decoders want. */
const LETTERS: Record<NameKind, string> = {
  class: "etnraioslcudhpfmgbvywxkjqz",
  id: "ETNRAIOSLCUDHPFMGBVYWXKJQZ",
  keyframes: "etnraioslcudhpfmgbvywxkjqz",
};

function patternOf(name: string): RegExp {
  const escaped = name.replace(/[^\w\ufff0\ufff1]/g, "\\$&");
  const number = "(?:[-+\\d.e]+|NaN|-?Infinity|undefined|null|true|false)";
  return new RegExp(`^${escaped.replaceAll(NUMBER_HOLE, number).replaceAll(TEXT_HOLE, ".*")}$`, "is");
}

function causeOf(mention: Found, readings: Readings): Cause | undefined {
  const { piece, fixed, at, name } = mention;
  if (piece?.obstacle && !hasHole(name)) return piece.obstacle;
  if (fixed === "address") return { at, how: "linked" };
  if (fixed === "read" || fixed === "unread") return { at, how: fixed === "read" ? "read" : "code" };
  return fixed || hasHole(name) || !readings.isAgreed(mention) ? { at, how: "composed" } : undefined;
}

export function renamingOf(readings: Readings, bounds: Bounds): Renaming {
  const renaming: Renaming = { edits: new Map(), ids: new Map(), kept: [] };
  for (const kind of NAME_KINDS) {
    const mentions = readings.mentions.filter((mention) => mention.kind === kind && mention.name !== "");
    const patterns = new Map(mentions.filter(({ name }) => hasHole(name)).map((one) => [one.name, one]));
    const matchers = [...patterns.values()].map((one) => ({ pattern: patternOf(one.name), one }));
    // In quirks mode a selector finds a class or an id in any letter case.
    const groups = new Map<string, Found[]>();
    for (const mention of mentions.filter(({ name }) => !hasHole(name))) {
      const key = mention.name.toLowerCase();
      groups
        .set(key, groups.get(key) ?? [])
        .get(key)
        ?.push(mention);
    }
    const obstacleTo = (name: string, own: Found[]): Cause | undefined => {
      const matching = matchers.filter(({ pattern }) => pattern.test(name)).map(({ one }) => one);
      const other = own.find((mention) => mention.name !== name);
      return (
        bounds.all(kind) ??
        [...matching, ...own].reduce<Cause | undefined>(
          (cause, one) => cause ?? causeOf(one, readings),
          undefined,
        ) ??
        (other && { at: other.at, how: "composed" }) ??
        bounds.one(kind, name, own)
      );
    };
    const taken = new Set<string>();
    const free: Found[][] = [];
    for (const [key, own] of groups) {
      const cause = obstacleTo(own[0].name, own);
      if (cause && own.some(({ fixed }) => !fixed))
        renaming.kept.push({ cause, names: [], functions: [], pageNames: [own[0].name] });
      if (cause || key.length === 1) taken.add(key);
      else free.push(own);
    }
    const letters = [...LETTERS[kind]];
    const names = [...letters, ...letters.flatMap((first) => letters.map((second) => first + second))];
    const countOf = (own: Found[]): number =>
      new Set(own.map(({ piece, start }) => `${piece?.node.at} ${start}`)).size;
    const isFree = (name: string): boolean =>
      !taken.has(name.toLowerCase()) &&
      (name.length === 1 || !groups.has(name.toLowerCase())) &&
      !obstacleTo(name, []);
    for (const own of free.sort((one, other) => countOf(other) - countOf(one))) {
      const [{ name }] = own;
      const short = names.find(isFree);
      if (!short || short.length >= name.length) continue;
      taken.add(short.toLowerCase());
      if (kind === "id") renaming.ids.set(name, short);
      for (const { piece, start, end } of own) {
        const edits = renaming.edits.get(piece as Piece) ?? [];
        if (!edits.some((edit) => edit.start === start)) edits.push({ start, end, text: short });
        renaming.edits.set(piece as Piece, edits);
      }
    }
  }
  return renaming;
}
