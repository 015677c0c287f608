import type { AnyNode } from "acorn";
import { basename, dirname, extname } from "pathe";
import { plainText } from "../../text/syntax.ts";

const wordsOf = (text: string): string[] =>
  (text.match(/\p{Lu}?\p{Ll}+|\p{L}+/gu) ?? []).map((word) => word.toLowerCase());

const NAME = /[\p{L}\p{N}_.@-]+/gu;
const LONGEST_NAME = 255;

/** What a page's strings and keys hold, from which its code may put a file's name together. */
export class Vocabulary {
  private readonly words = new Set<string>();
  /** Whole strings less their folders, and the names with an ending inside them. */
  private readonly names = new Set<string>();
  /** Endings that stand apart from any name, as in `".png"`, `"png"` or `"*.png"`. */
  private readonly endings = new Set<string>();
  private readonly kinds = new Set<string>();

  learnText(text: string): void {
    // The letters of an encoded file would spell every short word.
    if (text.startsWith("data:")) return;
    for (const word of wordsOf(text)) this.words.add(word);
    if (text.length <= LONGEST_NAME) this.names.add(basename(text.replace(/[?#].*/s, "")));
    for (const [name] of text.matchAll(NAME)) {
      if (!name.includes(".")) continue;
      this.names.add(name);
      this.kinds.add(extname(name));
    }
    for (const [, ending] of text.matchAll(/(?:^|(?<![\p{L}\p{N}])\.|%\w\.)(\w+)(?=$|[?#"')\s])/gu))
      this.endings.add(`.${ending}`);
  }

  learnCode(nodes: AnyNode[]): void {
    for (const node of nodes) {
      const key = node.type === "Property" && node.key.type === "Identifier" ? node.key.name : undefined;
      this.learnText(key ?? plainText(node) ?? "");
    }
  }

  /** A file that the code reads. Its strings may have any letters, and lie between bytes that are no text. */
  learnFile(bytes: Uint8Array): void {
    const text = new TextDecoder().decode(bytes).replaceAll("\\/", "/");
    const isText = !/[\0\ufffd]/.test(text);
    const pieces = isText ? text.split(/["'\r\n]/) : (text.match(/[\w./-]{2,}\.[a-z]\w{2,4}\b/gi) ?? []);
    for (const piece of pieces) this.learnText(piece.trim());
  }

  /** Numbers and single letters may be counted up to. */
  spells(name: string): boolean {
    return wordsOf(name).every((word) => word.length === 1 || this.words.has(word));
  }

  /** Whether a file's name is written out, though perhaps apart from its folder. */
  hasName(path: string): boolean {
    return this.names.has(basename(path)) && this.spells(dirname(path));
  }

  hasEnding(path: string): boolean {
    return extname(path) === "" || this.endings.has(extname(path));
  }

  /** Whether any name that is written out ends as this file's does. */
  hasKindOf(path: string): boolean {
    return this.kinds.has(extname(path));
  }
}
