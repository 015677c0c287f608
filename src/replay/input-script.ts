// The user's part in a replay: a list of steps such as "hold ArrowRight 1.5", turned into cues for the harness.
import { keyNamed, NAMED_KEYS } from "./keys.ts";
import { type Cue, FRAMES_PER_SECOND, type Key, VIEWPORT } from "./protocol.ts";
import { CENTRE, type Point, PRESS_FRAMES, Timeline } from "./timeline.ts";

const LONGEST_SCRIPT_SECONDS = 600;

/** The first frame is left alone, to show the program untouched. */
const FIRST_FRAME = 2;

/** What the user does where nothing else is said. It lasts for the first ten seconds. */
export const USUAL_INPUT = ["roam 9.95"];

const ROAM_KEYS = "ArrowRight Space ArrowUp ArrowLeft ArrowDown Enter d w a s".split(" ");
const ROAM_KEY_FRAMES = 10;
const ROAM_CLICK_FRAMES = 45;

/** A step that makes no sense. The message says what would. */
class StepError extends Error {
  override readonly name = "StepError";
}

function click(timeline: Timeline, place: string[]): void {
  if (place.length === 0) timeline.moveTo(CENTRE);
  else if (/^[-\d]/.test(place[0])) timeline.moveTo(pointOf(place));
  else timeline.add({ action: "find", selector: place.join(" ") });
  timeline.add({ action: "down" }, { action: "up" });
  timeline.wait(PRESS_FRAMES);
}

/** A pointer that sweeps the window from its centre, clicks, and each of the usual keys in turn. */
function roam(timeline: Timeline, frames: number): void {
  const sweep = (size: number, angle: number): number => size * (0.5 + 0.48 * Math.sin(-angle));
  for (let step = 0; step < frames; step++, timeline.wait(1)) {
    const isLast = step === frames - 1;
    timeline.moveTo([sweep(VIEWPORT.width, step / 19), sweep(VIEWPORT.height, step / 14)]);
    // The first click is over at once, so that the shortest replay has one. Later ones drag a little.
    const sinceClick = step % ROAM_CLICK_FRAMES;
    const dragFrames = step < ROAM_CLICK_FRAMES ? 0 : 5;
    if (sinceClick === 0) timeline.add({ action: "down" });
    if (sinceClick === dragFrames || (isLast && sinceClick < dragFrames)) timeline.add({ action: "up" });

    const keys = keysOf(ROAM_KEYS[Math.floor(step / ROAM_KEY_FRAMES) % ROAM_KEYS.length]);
    const sinceKey = step % ROAM_KEY_FRAMES;
    const keyFrames = ROAM_KEY_FRAMES - 2;
    if (sinceKey === 0) timeline.keys("keydown", keys);
    if (sinceKey === keyFrames || (isLast && sinceKey < keyFrames)) timeline.keys("keyup", keys);
  }
}

interface Verb {
  usage: string;
  /** How many words may follow. Any number, if not given. */
  counts?: number[];
  add(timeline: Timeline, words: string[]): void;
}

const VERBS: Verb[] = [
  {
    usage: "wait SECONDS",
    counts: [1],
    add: (timeline, [seconds]) => timeline.wait(framesOf(seconds)),
  },
  { usage: "press KEY", counts: [1], add: (timeline, [key]) => timeline.hold(keysOf(key), PRESS_FRAMES) },
  {
    usage: "hold KEY SECONDS",
    counts: [2],
    add: (timeline, [key, seconds]) => timeline.hold(keysOf(key), framesOf(seconds)),
  },
  { usage: "down KEY", counts: [1], add: (timeline, [key]) => timeline.keys("keydown", keysOf(key)) },
  { usage: "up KEY", counts: [1], add: (timeline, [key]) => timeline.keys("keyup", keysOf(key)) },
  { usage: "move X Y", counts: [2], add: (timeline, place) => timeline.moveTo(pointOf(place)) },
  { usage: "click [X Y | SELECTOR]", add: click },
  {
    usage: "drag X Y X Y SECONDS",
    counts: [5],
    add: (timeline, words) =>
      timeline.drag(pointOf(words.slice(0, 2)), pointOf(words.slice(2, 4)), framesOf(words[4])),
  },
  { usage: "roam SECONDS", counts: [1], add: (timeline, [seconds]) => roam(timeline, framesOf(seconds)) },
];

export interface InputScript {
  cues: Cue[];
  /** The frame in which the last step is over. */
  frames: number;
}

/** Throws on a step that makes no sense, which `faultIn` tells of beforehand. */
export function compileInput(steps: string[]): InputScript {
  const timeline = new Timeline(FIRST_FRAME);
  for (const step of steps) {
    const [name, ...words] = step.trim().split(/\s+/);
    const verb = VERBS.find(({ usage }) => usage.split(" ")[0] === name.toLowerCase());
    if (!verb || verb.counts?.includes(words.length) === false) {
      const usages = (verb ? [verb] : VERBS).map(({ usage }) => usage);
      throw new StepError(`${JSON.stringify(step)} is not a step. Write: ${usages.join(", ")}.`);
    }
    verb.add(timeline, words);
    if (timeline.frame > FIRST_FRAME + LONGEST_SCRIPT_SECONDS * FRAMES_PER_SECOND) throw tooLong();
  }
  return { cues: timeline.cues, frames: timeline.frame };
}

/** What is wrong with the steps, if anything. */
export function faultIn(steps: string[]): string | undefined {
  try {
    compileInput(steps);
    return undefined;
  } catch (error) {
    if (error instanceof StepError) return error.message;
    throw error;
  }
}

function tooLong(): StepError {
  return new StepError(`The input may last at most ${LONGEST_SCRIPT_SECONDS} seconds.`);
}

function framesOf(word: string): number {
  const seconds = Number(word);
  if (!(seconds > 0)) throw new StepError(`${JSON.stringify(word)} is not a number of seconds above 0.`);
  if (seconds > LONGEST_SCRIPT_SECONDS) throw tooLong();
  return Math.max(1, Math.round(seconds * FRAMES_PER_SECOND));
}

function pointOf(words: string[]): Point {
  const [x, y] = words.map(Number);
  const { width, height } = VIEWPORT;
  if (words.length === 2 && x >= 0 && x < width && y >= 0 && y < height) return [x, y];
  throw new StepError(
    `${JSON.stringify(words.join(" "))} is not a point in a window of ${width} by ${height}.`,
  );
}

function keysOf(names: string): Key[] {
  return names.split("+").map((name) => {
    const key = keyNamed(name);
    if (key) return key;
    const known = NAMED_KEYS.map(([character, code]) => character.trim() || code);
    throw new StepError(`Unknown key ${JSON.stringify(name)}. Use a letter, a digit, ${known.join(", ")}.`);
  });
}
