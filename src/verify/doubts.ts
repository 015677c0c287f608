// Frames in which source and result made other calls, and whose outcome nothing has compared yet.
import { secondsAt } from "./compare.ts";
import { type Course, HEARD_SECONDS, type Look, type Replay } from "./replay.ts";

export interface Doubts {
  drawing: number[];
  page: number[];
  sound: number[];
}

const MOST_LOOKS = 16;

/** A change may take some frames to show, as a transition does. */
const SETTLING_FRAMES = 8;

/** A sound has this long to be heard before the rendering ends. */
const SOUNDING_SECONDS = 2;

export function findDoubts(source: Replay, result: Replay): Doubts {
  const { painted, looks, soundSeconds = HEARD_SECONDS } = source.course;
  const differing = (kind: number): number[] =>
    result.traces.flatMap((trace, frame) => (trace[kind] === source.traces[frame][kind] ? [] : frame));
  const looked = new Set(looks.map(({ frame }) => frame));
  const pictured = new Set([...painted, ...looked]);
  const isHeard = (seconds: number): boolean =>
    result.frames === source.frames &&
    seconds >= soundSeconds - HEARD_SECONDS &&
    seconds <= soundSeconds - SOUNDING_SECONDS;
  return {
    drawing: differing(0).filter((frame) => !pictured.has(frame)),
    page: differing(1).filter((frame) => !looked.has(frame)),
    sound: differing(2).filter((frame) => !isHeard(secondsAt(source, frame))),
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

/** The course up to `frames`, with looks where the page is in doubt, and the sound from where that is. */
export function closerCourse(replay: Replay, frames: number, { drawing, page, sound }: Doubts): Course {
  const course = cutAt(replay.course, frames);
  const step = Math.ceil(page.length / MOST_LOOKS);
  const added = [
    ...page.filter((_, index) => index % step === 0),
    ...page.slice(0, 1).map((frame) => frame + SETTLING_FRAMES),
  ]
    .filter((frame) => frame < frames)
    .map((frame): Look => ({ frame, inFull: false, hasScreenshot: true }));
  const looks = [...new Map([...course.looks, ...added].map((look) => [look.frame, look])).values()];
  const heardFrom = sound.length > 0 ? secondsAt(replay, sound[0]) : undefined;
  return {
    ...course,
    looks: looks.sort((one, other) => one.frame - other.frame),
    // With the frame after each, since a call may only prepare what is drawn then.
    painted: [...new Set(drawing.flatMap((frame) => [frame, frame + 1]))],
    soundSeconds: heardFrom === undefined ? 0 : Math.floor(heardFrom) + HEARD_SECONDS,
  };
}
