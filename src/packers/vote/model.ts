import type { Rates } from "./decoder.ts";

/**
 * For each character that the decoder makes, last of the text first, the shares that it takes off its code:
 * negative, in the order of a `for…in`, and ending with that character's own. One more row follows, for
 * the character that the decoder draws and never uses, and holds every share.
 *
 * `history` is all that the decoder ends up holding, and `count` is how much of its start is coded.
 */
export function sharesOf(history: string, count: number, { decay, boost }: Rates): Float64Array[] {
  const { length } = history;
  const keys = new Map(Array.from("0123456789", (digit, key) => [digit, key]));
  const symbols = Uint16Array.from(history.split(""), (unit) => {
    if (!keys.has(unit)) keys.set(unit, keys.size);
    return keys.get(unit) ?? 0;
  });
  const next = Uint8Array.from(
    { length: 32 },
    (_, index) => ((index >> 1) * decay + boost * (index & 1)) | 0,
  );
  const likeness = new Uint8Array(length + 1);
  const votes = new Int32Array(keys.size);
  // Integer keys come first, then the others as the decoder met them: nearest first.
  const order = [...new Set([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, ...symbols.subarray(count)])];

  const rows: Float64Array[] = [];
  for (let place = count - 1; place >= -1; place--) {
    const symbol = place < 0 ? -1 : symbols[place];
    votes.fill(0);
    let total = 0;
    for (let distance = 1; place + distance < length; distance++) {
      const voter = symbols[place + distance];
      const state = likeness[distance];
      total -= 1 << state;
      votes[voter] += 1 << state;
      likeness[distance] = next[2 * state + +(voter === symbol)];
    }
    const rank = place < 0 ? order.length - 1 : order.indexOf(symbol);
    const shares = new Float64Array(rank + 1);
    for (let index = 0; index <= rank; index++) shares[index] = votes[order[index]] / total;
    rows.push(shares);
    if (symbol >= 10) order.copyWithin(11, 10, rank)[10] = symbol;
  }
  return rows;
}
