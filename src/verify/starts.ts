// The first seconds of source and result with every frame drawn: for their times, their pictures, and the start from disk.
import type { Site } from "../platform/site.ts";
import type { VerifierOptions } from "../platform/verdict.ts";
import { FULL_FRAMES, type Replay } from "../replay/protocol.ts";
import { findMismatch, type Sense } from "./compare.ts";
import type { PlainOptions } from "./plain-replay.ts";
import type { Reference } from "./references.ts";
import { partialDrawing } from "./remarks.ts";
import { type Rig, setupFor } from "./retrace.ts";
import { PageFailure } from "./visit.ts";

export type StartSettings = Pick<VerifierOptions, "input" | "pictures"> & Pick<PlainOptions, "frames">;

export interface Started {
  /** Missing if either hung. */
  replays?: [source: Replay, result: Replay];
  /** How the result differs when it is opened from disk, where its source doesn't. */
  difference?: string;
  notice?: string;
}

/** How much of each is played to time its frames, or for a picture that is worth showing. */
const FOR_TIMING = { frames: 120, budget: 300 };
const FOR_PICTURES = { frames: FULL_FRAMES, budget: 1500 };

/** From disk a page can't read its sound files back, and has other storage. */
const UNLIKE_FROM_DISK: Sense[] = ["effects", "sounds", "tracks", "screenshots"];

export class Starts {
  private readonly rig: Rig;
  private readonly settings: StartSettings;
  private readonly ofSources = new WeakMap<object, Promise<Replay | undefined>>();

  constructor(rig: Rig, settings: StartSettings) {
    this.rig = rig;
    this.settings = settings;
  }

  async compare(source: Site, result: Site, reference: Reference, startTurns: number): Promise<Started> {
    const { tour } = reference;
    const { input, pictures: screenshot, frames: most = FULL_FRAMES } = this.settings;
    const { frames, budget } = screenshot ? FOR_PICTURES : FOR_TIMING;
    // A shader that is too slow to draw whole stays cut down, and its frames are not timed.
    const tracing =
      partialDrawing(tour.visits).length > 0 ? setupFor(this.rig, tour.visits[0].course).tracing : undefined;
    const { webgpu } = tour.visits[0].course;
    const shared = { input, screenshot, tracing, webgpu, soundSeconds: 0, patience: this.rig.patience };
    if (!this.ofSources.has(tour))
      this.ofSources.set(tour, this.play(source, { ...shared, frames: Math.min(frames, most), budget }));
    const served = await this.ofSources.get(tour);
    if (!served)
      return {
        notice: "The source hung when every frame was drawn, so it was neither timed nor opened from disk.",
      };

    const options = { ...shared, frames: served.frames };
    const playResult = () =>
      this.play(result.alsoFromDisk ? { ...result, via: "disk" } : result, { ...options, startTurns });
    const unlike = (opened?: Replay): string | undefined =>
      opened ? findMismatch(served, opened, { ignored: UNLIKE_FROM_DISK })?.message : "The result hangs.";
    const started = await playResult();
    const replays: Started["replays"] = started && [served, started];
    const difference = result.alsoFromDisk && unlike(started) && unlike(await playResult());
    if (!difference) return { replays };
    return unlike(await this.play(onDisk(source, reference), options))
      ? {
          replays,
          notice: "The game needs a web server, as its source does: it does not start the same from disk.",
        }
      : { difference: `Opened from disk: ${difference}` };
  }

  private play(site: Site, options: PlainOptions): Promise<Replay | undefined> {
    return this.rig.session.replay(site, options).catch((error) => {
      if (error instanceof PageFailure) return undefined;
      throw error;
    });
  }
}

/** The source with the files that it has asked for. */
function onDisk(source: Site, { served }: Reference): Site {
  const asked = [...served].flatMap(([path, bytes]) => (bytes ? [[path, { bytes }] as const] : []));
  return { ...source, via: "disk", files: { ...Object.fromEntries(asked), ...source.files } };
}
