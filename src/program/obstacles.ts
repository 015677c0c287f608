/** Why the analysis had to say no, and where. */
export interface Cause {
  /** An offset in the program's code, or -1 for code that is not the program's. */
  at: number;
  how:
    | "escapes"
    | "computed"
    | "listed"
    | "named"
    | "global"
    | "exported"
    | "inspected"
    | "code"
    | "with"
    | "tangled"
    | "read"
    | "asked"
    | "composed"
    | "linked"
    | "shown"
    | "decoded"
    | "unparsed";
  /** The built-in that was called there. For `unparsed`, what is wrong with the text, to follow "has a string that". */
  by?: string;
}

/** What one cause has kept as it was written. */
export interface Kept {
  cause: Cause;
  /** Of properties and variables. */
  names: string[];
  /** The offsets of functions and classes. */
  functions: number[];
  /** Of classes, ids and keyframes. */
  pageNames?: string[];
  /** The strings of one embedded language. */
  texts?: { language: string; texts: string[] };
}
