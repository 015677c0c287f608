/** A stretch of the old text, and what stands for it in the new one. */
export interface Hunk {
  oldFrom: number;
  oldTo: number;
  newFrom: number;
  newTo: number;
}

/** The texts count as back in step when this many characters agree, within this many skipped. */
const NEAR = { agree: 6, skipped: 24 };
/** Failing that, a piece of this length is looked for further on. */
const FAR_PIECE = 16;

/** The length of the longest common start of two texts from these offsets on. */
function agreement(old: string, oldAt: number, text: string, newAt: number): number {
  const limit = Math.min(old.length - oldAt, text.length - newAt);
  let length = 0;
  // Whole slices are compared natively, which is far quicker than a character at a time.
  for (const step of [1024, 64]) {
    const same = (): boolean =>
      old.slice(oldAt + length, oldAt + length + step) === text.slice(newAt + length, newAt + length + step);
    while (length + step <= limit && same()) length += step;
  }
  while (length < limit && old.charCodeAt(oldAt + length) === text.charCodeAt(newAt + length)) length++;
  return length;
}

/** How far to skip in each text to get past a difference. */
function skips(old: string, oldAt: number, text: string, newAt: number): [number, number] {
  const [oldLeft, newLeft] = [old.length - oldAt, text.length - newAt];
  for (let both = 1; both <= NEAR.skipped; both++) {
    for (let inOld = Math.max(0, both - newLeft); inOld <= Math.min(both, oldLeft); inOld++) {
      let agree = 0;
      const [oldFrom, newFrom] = [oldAt + inOld, newAt + both - inOld];
      while (agree < NEAR.agree && old.charCodeAt(oldFrom + agree) === text.charCodeAt(newFrom + agree))
        agree++;
      if (agree === NEAR.agree) return [inOld, both - inOld];
    }
  }
  if (Math.min(oldLeft, newLeft) < FAR_PIECE) return [oldLeft, newLeft];
  const reach = 100 * FAR_PIECE;
  const removed = old.slice(oldAt, oldAt + reach).indexOf(text.slice(newAt, newAt + FAR_PIECE));
  const added = text.slice(newAt, newAt + reach).indexOf(old.slice(oldAt, oldAt + FAR_PIECE));
  if (removed > 0 && (added < 0 || removed <= added)) return [removed, 0];
  return added > 0 ? [0, added] : [NEAR.agree, NEAR.agree];
}

/**
 * The differences between two texts, each with the `tail` characters after it, whose contexts it changes.
 * Greedy, so not always the fewest. Undefined if they span more than `limit` characters of the two texts.
 */
export function hunksBetween(old: string, text: string, tail: number, limit: number): Hunk[] | undefined {
  const hunks: Hunk[] = [];
  let oldAt = agreement(old, 0, text, 0);
  let newAt = oldAt;
  let spanned = 0;
  let isOpen = false;
  while (oldAt < old.length || newAt < text.length) {
    if (!isOpen) hunks.push({ oldFrom: oldAt, oldTo: oldAt, newFrom: newAt, newTo: newAt });
    const [inOld, inNew] = skips(old, oldAt, text, newAt);
    const same = agreement(old, oldAt + inOld, text, newAt + inNew);
    const taken = Math.min(same, tail);
    Object.assign(hunks[hunks.length - 1], { oldTo: oldAt + inOld + taken, newTo: newAt + inNew + taken });
    spanned += inOld + inNew + 2 * taken;
    if (spanned > limit) return undefined;
    isOpen = same <= tail;
    oldAt += inOld + same;
    newAt += inNew + same;
  }
  return hunks;
}
