import type { Fit } from "./dictionary.ts";
import { occursAt, type Phrase } from "./parser.ts";

/**
 * The phrases to try on a text that differs from the one they were fitted to: the old ones, and for each
 * that the change touched, whatever now stands where it was used. So a renamed variable is renamed in the
 * dictionary too. Pruning then drops whichever of the two has gone stale.
 */
export function followEdit({ text: old, phrases, anchors }: Fit, text: Int32Array): Phrase[] {
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  while (head < shorter && old[head] === text[head]) head++;
  let tail = 0;
  while (tail < shorter - head && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  const growth = text.length - old.length;

  const followed = phrases.slice();
  phrases.forEach((phrase, index) => {
    const start = anchors[index];
    const end = start + phrase.length;
    const spansEdit = start <= head && end >= old.length - tail;
    if (!(growth === 0 ? !occursAt(text, start, phrase) : spansEdit) || phrase.length + growth < 2) return;
    const changed = text.slice(start, end + growth);
    if (!followed.some((other) => other.length === changed.length && occursAt(other, 0, changed))) {
      followed.push(changed);
    }
  });
  return followed;
}
