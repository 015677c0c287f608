// What a result holds that is neither code nor decoder.
import type { Packed, Page } from "../packers/packer.ts";
import { assetSizes } from "../packers/zip/zip.ts";
import type { PageCost, Span } from "./heat-types.ts";

const DATA_ADDRESS = /data:\w+\/[\w+.;=-]+,[^"']*/g;

/** The parts of a packer's overhead that the author's page brought. */
export function overheadCosts({ file, markup = 0 }: Packed, page: Page | undefined): PageCost[] {
  if (!page) return [];
  const assets = Object.keys(page.assets).length > 0 ? assetSizes(file) : [];
  return [
    ...assets.map(({ name, size }) => ({ name: `file ${name}`, cost: size })),
    { name: "markup and styles", cost: markup },
  ];
}

/** The `data:` URLs in the stretches of a text that the compiler wrote. */
export function inlinedCost(text: string, costs: Float64Array, generated: Span[]): PageCost {
  const inAddress = new Uint8Array(text.length);
  for (const { 0: address, index } of text.matchAll(DATA_ADDRESS))
    inAddress.fill(1, index, index + address.length);
  let cost = 0;
  for (const { start, end } of generated)
    for (let at = start; at < end; at++) cost += inAddress[at] * costs[at];
  return { name: "files inside the code", cost };
}
