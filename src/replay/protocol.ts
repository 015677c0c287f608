// What the harness in the page and the code that drives it say to each other. All of it is plain JSON.

/** The one property of `window` that the harness adds. It is hidden, and no identifier can spell it. */
export const HARNESS_KEY = "bytekiln replay";

/** Starts a line of the browser's own console that holds an `Alarm` as JSON. */
export const ALARM_MARK = `${HARNESS_KEY}: `;

export type Alarm = { kind: "error"; message: string } | { kind: "wants WebGPU" };

export const NO_WEBGPU = "The demo needs WebGPU, which this browser does not have.";

export const VIEWPORT = { width: 800, height: 600 };

/** The JS1024 shim holds an entry with sound back until this is pressed. */
export const START_BUTTON = 'button.play[onclick*="entry" i]';

export const FRAMES_PER_SECOND = 60;

export const FULL_FRAMES = 10 * FRAMES_PER_SECOND;

/** At the end the clock leaps on by these seconds, a frame each, to reach late scenes and timers. */
export const LEAP_SECONDS = [5, 15, 30, 60];

export type Key = [key: string, code: string, keyCode: number];

/** Something that happens at the pointer or to the window, and needs no more words. */
export type Signal = "dblclick" | "wheelup" | "wheeldown" | "resize" | "blur" | "focus";

/** One thing that the user does. Points are in a window of `VIEWPORT`, and `find` moves to an element. */
export type Action =
  | { action: "move" | "touchstart" | "touchmove" | "touchend"; x: number; y: number }
  | { action: "find"; selector: string }
  /** The page, by so many pixels. */
  | { action: "scroll"; x: number; y: number }
  | { action: "down" | "up"; isRight?: boolean }
  | { action: "keydown" | "keyup"; key: Key }
  | { action: "signal"; signal: Signal }
  /** Into the field that has the focus. */
  | { action: "fill"; text: string }
  | { action: "gamepad"; axes: number[]; buttons: number[] }
  /** This frame comes so many seconds late. */
  | { action: "leap"; seconds: number };

export type Cue = { frame: number } & Action;

/** Base64 of 16-bit samples, left and right in turn. */
export interface Mixdown {
  sampleRate: number;
  samples: string;
}

/** How much of its pixels one WebGL program or WebGPU pipeline draws, so that a heavy one fits in the time. */
export interface Gauge {
  /** How many trial draws it took to tell. They leave their mark, so every replay repeats them. */
  trials: number;
  /** From 0 to 1: in an ordinary frame, and in one that is looked at. */
  usual: number;
  looked: number;
}

/** Given to the harness before the page's own code runs. */
export interface Setup {
  /** Web Audio is kept up to this second, and given from that one on. */
  soundSeconds?: number;
  soundFrom?: number;
  /** What `localStorage` starts with. */
  storage?: [key: string, value: string][];
  /** The page is known to ask for WebGPU. */
  webgpu?: boolean;
  /** Only another browser has WebGPU, so a page that asks for it is stopped with an alarm. */
  isWebgpuElsewhere?: boolean;
  /** The browser's shader compiler regroups sums, so sound that was read from the GPU is only compared roughly. */
  roundsFreely?: boolean;
  /** Notes the calls of each frame, and draws only the frames that it is asked to. */
  tracing?: {
    /** Real milliseconds that one shader's draw may take in a frame that is looked at. */
    longestDraw: number;
    /** Those of an earlier replay, for the programs in the order of their first use. */
    gauges?: (Gauge | null)[];
  };
}

/** The frames that are drawn and pictured. */
export interface Painting {
  /** Left out, it is all of them in a page that draws with WebGL or WebGPU, whose shaders no call shows, and otherwise none. */
  frames?: number[];
  /** Real milliseconds that each of them may take on average. Frames are passed over to keep to it. */
  allowance?: number;
}

/** Some frames to play. The harness reports back after about a second, and may be asked for the rest. */
export interface Stretch {
  to: number;
  cues: Cue[];
  painting?: Painting;
  /** The page will be looked at in frame `to`, which is therefore drawn. */
  endsInLook?: boolean;
  /** Real milliseconds after which it reports back. */
  within?: number;
}

/** What stands at `HARNESS_KEY`. A page is begun, and then either played or rolled. */
export interface Harness {
  prepare(setup: Setup): void;
  /** `startTurns` timers belong to a bootstrap, and so run before the clock starts. */
  begin(startTurns: number, cues: Cue[]): Promise<Start>;
  play(stretch: Stretch): Promise<Progress>;
  /** A shaded picture is kept pixel by pixel if `inFull`, and otherwise as the means of small squares. */
  look(inFull: boolean): Moment;
  offers(): Offers;
  finish(): Promise<Ending>;
  /** Plays on towards a frame, for about a real second at most. Gives the frame that it got to. */
  roll(goal: number, leap: boolean): Promise<number>;
  mixDown(from: number, to: number): Promise<Mixdown | null>;
  notices(): string[];
}

export interface Start {
  /** All that the page has done is set one timer, which a bootstrap might have. */
  mayBeUnpacking: boolean;
  /** Real milliseconds until the clock started. */
  startTime: number;
}

export type ShadingApi = "WebGL" | "WebGPU";

export interface Picture {
  hash: string;
  /** `unreadable` is a canvas that an image from disk has tainted. */
  content: "drawn" | "blank" | "unreadable";
  /** What has shaded it, if anything. */
  api?: ShadingApi;
  /** Of a shaded picture, as base64 of RGBA, since it is compared with a tolerance. */
  pixels?: string;
}

/** An element, an attribute, a text or the pixels of a canvas. */
export interface Fact {
  text: string;
  /** For an attribute with classes, ids or keyframes in it: the same, with what each name does in place of the name. */
  meaning?: string;
  depth: number;
  /** It stood in the file's own markup and shows no text, so it may be a bootstrap's. */
  optional: boolean;
  /** It is a text of the file's own markup, shown or not. */
  isParsed?: boolean;
  picture?: Picture;
}

/** The whole page in one frame. */
export interface Moment {
  frame: number;
  seconds: number;
  facts: Fact[];
  /** A PNG of the window. */
  screenshot?: Uint8Array;
  /** It changed while the virtual clock stood still. */
  isRestless?: boolean;
}

/** The canvases that show something, in a frame that was drawn. */
export interface Glimpse {
  frame: number;
  pictures: Picture[];
}

/** Hashes of one frame's calls. Where they are equal, the same was drawn, changed in the page and played. */
export type Trace = [drawing: number, page: number, sound: number, webgl: number];

/** Something that a program does other than by the page: a log line, a stored value, a sound that it starts. */
export interface Utterance {
  frame: number;
  /** The console's method, or the like. */
  channel: string;
  text: string;
  /** Of a sound that is compared roughly: some of its samples, as in a track. */
  samples?: string;
}

export interface Journal {
  /** The console, dialogs and the like. */
  utterances: Utterance[];
  sounds: Utterance[];
  /** What outlasts the frame or leaves the page: storage, the address, a cancelled event. */
  effects: Utterance[];
}

/** What has happened since the last report. */
export interface Progress extends Journal {
  frame: number;
  /** One for each frame, from frame 0 on. */
  traces: Trace[];
  glimpses: Glimpse[];
  /** The real milliseconds of each frame. */
  frameTimes: number[];
}

/** A place that may answer a click. */
export interface Spot {
  x: number;
  y: number;
  /** An element that listens or looks like a control, a field, a text or another shape on a canvas. */
  kind: "control" | "field" | "text" | "shape";
  /** The text, or whatever else tells it from the others. */
  label: string;
}

/** What a user could do next. */
export interface Offers {
  /** The kinds of event that something listens for, and "gamepad" if the program asks for one. */
  events: string[];
  spots: Spot[];
  /** For each control outside the window, how far to scroll to have it in the centre. */
  scrolls: { x: number; y: number }[];
  /** The page has asked to be loaded again, or to be left. */
  isOver: boolean;
}

/** Web Audio's output as base64 of 16-bit samples, in which `SAMPLE_SCALE` stands for full volume. */
export interface Track {
  sampleRate: number;
  /** On the virtual clock. */
  start: number;
  channels: string[];
  isRough?: boolean;
}

/** Leaves headroom, so that differences above full volume show too. */
export const SAMPLE_SCALE = 8192;

export interface Ending {
  tracks: Track[];
  gauges: (Gauge | null)[];
  /** As the setup had it in the end. */
  webgpu?: boolean;
  /** The program asked for this, and the browser had none. */
  lacks?: ShadingApi;
  storage: [key: string, value: string][];
}

export interface Look {
  frame: number;
  inFull: boolean;
  hasScreenshot: boolean;
  /** The window is watched for a while, to see whether it moves by the real clock, as a GIF does. */
  dwells?: boolean;
}

/** All that decides how one visit of a page goes, so that another page can be led the same way. */
export interface Course extends Pick<Setup, "storage" | "soundSeconds" | "soundFrom" | "webgpu"> {
  cues: Cue[];
  frames: number;
  looks: Look[];
  painted: number[];
  gauges?: (Gauge | null)[];
}

/** One visit of a page. */
export interface Replay extends Journal, Start, Omit<Ending, "gauges" | "webgpu"> {
  course: Course;
  /** As its site has. */
  hasBootstrap?: boolean;
  hasOwnPlayer?: boolean;
  frames: number;
  traces: Trace[];
  glimpses: Glimpse[];
  moments: Moment[];
  /** Real milliseconds, on average. */
  frameTime: number;
  /** The console's lines. */
  logs: string[];
  /** The kinds of uncaught errors and rejections. */
  errors: string[];
  /** What the browser said of the first one, and the frame by which it had come. Never compared. */
  firstError?: string;
  firstErrorFrame?: number;
  /** The addresses on other sites that the page asked for. */
  outside: string[];
  /** Lines for the author. Never compared. */
  notices: string[];
  /** The files that the page asked for and the site lacks. */
  missing: string[];
}
