import { lookup } from "mrmime";
import type { Page } from "puppeteer-core";
import type { Site } from "../platform/site.ts";

/** Answers the page's requests for what the site has a copy of. Any other goes on to our server, as without this. */
export async function serveCopies(
  page: Page,
  site: Site,
  address: string,
  onServed: (address: string) => void,
): Promise<void> {
  const { outside } = site;
  if (!outside) return;
  await page.setRequestInterception(true);
  page.on("request", async (request) => {
    const url = new URL(request.url());
    const isOwn = url.origin === new URL(address).origin;
    const body = await outside(isOwn ? url.pathname + url.search : url.href).catch(() => undefined);
    if (body) onServed(url.href);
    const headers = { "access-control-allow-origin": "*" };
    const type = lookup(url.pathname) ?? "text/javascript";
    const contentType = type.startsWith("text/") ? `${type}; charset=utf-8` : type;
    // The page may have gone by now.
    await (body ? request.respond({ status: 200, headers, contentType, body }) : request.continue()).catch(
      () => {},
    );
  });
}
