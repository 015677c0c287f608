/** Every symbol is this many binary decisions. */
export const SYMBOL_BITS = 7;

/** The codes below the space are free for other characters. */
export const TABLE_LIMIT = 32;

export const OPENERS = "({[";
export const CLOSERS = ")]}";

/** A character that ASCII has no printable place for gets one in the table if it occurs this often. */
const FREQUENT = 3;
/** Up to this many rare ones are cheaper in the table than the call of `unescape` is. */
const FEW = 2;

/** A text as 7-bit symbols. */
export interface Spelling {
  symbols: Uint8Array;
  /** What the symbols from 0 up stand for. Any other symbol is its ASCII character. */
  table: string;
  /** Whether the symbols spell the text with `%` escapes. */
  escaped: boolean;
  /** For each symbol, the index in the text of the unit that it belongs to. */
  origins: Int32Array;
}

/** In a tuning's punctuation, `(` and `)` each stand for all three brackets, which have to stay in a row. */
export function expandPunctuation(punctuation: string): string {
  return punctuation.replace(/[()]/g, (bracket) => (bracket === "(" ? OPENERS : CLOSERS));
}

/**
 * Symbols are coded from the top bit down, so their order decides which characters share statistics. ASCII
 * has brackets among the letters; moving punctuation that behaves alike to the lowest codes saves over 1%.
 */
export function spell(text: string, punctuation: string): Spelling {
  const { table, escaped } = chooseTable(text, expandPunctuation(punctuation));
  const codes = Int16Array.from({ length: 128 }, (_, unit) => (unit < TABLE_LIMIT ? -1 : unit));
  for (let code = 0; code < table.length; code++) codes[table.charCodeAt(code)] = code;
  const symbols: number[] = [];
  const origins: number[] = [];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    const code = unit < 128 ? codes[unit] : table.indexOf(text[index]);
    if (code >= 0 && !(escaped && readsAsEscape(text, index))) {
      symbols.push(code);
      origins.push(index);
      continue;
    }
    const digits = unit.toString(16);
    for (const character of unit < 256 ? `%${digits.padStart(2, "0")}` : `%u${digits.padStart(4, "0")}`) {
      symbols.push(codes[character.charCodeAt(0)]);
      origins.push(index);
    }
  }
  return { symbols: Uint8Array.from(symbols), table, escaped, origins: Int32Array.from(origins) };
}

function readsAsEscape(text: string, index: number): boolean {
  return text[index] === "%" && /^%(?:[\da-fA-F]{2}|u[\da-fA-F]{4})/.test(text.slice(index, index + 6));
}

function chooseTable(text: string, punctuation: string): { table: string; escaped: boolean } {
  const counts = new Map<string, number>();
  for (const [unit] of text.matchAll(/[^ -\x7f]/g)) counts.set(unit, (counts.get(unit) ?? 0) + 1);
  const odd = [...counts].sort((one, other) => other[1] - one[1]);
  const frequent = odd.filter(([, count]) => count >= FREQUENT).length;
  const room = TABLE_LIMIT - punctuation.length;
  const escaped = odd.length > Math.min(room, frequent + FEW);
  const listed = escaped ? odd.slice(0, Math.min(room, frequent)) : odd;
  return { table: punctuation + listed.map(([unit]) => unit).join(""), escaped };
}
