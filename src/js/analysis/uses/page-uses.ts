// What a program may do with its page, by the names of the browser's members.
import type * as T from "../../syntax/tree.ts";
import { spansPieces } from "../pieces.ts";
import { OUTSIDE, soleText, type Texts } from "../texts.ts";
import * as V from "../value.ts";
import { mayGiveQuery } from "./addresses.ts";
import { argumentsIn, heldBy, type MemberUses, textsAt, type Use } from "./members.ts";
import { pageStringsOf } from "./page-strings.ts";

export interface Sightlines {
  /** Code that isn't in the program runs in the page, or in a frame of it. */
  hasOutsideCode: boolean;
  /** Some of the code is a handler's, which finds the members of its element and document under bare names. */
  hasBareNames?: boolean;
}

/** Every question is answered with yes where code runs that can't be followed. */
export class PageUses {
  readonly isOpaque: boolean = false;
  private readonly uses: MemberUses | undefined;
  private readonly hasBareNames: boolean;
  /** Those that the page is given, or their pieces. */
  readonly strings: string[];

  /** `uses` is undefined for code that can't be read at all. */
  constructor(uses: MemberUses | undefined, { hasOutsideCode, hasBareNames = false }: Sightlines) {
    this.uses = uses;
    this.hasBareNames = hasBareNames;
    this.strings = uses ? pageStringsOf(uses) : [];
    this.isOpaque =
      !uses ||
      hasOutsideCode ||
      uses.surroundings.anyName ||
      uses.nodes.some(
        (node) => node.type === "Call" && node.callee.type === "Keyword" && node.callee.word === "import",
      ) ||
      this.makes(["script", "iframe", "object", "embed"]);
  }

  /** The uses of these members, on any of the browser's objects or on those of one type. */
  of(keys: readonly string[], type?: string): Use[] {
    const { uses } = this;
    if (!uses) return [];
    const isBare = ({ types, key }: Use): boolean =>
      types.includes("window") && keys.some((name) => uses.mayName(key, name));
    return [...uses.of(type, keys), ...(this.hasBareNames ? uses.all.filter(isBare) : [])];
  }

  touches(keys: readonly string[], type?: string): boolean {
    return this.isOpaque || this.of(keys, type).length > 0;
  }

  reads(keys: readonly string[], type?: string): boolean {
    return this.isOpaque || this.of(keys, type).some(({ value, update }) => !value || update);
  }

  /** Whether a string that the page is given may have this in it. */
  spells(pattern: RegExp): boolean {
    return this.isOpaque || this.strings.some((text) => pattern.test(text));
  }

  /** Whether the strings that the page is given may be joined into one of these words, as in `"white-" + kind`. */
  joins(words: string[]): boolean {
    return words.some((word) => spansPieces(this.strings, word));
  }

  /** Whether one of these methods may be given a string with this in it. One that isn't known is judged by its literals. */
  passes(keys: readonly string[], pattern: RegExp, type?: string): boolean {
    const maySpell = (texts: Texts): boolean =>
      (this.uses?.flow.sources.wholesOrPieces(texts).some((text) => pattern.test(text)) ?? true) ||
      (!texts.exact && (texts.sources & OUTSIDE) !== 0n && this.spells(pattern));
    return this.isOpaque || this.of(keys, type).some((use) => stringsGiven(use).some(maySpell));
  }

  /** Whether a string with a `?` in it may be assigned to one of these properties, or given to one of these functions. */
  givesQuery(properties: string[], functions: string[]): boolean {
    return !this.uses || this.isOpaque || mayGiveQuery(this.uses, properties, functions);
  }

  /** Whether the markup that is read here only ever becomes that of an element, at once or by way of a variable. */
  isOnlyCopied({ node }: Use): boolean {
    const { uses } = this;
    if (!uses || !node || this.makes(["textarea"]) || uses.surroundings.page.texts.includes("textarea"))
      return false;
    const isWritten = (value: T.Node): boolean =>
      uses.all.some(
        ({ assignment, key, types, isForeign }) =>
          assignment?.value === value &&
          soleText(key) === "innerHTML" &&
          types.length > 0 &&
          !isForeign &&
          uses.parents.get(assignment)?.type === "Expression",
      );
    return (uses.readsOfHolder(node) ?? [node]).every(isWritten);
  }

  /** Whether it may make a style sheet of what it has fetched. */
  get fetchesStyles(): boolean {
    return (
      this.touches(["fetch", "XMLHttpRequest"]) &&
      (this.makes(["style"]) || this.touches(["adoptedStyleSheets"]))
    );
  }

  /** Whether an element with one of these tags may be made. */
  makes(tags: string[]): boolean {
    return (
      this.spells(new RegExp(`<(?:${tags.join("|")})\\b`, "i")) ||
      this.passes(["createElement", "createElementNS"], new RegExp(`^(?:${tags.join("|")})$`, "i"))
    );
  }
}

/** The strings that a method is called with. One that is only read may be called with any. */
export function stringsGiven(use: Use): Texts[] {
  const given = use.call?.type === "Call" ? argumentsIn(use.call) : undefined;
  const mayBeText = (value: V.Value): boolean => (value.kinds & V.STRING) !== 0 || V.mayBeObject(value);
  return (
    given?.flatMap((node, index) =>
      node.type === "Spread" || mayBeText(heldBy(node)) ? textsAt(use, index) : [],
    ) ?? [textsAt(use, 0)]
  );
}
