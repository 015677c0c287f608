/** A node of a bootstrap's page: an element, or else a text or a comment. */
export interface PageNode {
  tag?: string;
  id?: string;
  /** As a browser gives it. */
  href?: string;
  data?: string;
  children: PageNode[];
  /** The element whose code runs. */
  isCarrier?: boolean;
}

/** Plain data, for a worker thread. */
export interface DecoderOrder {
  decoder: string;
  /** The names that it declares with `let`, `const` or `class`. */
  lexical: string[];
  /** For a bootstrap, which may read its own file and its page, and finish later. */
  page?: { file: Uint8Array; root: PageNode };
}

/** Text that a decoder handed on. `value` is what it gave to `GIVE`, and `module` the text of a new script element. */
export interface Launched {
  by: "value" | "eval" | "function" | "timer" | "write" | "module";
  text: string;
}

/** What became of one decoder. */
export interface Stage {
  launched: Launched[];
  /** The globals that it leaves, each with an expression for its value if there is one. */
  leftovers: [name: string, expression: string | null][];
  /** Statements for what it did to its canvas. */
  changes: string[];
  /** It read its own file. */
  readsFile: boolean;
  /** It read its payload from the file or from the page's nodes. */
  readsPage: boolean;
  /** Why it did not finish as a mere decoder. */
  fault?: string;
  /** The global that it wanted and that the sandbox lacks. */
  missing?: string;
  isOverLimit?: boolean;
}

export const NOTHING_DONE: Stage = {
  launched: [],
  leftovers: [],
  changes: [],
  readsFile: false,
  readsPage: false,
};

/** Gives a stage for the decoder, and one for each further decoder of a bootstrap. */
export type Decode = (order: DecoderOrder) => Promise<Stage[]>;

/** The function to which a decoder can pass its text. */
export const GIVE = "$bytekilnGive";
