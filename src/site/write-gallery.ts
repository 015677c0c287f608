import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { toHtml } from "hast-util-to-html";
import { h } from "hastscript";
import { join } from "pathe";
import type { Site } from "../platform/site.ts";
import { nodeFiles } from "../runtimes/node/files.ts";
import { galleryPage } from "./gallery-page.ts";
import type { Work } from "./works.ts";

export const sourcePath = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** A module of ours as a script to stand inside a page, since a page from disk can load no module. */
export async function inlineScript(path: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [sourcePath(path)],
    bundle: true,
    minify: true,
    write: false,
  });
  return outputFiles[0].text;
}

/** Writes the gallery page and each work's files. All of it opens from disk as well as from any folder of a server. */
export async function writeGallery(works: Work[], out: string, hasStudio: boolean): Promise<void> {
  const player = await inlineScript("browser/player.ts");
  for (const { name, title, site, waits, picture, companion } of works) {
    const folder = join(out, name);
    await writeSite(site, folder);
    const script = h(
      "script",
      { dataPage: Buffer.from(site.files["index.html"].bytes).toString("base64") },
      player,
    );
    const page = `<!doctype html>${toHtml([h("meta", { charset: "utf-8" }), h("title", title), script])}`;
    if (site.via === "disk-with-access") await nodeFiles.write(join(folder, "index.html"), page);
    if (waits) await nodeFiles.write(join(folder, "player.html"), page);
    if (picture) await nodeFiles.write(join(folder, "picture.webp"), picture);
    if (companion) await writeSite(withWayBack(companion.site, name), join(folder, "companion"));
  }
  await nodeFiles.write(
    join(out, "index.html"),
    galleryPage(works, await inlineScript("browser/gallery.ts"), hasStudio),
  );
}

const WAY_BACK =
  "position: fixed; z-index: 9; top: 12px; right: 12px; padding: 6px 14px; border-radius: 99px; background: #000b; " +
  "color: #fff; font: 14px system-ui, sans-serif; text-decoration: none";

function withWayBack(site: Site, name: string): Site {
  const link = h("a", { href: `../../index.html#${encodeURIComponent(name)}`, style: WAY_BACK }, "Gallery");
  const bytes = Buffer.concat([site.files["index.html"].bytes, Buffer.from(toHtml(link))]);
  return { ...site, files: { ...site.files, "index.html": { bytes } } };
}

async function writeSite({ files }: Site, folder: string): Promise<void> {
  for (const [path, { bytes }] of Object.entries(files)) await nodeFiles.write(join(folder, path), bytes);
}
