import type { Element } from "hast";
import { lookup } from "mrmime";
import { extname, join, relative } from "pathe";
import { words } from "../../js/analysis/host/written.ts";
import { fromUtf8 } from "../../packers/bytes.ts";
import { dataAddress, isBase64 } from "../../packers/page/data-address.ts";
import { InputError } from "../../text/input-error.ts";
import { plainText } from "../../text/syntax.ts";
import { USE_VITE } from "../file-imports.ts";
import { UNSEEN_CODE } from "../outside.ts";
import type { Code } from "./code.ts";
import { withAssets } from "./code-assets.ts";
import {
  attributeCodeOf,
  handlersOf,
  listedBy,
  namingTextsOf,
  rewriteAddresses,
  setHandler,
} from "./element-assets.ts";
import { isView } from "./file-contents.ts";
import { listed } from "./finder.ts";
import { FollowedPage } from "./followed.ts";
import { type Use, usesNamed } from "./loads.ts";
import { namesOf } from "./named-elements.ts";
import { escapeName, isRemote, type PageFile } from "./page-file.ts";
import { Pictures } from "./pictures.ts";
import { Placement } from "./placement.ts";
import type { ScriptNames } from "./script-names.ts";
import { Survey, type Surveyed } from "./survey.ts";
import { Vocabulary } from "./vocabulary.ts";
import { WorkerFiles } from "./worker-files.ts";

/** Below this size a file costs less inside the packed page than with the two headers of a zip entry. */
const SMALLEST_ENTRY = 1024;

const MEDIA = /^(image|audio|video)\//;
/** Opened from disk, a page may show the files beside it, but can read only those inside it. */
const READS_MEDIA = words(`getImageData texImage2D texImage3D texSubImage2D texSubImage3D toDataURL toBlob
  createMediaElementSource crossOrigin`);
/** The members by which a page enters a document inside it, which only one origin allows. */
const ENTERS_FRAMES = words("contentDocument contentWindow getSVGDocument");
/** What a worker has only with an address and an origin of its own. */
const OF_AN_ORIGIN = words("location origin indexedDB caches BroadcastChannel storage locks");
/** What it has in any case, but may use in a way that needs those. */
const MAY_NEED_ORIGIN = words("crypto importScripts fetch XMLHttpRequest Worker");

/** The first of these members of the browser's objects that the scripts may use. */
function firstUsed(scripts: ScriptNames[], keys: string[]): string | undefined {
  const analyses = [...new Set(scripts.map(({ code }) => code))];
  return keys.find((key) => analyses.some((code) => usesNamed(code, [key]).length > 0));
}

const isSvgFile = (path: string): boolean => lookup(path) === "image/svg+xml";

/** The files that a page loads. A zip holds them beside the page; any other target needs them inside it. */
export class Assets {
  readonly files: Record<string, Uint8Array> = {};
  /** The addresses of the style sheets that the code imports, in order. */
  readonly importedSheets: string[] = [];
  /** Of the page's whole text. */
  readonly vocabulary = new Vocabulary();
  readonly page: PageFile;
  readonly zipped: boolean;
  private readonly survey: Survey;
  private readonly placement: Placement;
  private readonly workers: WorkerFiles;
  private scripts: Surveyed[] = [];
  private readonly handlers = new Map<Element, [name: string, code: string][]>();
  /** The files that were put inside the page, or that are named in code which can't run. */
  private readonly inside = new Set<string>();

  /** The entries whose names may go elsewhere than to an element or a style, and those that other code may read. */
  private readonly unsure = new Set<string>();
  private readonly read = new Set<string>();
  /** The scripts and styles that a service worker caches, and that may be a part of the page by now. */
  private readonly cached = new Set<string>();
  /** Set once the code has been studied. */
  pictures!: Pictures;
  followed!: FollowedPage;
  /** The code of a frame or of another page may reach into this one. */
  isEntered = false;

  constructor(page: PageFile, zipped: boolean) {
    this.page = page;
    this.zipped = zipped;
    this.placement = new Placement(page.context.reader.cache);
    this.workers = new WorkerFiles(page);
    this.survey = new Survey(page, zipped, this.vocabulary);
  }

  /** Gives the scripts with their files taken in. All code is studied first, since one script may name what another loads. */
  async takeIn(scripts: Code[], elements: Element[] = []): Promise<Code[]> {
    const { page, survey } = this;
    const { keep, outside, reader, host } = page.context;
    const attributes = elements.flatMap((element) =>
      handlersOf(element, () => page.positionOf(element)).map(([name, code]) => ({ element, name, code })),
    );
    const handlers = [
      ...new Map(attributes.toReversed().map(({ code }) => [code.code, code])).values(),
    ].reverse();
    const written = {
      handlers: elements.flatMap(attributeCodeOf).map(([, code]) => code),
      ids: [...new Set(elements.flatMap(namesOf))],
    };
    for (const text of elements.flatMap(namingTextsOf)) survey.finder.vocabulary.learnText(text.trim());
    const given = await survey.finder.filesOf(elements.flatMap(listedBy), { use: "listed" });
    const others = [...given.map(({ path }) => path), ...(page.context.assets ?? [])];
    const study = async (hasUnseenCode: boolean): Promise<void> => {
      this.followed = new FollowedPage(scripts, written, {
        host,
        keep: hasUnseenCode ? [...keep, UNSEEN_CODE] : keep,
      });
      this.scripts = await survey.run({ scripts, handlers, followed: this.followed }, others);
    };
    await study(outside.used.size > 0);
    const frames = elements.filter(({ tagName }) => /^(iframe|object|embed)$/.test(tagName));
    this.isEntered = await survey.reachesPage(frames);
    if (this.isEntered) await study(true);
    for (const [{ isDead }, found] of this.scripts.flatMap(({ files }) => [...files]))
      for (const { path } of isDead ? found : []) this.inside.add(path);
    await this.workers.study(this.scripts, survey);
    const hasOutsideCode = this.isEntered || frames.length + keep.length + outside.used.size > 0;
    this.pictures = new Pictures(() => this.followed.pageUses(hasOutsideCode), reader.cache);

    const edited = await withAssets([...scripts, ...handlers], this.scripts, this);
    for (const { element, name, code } of attributes) {
      const now = edited[scripts.length + handlers.findIndex((own) => own.code === code.code)].code;
      if (now !== code.code) this.handlers.set(element, [...(this.handlers.get(element) ?? []), [name, now]]);
    }
    return edited.slice(0, scripts.length);
  }

  get guessed(): string[] {
    return [...this.survey.finder.guessed].sort();
  }

  async rewrite(element: Element): Promise<void> {
    await rewriteAddresses(element, this);
    for (const [name, code] of this.handlers.get(element) ?? []) setHandler(element, name, code);
  }

  async isFile(address: string): Promise<boolean> {
    const [found] = await this.survey.finder.filesOf([address], { use: "named" });
    return found !== undefined && found.path !== this.page.file.path;
  }

  async isMissing(address: string): Promise<boolean> {
    const path = await this.page.find(address);
    return path !== undefined && !(await this.page.context.reader.has(path));
  }

  /** What to write for an address of the markup or of a style sheet in the folder `from`. */
  async addressFor(address: string, from?: string, use: Use = "shown"): Promise<string> {
    if (this.page.context.isFinished && (isRemote(address) || (await this.isMissing(address))))
      return address;
    if (this.zipped && isRemote(address)) {
      throw new InputError(`js13k allows no outside resources. Keep a copy of ${address} beside the page.`);
    }
    const path = await this.page.find(address, from);
    if (!path) return use === "shown" ? this.pictures.written(address) : address;
    const [tail] = /[?#].*|$/s.exec(address.trim()) ?? [""];
    return this.addressOf(path, use, tail);
  }

  /**
   * Puts a file where its use allows and it costs least. `tail` is the query and the fragment of its address.
   * Unless `isSure`, the use is only the likeliest.
   */
  async addressOf(path: string, use: Use, tail = "", isSure = true): Promise<string> {
    const bytes = await this.bytesOf(path);
    const name = this.page.nameOf(path);
    const type = lookup(path) ?? "application/octet-stream";
    const fragment = /#.*/s.exec(tail)?.[0] ?? "";
    if (path === this.page.file.path && use !== "read")
      return this.zipped ? `index.html${tail}` : tail || "?";
    if (use === "worker" && /\.[cm]?tsx?$/i.test(path))
      throw new InputError(
        `A browser can't run ${name}, and a worker's script is not translated. ${USE_VITE}`,
      );
    const isOnlyShown = use === "shown" && isSure;
    if (!isOnlyShown) this.unsure.add(path);
    const obstacle = await this.obstacleTo(path, use, fragment);
    const isUnreadable = use === "read" || use === "worker" || (MEDIA.test(type) && this.uses(READS_MEDIA));
    const { assets = [], isFinished } = this.page.context;
    const isEntry = async (): Promise<boolean> =>
      use === "listed" ||
      Object.hasOwn(this.files, name) ||
      // One that has to be an entry anyway is in the page as well only so that it can be read from disk.
      (assets.includes(path) && this.mightBeMeant(path) && (isFinished === true || !isUnreadable)) ||
      (!isUnreadable && !(await this.isBetterInside(path, use, isSure)));
    if (this.canHold(path) && (obstacle || (await isEntry()))) {
      await this.addEntry(path, use);
      return escapeName(name) + (obstacle ? tail : fragment);
    }
    if (obstacle) {
      const advice = this.zipped
        ? "Move it beside the page or below it, under another name than index.html."
        : "Give an HTML entry and --target js13k, whose zip can hold it beside the page.";
      throw new InputError(`${name} can't go inside the page, since ${obstacle}. ${advice}`);
    }
    this.inside.add(path);
    if (use !== "shown") return dataAddress(type, bytes) + fragment;
    const shown = isSvgFile(path)
      ? this.pictures.drawing(bytes, isSure)
      : await this.pictures.inside(bytes, isSure);
    return dataAddress(type, shown) + fragment;
  }

  /** Whether a file can be an entry of the zip under its own name. */
  canHold(path: string): boolean {
    const name = this.page.nameOf(path);
    return this.zipped && !name.startsWith("../") && name !== "index.html";
  }

  /** The address of a file that the code imports. It can't take that apart, but may fetch it. */
  addressOfImport(path: string): Promise<string> {
    const isShown = lookup(path)?.startsWith("image/") && !this.uses(READS_MEDIA);
    return this.addressOf(
      path,
      isShown || !this.uses(words("fetch XMLHttpRequest Worker addModule")) ? "shown" : "read",
      "",
      false,
    );
  }

  /** Keeps what a document that is written in an attribute loads. */
  async keepFilesOf(markup: string): Promise<void> {
    for (const path of await this.survey.needsOfMarkup(markup)) await this.addressOf(path, "named");
  }

  /** Adds a file of the config's list. One that is inside the page is added only if a computed name might mean it. */
  async include(path: string): Promise<void> {
    const name = relative(this.page.folder, path);
    if (name.startsWith("../") || name === "index.html") {
      throw new InputError(
        `The asset ${path} has to lie beside the page or below it, and not be index.html.`,
      );
    }
    if (this.page.context.isFinished && (await this.isTakenIn(path))) return;
    if (this.inside.has(path) && !this.mightBeMeant(path)) return;
    this.unsure.add(path);
    await this.addEntry(path, "listed");
    this.files[name] = await this.entryOf(path);
  }

  /**
   * Comes last. A service worker fails to install if a file of its list is missing. The page no longer asks for a file
   * that it has taken in, so an empty one will do.
   */
  async addCached(): Promise<void> {
    const { texts } = this.page.context.reader;
    for (const path of this.cached) if (!texts.has(path)) await this.addressOf(path, "named");
    for (const path of this.cached) this.files[this.page.nameOf(path)] ??= new Uint8Array();
  }

  /** Whether an unknown load may ask for the file, or a string that names no file could be a part of its name. */
  private mightBeMeant(path: string): boolean {
    const surroundings = this.followed.whole?.uses.surroundings;
    if (!surroundings || surroundings.anyName || this.survey.finder.mayGuess(this.page.nameOf(path)))
      return true;
    const extension = extname(path).slice(1);
    const isPart = (text?: string): boolean =>
      text?.includes(extension) === true && !text.startsWith("data:");
    return this.scripts.some(({ parsed, files }) => {
      const names = new Set([...files.keys()].map(({ node }) => node));
      return parsed.nodes.some((node) => !names.has(node) && isPart(plainText(node)));
    });
  }

  /** Whether a file is in the result as a script or a style, or under another spelling of its name that the page has. */
  private async isTakenIn(path: string): Promise<boolean> {
    const { reader } = this.page.context;
    const others = [...this.inside, ...Object.keys(this.files).map((name) => join(this.page.folder, name))];
    const taken = [...reader.texts.keys(), ...others.filter((other) => other !== path)];
    return (await Promise.all(taken.map((other) => reader.isSameFile(other, path)))).includes(true);
  }

  private async isBetterInside(path: string, use: Use, isSure: boolean): Promise<boolean> {
    const given = await this.page.context.reader.bytes(path);
    const isPicture = use === "shown" && this.pictures.maySwap(given, isSure);
    const bytes = isPicture ? await this.pictures.inside(given, isSure) : given;
    // Text is no base64 in its address.
    const mayGain = isBase64(lookup(path) ?? "");
    return (
      bytes.length < SMALLEST_ENTRY ||
      (mayGain && this.placement.isBetterInside(this.page.nameOf(path), bytes, isPicture))
    );
  }

  private async bytesOf(path: string): Promise<Uint8Array> {
    return this.workers.bundleOf(path)?.bytes ?? this.page.context.reader.bytes(path);
  }

  private async needsOf(path: string, use: Use): Promise<string[]> {
    return this.workers.bundleOf(path) ? [] : this.survey.needsOf(path, use === "manifest");
  }

  private uses(keys: string[]): boolean {
    return firstUsed(this.scripts, keys) !== undefined;
  }

  private async addEntry(path: string, use: Use): Promise<void> {
    const name = this.page.nameOf(path);
    const isKnown = Object.hasOwn(this.files, name);
    if (use === "read" || use === "worker" || use === "linked") this.read.add(path);
    this.files[name] = await this.entryOf(path);
    if (isKnown && use !== "manifest") return;
    const hasCode = (await this.survey.scriptsOf(path)).length > 0;
    for (const need of await this.needsOf(path, use)) {
      if (hasCode) this.read.add(need);
      const mayBeInPage = this.page.context.reader.texts.has(need) || lookup(need) === "text/css";
      if (mayBeInPage && this.canHold(need) && (await this.survey.onlyCaches(path, need)))
        this.cached.add(need);
      else await this.addressOf(need, "named");
    }
  }

  /** As far as its uses are known. Each further use asks again. */
  private async entryOf(path: string): Promise<Uint8Array> {
    const bytes = await this.bytesOf(path);
    if (this.read.has(path)) return this.workers.entry(path, bytes);
    const isOnlyShown = !this.unsure.has(path);
    if (!isSvgFile(path)) return this.pictures.entry(bytes, isOnlyShown);
    // In a frame it is a document, which code can look into.
    return this.uses(ENTERS_FRAMES) ? bytes : this.pictures.drawing(bytes, isOnlyShown);
  }

  /** Why a `data:` URL would not do for this use of a file. */
  private async obstacleTo(path: string, use: Use, fragment: string): Promise<string | undefined> {
    const type = lookup(path) ?? "";
    const needs = await this.needsOf(path, use);
    if (needs.length > 0) return `it loads ${listed(needs.map((need) => this.page.nameOf(need)))}`;
    if (use === "named") return "a browser takes no data: URL there";
    const parts = this.workers.bundleOf(path)?.paths ?? [path];
    const scripts = (await Promise.all(parts.map((part) => this.survey.scriptsOf(part)))).flat();
    // Its loads may go elsewhere, so for want of a zip they are given the benefit of the doubt.
    const own =
      use === "worker" &&
      firstUsed(scripts, [...OF_AN_ORIGIN, ...(this.canHold(path) ? MAY_NEED_ORIGIN : [])]);
    if (own) return `it uses ${own}, which needs an address of its own`;
    const asksWhere = ({ code }: ScriptNames): boolean =>
      usesNamed(code, ["url", "responseURL"]).some(({ value }) => !value);
    // On an unknown object most such members are the program's own, which is no reason to refuse a page.
    if (use === "read" && this.canHold(path) && this.scripts.some(asksWhere))
      return "the code may ask where it came from";
    if (use === "read" || use === "worker") return undefined;

    const isSvg = type.includes("svg");
    if (type.includes("html") && use === "linked") return "a browser goes to no data: URL";
    if (
      (type.includes("html") || (isSvg && use === "linked")) &&
      (scripts.length > 0 || this.uses(ENTERS_FRAMES))
    )
      return "code would find it to be of another origin";
    if (isSvg && fragment && !isView(fromUtf8(await this.page.context.reader.bytes(path)), fragment))
      return `a browser takes no part of a data: URL, such as ${fragment}`;
    if (use !== "shown" || !MEDIA.test(type)) return undefined;
    const reader = this.scripts.find(({ readsBack }) => readsBack() !== undefined);
    if (!reader) return undefined;
    const position = reader.parsed.locate(reader.readsBack() ?? 0);
    return `the code reads an address back${position ? ` in line ${position.line} of ${this.page.nameOf(position.file)}` : ""}`;
  }
}
