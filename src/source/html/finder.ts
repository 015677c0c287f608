// Which files of the author's folder a name, or a pattern for one, could mean.
import { lookup } from "mrmime";
import { basename, extname, join, relative } from "pathe";
import { utf8Length } from "../../packers/bytes.ts";
import { InputError } from "../../text/input-error.ts";
import { listFiles } from "../list-files.ts";
import { GAPS, HOLE, WILD } from "./name-patterns.ts";
import { decodePercents, folderIn, type PageFile, PUBLIC } from "./page-file.ts";
import type { Mention } from "./script-names.ts";
import { Vocabulary } from "./vocabulary.ts";

export interface Found {
  path: string;
  /** As the code would spell it, with no query or fragment. */
  name: string;
  /** With its `#`. */
  fragment: string;
}

/** What else is known when a name is looked for. */
export interface Setting {
  /** The page's scripts and what they import, which are in the result already. */
  sources: Set<string>;
  /** The page has addresses that are no file's, so a load that can't be worked out need not be of one. */
  hasOwnAddresses: boolean;
  /** The words of the whole page, comments and all. They are the last clue. */
  hints: Vocabulary;
}

/** Files whose names are more often mentioned than loaded. */
const MENTIONED = /\.(html?|[cm]?[jt]sx?|css|md)$/i;
/** Files of the tools around a project. */
const OF_TOOLS =
  /^(package(-lock)?\.json|[jt]sconfig.*|bytekiln\..*|.*\.(values\.json|lock|log|ya?ml|toml|zip|map|sh|bat|py|c|h|php|md|[cm]?tsx?)|(licen[cs]e|readme|copying|changelog|makefile|dockerfile|cname)(\..*)?|thumbs\.db|desktop\.ini)$/i;
const OUTPUTS = /(^|\/)(out|dist)$/;
const MEDIA = /^(image|audio|video|font)\//;
const ENDING = /\.[a-z]\w{0,10}$/i;

const PACKED = /\.(png|jpe?g|gif|webp|avif|mp[34]|m4a|ogg|opus|webm|woff2?)$/i;
/** A packed file above a zip's budget is no part of a game, and nor is any other that has four times that. */
const LARGEST_PACKED = 13 * 1024;
const LARGEST_GUESS = 4 * LARGEST_PACKED;
const DEEPEST_GUESS = 2;
const MOST_NAMED = 8;

const isMedia = (name: string): boolean => MEDIA.test(lookup(name) ?? "") && !MENTIONED.test(name);

export function listed(names: string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

/** It has nothing that a file system would refuse. */
const mayBePath = (text: string): boolean =>
  text !== "" && utf8Length(text) < 256 && !/[\n\r\t<>"|*\\]|%00/.test(text);

type Wanted = Pick<Mention, "use" | "isSure" | "from">;

export class Finder {
  readonly vocabulary = new Vocabulary();
  /** The names of the files that were taken only because a load might ask for any. */
  readonly guessed = new Set<string>();
  private readonly page: PageFile;
  private readonly setting: Setting;
  /** The patterns that took no guess, since the config lists the files. */
  private readonly leftToList = new Map<string, RegExp>();

  constructor(page: PageFile, setting: Setting) {
    this.page = page;
    this.setting = setting;
  }

  /** `isApart` is for code in a file of its own, such as a worker, which has none of the page's scripts. */
  async filesOf(patterns: string[], wanted: Wanted, isApart = false): Promise<Found[]> {
    const found = new Map<string, Found>();
    const tooLarge: string[] = [];
    for (const whole of patterns) {
      const [pattern] = whole.trim().split(/[?#]/);
      if (!mayBePath(pattern) || !this.page.pathOf(pattern)) continue;
      const fragment = /#.*/s.exec(whole)?.[0] ?? "";
      const isExact = pattern.search(GAPS) < 0;
      const names = isExact ? this.exactly(pattern, wanted) : await this.fitting(pattern, wanted, tooLarge);
      for (const name of names) {
        const path = await this.page.find(
          isExact ? name : name.replace(/[%#?]/g, encodeURIComponent),
          wanted.from,
        );
        if (!path || !(await this.page.context.reader.has(path))) continue;
        const isBuiltIn = !isApart && this.setting.sources.has(path) && MENTIONED.test(path);
        if (isExact || !isBuiltIn)
          found.set(path, { path, name: isExact ? decodePercents(name) : name, fragment });
      }
    }
    if (found.size === 0 && tooLarge.length > 0) {
      const advice =
        'Write the name out. Or say which files the page needs under "assets" in bytekiln.json, where [] means no others.';
      throw new InputError(
        `The name that this loads can't be worked out. It may be ${listed(tooLarge)}. ${advice}`,
      );
    }
    return [...found.values()];
  }

  /** Whether a load that can't be worked out may ask for this file of the config's list. */
  mayGuess(name: string): boolean {
    return [...this.leftToList.values()].some((shape) => shape.test(name) || shape.test(`./${name}`));
  }

  private exactly(name: string, { use }: Wanted): string[] {
    const isHidden = /(^|\/)\.[^./]/.test(name);
    return use || (ENDING.test(name) && !MENTIONED.test(name) && !isHidden) ? [name] : [];
  }

  private async fitting(pattern: string, wanted: Wanted, tooLarge: string[]): Promise<string[]> {
    const { use, isSure } = wanted;
    const { vocabulary, setting } = this;
    const pieces = pattern.split(GAPS);
    const folder = folderIn(pieces[0]);
    const ending = ENDING.exec(pattern)?.[0];
    const hasStart = /[^./]/.test(pieces[0]);
    // Text that no load is seen to be given has to look like a path.
    if (!use && !ending && !/[\p{L}\p{N}][/.]\0|\0\/\0/u.test(pattern)) return [];

    const shape = new RegExp(
      `^${pieces.map((piece) => piece.replace(/[^\w/]/g, (sign) => (/[ -~]/.test(sign) ? `\\${sign}` : sign))).join(".*")}$`,
    );
    const depth = pattern.split("/").length;
    const isLevel = (name: string): boolean => name.split("/").length === depth;
    const suits = (name: string): boolean =>
      Boolean(ending) ||
      (!OF_TOOLS.test(basename(name)) && (use === "shown" ? isMedia(name) : !MENTIONED.test(name)));
    const isMeant = (name: string): boolean => {
      if (hasStart && ending && isLevel(name)) return true;
      // What the page may go to is a page, and no picture that it names for another purpose.
      if (use === "named" && !isSure && !ending && !MENTIONED.test(name)) return false;
      // A folder that a load names holds what is loaded.
      if (use && /[^./]/.test(folder) && isLevel(name) && suits(name)) return true;
      if (vocabulary.hasName(name)) return Boolean(use) || !MENTIONED.test(name);
      if (!ending && !hasStart && !isSure) return false;
      const rest = name.slice(folder.length, name.length - extname(name).length);
      const knowsEnding =
        Boolean(ending) || vocabulary.hasEnding(name) || (hasStart && vocabulary.hasKindOf(name));
      return suits(name) && vocabulary.spells(rest) && knowsEnding;
    };
    const isSpelled = (name: string): boolean =>
      name.split("/").length < depth || vocabulary.spells(name.slice(folder.length));
    const names = await this.search(folder, wanted, isSpelled, (name) => shape.test(name) && isMeant(name));

    const saysSomething = hasStart || Boolean(ending);
    const isWild = pattern.includes(WILD) && (saysSomething || !setting.hasOwnAddresses || use !== "shown");
    const mayBeAny = isWild || (saysSomething && names.length === 0);
    if (!isSure || !mayBeAny) return names;
    if (this.page.context.assets) {
      this.leftToList.set(pattern, shape);
      return names;
    }
    const isNear = (name: string): boolean =>
      name.split("/").length < depth + DEEPEST_GUESS && !OUTPUTS.test(name);
    const mayDo = (name: string): boolean =>
      suits(name) || (use === "named" && !OF_TOOLS.test(basename(name)));
    const others = await this.search(
      folder,
      wanted,
      isNear,
      (name) => shape.test(name) && mayDo(name) && !names.includes(name),
    );
    const guessed = await this.guessAmong(others, pattern, wanted, tooLarge);
    for (const name of guessed) this.guessed.add(name);
    return [...names, ...guessed];
  }

  /** Nothing tells these files apart, so all are taken that could be part of an entry. */
  private async guessAmong(
    all: string[],
    pattern: string,
    { from }: Wanted,
    tooLarge: string[],
  ): Promise<string[]> {
    const hinted =
      pattern.includes(HOLE) && !pattern.includes(WILD)
        ? all.filter((name) => this.setting.hints.spells(name))
        : [];
    const small: string[] = [];
    let total = 0;
    for (const name of hinted.length > 0 ? hinted : all) {
      const path = (await this.page.find(name, from)) ?? "";
      if (this.setting.sources.has(path)) continue;
      const size = await this.page.context.reader.sizeOf(path);
      const fits = size <= (PACKED.test(name) ? LARGEST_PACKED : LARGEST_GUESS);
      (fits ? small : tooLarge).push(name);
      if (fits) total += size;
    }
    if (total <= LARGEST_GUESS) return small;
    tooLarge.push(...small);
    return [];
  }

  /** Names start with `folder`, and the public files count as lying beside the page. */
  private async search(
    folder: string,
    { from }: Wanted,
    enters: (folder: string) => boolean,
    takes: (name: string) => boolean,
  ): Promise<string[]> {
    const { page } = this;
    const path = page.pathOf(`${folder}.`, from);
    if (!path) return [];
    const name = relative(page.folder, path);
    const roots = name.startsWith("..") ? [path] : [path, join(page.folder, PUBLIC, name)];
    const searches = roots.map((root) =>
      listFiles(
        root,
        {
          enters: (inner) =>
            enters(folder + inner) &&
            (join(root, inner) !== join(page.folder, PUBLIC) || this.vocabulary.spells(PUBLIC)),
          takes: (file) => takes(folder + file) && join(root, file) !== page.file.path,
        },
        page.context.reader,
      ),
    );
    return [...new Set((await Promise.all(searches)).flat())].map((file) => folder + file);
  }
}
