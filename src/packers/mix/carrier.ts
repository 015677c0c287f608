/** How the payload reaches the decoder. */
export type PayloadForm =
  /** In a string of the script, as 64 ASCII characters, which a deflate block of their own packs to 6 bits each. */
  | { kind: "sixBit" }
  /** In a string of the script, at nearly 7 bits a byte. It is ASCII, so the page's charset doesn't matter. */
  | { kind: "sevenBit" }
  /** Outside the script: the variable `array` (whose name has no `$`) holds numbers below `radix` (256), and the payload begins at the index `start`. */
  | { kind: "bytes"; array: string; start: number; radix?: number };

/**
 * A packed program. For a payload in a string, the script is `head`, `payload` and `tail` in a row; for
 * raw bytes it is `head` and `tail`. The script is ASCII, is safe inside `<script>`, and has to run as
 * sloppy code. It unpacks the text and runs it before it returns.
 */
export interface MixParts {
  head: string;
  payload: Uint8Array;
  tail: string;
}

/** What a container tells the mix packer about the file that it builds. */
export interface Carrier {
  form: PayloadForm;
  /** The statement that runs the text which an expression gives. Without it, the script ends in `eval`. */
  run?(expression: string): string;
  /** The finished file. */
  wrap(parts: MixParts): Uint8Array;
  /**
   * A quick estimate of the file's size, less the payload, for a decoder with this text. The search calls
   * it for each change of tuning, and packing some hundred times, so it has to take well under a millisecond.
   */
  weigh(decoder: string): number;
}
