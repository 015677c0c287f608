import { unescape as unescapePercents } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "puppeteer-core";
import type { Size } from "../platform/film.ts";
import type { Site } from "../platform/site.ts";
import type { BrowserName } from "../platform/verdict.ts";
import {
  ALARM_MARK,
  type Alarm,
  HARNESS_KEY,
  type Harness,
  type Setup,
  VIEWPORT,
} from "../replay/protocol.ts";
import { harnessScript } from "./generated/harness.ts";
import { serveCopies } from "./outside.ts";

export interface VisitOptions {
  /** Real seconds without an answer after which the page counts as hung. */
  patience?: number;
  /** Of the window. */
  size?: Size;
  setup?: Setup;
  /** False leaves the page its real clock. */
  harness?: boolean;
  /** Loads it in the page of the last visit that said so, with its storage cleared. That is far quicker. */
  reusesPage?: boolean;
  /** Is given the page before it loads. */
  onPage?(page: Page): Promise<void>;
}

/** A page that has begun to load. */
export interface Visit {
  page: Page;
  site: Site;
  /** Calls the harness. */
  ask<Name extends keyof Harness>(
    name: Name,
    ...args: Parameters<Harness[Name]>
  ): Promise<Awaited<ReturnType<Harness[Name]>>>;
  /** The first line of each uncaught error and rejection so far. */
  errors: string[];
  /** The files beside the page that it has asked for and that the site lacks, by relative path. */
  missing(): Promise<string[]>;
  /** The addresses on other sites that it has asked for. */
  outside: Set<string>;
  /** Lines for the author on what the replay could not give the page. */
  notices(): Promise<string[]>;
  /** A PNG of the window. */
  screenshot(): Promise<Uint8Array>;
  /** Changes the patience, from now on. */
  expectAnswersWithin(seconds: number): void;
}

/** The page ran on and on, or took its browser down with it. */
export class PageFailure extends Error {
  override readonly name = "PageFailure";
}

/** The page has asked for WebGPU in a browser that was not started for it. */
export class WantsWebgpu extends Error {
  override readonly name = "WantsWebgpu";
}

const MOST_TOLD = 3;

/** Real milliseconds that a screenshot waits for files. */
const LONGEST_LOAD = 500;

/** A database goes once the page lets go of it, which is before the next page can open it. */
const CLEAR_STORAGE = `localStorage.clear(); sessionStorage.clear();
  indexedDB.databases().then((all) => all.forEach(({ name }) => indexedDB.deleteDatabase(name)))`;

const reused = new WeakMap<Browser, Page>();

/** Opens an address in a fresh context with the harness in it, and lends it to `use`. */
export async function visitIn<Result>(
  name: BrowserName,
  browser: Browser,
  trip: VisitOptions & { site: Site; address: string; onAnswer(): void } & Pick<Visit, "expectAnswersWithin">,
  use: (visit: Visit) => Promise<Result>,
): Promise<Result> {
  const { site, address, size, setup = {}, harness = true } = trip;
  const page =
    (trip.reusesPage && reused.get(browser)) || (await (await browser.createBrowserContext()).newPage());
  const injected: string[] = [];
  const inject = async (script: string): Promise<void> =>
    void injected.push((await page.evaluateOnNewDocument(script)).identifier);
  const errors: string[] = [];
  const stopped = new Promise<never>((_resolve, reject) => {
    page.once("error", () => reject(new PageFailure("crashed its page")));
    page.on("console", (line) => {
      if (!line.text().startsWith(ALARM_MARK)) return;
      const alarm: Alarm = JSON.parse(line.text().slice(ALARM_MARK.length));
      if (alarm.kind === "error") errors.push(alarm.message);
      else reject(new WantsWebgpu());
    });
  });
  // Heard from outside, since a page is not told of errors in a script from disk or in `.then(eval)`.
  page.on("pageerror", (error) => {
    const message = String(error)
      .split("\n")[0]
      .replace(/^Error: (Uncaught (\(in promise\) )?)?(?=\w+: )/, "");
    if (!(name === "firefox" && isRemark(error))) errors.push(message);
  });
  const outside = new Set<string>();
  const asked = new Set<string>();
  const underWay = new Set<unknown>();
  page.on("requestfinished", (request) => void underWay.delete(request));
  page.on("requestfailed", (request) => void underWay.delete(request));
  page.on("request", (request) => {
    if (!request.url().startsWith("data:")) underWay.add(request);
    const path = pathBeside(address, request.url());
    if (path && !Object.hasOwn(site.files, path)) asked.add(path);
    const { protocol, origin, href } = new URL(request.url());
    if (protocol.startsWith("http") && origin !== new URL(address).origin) outside.add(href);
  });
  async function missing(): Promise<string[]> {
    const found = await Promise.all([...asked].map((path) => site.beside?.(path).catch(() => undefined)));
    return [...asked].filter((_, index) => !found[index]);
  }
  const notices = async (): Promise<string[]> => [
    ...(await ask("notices")),
    ...[...new Set([...outside].map((href) => new URL(href).origin))]
      .slice(0, MOST_TOLD)
      .map((origin) => `The demo asks for ${origin}, but a replay has no network.`),
    ...(await missing())
      .slice(0, MOST_TOLD)
      .map((path) => `The demo asks for ${path}, which is not among its files.`),
  ];
  async function screenshot(): Promise<Uint8Array> {
    // A style asks for its image only when it is needed, and the page is not told when that has come.
    for (const end = performance.now() + LONGEST_LOAD; underWay.size > 0 && performance.now() < end; )
      await sleep(5);
    underWay.clear();
    return page.screenshot({
      captureBeyondViewport: false,
      ...(name === "chromium" && { optimizeForSpeed: true }),
    });
  }
  const call = (method: keyof Harness, args: unknown[]): string =>
    `window["${HARNESS_KEY}"]?.("${method}", ${JSON.stringify(args)})`;
  const ask: Visit["ask"] = async (method, ...args) => {
    const answer = await page.evaluate(call(method, args));
    trip.onAnswer();
    return JSON.parse(String(answer));
  };
  async function play(): Promise<Result> {
    if (size || trip.reusesPage) await page.setViewport(size ?? VIEWPORT);
    await trip.onPage?.(page);
    await serveCopies(page, site, address, (served) => {
      outside.delete(served);
      asked.delete(pathBeside(address, served) ?? "");
    });
    if (harness) await inject(`${harnessScript};${call("prepare", [setup])}`);
    if (site.prelude) await inject(firstScript(site.prelude));
    // The harness waits for the page itself: one that is rewritten while it loads never reports that it has.
    await page.goto(address, { waitUntil: harness ? [] : "load", timeout: 0 });
    return use({
      page,
      ask,
      site,
      errors,
      missing,
      outside,
      notices,
      screenshot,
      expectAnswersWithin: trip.expectAnswersWithin,
    });
  }
  const result = await Promise.race([play(), stopped]);
  if (trip.reusesPage) reused.set(browser, page);
  // A browser that fails at this fails the next visit too, and is replaced then.
  await (trip.reusesPage ? wipe(page, injected) : page.browserContext().close()).catch(() => {});
  return result;
}

async function wipe(page: Page, injected: string[]): Promise<void> {
  for (const type of [
    "error",
    "console",
    "pageerror",
    "request",
    "requestfinished",
    "requestfailed",
  ] as const)
    page.removeAllListeners(type);
  const context = page.browserContext();
  await Promise.all([
    ...injected.map((script) => page.removeScriptToEvaluateOnNewDocument(script)),
    context.deleteCookie(...(await context.cookies())),
    page.evaluate(CLEAR_STORAGE),
  ]);
}

/** Undefined for an address that names no file beside the page, and for the icon that a browser asks for unbidden. */
function pathBeside(page: string, address: string): string | undefined {
  const folder = new URL(".", page).href;
  if (!address.startsWith(folder)) return undefined;
  const path = unescapePercents(address.slice(folder.length).split(/[?#]/)[0]);
  return path !== "" && path !== "favicon.ico" ? path : undefined;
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
