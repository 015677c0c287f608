import type { BrowserContext } from "puppeteer-core";
import { launchBrowser } from "../../src/verify/browsers/launch.ts";
import { openSiteServer } from "../../src/verify/site-server.ts";

export interface StudioBrowser {
  /** A profile that can reach the server at this address and nothing else. */
  contextFor(address: string, downloadPath?: string): Promise<BrowserContext>;
  close(): Promise<void>;
}

export async function openBrowser(webgpu = false): Promise<StudioBrowser> {
  const proxy = await openSiteServer();
  const { browser, close } = await launchBrowser("chromium", { proxyPort: proxy.port, webgpu });
  return {
    contextFor: (address, downloadPath) =>
      browser.createBrowserContext({
        proxyServer: `127.0.0.1:${proxy.port}`,
        proxyBypassList: ["<-loopback>", new URL(address).host],
        downloadBehavior: { policy: downloadPath ? "allow" : "deny", downloadPath },
      }),
    close: () => close().then(proxy.close),
  };
}
