import { fromUtf8, toUtf8 } from "../packers/bytes.ts";
import type { Platform } from "../platform/platform.ts";
import type { Site } from "../platform/site.ts";
import type { Target } from "./target.ts";

/** The target with a copy of its library inside each host page, which then needs no network. */
export async function withLibrary(target: Target, platform: Pick<Platform, "libraryText">): Promise<Target> {
  const { library } = target;
  if (!library) return target;
  const text = await platform.libraryText(library.file);
  const filled = (site: Site): Site => {
    const page = site.files["index.html"];
    const markup = fromUtf8(page.bytes).replace(
      `<script src="${library.address}"></script>`,
      () => `<script>${text}</script>`,
    );
    return { ...site, files: { ...site.files, "index.html": { ...page, bytes: toUtf8(markup) } } };
  };
  return {
    ...target,
    hostFile: (file) => filled(target.hostFile(file)),
    hostSource: (program) => filled(target.hostSource(program)),
  };
}
