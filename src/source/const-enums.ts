import jsTokens from "js-tokens";
import type { TextFile } from "../text/text-file.ts";
import { extensionOf } from "./esbuild.ts";

export interface ConstEnum {
  name: string;
  /** From `const` to the closing brace. */
  text: string;
  isExported: boolean;
  /** It is in a namespace, a function or `declare global`. */
  isNested: boolean;
}

/** The `const enum`s that a TypeScript file declares. */
export function constEnumsOf({ path, text }: TextFile): ConstEnum[] {
  if (!/\benum\b/.test(text)) return [];
  const found: ConstEnum[] = [];
  const words: { value: string; start: number }[] = [];
  let open: (Omit<ConstEnum, "text"> & { start: number }) | undefined;
  let [offset, depth] = [0, 0];
  for (const { type, value } of jsTokens(text, { jsx: extensionOf(path).endsWith("x") })) {
    const start = offset;
    offset += value.length;
    if (/Comment|WhiteSpace|LineTerminator/.test(type)) continue;
    const back = (count: number): string | undefined => words.at(-count)?.value;
    if (back(2) === "const" && back(1) === "enum") {
      const isExported = back(back(3) === "declare" ? 4 : 3) === "export";
      open = { name: value, isExported, isNested: depth > 0, start: words[words.length - 2].start };
    }
    words.push({ value, start });
    if (value === "{") depth++;
    if (value === "}") depth--;
    if (value !== "}" || !open) continue;
    const { start: from, ...own } = open;
    found.push({ ...own, text: text.slice(from, offset) });
    open = undefined;
  }
  return found;
}
