// Makes a page's PNGs smaller, where nothing can tell.
import { fromLatin1, toLatin1 } from "../../packers/bytes.ts";
import { isPng } from "../../packers/png/chunks.ts";
import { recompressPng, showsTheSame } from "../../packers/png/recompress.ts";
import type { Cache } from "../../platform/platform.ts";
import { names, type ScriptText, Uses } from "./uses.ts";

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
/** Changes with the search, so that no earlier result is taken for a present one. */
const EDITION = "png-1";

const WRITTEN = /^data:image\/png;base64,([A-Za-z\d+/]+=?=?)$/;

/** For a build that asks again, and for a platform with no cache. */
const recent = new Map<string, Uint8Array>();
const MOST_RECENT = 200;

export class Pictures {
  /** The base64 of the PNGs inside the page that are only ever shown. */
  readonly shown = new Set<string>();
  private readonly cache: Cache | undefined;
  private readonly scripts: ScriptText[];
  private readonly hasOutsideCode: boolean;
  private known: Uses | undefined;

  /** `scripts` is all the code that runs in the page, its frames and its workers. */
  constructor(scripts: ScriptText[], hasOutsideCode: boolean, cache: Cache | undefined) {
    this.scripts = scripts;
    this.hasOutsideCode = hasOutsideCode;
    this.cache = cache;
  }

  /** For a file beside the page. `isOnlyShown` says that its name is seen to go nowhere but to elements and styles. */
  async entry(file: Uint8Array, isOnlyShown: boolean): Promise<Uint8Array> {
    return isPng(file) && this.isUnread(REQUESTS, isOnlyShown) ? this.smaller(file) : file;
  }

  /** For a file that becomes a `data:` URL. */
  async inside(file: Uint8Array, isOnlyShown: boolean): Promise<Uint8Array> {
    if (!isPng(file) || !this.isUnread([...REQUESTS, ...DECODERS], isOnlyShown)) return file;
    const smaller = await this.smaller(file);
    this.shown.add(btoa(toLatin1(smaller)));
    return smaller;
  }

  /** For an address that the author wrote, and that is only shown. */
  async written(address: string): Promise<string> {
    const base64 = WRITTEN.exec(address)?.[1];
    const digits = base64?.replaceAll("=", "").length ?? 0;
    // A browser refuses other lengths.
    if (!base64 || digits % 4 === 1 || (base64.length > digits && base64.length % 4 > 0)) return address;
    const file = fromLatin1(atob(base64));
    const smaller = await this.inside(file, true);
    return smaller === file ? address : address.replace(base64, btoa(toLatin1(smaller)));
  }

  private isUnread(readers: string[], isOnlyShown: boolean): boolean {
    this.known ??= new Uses(this.scripts, [], this.hasOutsideCode);
    return !this.known.reads(readers) || (isOnlyShown && !this.known.reads(ADDRESSES));
  }

  private async smaller(file: Uint8Array): Promise<Uint8Array> {
    if (file.length > LARGEST) return file;
    const key = toLatin1(file);
    const smaller = recent.get(key) ?? (await this.recompressed(file));
    if (recent.size >= MOST_RECENT) recent.clear();
    recent.set(key, smaller);
    return smaller.length < file.length ? smaller : file;
  }

  private async recompressed(file: Uint8Array): Promise<Uint8Array> {
    const kept = await this.cache?.load(EDITION, file);
    // An empty one says that there is none smaller.
    if (kept?.length === 0) return file;
    if (kept && showsTheSame(file, kept)) return kept;
    const made = recompressPng(file);
    await this.cache?.store(EDITION, file, made === file ? new Uint8Array() : made);
    return made;
  }
}
