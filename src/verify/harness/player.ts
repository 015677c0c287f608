// Plays frames on the virtual clock, and keeps what they did until it is asked for.
import {
  FRAMES_PER_SECOND,
  type Glimpse,
  type Painting,
  type Progress,
  type Stretch,
  type Trace,
} from "../../replay/protocol.ts";
import { playAnimations } from "./animations.ts";
import { advanceTo, clock } from "./clock.ts";
import { spotting } from "./drawn-spots.ts";
import { noteState } from "./effects.ts";
import { shading } from "./gauges.ts";
import { input, nextCue, playInput, setCues } from "./input.ts";
import { takeJournal } from "./journal.ts";
import { hearMedia } from "./media.ts";
import { notePageChanges } from "./page-changes.ts";
import { finishDrawing, takePicture } from "./pictures.ts";
import { realNow } from "./real-time.ts";
import { frame, takeTrace } from "./trace.ts";
import { finishWebgpu } from "./webgpu.ts";
import { playWorkers } from "./workers.ts";

/** Real milliseconds after which the page reports back, to show that it is alive. */
const REPORT_TIME = 1000;

/** Pictures can be taken in a row for as many real milliseconds before their allowance counts. */
const FIRST_CREDIT = 400;

const traces: Trace[] = [];
const glimpses: Glimpse[] = [];
const frameTimes: number[] = [];
let credit = FIRST_CREDIT;

async function playFrame(): Promise<void> {
  await playInput(clock.frame);
  const time = (clock.frame / FRAMES_PER_SECOND + input.leapt) * 1000;
  await playWorkers(time);
  await advanceTo(time, true);
  await playAnimations();
  const before = realNow();
  await finishWebgpu();
  clock.busy += realNow() - before;
}

/** Keeps what the frame has done. */
export async function endFrame(isTracing: boolean): Promise<void> {
  noteState();
  if (!isTracing) return;
  await notePageChanges();
  traces.push(takeTrace());
}

async function playTimed(): Promise<void> {
  clock.busy = 0;
  await playFrame();
  const before = realNow();
  finishDrawing();
  frameTimes.push(clock.busy + realNow() - before);
}

async function playTraced({ allowance }: Painting, isWanted: boolean, isLooked: boolean): Promise<void> {
  if (isWanted) credit += allowance ?? 0;
  // A shader that shows only for a moment must not be passed over.
  const isOwed = shading.hasUnseenProgram && isWanted;
  shading.hasUnseenProgram = false;
  frame.isLooked = isLooked;
  frame.isPainted = isLooked || isOwed || (isWanted && (allowance === undefined || credit > 0));
  const before = realNow();
  await playFrame();
  if (!frame.isPainted) return;
  const pictures = [...document.querySelectorAll("canvas")].map((canvas) => takePicture(canvas, false));
  // A bootstrap's canvas, like one that is never used, is not the program's picture.
  glimpses.push({
    frame: clock.frame,
    pictures: pictures.filter(({ content, pixels }) => content !== "blank" || pixels),
  });
  if (!isLooked) credit -= realNow() - before;
}

export async function play(
  { to, cues, painting = {}, endsInLook, within = REPORT_TIME }: Stretch,
  isTracing: boolean,
): Promise<Progress> {
  setCues(cues);
  const deadline = realNow() + Math.min(within, REPORT_TIME);
  const wanted = painting.frames && new Set(painting.frames);
  for (const first = clock.frame; clock.frame < to && (clock.frame === first || realNow() < deadline); ) {
    clock.frame++;
    spotting.isOn = clock.frame === to;
    if (isTracing)
      await playTraced(
        painting,
        wanted?.has(clock.frame) ?? shading.hasDrawn,
        clock.frame === to && Boolean(endsInLook),
      );
    else await playTimed();
    await endFrame(isTracing);
  }
  return {
    ...takeJournal(),
    frame: clock.frame,
    traces: traces.splice(0),
    glimpses: glimpses.splice(0),
    frameTimes: frameTimes.splice(0),
  };
}

/** For a film. A leap stops at each cue, and at the frame after it, in which the program takes it in. */
export async function roll(goal: number, leap: boolean): Promise<number> {
  const deadline = realNow() + REPORT_TIME;
  let wasCued = false;
  while (clock.frame < goal && (wasCued || realNow() < deadline)) {
    const isSteady: boolean = !leap || wasCued || clock.frame === 0;
    clock.frame = isSteady ? clock.frame + 1 : Math.min(goal, nextCue());
    wasCued = nextCue() <= clock.frame;
    await playFrame();
    hearMedia();
  }
  return clock.frame;
}
