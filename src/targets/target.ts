import type { Packer } from "../packers/packer.ts";
import type { Program } from "../source/source.ts";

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

/** Files as a browser is given them. It opens `index.html`. */
export interface Site {
  files: Record<string, { bytes: Uint8Array; headers?: Record<string, string> }>;
  /** `disk-with-access` is Chromium's `--allow-file-access-from-files`. */
  via: "http" | "disk" | "disk-with-access";
  /** Over `http`: any other file that the page asks for, by its path from the page. The author's folder, for a source. */
  beside?(path: string): Promise<Uint8Array | undefined>;
  /** It is served over `http`, and should start from disk as well. */
  alsoFromDisk?: boolean;
  /** What the contest's rules don't allow an entry to do. */
  forbids?: ("console errors" | "localStorage.clear")[];
  /** A script that runs before the page's own, such as the engine that calls what `--keep` names. */
  prelude?: string;
}

export interface Target {
  name: string;
  budget: number;
  unit: "bytes" | "characters";
  /** Of the finished file, with its dot. */
  extension: string;
  /** The globals that the host gives the program. Nothing of ours may overwrite them. */
  globals: Record<string, HostValue>;
  /** `frame` is Dwitter's way: the text is the body of a function of `t`, run again for each frame. */
  runs: "once" | "frame";
  /** The host runs the entry with a global `eval`, once the page has loaded. */
  evalsAfterLoad?: boolean;
  /** Whether an HTML entry can be built. */
  takesPages: boolean;
  /** A line for the result on how the file has to be opened, where that isn't plain. */
  howToOpen?: string;
  packers: Packer[];
  measure(file: Uint8Array): number;
  /** The finished file in its host. */
  hostFile(file: Uint8Array): Site;
  /** The unpacked source in the same host, run as the script or module that it is. A page comes with its folder. */
  hostSource(program: Program): Site;
}
