// The heat map as plain JSON. Offsets count UTF-16 units, and costs are in the target's unit.

/** A stretch of a text. `end` is past its last character. */
export interface Span {
  start: number;
  end: number;
}

/** How a token is highlighted. */
export type TokenKind = "comment" | "keyword" | "name" | "number" | "string" | "punctuation";

export interface HeatToken extends Span {
  cost: number;
}

export interface HeatFile {
  /** Absolute. */
  path: string;
  /** As it was compiled: LF line ends and no byte order mark. */
  text: string;
  cost: number;
  /** In order. A token that compiled away is not listed. */
  tokens: HeatToken[];
}

/** A stretch of the minified text that comes from one token. */
export interface HeatPiece extends Span {
  cost: number;
  /** Indices into `files` and that file's `tokens`. Both are -1 for text that the compiler wrote. */
  file: number;
  token: number;
}

export interface HeatFunction {
  /** Empty for a file's code outside all functions. */
  name: string;
  /** An index into `files`. */
  file: number;
  /** The offset of its head in that file, and that offset's line, from 1. */
  start: number;
  line: number;
  /** Less the functions inside it. Code that was inlined counts where it was written. */
  cost: number;
}

export interface HeatPhrase {
  text: string;
  /** The offsets in the minified text at which it starts. */
  starts: number[];
}

/** A page's markup, or one or more of the files that it loads. */
export interface PageCost {
  name: string;
  cost: number;
}

/** `size` = `decoder` + `generated` + the costs of `page` + those of `files`, or of their `tokens`, or of `functions`. */
export interface HeatMap {
  size: number;
  /** The decoder and the container. */
  decoder: number;
  /** Costliest first. */
  page: PageCost[];
  /** Code that stands in no file, such as the script that draws a lone shader. */
  generated: number;
  /** Costliest first. Files that compiled away are listed too. */
  files: HeatFile[];
  /** Costliest first. */
  functions: HeatFunction[];
  /** The minified text that was packed. */
  text: string;
  /** They cover `text`, in order. */
  pieces: HeatPiece[];
  /** The packer's dictionary, if it has one, longest saving first. */
  phrases: HeatPhrase[];
}

/** A stretch of a source file. */
export interface Place extends Span {
  path: string;
  line: number;
}

/** A change that would make the file smaller. `saves` was measured by building with it. */
export interface Advice {
  kind: "repeat" | "about" | "round" | "fragile";
  /** A plain sentence. */
  message: string;
  saves: number;
  /** What to look at. The first is the one to change. */
  places: Place[];
  /** What to write in the first place's stead. */
  replacement?: string;
  /** For `fragile`: what `--allow` takes. */
  allow?: string;
}
