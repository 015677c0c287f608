// CSS, markup and SVG in a script's strings. They are one language, since they share the names of classes and ids.
import type { Piece } from "../../js/analysis/strings/shape.ts";
import type { LiveText } from "../../js/syntax/tree.ts";
import { optionOf } from "../../search/option.ts";
import { editedText } from "../../text/edit.ts";
import { type Change, LATE_RULES, RULES } from "../css/notes.ts";
import type { Embedding, Found, Language, Part } from "../language.ts";
import { Choices, Choosable } from "./choices.ts";
import { Intake } from "./intake.ts";
import type { Renaming } from "./names.ts";
import { sitesOf } from "./sites.ts";

const NAMES = "page-names";
/** The decision to change the strings at all, but for their names. A few changes may spoil more repeats than they save. */
const STRINGS = "page-strings";
/** One change may make room for another, as a comment does for the spaces round it. */
const MOST_ROUNDS = 4;

export const page: Language = {
  name: "CSS or markup",
  rewriteNames: [...RULES, NAMES],
  minifying: ["page-spaces"],
  readsPage: true,
  sinks: (uses) => sitesOf(uses).flatMap(({ sink }) => sink ?? []),
  read,
};

/** All that is settled before the search. */
interface Shortened {
  texts: Map<Piece, string>;
  late: Map<Piece, Change[]>;
  used: Set<string>;
  renaming: Renaming | undefined;
}

function shorten(intake: Intake, disable: string[]): Shortened {
  const renaming = disable.includes(NAMES) ? undefined : intake.rename();
  const texts = new Map(
    [...(renaming?.edits ?? [])].map(([piece, edits]) => [piece, editedText(piece.text, edits)]),
  );
  const textOf = (piece: Piece): string => texts.get(piece) ?? piece.text;
  const used = new Set(texts.size > 0 ? [NAMES] : []);
  const late = new Map<Piece, Change[]>();
  for (let round = 0, isSettled = false; !isSettled && round < MOST_ROUNDS; round++) {
    const readings = intake.read(textOf);
    isSettled = true;
    late.clear();
    for (const piece of intake.changeable(readings)) {
      const allowed = readings.changesOf(piece).filter(({ rule }) => !disable.includes(rule));
      // The program may ask whether there is any text.
      const usable = (changes: Change[]): Change[] =>
        piece.isTested && !editedText(textOf(piece), changes) ? [] : changes;
      const early = usable(allowed.filter(({ rule }) => !LATE_RULES.includes(rule)));
      const own = usable(allowed.filter(({ rule }) => LATE_RULES.includes(rule)));
      if (own.length > 0) late.set(piece, own);
      if (early.length === 0) continue;
      isSettled = false;
      texts.set(piece, editedText(textOf(piece), early));
      for (const { rule } of early) used.add(rule);
    }
    if (!isSettled) late.clear();
  }
  return { texts, late, used, renaming };
}

function read(found: Found): Embedding {
  const intake = new Intake(found);
  const known = new Map<string, Shortened>();
  const shortenedWithout = (disable: string[]): Shortened => {
    const key = page.rewriteNames.filter((name) => disable.includes(name)).join();
    const shortened = known.get(key) ?? shorten(intake, disable);
    known.set(key, shortened);
    return shortened;
  };
  return {
    open(decisions, disable): Part {
      const value = optionOf(decisions[STRINGS], 2) ?? 1;
      const mayChange =
        RULES.some((rule) => shortenedWithout(disable).used.has(rule)) ||
        shortenedWithout(disable).late.size > 0;
      const { texts, late, used, renaming } = shortenedWithout(value ? disable : [...disable, ...RULES]);
      const textOf = (piece: Piece): string => texts.get(piece) ?? piece.text;
      const live = new Map(
        [...late].map(([piece, changes]) => [piece, new Choosable(textOf(piece), changes)]),
      );
      const subject = live.size > 0 ? new Choices([...live.values()], decisions) : undefined;
      const ids = renaming?.ids ?? new Map<string, string>();
      return {
        // The page's own have no place in the code.
        texts: new Map<Piece, string | LiveText>([...texts, ...live].filter(([{ node }]) => node.at >= 0)),
        subject,
        forks: mayChange ? [{ key: STRINGS, value, preferred: 1 }] : [],
        renamed: used.has(NAMES) ? { ids, page: intake.page?.renamed(textOf, ids) } : undefined,
        kept: renaming?.kept,
        rewritesUsed: () => [...used, ...(subject?.rulesUsed() ?? [])],
      };
    },
  };
}
