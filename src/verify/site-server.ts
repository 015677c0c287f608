import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { unescape as unescapePercents } from "node:querystring";
import { pathToFileURL } from "node:url";
import { lookup } from "mrmime";
import type { Site } from "../platform/site.ts";

/** Serves one site at a time on loopback. As the browser's proxy it also gets every other request, and drops it. */
export interface SiteServer {
  port: number;
  /** Returns the address of the site's page. A site that opens from disk is written under `folder`. */
  publish(site: Site, folder: string): string;
  close(): void;
}

export async function openSiteServer(): Promise<SiteServer> {
  let files = new Map<string, Site["files"][string]>();
  let beside: Site["beside"];
  const server = createServer(async (request, response) => {
    const address = URL.parse(request.url ?? "", origin);
    if (address?.origin !== origin) return void request.socket.destroy();
    const file = files.get(address.pathname) ?? (await fileBeside(address.pathname));
    if (!file) return void response.writeHead(404).end();
    // No charset: a page has to work without being told one.
    response.setHeader("content-type", lookup(address.pathname) ?? "application/octet-stream");
    response.setHeader("cache-control", "no-store");
    response.writeHead(200, file.headers).end(file.bytes);
  });
  async function fileBeside(pathname: string): Promise<Site["files"][string] | undefined> {
    const bytes = await beside?.(unescapePercents(pathname.slice(1))).catch(() => undefined);
    return bytes && { bytes };
  }
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const origin = `http://127.0.0.1:${port}`;

  return {
    port,
    publish(site, folder) {
      const entries = Object.entries(site.files);
      if (site.via === "http") {
        files = new Map(entries.map(([path, file]) => [new URL(path, origin).pathname, file]));
        beside = site.beside;
        return `${origin}/index.html`;
      }
      const root = mkdtempSync(join(folder, "site-"));
      for (const [path, { bytes }] of entries) {
        // Joined to "/" first, so that no path leads out of the folder.
        const place = join(root, join("/", path));
        mkdirSync(dirname(place), { recursive: true });
        writeFileSync(place, bytes);
      }
      return pathToFileURL(join(root, "index.html")).href;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
