import type { Page } from "puppeteer-core";
import type { Site } from "../src/platform/site.ts";
import type { BrowserName } from "../src/platform/verdict.ts";
import { launchBrowser } from "../src/verify/browsers/launch.ts";
import { openSiteServer } from "../src/verify/site-server.ts";

/** A blank tab in a browser of its own, and the site's address. It runs on the real clock, unlike a replay. */
export async function withTab<Result>(
  name: BrowserName,
  site: Site,
  use: (tab: Page, address: string) => Promise<Result>,
): Promise<Result> {
  const server = await openSiteServer();
  try {
    const { browser, folder, close } = await launchBrowser(name, { proxyPort: server.port });
    try {
      return await use(await browser.newPage(), server.publish(site, folder));
    } finally {
      await close();
    }
  } finally {
    server.close();
  }
}

/** Opens `index.html` of these files. */
export function withPage<Result>(
  name: BrowserName,
  texts: Record<string, string>,
  use: (page: Page) => Promise<Result>,
): Promise<Result> {
  const files = Object.entries(texts).map(([path, text]) => [
    path,
    {
      bytes: Buffer.from(text),
      headers: { "content-type": path.endsWith(".html") ? "text/html" : "text/javascript" },
    },
  ]);
  return withTab(name, { via: "http", files: Object.fromEntries(files) }, async (tab, address) => {
    await tab.goto(address, { timeout: 0 });
    return use(tab);
  });
}
