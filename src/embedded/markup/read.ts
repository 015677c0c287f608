// Reads markup, which may have holes and needn't be whole, for the changes that leave the same elements.
import { isAttributeRead, type View } from "../../program/view.ts";
import { hasHole, type Notes, TEXT_HOLE } from "../css/notes.ts";
import { readSheet } from "../css/read.ts";
import { readAttribute } from "./attributes.ts";
import { DRAWING, isIdle } from "./svg.ts";
import { type Attribute, RAW, type Token, tokensOf } from "./tokens.ts";
import { BLOCK, EMPTY } from "./tree.ts";

export interface Setting {
  view: View;
  /** A line break may stand between two characters of Chinese or Japanese, where it shows nothing. */
  keepsBreaks?: boolean;
  /** It may be read as XML, as a file of SVG is. */
  isXml?: boolean;
  /** It is the page itself, whose head no script looks into unless the view says so. */
  isPage?: boolean;
}

/** Blocks wherever they stand. The parser passes over the tags of a table outside one. */
const SURE_BLOCK = /^(?:div|p|h[1-6]|[ou]l|section)$/;
/** How many end tags in a row are looked at. */
const MOST_CLOSERS = 12;

/** What the tags so far have opened, as far as white space goes. */
class Place {
  inDrawing = false;
  /** The element in which white space shows, or `plaintext` if its end can't be told. */
  showing: string | undefined;

  pass({ kind, name, closesItself }: Token): void {
    if (kind !== "start" && kind !== "end") return;
    // Any other tag may end the drawing, or hold text.
    if (name === "svg") this.inDrawing = kind === "start" && !closesItself;
    else this.inDrawing &&= DRAWING.test(name) || name === "style";
    if (!/^(?:pre|listing|output|desc|math|text)$/.test(name)) return;
    if (kind === "start") this.showing = this.showing ? "plaintext" : name;
    else if (name === this.showing) this.showing = undefined;
  }

  /** Tags that lead to this place. */
  get opening(): string {
    const showing = this.showing === "plaintext" ? "<pre><pre>" : this.showing ? `<${this.showing}>` : "";
    return showing + (this.inDrawing ? "<svg>" : "");
  }
}

/** How much of a text reads the same whatever follows, and the tags that stand for that much. */
export function settledMarkup(markup: string): { length: number; opening: string } {
  const { tokens } = tokensOf(markup);
  const place = new Place();
  for (const token of tokens) place.pass(token);
  const { kind, start = 0, end = 0 } = tokens.at(-1) ?? {};
  // A run of white space or a character reference may go on.
  const length = kind === "text" ? start + markup.slice(start, end).search(/(?:\s|&[#\w]*|<)*$/) : end;
  return { length, opening: place.opening };
}

/** Code or styles that can't be read here may come with these. */
const loadsUnread = ({ name, attributes }: Token): boolean =>
  /^(?:iframe|frame|object|embed|base)$/.test(name) ||
  attributes.some(({ name: key, value }) => key === "rel" && (/stylesheet/i.test(value) || hasHole(value)));

class Reader {
  private readonly markup: string;
  private readonly setting: Setting;
  private readonly notes: Notes;
  private readonly tokens: Token[];
  private readonly place = new Place();
  /** The end tags that surely close an element, with all in it closed already. */
  private readonly closing = new Set<Token>();
  private isInHead: boolean;

  constructor(markup: string, setting: Setting, notes: Notes, tokens: Token[]) {
    this.markup = markup;
    this.setting = setting;
    this.notes = notes;
    this.tokens = tokens;
    this.isInHead = setting.isPage === true;
    let open: Token[] = [];
    for (const token of tokens) {
      const { kind, name, closesItself } = token;
      // A block would close a paragraph by itself, and an unknown text may hold one.
      const mayClose = kind === "text" ? this.textOf(token).includes(TEXT_HOLE) : BLOCK.test(name);
      if (mayClose && kind !== "end" && open.some((one) => /^(?:p|li|d[td]|h\d)$/.test(one.name))) open = [];
      if (kind === "start" && !EMPTY.test(name) && !(closesItself && DRAWING.test(name))) open.push(token);
      if (kind !== "end") continue;
      if (open.pop()?.name === name) this.closing.add(token);
      else open = [];
    }
  }

  read(isLast: boolean): void {
    for (const [index, token] of this.tokens.entries()) {
      if (token.kind === "start") this.readTag(token);
      else if (token.kind === "comment") this.readComment(token);
      else if (token.rawIn) this.readRaw(token, token.rawIn);
      else if (token.kind === "text") this.readText(token, this.tokens[index - 1], this.tokens[index + 1]);
      else if (!this.setting.isXml) this.readEndTag(token, index, isLast);
      this.place.pass(token);
      this.isInHead &&= token.rawIn !== undefined || /^(?:html|head|title|meta|link|style)$/.test(token.name);
    }
  }

  private textOf({ start, end }: Pick<Token, "start" | "end">): string {
    return this.markup.slice(start, end);
  }

  private readComment(token: Token): void {
    const { view } = this.setting;
    const text = this.textOf(token);
    // It may be all that keeps two characters from making a tag or a reference.
    const separates = /(?:<|&[#\w]*)$/.test(this.markup.slice(Math.max(0, token.start - 40), token.start));
    if (!view.nodes && !this.place.showing && !separates && text.startsWith("<!--") && !hasHole(text))
      this.notes.change("page-spaces", token.start, text, "");
  }

  private readRaw(token: Token, { name, attributes }: Token): void {
    const { view } = this.setting;
    const text = this.textOf(token);
    const notes = this.notes.at(token.start);
    // In a drawing these hold tags and references, and elsewhere they don't.
    const isUnsure = /<[a-z!/]|&[#\w]+;/i.test(text) && (this.place.inDrawing || !this.setting.isPage);
    if (name !== "style") return;
    const isRead = view.sheetTexts || (view.text && (!this.isInHead || attributes.length > 0));
    const isOther = attributes.some(({ name: key, value }) => key === "type" && value !== "text/css");
    if (isUnsure) notes.anyName(0, "spelling");
    readSheet(text, isRead || isOther || isUnsure ? notes.frozen("read") : notes);
  }

  private readText(token: Token, before: Token | undefined, after: Token | undefined): void {
    const { view, keepsBreaks } = this.setting;
    const { inDrawing, showing } = this.place;
    if (view.text || showing || (view.showsSpace && !inDrawing)) return;
    const text = this.textOf(token);
    const hasEdges = !view.restyles && !view.inserts;
    const startsLine = hasEdges && before?.kind === "start" && SURE_BLOCK.test(before.name);
    const endsLine =
      hasEdges && !view.appends && after && this.closing.has(after) && SURE_BLOCK.test(after.name);
    // What stands between the tags of a drawing shows nothing, unless a hole ends the drawing.
    const isUnshown = inDrawing && !/\S/.test(text);
    for (const { 0: run, index } of text.matchAll(/[ \t\n\r]+/g)) {
      const isAtEnd = index + run.length === text.length && endsLine;
      const lineBreak = keepsBreaks ? run.search(/[\n\r]/) : -1;
      const start = token.start + index;
      if (isUnshown) this.notes.dropSpace(start, run);
      else if (view.showsSpace) continue;
      else if ((index === 0 && startsLine) || isAtEnd) this.notes.dropSpace(start, run);
      else this.notes.dropSpace(start, run, Math.max(0, lineBreak), lineBreak < 0 ? " " : "\n");
    }
    this.place.inDrawing &&= !text.includes(TEXT_HOLE);
  }

  private readTag(tag: Token): void {
    const { attributes } = tag;
    if (loadsUnread(tag)) this.notes.anyName(tag.start, "unread");
    // An unknown text outside quotes may hold more attributes, or end the tag.
    const isLoose = [tag.name, ...attributes.map((one) => one.name + (one.quote ? "" : one.written))].some(
      (text) => text.includes(TEXT_HOLE),
    );
    if (isLoose) this.notes.anyName(tag.start, "spelling");
    const notes = isLoose ? this.notes.frozen() : this.notes;
    let at = tag.start + 1 + tag.name.length;
    for (const attribute of attributes) {
      const gap = this.markup.slice(at, attribute.start);
      if (/^[ \t\n\r]+$/.test(gap)) notes.dropSpace(at, gap, 0);
      this.readValue(tag, attribute, notes);
      at = attribute.end;
    }
    const [, gap, slash] = /^([ \t\n\r]*)(\/?)>$/.exec(this.markup.slice(at, tag.end)) ?? [];
    if (gap === undefined) return;
    const last = attributes.at(-1);
    // A slash would be taken for the end of a bare value.
    notes.dropSpace(at, gap, slash && last && !last.quote ? 0 : -1);
    // Any other may stand in a drawing, where the slash closes it.
    if (slash && /^(?:br|hr|img)$/.test(tag.name) && !this.setting.isXml)
      notes.change("page-spaces", tag.end - 2, slash, "");
  }

  private readValue(tag: Token, attribute: Attribute, notes: Notes): void {
    const { view, isXml } = this.setting;
    const { name, value, written, writtenAt, quote, start, end } = attribute;
    const isRead = isAttributeRead(view, name);
    if (isIdle(tag.name, name) && !isXml && !isRead && quote && !hasHole(written)) {
      notes.change("page-values", start, this.textOf(attribute), "");
      return;
    }
    const inner = notes.at(writtenAt);
    // A bare value can't take a space, nor be empty.
    const own = isRead || !quote ? inner.frozen() : inner;
    if (value === written.replace(/\r\n?/g, "\n")) readAttribute(tag.name, name, written, own);
    else readAttribute(tag.name, name, value, inner.frozen("spelling"));
    const next = this.markup[end];
    if (quote && !isXml && /^[^\s"'<=>`&]+$/.test(written) && !hasHole(written) && /[\s>]/.test(next)) {
      const isBeforeSlash = /^\s*\/>/.test(this.markup.slice(end, tag.end));
      if (!isBeforeSlash) notes.change("page-quotes", writtenAt - 1, quote + written + quote, written);
    }
  }

  private readEndTag(tag: Token, index: number, isLast: boolean): void {
    const rest = this.tokens.slice(index, index + MOST_CLOSERS);
    const endsText =
      isLast && rest.at(-1)?.end === this.markup.length && rest.every((token) => this.closing.has(token));
    const { kind, name } = rest[1] ?? {};
    const isImplied =
      this.closing.has(tag) &&
      kind === "start" &&
      name === tag.name &&
      /^(?:p|li|d[td]|t[rdh]|option)$/.test(name);
    if ((endsText && !RAW.test(tag.name)) || isImplied)
      this.notes.change("page-end-tags", tag.start, this.textOf(tag), "");
  }
}

/** Unless `isLast`, more of the same markup may follow. */
export function readMarkup(markup: string, setting: Setting, notes: Notes, isLast = true): void {
  const { tokens, settled } = tokensOf(markup);
  // A tag whose name isn't known may be any element's.
  const hasUnknownTag = markup.includes(`<${TEXT_HOLE}`) || markup.includes(`</${TEXT_HOLE}`);
  if (hasUnknownTag || settled < markup.length) notes.anyName(0, "spelling");
  notes.all.isOpen ||= hasUnknownTag;
  new Reader(markup, setting, notes, tokens).read(isLast);
}
