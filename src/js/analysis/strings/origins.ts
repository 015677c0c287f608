// Where the characters of a string stand in the program's code.
import type * as T from "../../syntax/tree.ts";

/** How one character, or with `\u{…}` two, may be written. An escaped line break stands for none. */
const SPELLING = /\\(?:u\{\w+\}|u\w{4}|x\w\w|[0-3][0-7]{0,2}|[4-7][0-7]?|\r\n|.)|\r\n|./sy;

/** How many of a string's UTF-16 units it stands for. */
function unitsOf(spelling: string): number {
  if (/^\\[\r\n\u2028\u2029]/.test(spelling)) return 0;
  return /^\\u\{0*[1-9a-f]\w{4}/i.test(spelling) ? 2 : 1;
}

/** The offset of each character in a literal as it is written, with the quotes counted among them. */
export function characterOffsets(written: string): number[] {
  return [...written.matchAll(new RegExp(SPELLING, "gs"))].flatMap(({ 0: spelling, index }) =>
    Array<number>(unitsOf(spelling)).fill(index),
  );
}

/** The offset of each character of a string whose first is at `start`. Undefined if something else stands there. */
function offsetsFrom(code: string, start: number, text: string, isRaw: boolean): number[] | undefined {
  const offsets: number[] = [];
  for (let at = start; offsets.length < text.length; ) {
    SPELLING.lastIndex = at;
    const spelling = isRaw && code[at] === "\\" ? "\\" : SPELLING.exec(code)?.[0];
    if (!spelling || (spelling.length === 1 && spelling !== "\r" && spelling !== text[offsets.length]))
      return undefined;
    offsets.push(...Array<number>(unitsOf(spelling)).fill(at));
    at += spelling.length;
  }
  return offsets;
}

/** For a literal, or the stretch of a template with this index. Any other text is put down to its node. */
export function originsOf(
  code: string,
  node: T.Expression,
  text: string,
  index?: number,
): (index: number) => number {
  const find = (): number[] | undefined => {
    if (node.type === "Literal") return offsetsFrom(code, node.at + 1, text, false);
    if (node.type !== "Template" || index === undefined) return undefined;
    const [mark, from] = index === 0 ? ["`", node.at] : ["}", node.parts[index - 1].at];
    for (let at = code.indexOf(mark, from); at >= 0; at = code.indexOf(mark, at + 1)) {
      const offsets = offsetsFrom(code, at + 1, text, node.tag !== undefined);
      if (offsets) return offsets;
    }
    return undefined;
  };
  let offsets: number[] | undefined;
  return (place) => {
    offsets ??= find() ?? [];
    return offsets[Math.min(place, offsets.length - 1)] ?? node.at;
  };
}
