import { type LaunchedBrowser, launchBrowser } from "../platform/node/browsers-launch.ts";
import type { Site } from "../targets/target.ts";
import { harnessScript } from "./generated/harness.ts";
import { FULL_FRAMES, HARNESS_KEY, LEAP_SECONDS, type Plan, type Recording, type Replay } from "./replay.ts";
import { openSiteServer } from "./site-server.ts";
import type { BrowserName } from "./verdict.ts";

export interface ReplayOptions extends Partial<Plan> {
  screenshot?: boolean;
  /** Real seconds after which the page counts as hung. */
  patience?: number;
}

/** One browser, kept open for many replays. Each gets a fresh page and fresh storage, and they take turns. */
export interface Session {
  /** Given `frames`, it plays exactly those. Otherwise a slow program gets fewer than a quick one. */
  replay(site: Site, options?: ReplayOptions): Promise<Replay>;
  close(): Promise<void>;
}

/** The page ran on and on, or took its browser down with it. */
export class PageFailure extends Error {
  override readonly name = "PageFailure";
}

const BUDGET = 1000;

/** Any other kind is named by a class of the program, which a build may rename. */
const ENGINE_ERROR = /^(Eval|Range|Reference|Syntax|Type|URI)Error\b/;

export const PATIENCE = 60;

/** The browser starts with the first replay, and again after one that hung. */
export async function openSession(name: BrowserName, signal?: AbortSignal): Promise<Session> {
  const server = await openSiteServer();
  /** By whether pages from disk may read files, which Chromium is told when it starts. */
  const browsers = new Map<boolean, LaunchedBrowser>();
  const closer = new AbortController();
  const ended = signal ? AbortSignal.any([signal, closer.signal]) : closer.signal;
  let queue: Promise<unknown> = Promise.resolve();

  async function replayNow(site: Site, options: ReplayOptions): Promise<Replay> {
    const fileAccess = name === "chromium" && site.via === "disk-with-access";
    const launched =
      browsers.get(fileAccess) ??
      (await launchBrowser(name, { proxyPort: server.port, fileAccess, signal: ended }));
    browsers.set(fileAccess, launched);
    const patience = options.patience ?? PATIENCE;
    let timer: NodeJS.Timeout | undefined;
    const hung = new Promise<never>((_resolve, reject) => {
      const failure = new PageFailure(`was still running after ${Math.round(patience)} seconds`);
      timer = setTimeout(reject, patience * 1000, failure);
    });
    try {
      return await Promise.race([
        replayIn(name, launched, server.publish(site, launched.folder), site.prelude, options),
        hung,
      ]);
    } catch (error) {
      browsers.delete(fileAccess);
      await launched.close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    replay(site, options = {}) {
      const replay = queue.then(() => replayNow(site, options));
      queue = Promise.allSettled([replay]);
      return replay;
    },
    async close() {
      closer.abort();
      await queue;
      await Promise.all([...browsers.values()].map((launched) => launched.close()));
      server.close();
    },
  };
}

async function replayIn(
  name: BrowserName,
  { browser }: LaunchedBrowser,
  address: string,
  prelude: string | undefined,
  options: ReplayOptions,
): Promise<Replay> {
  const { frames, leaps, budget, startTurns } = options;
  const plan: Plan =
    frames === undefined
      ? { frames: FULL_FRAMES, leaps: leaps ?? LEAP_SECONDS.length, budget: budget ?? BUDGET, startTurns }
      : { frames, leaps: leaps ?? 0, budget, startTurns };

  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  const crashed = new Promise<never>((_resolve, reject) => {
    page.once("error", () => reject(new PageFailure("crashed its page")));
  });
  // Heard from outside, since a page is not told of errors in a script from disk or in `.then(eval)`.
  const messages: string[] = [];
  page.on("pageerror", (error) => {
    const message = String(error)
      .split("\n")[0]
      .replace(/^Error: (Uncaught (\(in promise\) )?)?(?=\w+: )/, "");
    if (!(name === "firefox" && isRemark(error))) messages.push(message);
  });
  async function play(): Promise<Recording> {
    await page.evaluateOnNewDocument(harnessScript);
    if (prelude) await page.evaluateOnNewDocument(firstScript(prelude));
    // The harness waits for the page itself: one that is rewritten while it loads never reports that it has.
    await page.goto(address, { waitUntil: [], timeout: 0 });
    return JSON.parse(String(await page.evaluate(`window["${HARNESS_KEY}"](${JSON.stringify(plan)})`)));
  }
  const recording = await Promise.race([play(), crashed]);
  const screenshot = options.screenshot ? await page.screenshot() : undefined;
  const errors = messages.map((message) => ENGINE_ERROR.exec(message)?.[0] ?? "Error");
  await context.close();

  const logs = recording.utterances
    .filter(({ channel }) => channel.startsWith("console."))
    .map(({ text }) => text);
  return { ...recording, logs, errors, firstError: messages[0], screenshot };
}

/** Runs `text` as the page's first script element, since what a browser injects can't declare globals everywhere. */
function firstScript(text: string): string {
  return `new MutationObserver((_records, observer) => {
    if (!document.documentElement) return;
    observer.disconnect();
    const script = Object.assign(document.createElement("script"), { text: ${JSON.stringify(text)} });
    document.documentElement.appendChild(script).remove();
  }).observe(document, { childList: true })`;
}

/** Firefox reports its own remarks, on a guessed charset say, as errors. What is thrown begins with its kind. */
function isRemark(error: unknown): boolean {
  return !/^Error: (uncaught exception|[\w$]+)(:|$)/.test(String(error));
}
