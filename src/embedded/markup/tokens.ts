// Markup as HTML's tokenizer reads it, with the place of everything. It needn't be a whole document.
import { type Token as Parse5, Tokenizer, TokenizerMode } from "parse5";

export interface Attribute {
  name: string;
  /** With its character references read. */
  value: string;
  start: number;
  end: number;
  /** What stands after the `=`, without its quotes. */
  written: string;
  writtenAt: number;
  quote: string;
}

export interface Token {
  kind: "text" | "comment" | "start" | "end";
  start: number;
  end: number;
  /** A tag's, in small letters. */
  name: string;
  attributes: Attribute[];
  closesItself?: boolean;
  /** For a text: the start tag of the element in which nothing is a tag. */
  rawIn?: Token;
}

export const RAW = /^(?:script|style|xmp|iframe|noembed|noframes|noscript|textarea|title)$/;

function attributesOf({ attrs, location }: Parse5.TagToken, markup: string): Attribute[] {
  return attrs.flatMap(({ name, value }) => {
    const start = location?.attrs?.[name].startOffset ?? 0;
    // The tokenizer's own end is wrong for one that touches the next.
    const [whole, head, ...values] =
      /^(.[^ \t\n\f\r/>=]*(?:[ \t\n\f\r]*=[ \t\n\f\r]*)?)(?:(?<=.=[ \t\n\f\r]*)(?:"([^"]*)"|'([^']*)'|([^ \t\n\f\r>]*)))?/s.exec(
        markup.slice(start, location?.endOffset),
      ) ?? [""];
    const quote = ['"', "'"][values.findIndex((one) => one !== undefined)] ?? "";
    const writtenAt = start + head.length + quote.length;
    return { name, value, start, end: start + whole.length, written: values.join(""), writtenAt, quote };
  });
}

/** The tokens, and the offset from which the text is an unfinished tag, comment or raw element, if it ends in one. */
export function tokensOf(markup: string): { tokens: Token[]; settled: number } {
  const tokens: Token[] = [];
  let raw: Token | undefined;
  let isCutShort = false;
  const addText = (end: number): void => {
    const start = tokens.at(-1)?.end ?? 0;
    if (end > start) tokens.push({ kind: "text", start, end, name: "", attributes: [], rawIn: raw });
  };
  const add = (kind: Token["kind"], place: Parse5.Location | null, tag?: Parse5.TagToken): void => {
    if (!place || isCutShort || markup[place.endOffset - 1] !== ">") return;
    addText(place.startOffset);
    const token: Token = {
      kind,
      start: place.startOffset,
      end: place.endOffset,
      name: tag?.tagName ?? "",
      attributes: tag ? attributesOf(tag, markup) : [],
      closesItself: tag?.selfClosing,
    };
    tokens.push(token);
    raw = kind === "start" && (RAW.test(token.name) || token.name === "plaintext") ? token : undefined;
    if (raw) tokenizer.state = raw.name === "script" ? TokenizerMode.SCRIPT_DATA : TokenizerMode.RAWTEXT;
  };
  const ignore = (): void => {};
  const tokenizer = new Tokenizer(
    { sourceCodeLocationInfo: true },
    {
      onStartTag: (tag) => add("start", tag.location, tag),
      onEndTag: (tag) => add("end", tag.location, tag),
      onComment: ({ location }) => add("comment", location),
      onDoctype: ({ location }) => add("comment", location),
      onParseError: ({ code }) => (isCutShort ||= code.startsWith("eof-")),
      onEof: ignore,
      onCharacter: ignore,
      onNullCharacter: ignore,
      onWhitespaceCharacter: ignore,
    },
  );
  tokenizer.write(markup, true);
  if (raw) return { tokens: tokens.slice(0, -1), settled: raw.start };
  const start = tokens.at(-1)?.end ?? 0;
  const open = markup.slice(start).search(/<(?:[a-z!/?]|$)/i);
  const settled = open < 0 ? markup.length : start + open;
  addText(settled);
  return { tokens, settled };
}
