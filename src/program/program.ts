import type { Page } from "../packers/packer.ts";
import type { Site } from "../platform/site.ts";
import type { Edit } from "../text/edit.ts";
import type { Position } from "../text/input-error.ts";
import type { Span } from "../text/spans.ts";
import type { TextFile } from "../text/text-file.ts";
import type { ApartScript } from "./apart.ts";
import type { Mark, Values } from "./marks.ts";
import type { View } from "./view.ts";

/** The whole program as one piece of JavaScript. Plain data but for `original`, which no worker is sent. */
export interface Program {
  /** Types stripped and imports resolved, nothing else changed. It parses, and has no `import` or `export` statement. */
  code: string;
  /** A module's top-level names are never globals, its `this` is undefined, and it may `await` at the top level. */
  kind: "script" | "module";
  /** Offsets in `code` that lie in the head of a function marked `@hot`. */
  hot: number[];
  /** Present when the entry is an HTML page. */
  page?: Page;
  /** What all the scripts of that page could tell about it. */
  view?: View;
  /** The base64 of the PNGs in `code` and `page` that are only ever shown. */
  pictures?: string[];
  /** The string literals of `code` whose language the author has told, by a file's extension or a tag. */
  embedded?: EmbeddedText[];
  /** `code` is not JavaScript at all, but the one text in `embedded`. */
  isAlone?: boolean;
  /** The entry is a dweet that ends its own function. `code` has it between `FRAME_HEAD` and `FRAME_END`. */
  closesFrame?: boolean;
  /** The numbers of `code` and its shaders that may be given other values. */
  marks?: Mark[];
  /** What the compiler is to read in place of some of those in `code`. */
  values?: Values;
  /** And in place of other stretches of `code`. */
  edits?: Edit[];
  /** What the author wrote, after these rounds of edits to `code`. Missing for a shader. */
  original?(rounds?: Edit[][]): Original;
}

/** What `--disable` calls the moving of a text from a `<script type>` of the page into the program. */
export const DATA_SCRIPTS = "data-scripts";

/** What Dwitter puts around a dweet that is no function's body. Its own statements come first, so no string is a directive. */
export const FRAME_HEAD = "function u(t){;";
export const FRAME_END = "\n}";

/** An entry and its folder as a browser can run them, with nothing translated that it could run as it is. */
export interface Original extends Required<Pick<Site, "files" | "beside">> {
  scripts: OriginalScript[];
  /** The address of a script entry that is a module, and runs as written. */
  module?: string;
  /** A position that a script's `locate` gives, as the author knows it. */
  place(position: Position | undefined): Position | undefined;
}

/** The translation of one script. No asset is in it, and no other script. */
export interface OriginalScript extends Pick<Source, "code" | "kind" | "locate"> {
  /** The author's texts that run in its place. */
  asWritten?: TextFile[];
}

export interface EmbeddedText {
  /** The `name` of its `Language`. */
  language: string;
  /** Names it in decisions. */
  label: string;
  /** Checked, and with its includes written out. */
  text: string;
  /** The offset in `code` before its first character. */
  at: number;
  /** What the compiler is to read in place of the numbers at these offsets of `text`. */
  numbers?: Record<number, string>;
}

export interface Source extends Program {
  /** Where the author wrote the character at this offset of `code`. */
  locate(offset: number): Position | undefined;
  /** The scripts of its page that are no part of it. */
  apart?: ApartScript[];
  /** The names of the files that were taken in only because a load might ask for any. */
  guessed?: string[];
  /** The addresses of the scripts and modules that it goes on loading from elsewhere. */
  outside?: string[];
  /** Every file that was read, for `--watch` and so that no output overwrites one. */
  files: string[];
  /** The texts that went in, the kit's too, as they were read. */
  texts(): TextFile[];
}

/** What reading an entry gives, before it is known which files that took. */
export type Translated = Omit<Source, "files" | "texts"> & {
  /** Which script each stretch of `code` came from. */
  spans?: Span[];
};

/** A program with the way back to what its author wrote. */
export type Located = Program & Pick<Source, "locate">;
