// Frames in which source and result made other calls, and whose outcome has to be compared.

import type { Course, Look, Replay } from "../replay/protocol.ts";
import { secondsAt } from "./compare.ts";

export interface Doubts {
  drawing: number[];
  page: number[];
  sound: number[];
}

/** Of the frames in doubt, spread evenly: how many get a look at everything, and how many more one at the page's nodes. */
const FULL_LOOKS = 6;
const LOOKS_PER_SECOND_ALLOWED = 4;

/** A change may take some frames to show, as a transition does. */
const SETTLING_FRAMES = 8;

/** These are drawn before the first doubt, since a call may act on what is there already. */
const LEADING_FRAMES = 20;

/** Of sound, from the first doubt on. A tune may be scheduled long before it is heard. */
const CLOSELY_HEARD_SECONDS = 60;

/** A shaded picture counts only if it is compared pixel by pixel, unless `roughly`. */
export function findDoubts(source: Replay, result: Replay, roughly = false): Doubts {
  const { painted, looks, gauges = [], soundFrom, soundSeconds = 0 } = source.course;
  const differing = (...kinds: number[]): number[] =>
    result.traces.flatMap((trace, frame) =>
      kinds.every((kind) => trace[kind] === source.traces[frame][kind]) ? [] : frame,
    );
  const framesAt = (some: Look[]): number[] => some.map(({ frame }) => frame);
  const looked = new Set(framesAt(looks));
  const isRough = gauges.length > 0 && !roughly;
  const pictured = new Set(
    isRough ? framesAt(looks.filter(({ inFull }) => inFull)) : [...painted, ...looked],
  );
  const isHeard = (seconds: number): boolean =>
    soundFrom !== undefined && seconds >= soundFrom && seconds < soundSeconds;
  return {
    drawing: (source.hasOwnPlayer ? differing(0) : differing(0, 3)).filter((frame) => !pictured.has(frame)),
    page: differing(1).filter((frame) => !looked.has(frame)),
    sound: differing(2).filter((frame) => !isHeard(secondsAt(source, frame - 1))),
  };
}

export function framesOf({ drawing, page, sound }: Doubts): number[] {
  return [...new Set([...drawing, ...page, ...sound])];
}

/** Up to a frame in which the page is looked at. */
export function cutAt(course: Course, frames: number): Course {
  const isEarly = ({ frame }: { frame: number }): boolean => frame <= frames;
  const painted = course.painted.filter((frame) => frame <= frames);
  return {
    ...course,
    frames,
    painted,
    cues: course.cues.filter(isEarly),
    looks: course.looks.filter(isEarly),
  };
}

function spread(frames: number[], most: number): number[] {
  const step = Math.ceil(frames.length / most);
  return frames.filter((_, index) => index % step === 0);
}

/** The course up to `frames`, with pictures, looks and sound where they are in doubt. `seconds` is the time allowed. */
export function closerCourse(
  replay: Replay,
  frames: number,
  { drawing, page, sound }: Doubts,
  seconds: number,
): Course {
  const course = cutAt(replay.course, frames);
  const lookAt =
    (inFull: boolean) =>
    (frame: number): Look => ({ frame, inFull, hasScreenshot: inFull });
  const added = [
    ...spread(page, LOOKS_PER_SECOND_ALLOWED * seconds).map(lookAt(false)),
    ...course.looks,
    ...[...spread(drawing, FULL_LOOKS), ...spread(page, FULL_LOOKS)].map(lookAt(true)),
    ...page.slice(0, 1).map((frame) => lookAt(true)(frame + SETTLING_FRAMES)),
  ].filter(({ frame }) => frame <= frames);
  const looks = [...new Map(added.map((look) => [look.frame, look])).values()];
  const leading = drawing
    .slice(0, 1)
    .flatMap((first) => Array.from({ length: LEADING_FRAMES }, (_, back) => first - back));
  const soundFrom = sound.length > 0 ? secondsAt(replay, sound[0] - 1) : undefined;
  return {
    ...course,
    looks: looks.sort((one, other) => one.frame - other.frame),
    // With the frame after each, since a call may only prepare what is drawn then.
    painted: [...new Set([...leading, ...drawing.flatMap((frame) => [frame, frame + 1])])],
    soundFrom,
    soundSeconds: soundFrom === undefined ? 0 : soundFrom + CLOSELY_HEARD_SECONDS,
  };
}
