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

/** What a contest's page does for the program in it. */
export interface Host {
  /** The globals that the host gives the program. Nothing of ours may overwrite them. */
  globals: Record<string, HostValue>;
  /** `frame` is Dwitter's way: the text is the body of a function of `t`, run again for each frame. */
  runs: "once" | "frame";
}
