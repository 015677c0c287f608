import type { Site } from "../platform/site.ts";
import { compileInput, USUAL_INPUT } from "../replay/input-script.ts";
import { FULL_FRAMES, type Replay, type Setup } from "../replay/protocol.ts";
import { Recorder } from "./recorder.ts";
import type { Session } from "./session.ts";
import type { VisitOptions } from "./visit.ts";

export interface PlainOptions
  extends Pick<Setup, "soundSeconds" | "tracing" | "webgpu">,
    Pick<VisitOptions, "reusesPage"> {
  frames?: number;
  /** Real milliseconds after which a slow program gets no more frames. */
  budget?: number;
  /** Real seconds without an answer after which the page counts as hung. */
  patience?: number;
  /** The steps of an input script, in place of the usual roaming. */
  input?: string[];
  /** How many timers belong to a bootstrap. */
  startTurns?: number;
  screenshot?: boolean;
}

export interface PlainReplay extends Replay {
  /** A PNG of the last frame, where asked for. */
  screenshot?: Uint8Array;
}

/** Enough for the first click and key. */
const FEWEST_FRAMES = 2;

/** A replay that explores nothing. Unless it is asked to trace, no frame is left undrawn, and each is timed. */
export function playPlainly(
  session: Pick<Session, "visit">,
  site: Site,
  options: PlainOptions,
): Promise<PlainReplay> {
  const {
    frames = FULL_FRAMES,
    budget,
    patience,
    input = USUAL_INPUT,
    soundSeconds,
    screenshot = false,
  } = options;
  const { cues } = compileInput(input);
  const setup = { soundSeconds, tracing: options.tracing, webgpu: options.webgpu };
  return session.visit(site, { patience, setup, reusesPage: options.reusesPage }, async (visit) => {
    const recorder = await Recorder.begin(visit, setup, options.startTurns);
    const deadline = performance.now() + (budget ?? Number.POSITIVE_INFINITY);
    await recorder.play({ to: Math.min(frames, FEWEST_FRAMES), cues });
    await recorder.play({ to: frames, cues, deadline });
    await recorder.play({ to: recorder.frame, cues, look: { inFull: true, hasScreenshot: screenshot } });
    const replay = await recorder.finish();
    return { ...replay, screenshot: replay.moments[0].screenshot };
  });
}
