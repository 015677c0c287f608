import type { Site } from "./site.ts";

export const BROWSER_NAMES = ["chromium", "firefox"] as const;

export type BrowserName = (typeof BROWSER_NAMES)[number];

/** What one browser compared, and how long the two took in it. Times are milliseconds on the real clock. */
export interface Timing {
  browser: BrowserName;
  /** How many frames were compared. */
  frames: number;
  /** What a frame of the source takes, and of the result. 0 where it could not be timed. */
  sourceFrame: number;
  resultFrame: number;
  /** How much longer than the source the result takes to start. */
  unpack: number;
}

/** PNGs of the same frame of both. */
export interface Pictures {
  browser: BrowserName;
  seconds: number;
  source: Uint8Array;
  result: Uint8Array;
}

/** A script of the page, with the offsets of the parts that ran. */
export interface ScriptRun {
  text: string;
  ranges: { start: number; end: number }[];
  /** The page made it, as a packed game makes its own code. */
  isFromString?: boolean;
}

/** A character of a script of the page. */
export interface ScriptPlace {
  text: string;
  offset: number;
}

/** The first uncaught error of the source, which the result has too. */
export interface Thrown {
  message: string;
  /** The frame of the replay by which it had come. */
  frame: number;
  place?: ScriptPlace;
}

export interface Difference {
  browser: BrowserName;
  /** One sentence on the first thing that differs. */
  message: string;
  /** An uncaught error of the source's, where the result has fewer. */
  sourceError?: string;
}

export interface VerifierOptions {
  browsers?: BrowserName[];
  /** Ends the browsers. What they had not finished is reported as not verified. */
  signal?: AbortSignal;
  /** The steps of the project's own input. */
  input?: string[];
  /** Whether a verdict has `pictures`. */
  pictures?: boolean;
  /** About how long a verification may take in one browser. */
  seconds?: number;
}

export interface Verdict {
  /** The browsers in which the result behaves like its source. Empty when there is a difference. */
  verified: BrowserName[];
  difference?: Difference;
  /** A line for each reason that a browser gave no answer, with what to do about it. */
  notes: string[];
  timings: Timing[];
  pictures?: Pictures[];
  /** The files beside its page that the source was given, and that the result asked for and lacks. */
  missing?: string[];
  /** What ran of the source. Only Chromium tells. */
  scripts?: ScriptRun[];
  thrown?: Thrown;
}

/** Keeps its browsers open and remembers each source's replay, so further checks of a source are quick. */
export interface Verifier {
  /** `browsers` narrows the check, as a search for the rewrite at fault wants. */
  verify(source: Site, result: Site, browsers?: BrowserName[]): Promise<Verdict>;
  close(): Promise<void>;
}
