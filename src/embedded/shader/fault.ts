/** A fault at an offset of the shader's text, which the parser's caller turns into the author's position. */
export class Fault extends Error {
  readonly at: number;

  constructor(message: string, at: number) {
    super(message);
    this.at = at;
  }
}

/** Browsers refuse expressions deeper than this. It bounds the nesting of statements and calls here too. */
export const MAX_DEPTH = 256;

/** Finding which names may be shared takes time and memory by the square of their number. */
export const MAX_NAMES = 3000;
