// The files that a page's code may load, and those that they load in turn.
import { lookup } from "mrmime";
import { dirname } from "pathe";
import { fromUtf8 } from "../../packers/bytes.ts";
import { InputError, ignoreInputError } from "../../text/input-error.ts";
import { parseAs } from "../../text/syntax.ts";
import { isJavaScript } from "../module-graph.ts";
import { Finder, type Found, type Setting } from "./finder.ts";
import type { PageFile } from "./page-file.ts";
import { hiddenIn, type Mention, namesIn, type Script, type ScriptNames, wordsIn } from "./script-names.ts";

export interface Surveyed extends ScriptNames {
  files: Map<Mention, Found[]>;
}

/** What a file that goes with the page says about other files. */
interface Contents {
  scripts: ScriptNames[];
  addresses: string[];
}

const ADDRESS_IN_MARKUP =
  /(?:\burl\(\s*|@import\s+|\b(?:src|href|poster|data|background)\s*=\s*|\bimage-set\(\s*(?=["']))(?:"([^"]*)"|'([^']*)'|([^\s"'>)]+))/gi;
const SOURCE_SETS = /\bsrcset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/gi;
const CODE_IN_MARKUP =
  /<script\b[^>]*>(?:\s*<!\[CDATA\[)?(.*?)(?:\]\]>\s*)?<\/script|\son\w+\s*=\s*(?:"([^"]*)"|'([^']*)')/gis;

const matchesOf = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), (match) => match.slice(1).join(""));

/** A browser loads what these name, whatever the code does. */
const isMarkup = (path: string): boolean => /html|svg|css/.test(lookup(path) ?? "");

function scriptOf(code: string): ScriptNames[] {
  const locate = (): undefined => undefined;
  try {
    return [namesIn(parseAs(code, ["script", "module"], locate), new Set())];
  } catch (error) {
    // What doesn't parse doesn't run, and so loads nothing.
    return ignoreInputError(error) ?? [];
  }
}

function contentsOf(markup: string): Contents {
  const sets = matchesOf(markup, SOURCE_SETS).flatMap((set) => set.split(/[\s,]+/));
  return {
    addresses: [...matchesOf(markup, ADDRESS_IN_MARKUP), ...sets],
    scripts: matchesOf(markup, CODE_IN_MARKUP).flatMap(scriptOf),
  };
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
  async run(scripts: Script[], others: string[]): Promise<Surveyed[]> {
    const { setting, finder } = this;
    for (const path of this.page.context.reader.texts.keys()) setting.sources.add(path);
    const words = scripts.map(wordsIn);
    const named = scripts.map((script, index) => namesIn(script, new Set(words.toSpliced(index, 1).flat())));
    for (const { loose, mentions, parsed } of named) {
      finder.vocabulary.learnCode(loose);
      // Scripts and pages beside a single page are likelier to be other demos than its own.
      if (this.page.context.inPage) mentions.push(...hiddenIn(parsed, this.zipped ? "named" : "read"));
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

  /** The files that a browser loads for this one. */
  async needsOf(path: string, isManifest = false): Promise<string[]> {
    const { scripts, addresses } = await this.open(path);
    const text =
      isManifest || /\.webmanifest$/i.test(path) ? fromUtf8(await this.page.context.reader.bytes(path)) : "";
    const icons = matchesOf(text.replaceAll("\\/", "/"), /"(?:src|url|start_url)"\s*:\s*"([^"]*)"/g);
    const needs = await this.filesFor({ scripts, addresses: [...addresses, ...icons] }, dirname(path));
    return needs.filter((need) => need !== path);
  }

  needsOfMarkup(markup: string): Promise<string[]> {
    return this.filesFor(contentsOf(markup), this.page.folder);
  }

  private async filesFor({ scripts, addresses }: Contents, from: string): Promise<string[]> {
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
    if (isJavaScript(path)) contents.scripts = scriptOf(fromUtf8(bytes));
    else if (isMarkup(path)) Object.assign(contents, contentsOf(fromUtf8(bytes)));
    else if (!/^(image|audio|video|font)\//.test(lookup(path) ?? "")) this.finder.vocabulary.learnFile(bytes);
    for (const { loose } of contents.scripts) this.finder.vocabulary.learnCode(loose);
    return contents;
  }
}
