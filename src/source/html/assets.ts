import type { Element } from "hast";
import { lookup } from "mrmime";
import { relative } from "pathe";
import { toLatin1 } from "../../packers/page/bytes.ts";
import { InputError } from "../input-error.ts";
import { isRemote, type PageFile } from "./page-file.ts";
import { attribute } from "./tree.ts";

/** Below this size a file costs less inside the packed page than with the two headers of a zip entry. */
const SMALLEST_ENTRY = 1024;

/** The attributes that load a file, by element. */
const LOADING: Record<string, string[] | undefined> = {
  audio: ["src"],
  body: ["background"],
  embed: ["src"],
  feImage: ["href", "xLinkHref"],
  iframe: ["src"],
  image: ["href", "xLinkHref"],
  img: ["src"],
  input: ["src"],
  object: ["data"],
  source: ["src"],
  track: ["src"],
  use: ["href", "xLinkHref"],
  video: ["src", "poster"],
};
const LOADING_LINK = /icon|manifest|preload|prefetch/i;

/** Text is only escaped, which packs far better than base64. Quotes are too, so it may stand in any string. */
export function dataAddress(type: string, bytes: Uint8Array): string {
  const binary = toLatin1(bytes);
  if (!/^text\/|json$|xml$/.test(type)) return `data:${type};base64,${btoa(binary)}`;
  const charset = /[\x80-\xff]/.test(binary) ? ";charset=utf-8" : "";
  const percent = (character: string): string => `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `data:${type}${charset},${binary.replace(/[^ -~]|[%#"'\\]|<(?=\/script|!--)|^ | $/gi, percent)}`;
}

/** The files that a page loads. A zip holds them beside the page; any other target needs them inside it. */
export class Assets {
  readonly files: Record<string, Uint8Array> = {};
  private readonly page: PageFile;
  private readonly zipped: boolean;

  constructor(page: PageFile) {
    this.page = page;
    this.zipped = page.context.target === "js13k";
  }

  /** What to write for an address of the markup or of a style sheet in the folder `from`. */
  async addressFor(address: string, from?: string, mayInline = true): Promise<string> {
    if (this.zipped && isRemote(address)) {
      throw new InputError(`js13k allows no outside resources. Keep a copy of ${address} beside the page.`);
    }
    const path = this.page.pathOf(address, from);
    if (!path) return address;
    const bytes = await this.page.context.reader.bytes(path);
    const name = relative(this.page.folder, path);
    const fragment = /#.*/.exec(address)?.[0] ?? "";
    const apart = !mayInline || bytes.length >= SMALLEST_ENTRY || name in this.files;
    if (!this.zipped || !apart || name.startsWith("../") || name === "index.html") {
      return dataAddress(lookup(path) ?? "application/octet-stream", bytes) + fragment;
    }
    this.files[name] = bytes;
    return name.replace(/[%#?]/g, encodeURIComponent) + fragment;
  }

  /** The same for a string in the code, if it is the name of a file. In a zip it stays, for code that takes it apart. */
  async addressInCode(text: string): Promise<string | undefined> {
    const path = /^[^\n?#]{1,255}\.\w+$/.test(text) && lookup(text) ? this.page.pathOf(text) : undefined;
    // A page or a source file is more likely to be mentioned than loaded.
    if (!path || /\.(html?|[cm]?ts)$/i.test(path) || !(await this.page.context.reader.has(path)))
      return undefined;
    const address = await this.addressFor(text, undefined, false);
    return address.startsWith("data:") || text.startsWith("/") ? address : undefined;
  }

  async rewrite(element: Element): Promise<void> {
    const { tagName, properties } = element;
    const linked = tagName === "link" && LOADING_LINK.test(attribute(element, "rel") ?? "");
    for (const property of linked ? ["href"] : (LOADING[tagName] ?? [])) {
      const address = attribute(element, property);
      // Such a link is how a page names a file that its code asks for by a computed name.
      if (address)
        properties[property] = await this.addressFor(
          address,
          undefined,
          !/^pre/i.test(attribute(element, "rel") ?? ""),
        );
    }
    const candidates = [properties.srcSet ?? []].flat().join();
    if (candidates === "" || candidates.includes("data:")) return;
    const rewritten: string[] = [];
    for (const candidate of candidates.split(",")) {
      const [address, ...size] = candidate.trim().split(/\s+/);
      rewritten.push([(await this.addressFor(address)).replaceAll(" ", "%20"), ...size].join(" "));
    }
    properties.srcSet = rewritten.join();
  }
}
