// What a reader of CSS or markup finds in a text: the changes that it allows, and the names that it holds.
import { type Edit, editedText } from "../../text/edit.ts";

/** Stand-ins for what is known only as the program runs. Both tokenizers take them for letters. */
export const NUMBER_HOLE = "\ufff0";
export const TEXT_HOLE = "\ufff1";

export const hasHole = (text: string): boolean => text.includes(NUMBER_HOLE) || text.includes(TEXT_HOLE);

export const RULES = ["page-spaces", "page-values", "page-quotes", "page-end-tags"] as const;
export type Rule = (typeof RULES)[number];

/** These come last, when no other rule has anything left to change. They pack better in some places only. */
export const LATE_RULES: readonly Rule[] = ["page-quotes", "page-end-tags"];

/** Each is right with or without any of the others, so a piece of several texts can take those that all of them allow. */
export interface Change extends Edit {
  rule: Rule;
}

export const NAME_KINDS = ["class", "id", "keyframes"] as const;
export type NameKind = (typeof NAME_KINDS)[number];

export interface Mention {
  kind: NameKind;
  /** It may have holes. */
  name: string;
  start: number;
  end: number;
  /** Why it can't be written in another way here. */
  fixed?: Fixity;
}

export type Fixity = "spelling" | "address" | "read" | "selector" | "unread";

interface Gathered {
  changes: Change[];
  mentions: Mention[];
  /** The text ends inside something, which the next text in its place would go on with. */
  isOpen: boolean;
}

export class Notes {
  readonly all: Gathered;
  private readonly offset: number;
  private readonly isFrozen: boolean;
  private readonly fixed: Fixity | undefined;

  constructor(
    all: Gathered = { changes: [], mentions: [], isOpen: false },
    offset = 0,
    isFrozen = false,
    fixed?: Fixity,
  ) {
    this.all = all;
    this.offset = offset;
    this.isFrozen = isFrozen;
    this.fixed = fixed;
  }

  /** For a text that starts at this offset of the present one. */
  at(offset: number): Notes {
    return new Notes(this.all, this.offset + offset, this.isFrozen, this.fixed);
  }

  /** Takes no changes. With a reason, its names stay too. */
  frozen(fixed = this.fixed): Notes {
    return new Notes(this.all, this.offset, true, fixed);
  }

  /** Takes no names. */
  nameless(): Notes {
    return new Notes({ ...this.all, mentions: [] }, this.offset, this.isFrozen);
  }

  change(rule: Rule, start: number, old: string, text: string): void {
    if (this.isFrozen || old === text) return;
    this.all.changes.push({ rule, start: this.offset + start, end: this.offset + start + old.length, text });
  }

  /** Character by character, since a run may lie in several pieces. The one at `kept` stays, as `becomes`. */
  dropSpace(start: number, run: string, kept = -1, becomes = " "): void {
    for (let index = 0; index < run.length; index++)
      this.change("page-spaces", start + index, run[index], index === kept ? becomes : "");
  }

  name(kind: NameKind, start: number, written: string, name = written, fixed = this.fixed): void {
    const at = this.offset + start;
    const reason = fixed ?? (written === name ? undefined : "spelling");
    this.all.mentions.push({ kind, name, start: at, end: at + written.length, fixed: reason });
  }

  /** A list of names with white space between them. */
  names(kind: NameKind, list: string): void {
    for (const { 0: name, index } of list.matchAll(/[^ \t\n\f\r]+/g)) this.name(kind, index, name);
  }

  /** Any name of these kinds may be meant here. */
  anyName(start: number, fixed: Fixity, kinds: readonly NameKind[] = NAME_KINDS): void {
    for (const kind of kinds) this.name(kind, start, "", TEXT_HOLE, fixed);
  }
}

/** A whole text with all the changes that its reader allows. One change may make room for another. */
export function shortened(text: string, read: (text: string, notes: Notes) => void): string {
  for (let now = text; ; ) {
    const notes = new Notes();
    read(now, notes);
    const early = notes.all.changes.filter(({ rule }) => !LATE_RULES.includes(rule));
    if (early.length === 0) return editedText(now, notes.all.changes);
    now = editedText(now, early);
  }
}
