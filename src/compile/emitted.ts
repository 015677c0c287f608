import { wrap } from "../packers/page/layers.ts";
import { fileLayers } from "../packers/page/staging.ts";
import { allScripts } from "../program/apart.ts";
import type { Optimised } from "../program/optimised.ts";
import type { Source } from "../program/program.ts";
import type { Job } from "./job.ts";

/** What `--emit-min` writes to this path: the text that was packed, or for a page's file, the page with that in its place. */
export function emittedText(
  path: string | undefined,
  source: Source,
  { text, needs, page = source.page }: Optimised,
  { codecs }: Job,
): string {
  const { apart } = source;
  return page && /\.html?$/i.test(path ?? "")
    ? wrap(text, fileLayers({ text, needs, page, codecs }))
    : allScripts(text, apart);
}
