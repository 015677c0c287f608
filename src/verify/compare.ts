import { isDeepStrictEqual } from "node:util";
import {
  type Fact,
  FRAMES_PER_SECOND,
  type Moment,
  type Replay,
  SAMPLE_SCALE,
  type Utterance,
} from "../replay/protocol.ts";
import { compareFacts, comparePictures, compareScreenshots } from "./compare-page.ts";
import { deviation, firstRoughDifference } from "./deviation.ts";
import { quote } from "./quote.ts";

/** Of `SAMPLE_SCALE`. Browsers add a node's inputs up in no fixed order. */
const SAMPLE_TOLERANCE = 2;

/** A PNG's bootstrap leaves a row of pixels on its canvas, which a program paints over in its first frames. */
const FRAMES_TO_CLEAR = 4;

export interface Mismatch {
  sense: Sense;
  /** By which it has shown. */
  frame: number;
  /** One sentence. */
  message: string;
}

export interface Scope {
  /** The first frame that is compared. */
  from?: number;
  ignored?: Sense[];
}

type Found = Omit<Mismatch, "sense"> | undefined;

/** Gives the part of a list that both replays have got to. */
type Within = <Entry extends { frame: number }>(list: Entry[]) => Entry[];

/** The most telling first. */
const SENSES = {
  errors: compareErrors,
  console: (source, result, within) =>
    compareUtterances("The console output", within(source.utterances), within(result.utterances)),
  page: (source, result, within) =>
    earlier(
      compareGlimpses(source, result, within),
      compareMoments(source, result, within, (one, other) => compareFacts(one, other, source.hasBootstrap)),
    ),
  effects: (source, result, within) =>
    compareUtterances("What the page leaves behind", within(source.effects), within(result.effects)),
  requests: compareRequests,
  sounds: (source, result, within) =>
    compareUtterances("The sound", within(source.sounds), within(result.sounds)),
  tracks: compareTracks,
  screenshots: (source, result, within) => compareMoments(source, result, within, compareScreenshots),
} satisfies Record<string, (source: Replay, result: Replay, within: Within) => Found>;

export type Sense = keyof typeof SENSES;

/** The first thing in which two replays of one course differ. The result's may have stopped early. */
export function findMismatch(
  source: Replay,
  result: Replay,
  { from = 0, ignored = [] }: Scope = {},
): Mismatch | undefined {
  const cleared = source.hasBootstrap ? Math.min(FRAMES_TO_CLEAR, source.frames) : 0;
  for (const sense of Object.keys(SENSES) as Sense[]) {
    const first = sense === "page" || sense === "screenshots" ? Math.max(from, cleared) : from;
    const within: Within = (list) => list.filter(({ frame }) => first <= frame && frame <= result.frames);
    const found = ignored.includes(sense) ? undefined : SENSES[sense](source, result, within);
    if (found) return { sense, ...found };
  }
  return undefined;
}

/** Whether there is anything that a wrong build could get wrong. Errors alone don't count. */
export function showsSomething({ utterances, sounds, effects, tracks, moments, glimpses }: Replay): boolean {
  const isShown = ({ picture, optional, text }: Fact) =>
    picture ? picture.content !== "blank" : !optional && !text.startsWith("<canvas");
  return (
    utterances.length + sounds.length + effects.length + tracks.length > 0 ||
    moments.some(({ facts }) => facts.some(isShown)) ||
    glimpses.some(({ pictures }) => pictures.some(({ content }) => content !== "blank"))
  );
}

/** On the virtual clock. */
export function secondsAt({ course }: Replay, frame: number): number {
  const leapt = course.cues.map((cue) => (cue.action === "leap" && cue.frame <= frame ? cue.seconds : 0));
  return leapt.reduce((sum, seconds) => sum + seconds, frame / FRAMES_PER_SECOND);
}

function inFrame(replay: Replay, frame: number, clause: string): Found {
  return { frame, message: `In frame ${frame} (${secondsAt(replay, frame).toFixed(2)} s), ${clause}.` };
}

function earlier(one: Found, other: Found): Found {
  return one && other && other.frame < one.frame ? other : (one ?? other);
}

function compareErrors(source: Replay, result: Replay): Found {
  const [expected, actual] = [countKinds(source.errors), countKinds(result.errors)];
  // Errors have no frames, so of a replay that stopped early only a surplus tells.
  if (expected === actual || (result.frames < source.frames && result.errors.length <= source.errors.length))
    return undefined;
  const first = result.firstError ?? source.firstError;
  const message = `The uncaught errors differ: the source has ${expected}, the result has ${actual} (${quote(first)}).`;
  return { frame: result.frames, message };
}

function countKinds(errors: string[]): string {
  const counts = new Map<string, number>();
  for (const kind of errors.toSorted()) {
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return [...counts].map(([kind, count]) => `${count} ${kind}`).join(" and ") || "none";
}

function samplesOf(base64: string): Int16Array {
  return new Int16Array(Uint8Array.from(Buffer.from(base64, "base64")).buffer);
}

function isAlike(expected?: Utterance, actual?: Utterance): boolean {
  if (!expected?.samples || !actual?.samples) return isDeepStrictEqual(expected, actual);
  return (
    isDeepStrictEqual({ ...expected, samples: "" }, { ...actual, samples: "" }) &&
    firstRoughDifference(samplesOf(expected.samples), samplesOf(actual.samples), SAMPLE_TOLERANCE) < 0
  );
}

function compareUtterances(subject: string, source: Utterance[], result: Utterance[]): Found {
  const longer = source.length > result.length ? source : result;
  const index = longer.findIndex((_, index) => !isAlike(source[index], result[index]));
  if (index < 0) return undefined;
  const [expected, actual] = [source[index], result[index]];
  if (expected?.samples && expected.frame === actual?.frame && expected.text === actual.text)
    return {
      frame: expected.frame,
      message: `${subject} differs: in frame ${expected.frame}, a buffer has other samples.`,
    };
  const show = (own?: Utterance, other?: Utterance) =>
    own ? `${own.channel} ${quote(own.text, other?.text)} in frame ${own.frame}` : "nothing more";
  return {
    frame: Math.min(expected?.frame ?? actual.frame, actual?.frame ?? expected.frame),
    message: `${subject} differs: the source has ${show(expected, actual)}, the result has ${show(actual, expected)}.`,
  };
}

function compareRequests(source: Replay, result: Replay): Found {
  const extra = result.outside.find((address) => !source.outside.includes(address));
  const lacking =
    result.frames === source.frames
      ? source.outside.find((address) => !result.outside.includes(address))
      : undefined;
  const address = extra ?? lacking;
  return address
    ? { frame: result.frames, message: `Only the ${extra ? "result" : "source"} asks for ${quote(address)}.` }
    : undefined;
}

function compareGlimpses(source: Replay, result: Replay, within: Within): Found {
  const actual = new Map(result.glimpses.map(({ frame, pictures }) => [frame, pictures]));
  for (const { frame, pictures } of within(source.glimpses)) {
    const others = actual.get(frame) ?? pictures;
    for (let index = 0; index < Math.max(pictures.length, others.length); index++) {
      const clause = comparePictures(pictures[index], others[index]);
      if (clause) return inFrame(source, frame, clause);
    }
  }
  return undefined;
}

function compareMoments(
  source: Replay,
  result: Replay,
  within: Within,
  compare: (source: Moment, result: Moment) => string | undefined,
): Found {
  const actual = within(result.moments);
  for (const [index, moment] of within(source.moments).entries()) {
    const clause = actual[index] && compare(moment, actual[index]);
    if (clause) return inFrame(source, moment.frame, clause);
  }
  return undefined;
}

function compareTracks(source: Replay, result: Replay): Found {
  // What a replay that stopped early would have gone on to play is missing from its sound.
  if (result.frames < source.frames) return undefined;
  const { frames: frame } = result;
  const shape = ({ tracks }: Replay) => tracks.map(({ sampleRate }) => `at ${sampleRate} Hz`).join(" and ");
  if (shape(source) !== shape(result)) {
    const show = (replay: Replay) => (replay.tracks.length > 0 ? `plays ${shape(replay)}` : "is silent");
    return { frame, message: `The sound differs: the source ${show(source)}, the result ${show(result)}.` };
  }
  for (const [index, { channels, sampleRate, start, isRough }] of source.tracks.entries()) {
    for (const [channel, expected] of channels.entries()) {
      const actual = result.tracks[index].channels[channel];
      if (actual === expected) continue;
      const compared = [samplesOf(expected), samplesOf(actual), SAMPLE_TOLERANCE] as const;
      const { most, first: exact } = deviation(...compared);
      const first = isRough ? firstRoughDifference(...compared) : exact;
      if (first < 0) continue;
      const percent = ((100 * most) / SAMPLE_SCALE).toFixed(2);
      return {
        frame,
        message: `The sound differs from ${(start + first / sampleRate).toFixed(2)} s on, by up to ${percent}% of full volume.`,
      };
    }
  }
  return undefined;
}
