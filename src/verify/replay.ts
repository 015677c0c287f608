// What the harness in the page and the code that drives it say to each other. All of it is plain JSON.

/** The one property of `window` that the harness adds. It is hidden, and no identifier can spell it. */
export const HARNESS_KEY = "bytekiln replay";

export const FRAMES_PER_SECOND = 60;

export const FULL_FRAMES = 10 * FRAMES_PER_SECOND;

/** After the steady frames the clock leaps to these seconds, a frame each, to reach late scenes and timers. */
export const LEAP_SECONDS = [15, 30, 60, 120];

export interface Plan {
  frames: number;
  /** How many of `LEAP_SECONDS` follow. */
  leaps: number;
  /** Real milliseconds after which a slow program gets no more frames. */
  budget?: number;
  /** How many timers belong to a bootstrap, and so run before the clock starts. */
  startTurns?: number;
}

export interface Picture {
  hash: string;
  /** `unreadable` is a canvas that an image from disk has tainted. */
  content: "drawn" | "blank" | "unreadable";
}

/** An element, an attribute, a text, a stored value or the pixels of a canvas. */
export interface Fact {
  text: string;
  depth: number;
  /** It stood in the file's own markup and shows no text, so it may be a bootstrap's. */
  optional: boolean;
  picture?: Picture;
}

export interface Moment {
  frame: number;
  seconds: number;
  facts: Fact[];
}

/** Something that a program says other than by the page: a log line, a dialog, a sound that it starts. */
export interface Utterance {
  frame: number;
  /** The console's method, or the like. */
  channel: string;
  text: string;
}

/** Web Audio's output as base64 of 16-bit samples, in which `SAMPLE_SCALE` stands for full volume. */
export interface Track {
  sampleRate: number;
  channels: string[];
}

/** Leaves headroom, so that differences above full volume show too. */
export const SAMPLE_SCALE = 8192;

export interface Recording {
  frames: number;
  leaps: number;
  utterances: Utterance[];
  moments: Moment[];
  /** Base64 RGBA of the WebGL pictures, by hash. */
  pixels: Record<string, string>;
  sounds: Utterance[];
  tracks: Track[];
  /** When the clock started, all that the page had done was set one timer, which a bootstrap might have. */
  mayBeUnpacking: boolean;
  /** Real milliseconds until the clock started, and for a frame. */
  startTime: number;
  frameTime: number;
}

export interface Replay extends Recording {
  /** The console's lines. */
  logs: string[];
  /** The kinds of uncaught errors and rejections. */
  errors: string[];
  /** What the browser said of the first one. Never compared. */
  firstError?: string;
  /** A PNG of the last frame, where asked for. */
  screenshot?: Uint8Array;
}
