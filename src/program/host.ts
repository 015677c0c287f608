/** What a host's global holds. The optimiser knows what the members of each can do. */
export type HostValue =
  | "canvas"
  | "context2d"
  | "webgl"
  | "body"
  | "document"
  | "number"
  | "math"
  | "sin"
  | "cos"
  | "tan"
  | "unknown";

/** A script that the host loads before the program, and that shares the window with it. */
export interface Library {
  /** Where the host's page loads it from. */
  address: string;
  /** The same file in an npm package. */
  file: string;
  /** The program's globals that it calls. It looks for them when the page has loaded. */
  calls: string[];
  /** The globals that it may write and read at any time. It touches no others. */
  defines: string[];
}

/** What a contest's page does for the program in it. */
export interface Host {
  /** The globals that the host gives the program. Nothing of ours may overwrite them. */
  globals: Record<string, HostValue>;
  /** `frame` is Dwitter's way: the text is the body of a function of `t`, run again for each frame. */
  runs: "once" | "frame";
  library?: Library;
  /** The entry is a whole page, with no host around it. */
  takesPages?: boolean;
  /** The program runs in a worker or a worklet. A module has to be strict, and only the globals that it `has` are sure. */
  thread?: { isModule: boolean; has: string[] };
}
