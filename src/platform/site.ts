/** Files as a browser is given them. It opens `index.html`. */
export interface Site {
  files: Record<string, { bytes: Uint8Array; headers?: Record<string, string> }>;
  /** `disk-with-access` is Chromium's `--allow-file-access-from-files`. */
  via: "http" | "disk" | "disk-with-access";
  /** Over `http`: any other file that the page asks for, by its path from the page. The author's folder, for a source. */
  beside?(path: string): Promise<Uint8Array | undefined>;
  /** The copy of a script that stays outside. One of the page's own origin is asked for by its path. */
  outside?(address: string): Promise<Uint8Array | undefined>;
  /** It is served over `http`, and should start from disk as well. */
  alsoFromDisk?: boolean;
  /** Its page holds a bootstrap, whose nodes a result of it need not have. */
  hasBootstrap?: boolean;
  /** Its shaders are played by another script than a result's, so their calls to WebGL tell nothing. */
  hasOwnPlayer?: boolean;
  /** What the contest's rules don't allow an entry to do. */
  forbids?: ("console errors" | "localStorage.clear")[];
  /** A script that runs before the page's own, such as the engine that calls what `--keep` names. */
  prelude?: string;
}
