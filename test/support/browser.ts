import type { Page } from "puppeteer-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import type { Site } from "../../src/platform/site.ts";
import type { BrowserName } from "../../src/platform/verdict.ts";
import { type LaunchedBrowser, launchBrowser } from "../../src/verify/browsers/launch.ts";
import { openSiteServer, type SiteServer } from "../../src/verify/site-server.ts";

export interface SharedBrowser {
  /** A laptop's tab, in which an uncaught error fails the test. */
  open(address: string, browser?: BrowserName): Promise<Page>;
  /** Serves these files in place of the last, and gives the address of their root. */
  serve(files: Site["files"]): string;
}

/** One browser of each kind for a file of tests, which reaches only what it is served and the disk. */
export function sharedBrowser(): SharedBrowser {
  let server: SiteServer;
  let launched: LaunchedBrowser;
  let firefox: LaunchedBrowser | undefined;
  beforeAll(async () => {
    server = await openSiteServer();
    launched = await launchBrowser("chromium", { proxyPort: server.port });
  });
  afterAll(async () => {
    await launched?.close();
    await firefox?.close();
    server.close();
  });
  return {
    serve: (files) => new URL(".", server.publish({ via: "http", files }, launched.folder)).href,
    async open(address, name = "chromium") {
      if (name === "firefox") firefox ??= await launchBrowser(name, { proxyPort: server.port });
      const page = await (name === "firefox" && firefox ? firefox : launched).browser.newPage();
      const errors: string[] = [];
      page.on("pageerror", (error) => errors.push(String(error)));
      onTestFinished(async () => {
        await page.close();
        expect(errors).toEqual([]);
      });
      page.setDefaultTimeout(150_000);
      await page.setViewport({ width: 1280, height: 720 });
      await page.goto(address);
      return page;
    },
  };
}
