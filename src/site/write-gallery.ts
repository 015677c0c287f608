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
  for (const { name, title, site, file, picture, companion } of works) {
    const folder = join(out, name);
    await writeSite(site, folder);
    if (site.via === "disk-with-access") {
      const script = h(
        "script",
        { dataPage: Buffer.from(file).toString("base64") },
        await inlineScript("browser/self-reader.ts"),
      );
      await nodeFiles.write(
        join(folder, "index.html"),
        `<!doctype html>${toHtml([h("meta", { charset: "utf-8" }), h("title", title), script])}`,
      );
    }
    if (picture) await nodeFiles.write(join(folder, "picture.webp"), picture);
    if (companion) await writeSite(companion.site, join(folder, "companion"));
  }
  await nodeFiles.write(
    join(out, "index.html"),
    galleryPage(works, await inlineScript("browser/gallery.ts"), hasStudio),
  );
}

async function writeSite({ files }: Site, folder: string): Promise<void> {
  for (const [path, { bytes }] of Object.entries(files)) await nodeFiles.write(join(folder, path), bytes);
}
