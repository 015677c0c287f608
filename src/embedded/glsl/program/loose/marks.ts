// What may become of each character of a piece, in all the shaders that it is a part of.
import type { Piece } from "../../../../js/analysis/strings/shape.ts";

/** Each outranks those before it. A character with none of these is dropped. */
export const SPACE = 1;
export const NEWLINE = 2;
export const CODE = 3;
/** It stays as it is. */
export const FIXED = 4;

export class Marks {
  readonly piece: Piece;
  readonly ranks: Uint8Array;
  /** The names and the numbers that lie in it whole, by their offsets. */
  readonly names = new Map<number, string>();
  readonly numbers = new Map<number, string>();
  /** The ends of the comments that some shader could do without, by their starts. */
  readonly comments = new Map<number, number>();

  constructor(piece: Piece) {
    this.piece = piece;
    this.ranks = new Uint8Array(piece.text.length);
  }

  raise(index: number, rank: number): void {
    this.ranks[index] = Math.max(this.ranks[index], rank);
  }

  isFixedIn(start: number, length: number): boolean {
    return this.ranks.subarray(start, start + length).includes(FIXED);
  }

  /** Whether one shader needs a part of what is a comment to another. */
  get splitsComment(): boolean {
    return [...this.comments].some(([start, end]) => {
      const ranks = this.ranks.subarray(start, end);
      return ranks.some((rank) => rank >= CODE) && ranks.some((rank) => rank !== FIXED);
    });
  }
}
