// The files that a page's code may load, and those that they load in turn.
import type { Element } from "hast";
import { lookup } from "mrmime";
import { dirname } from "pathe";
import { attribute } from "../../embedded/markup/tree.ts";
import { fromUtf8 } from "../../packers/bytes.ts";
import { InputError, ignoreInputError } from "../../text/input-error.ts";
import { parseAs, plainText } from "../../text/syntax.ts";
import type { Code } from "./code.ts";
import { addressesOf } from "./element-assets.ts";
import {
  addressesInManifest,
  type Contents,
  contentsOf,
  contentsOfMarkup,
  isDocument,
  leavesItsWindow,
  namesAlone,
} from "./file-contents.ts";
import { Finder, type Found, type Setting } from "./finder.ts";
import type { FollowedPage } from "./followed.ts";
import { GAPS } from "./name-patterns.ts";
import type { PageFile } from "./page-file.ts";
import { hiddenIn, type Mention, namesIn, type ScriptNames } from "./script-names.ts";

export interface Surveyed extends ScriptNames {
  files: Map<Mention, Found[]>;
}

/** The scripts of a page and then its handlers, each of which stands there once. */
export interface PageCode {
  scripts: Code[];
  handlers: Code[];
  followed: FollowedPage;
}

function namesInPage({ scripts, handlers, followed: { whole } }: PageCode): ScriptNames[] {
  const all = [...scripts, ...handlers].map(({ code, kind, locate }, index) => ({
    ...parseAs(code, [kind], locate),
    owner: index < scripts.length ? index : code,
  }));
  return whole ? namesIn(all, whole) : all.map(namesAlone);
}

export class Survey {
  readonly finder: Finder;
  private readonly page: PageFile;
  private readonly zipped: boolean;
  private readonly setting: Setting;
  private readonly contents = new Map<string, Contents>();

  constructor(page: PageFile, zipped: boolean, hints: Setting["hints"]) {
    this.zipped = zipped;
    this.page = page;
    this.setting = { sources: new Set(), hasOwnAddresses: false, hints };
    this.finder = new Finder(page, this.setting);
  }

  /** `others` are files that go with the page anyway. A file that is read may name more, so this goes on until none does. */
  async run(code: PageCode, others: string[]): Promise<Surveyed[]> {
    const { setting, finder } = this;
    for (const path of this.page.context.reader.texts.keys()) setting.sources.add(path);
    const named = namesInPage(code);
    for (const script of named) {
      finder.vocabulary.learnCode(script.loose);
      // Scripts and pages beside a single page are likelier to be other demos than its own.
      if (this.page.context.inPage) script.mentions.push(...hiddenIn(script, this.zipped ? "named" : "read"));
    }
    setting.hasOwnAddresses = named.some(({ hasOwnAddresses }) => hasOwnAddresses);
    for (const path of others) await this.open(path);

    while (true) {
      const known = this.contents.size;
      const surveyed: Surveyed[] = [];
      let fault: InputError | undefined;
      for (const script of named) {
        const files = new Map<Mention, Found[]>();
        for (const mention of script.mentions) {
          const found = await finder.filesOf(mention.patterns, mention).catch((error) => {
            ignoreInputError(error);
            fault ??= new InputError(error.message, script.parsed.locate(mention.node.start));
            return [];
          });
          if (found.length > 0) files.set(mention, found);
          for (const { path } of found) await this.open(path);
        }
        surveyed.push({ ...script, files });
      }
      for (const path of this.contents.keys()) await this.needsOf(path);
      if (this.contents.size > known) continue;
      if (fault) throw fault;
      return surveyed;
    }
  }

  /**
   * Whether a document that goes with the page may reach into it, and so use any of its globals. `frames` are the
   * page's elements that hold one.
   */
  async reachesPage(frames: Element[]): Promise<boolean> {
    const inline = frames.map((frame) => contentsOfMarkup(attribute(frame, "srcDoc") ?? ""));
    const own = { scripts: [], addresses: frames.flatMap(addressesOf) };
    const needs = await Promise.all(
      [own, ...inline].map((contents) => this.filesFor(contents, this.page.folder)),
    );
    const paths = new Set([...needs.flat(), ...[...this.contents.keys()].filter(isDocument)]);
    const scripts = inline.flatMap((contents) => contents.scripts);
    for (const path of paths) {
      scripts.push(...(await this.scriptsOf(path)));
      for (const need of await this.needsOf(path)) paths.add(need);
    }
    return scripts.some(leavesItsWindow);
  }

  /** The files that a browser loads for this one. */
  async needsOf(path: string, isManifest = false): Promise<string[]> {
    const { scripts, addresses } = await this.open(path);
    const text =
      isManifest || /\.webmanifest$/i.test(path) ? fromUtf8(await this.page.context.reader.bytes(path)) : "";
    const icons = addressesInManifest(text);
    const needs = await this.filesFor({ scripts, addresses: [...addresses, ...icons] }, dirname(path));
    return needs.filter((need) => need !== path);
  }

  /** Whether a script does no more with one of its needs than cache it, as a service worker does for the page. */
  async onlyCaches(path: string, need: string): Promise<boolean> {
    const { scripts, addresses } = await this.open(path);
    const naming: Mention[] = [];
    for (const mention of scripts.flatMap(({ mentions }) => mentions)) {
      // A request with no text of its own in it is one of the page's, passed on.
      if (mention.use === "read" && mention.patterns.every((one) => one.replace(GAPS, "") === "")) continue;
      const alone = [{ mentions: [{ ...mention, use: mention.use ?? "read" }] }];
      if ((await this.filesFor({ scripts: alone, addresses }, dirname(path))).includes(need))
        naming.push(mention);
    }
    // The list has the name once. Any other string with it may be looking the file up.
    const strings = naming.filter(({ node, use }) => !use || plainText(node) !== undefined);
    const loads = naming.filter(({ use }) => use);
    return strings.length <= 1 && loads.length > 0 && loads.every(({ isCached }) => isCached);
  }

  needsOfMarkup(markup: string): Promise<string[]> {
    return this.filesFor(contentsOfMarkup(markup), this.page.folder);
  }

  private async filesFor(
    { scripts, addresses }: { scripts: Pick<ScriptNames, "mentions">[]; addresses: string[] },
    from: string,
  ): Promise<string[]> {
    const found = await this.finder.filesOf(addresses, { use: "named", from }, true);
    // A worker's addresses start from its own folder, and those of a script that the page adds from the page's.
    for (const folder of new Set([from, this.page.folder])) {
      for (const { patterns, ...wanted } of scripts.flatMap(({ mentions }) => mentions))
        found.push(...(await this.finder.filesOf(patterns, { ...wanted, from: folder }, true)));
    }
    const needs = [...new Set(found.map((file) => file.path))];
    for (const need of needs) await this.open(need);
    return needs;
  }

  /** The code in a file, parsed. */
  async scriptsOf(path: string): Promise<ScriptNames[]> {
    return (await this.open(path)).scripts;
  }

  private async open(path: string): Promise<Contents> {
    const known = this.contents.get(path);
    if (known) return known;
    const contents: Contents = { scripts: [], addresses: [] };
    this.contents.set(path, contents);
    if (path === this.page.file.path) return contents;
    const bytes = await this.page.context.reader.bytes(path);
    const own = contentsOf(path, () => fromUtf8(bytes));
    Object.assign(contents, own);
    if (!own && !/^(image|audio|video|font)\//.test(lookup(path) ?? ""))
      this.finder.vocabulary.learnFile(bytes);
    for (const { loose } of contents.scripts) this.finder.vocabulary.learnCode(loose);
    return contents;
  }
}
