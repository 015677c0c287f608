import type { Site } from "../platform/site.ts";
import type { BrowserName } from "../platform/verdict.ts";
import { type LaunchedBrowser, launchBrowser } from "./browsers/launch.ts";
import { type PlainOptions, type PlainReplay, playPlainly } from "./plain-replay.ts";
import { openSiteServer } from "./site-server.ts";
import { PageFailure, type Visit, type VisitOptions, visitIn, WantsWebgpu } from "./visit.ts";

/** One browser, kept open for many pages. Each is fresh and has fresh storage, and they take turns. */
export interface Session {
  /** Every frame is drawn and timed, and the page is looked at in the last. */
  replay(site: Site, options?: PlainOptions): Promise<PlainReplay>;
  /** `use` is called a second time, with a fresh page, if the first asks for WebGPU unannounced. */
  visit<Result>(site: Site, options: VisitOptions, use: (visit: Visit) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** The browser is missing, or did not start. */
export class BrowserFailure extends Error {
  override readonly name = "BrowserFailure";
}

export const PATIENCE = 60;

/** The browser starts with the first replay, and again after one that hung. */
export async function openSession(name: BrowserName, signal?: AbortSignal): Promise<Session> {
  const server = await openSiteServer();
  /** By what Chromium has to be told when it starts: whether pages from disk may read files, and whether to have WebGPU. */
  const browsers = new Map<string, LaunchedBrowser>();
  const closer = new AbortController();
  const ended = signal ? AbortSignal.any([signal, closer.signal]) : closer.signal;
  let queue: Promise<unknown> = Promise.resolve();

  async function visitNow<Result>(
    site: Site,
    options: VisitOptions,
    use: (visit: Visit) => Promise<Result>,
  ): Promise<Result> {
    const fileAccess = name === "chromium" && site.via === "disk-with-access";
    // WebGPU needs a compositor that would slow every other page down, so it has a browser of its own.
    const webgpu = name === "chromium" && Boolean(options.setup?.webgpu);
    const setup = {
      ...options.setup,
      isWebgpuElsewhere: name === "chromium" && !webgpu,
      roundsFreely: name === "firefox",
    };
    const kind = `${fileAccess} ${webgpu}`;
    const launched =
      browsers.get(kind) ??
      (await launchBrowser(name, { proxyPort: server.port, fileAccess, webgpu, signal: ended }).catch(
        (error) => {
          throw new BrowserFailure(String(error.message).split("\n")[0]);
        },
      ));
    browsers.set(kind, launched);
    let timer: NodeJS.Timeout | undefined;
    let giveUp: (failure: PageFailure) => void;
    const hung = new Promise<never>((_resolve, reject) => {
      giveUp = reject;
    });
    function expectAnswersWithin(seconds: number): void {
      clearTimeout(timer);
      timer = setTimeout(
        giveUp,
        seconds * 1000,
        new PageFailure(`was still running after ${Math.round(seconds)} seconds`),
      );
    }
    expectAnswersWithin(options.patience ?? PATIENCE);
    try {
      const address = server.publish(site, launched.folder);
      const trip = { site, address, setup, expectAnswersWithin, onAnswer: () => timer?.refresh() };
      return await Promise.race([visitIn(name, launched.browser, { ...options, ...trip }, use), hung]);
    } catch (error) {
      browsers.delete(kind);
      await launched.close();
      if (!(error instanceof WantsWebgpu)) throw error;
    } finally {
      clearTimeout(timer);
    }
    return visitNow(site, { ...options, setup: { ...setup, webgpu: true } }, use);
  }

  const visit: Session["visit"] = (site, options, use) => {
    const result = queue.then(() => visitNow(site, options, use));
    queue = Promise.allSettled([result]);
    return result;
  };

  return {
    visit,
    replay: (site, options = {}) => playPlainly({ visit }, site, options),
    async close() {
      closer.abort();
      await queue;
      await Promise.all([...browsers.values()].map((launched) => launched.close()));
      server.close();
    },
  };
}
