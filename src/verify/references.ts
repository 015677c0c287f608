import { isDeepStrictEqual } from "node:util";
import type { Site } from "../platform/site.ts";
import type { BrowserName } from "../platform/verdict.ts";
import type { Replay } from "../replay/protocol.ts";
import { loadReplay, replayKey, type Stored, storeReplay } from "./replay-cache.ts";
import { type Rig, retrace } from "./retrace.ts";
import { explore, paintAllowance, type Tour, type TourOptions, tourTime } from "./tour.ts";

export interface ReferenceSettings extends Pick<TourOptions, "input" | "frames"> {
  /** Where the replays of sources are kept between runs. */
  cacheFolder?: string;
}

export interface Reference extends Stored {
  isFromDisk: boolean;
}

/** The tours of sources in one browser. Each is made once, and kept on disk. */
export class References {
  private readonly browser: BrowserName;
  private readonly rig: Rig;
  private readonly settings: ReferenceSettings;
  /** Gives another browser's tour, for this one to go the same way. */
  private readonly leader?: (source: Site) => Promise<Tour>;
  private last?: { key: string; source: Site; reference: Promise<Reference> };

  constructor(browser: BrowserName, rig: Rig, settings: ReferenceSettings, leader?: References["leader"]) {
    this.browser = browser;
    this.rig = rig;
    this.settings = settings;
    this.leader = leader;
  }

  async of(source: Site, afresh = false): Promise<Reference> {
    const { input, frames } = this.settings;
    const key = replayKey(
      JSON.stringify([this.browser, input, frames, this.rig.seconds, Boolean(this.leader)]),
      source,
    );
    const { last } = this;
    if (!afresh && last?.key === key) {
      if (last.source === source) return last.reference;
      const earlier = await last.reference.catch(() => undefined);
      if (earlier && (await isCurrent(earlier, source))) return earlier;
    }
    this.last = { key, source, reference: this.load(source, key, afresh) };
    return this.last.reference;
  }

  private async load(source: Site, key: string, afresh: boolean): Promise<Reference> {
    const { cacheFolder } = this.settings;
    const stored = cacheFolder && !afresh ? await loadReplay(cacheFolder, key) : undefined;
    if (stored && (await isCurrent(stored, source))) return { ...stored, isFromDisk: true };
    const served: Stored["served"] = new Map();
    const beside: Site["beside"] = async (path) => {
      served.set(path, await source.beside?.(path));
      return served.get(path);
    };
    const made = { tour: await this.tour(source, { ...source, beside }), served };
    // The user has been told what the browser lacks, and may have mended that by the next time.
    if (cacheFolder && !made.tour.visits[0].lacks) await storeReplay(cacheFolder, key, made);
    return { ...made, isFromDisk: false };
  }

  private async tour(source: Site, watched: Site): Promise<Tour> {
    const { rig, settings } = this;
    const led = await this.leader?.(source).catch(() => undefined);
    if (!led) return explore(rig, watched, { ...settings, hasCoverage: this.browser === "chromium" });
    const visits: Replay[] = [];
    const deadline = performance.now() + tourTime(rig);
    for (const { course } of led.visits) {
      const isFirst = visits.length === 0;
      if (!isFirst && performance.now() > deadline) break;
      // The user's own input is owed in full.
      const isOwed = isFirst && (settings.input || settings.frames !== undefined);
      const budget = isOwed ? 1000 * rig.patience : isFirst ? tourTime(rig) : deadline - performance.now();
      const painting = { allowance: paintAllowance(rig, course.frames) };
      visits.push(await retrace(rig, watched, { ...course, gauges: undefined }, { painting, budget }));
    }
    return { visits };
  }
}

/** Whether the files that the page was given from beside it are still the same. */
async function isCurrent({ served }: Stored, { beside }: Site): Promise<boolean> {
  for (const [path, bytes] of served) {
    const now = await beside?.(path).catch(() => undefined);
    if (!isDeepStrictEqual(bytes && Buffer.from(bytes), now && Buffer.from(now))) return false;
  }
  return true;
}
