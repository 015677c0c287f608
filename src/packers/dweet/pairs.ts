import { literal } from "../pasted/literal.ts";

/** Whether `escape` writes the character with one byte, so that two of them fit in a surrogate pair. */
export function isPairable(character: string): boolean {
  return character <= "\xff";
}

/** The first two hex digits of a pair's halves, and the pattern that strips them out of the escaped string. */
interface Marks {
  high: number;
  low: number;
  pattern: string;
}

/**
 * An expression for the text, with two characters to a code point: Dwitter's own trick. `escape` turns a pair into
 * `%uD8xx%uDCyy`, the pattern leaves `%xx%yy`, and `unescape` reads that. Undefined if no marks are free.
 */
export function pairedExpression(text: string): string | undefined {
  const marks = marksFor(text);
  if (!marks) return undefined;
  const paired = text.replace(/[\0-\xff]+/g, (run) => {
    // Of an odd run one character stays single: if it can be, one that needs no escape.
    const single =
      run.length % 2 === 0 ? run.length : (/^(?:..)*?[^\0\r\\`]/s.exec(run)?.[0].length ?? 1) - 1;
    return pairUp(run.slice(0, single), marks) + run.charAt(single) + pairUp(run.slice(single + 1), marks);
  });
  return `unescape(escape${literal(paired, "`")}.replace(/${marks.pattern}/g,''))`;
}

function pairUp(run: string, { high, low }: Marks): string {
  return run.replace(/../gs, (two) =>
    String.fromCharCode(high * 256 + two.charCodeAt(0), low * 256 + two.charCodeAt(1)),
  );
}

/** Other characters pass through as `%uXXXX`, so the marks must be ones that none of them has. */
function marksFor(text: string): Marks | undefined {
  const taken = new Set(text.match(/[\ud000-\udfff]/g)?.map((unit) => unit.charCodeAt(0) >> 8));
  if (taken.size === 0) return { high: 0xd8, low: 0xdc, pattern: "uD." };
  const high = [0xd8, 0xd9, 0xda, 0xdb].find((mark) => !taken.has(mark));
  const low = [0xdc, 0xdd, 0xde, 0xdf].find((mark) => !taken.has(mark));
  if (high === undefined || low === undefined) return undefined;
  const lastDigits = [high, low].map((mark) => (mark & 15).toString(16).toUpperCase());
  return { high, low, pattern: `uD[${lastDigits.join("")}]` };
}
