// Makes a page's PNGs and SVG files smaller, where nothing can tell.
import { shortenedSvg } from "../../embedded/markup/drawings.ts";
import { words as names } from "../../js/analysis/host/written.ts";
import type { PageUses } from "../../js/analysis/uses/page-uses.ts";
import { fromLatin1, toLatin1 } from "../../packers/bytes.ts";
import { isPng } from "../../packers/png/chunks.ts";
import { recompressPng, showsTheSame } from "../../packers/png/recompress.ts";
import type { Cache } from "../../platform/platform.ts";
import { remembered, type Work } from "./remembered.ts";

/** The standards' ways to get the bytes at an address, and those in a text of base64. */
const REQUESTS = names("fetch XMLHttpRequest caches Worker SharedWorker serviceWorker");
const DECODERS = names("atob fromBase64 setFromBase64");
/** Their ways to get back an address that an element or a style was given. */
const ADDRESSES =
  names(`src currentSrc srcset href poster attributes getAttribute getAttributeNS getAttributeNode
  innerHTML outerHTML getHTML XMLSerializer cssText cssRules backgroundImage getComputedStyle getPropertyValue
  computedStyleMap getEntries getEntriesByType PerformanceObserver`);

/** A larger file fits no contest, however it is compressed, and would take long. */
const LARGEST = 2 ** 18;

const RECOMPRESSING: Work = {
  name: "png-1",
  make: recompressPng,
  isSound: (result, file) => toLatin1(result) === toLatin1(file) || showsTheSame(file, result),
};

const WRITTEN = /^data:image\/png;base64,([A-Za-z\d+/]+=?=?)$/;

export class Pictures {
  /** The base64 of the PNGs inside the page that are only ever shown. */
  readonly shown = new Set<string>();
  private readonly cache: Cache | undefined;
  private readonly follow: () => PageUses;
  private known: PageUses | undefined;

  /** `follow` analyses all the code that runs in the page, its frames and its workers. */
  constructor(follow: () => PageUses, cache: Cache | undefined) {
    this.follow = follow;
    this.cache = cache;
  }

  /** For a file beside the page. `isOnlyShown` says that its name is seen to go nowhere but to elements and styles. */
  async entry(file: Uint8Array, isOnlyShown: boolean): Promise<Uint8Array> {
    return isPng(file) && this.isUnread(REQUESTS, isOnlyShown) ? this.smaller(file) : file;
  }

  /** For a file of SVG that is used as an image and in no other way, beside the page or inside it. */
  drawing(file: Uint8Array, isOnlyShown: boolean): Uint8Array {
    const text = toLatin1(file);
    return this.isUnread([...REQUESTS, ...DECODERS], isOnlyShown) ? fromLatin1(shortenedSvg(text)) : file;
  }

  /** For a file that becomes a `data:` URL. */
  async inside(file: Uint8Array, isOnlyShown: boolean): Promise<Uint8Array> {
    if (!this.maySwap(file, isOnlyShown)) return file;
    const smaller = await this.smaller(file);
    this.shown.add(btoa(toLatin1(smaller)));
    return smaller;
  }

  /** Whether a `data:` URL may hold another file that looks the same. */
  maySwap(file: Uint8Array, isOnlyShown: boolean): boolean {
    return isPng(file) && this.isUnread([...REQUESTS, ...DECODERS], isOnlyShown);
  }

  /** For an address that the author wrote, and that is only shown. */
  async written(address: string): Promise<string> {
    const base64 = WRITTEN.exec(address)?.[1];
    const digits = base64?.replaceAll("=", "").length ?? 0;
    // A browser refuses other lengths.
    if (!base64 || digits % 4 === 1 || (base64.length > digits && base64.length % 4 > 0)) return address;
    const file = fromLatin1(atob(base64));
    if (!this.maySwap(file, true)) return address;
    return address.replace(base64, btoa(toLatin1(await this.inside(file, true))));
  }

  private isUnread(readers: string[], isOnlyShown: boolean): boolean {
    this.known ??= this.follow();
    return !this.known.reads(readers) || (isOnlyShown && !this.known.reads(ADDRESSES));
  }

  private async smaller(file: Uint8Array): Promise<Uint8Array> {
    if (file.length > LARGEST) return file;
    const smaller = await remembered(RECOMPRESSING, file, this.cache);
    return smaller.length < file.length ? smaller : file;
  }
}
