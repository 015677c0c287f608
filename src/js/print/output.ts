const [PLUS, MINUS, SLASH, LESS, BANG] = [..."+-/<!"].map((character) => character.charCodeAt(0));

/** Well below the most arguments that a call can take. */
const CHUNK = 8192;

/** Stand-ins for a character's code. The first counts as a letter. */
const REGEXP_END = 0x10000;
const POSTFIX = -1;

const WORD_CHARACTERS = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w$\\]/.test(String.fromCharCode(code))),
);

function isWordCode(code: number): boolean {
  return code > 127 || WORD_CHARACTERS[code] === 1;
}

/** Collects tokens, with a space only where two would run together. */
export class Output {
  private codes = new Uint16Array(1024);
  length = 0;
  /** The source offset of each character, if asked for. */
  readonly origins: number[] | undefined;
  /** The source offset of what is being printed. */
  at = -1;
  private last = 0;
  private beforeLast = 0;
  private needsSemicolon = false;
  /** What keeps two tokens apart. */
  readonly gap: string;

  constructor(tracksOrigins: boolean, gap = " ") {
    this.gap = gap;
    this.origins = tracksOrigins ? [] : undefined;
  }

  /** What has been printed from this offset on. */
  textFrom(start: number): string {
    let text = "";
    for (let at = start; at < this.length; at += CHUNK) {
      text += Reflect.apply(
        String.fromCharCode,
        undefined,
        this.codes.subarray(at, Math.min(at + CHUNK, this.length)),
      );
    }
    return text;
  }

  token(token: string): void {
    if (this.needsSemicolon) {
      this.needsSemicolon = false;
      this.raw(";");
    }
    if (this.clashes(token)) this.raw(this.gap);
    this.raw(token);
  }

  /** Text that is inside a token. */
  raw(text: string): void {
    if (text === "") return;
    if (this.length + text.length > this.codes.length) {
      const larger = new Uint16Array(2 * (this.length + text.length));
      larger.set(this.codes);
      this.codes = larger;
    }
    for (let index = 0; index < text.length; index++) this.codes[this.length++] = text.charCodeAt(index);
    this.beforeLast = this.last;
    this.last = text.charCodeAt(text.length - 1);
    if (this.origins) for (let count = text.length; count > 0; count--) this.origins.push(this.at);
  }

  /** Gives the string literal that ends here the origins of the code that it spells. */
  traceLiteral(literal: string, origins: Int32Array, end = this.length): void {
    const start = end - literal.length + 1;
    const characters = [...literal.slice(1, -1).matchAll(/\\(?:u.{4}|x..|.)|./gs)];
    for (const [index, { 0: spelling, index: offset }] of characters.entries()) {
      this.origins?.fill(origins[index], start + offset, start + offset + spelling.length);
    }
  }

  /** A word after a regular expression would be read as its flags. */
  endRegExp(): void {
    this.last = this.last === SLASH ? REGEXP_END : this.last;
  }

  /** Ends a statement with a semicolon, unless a `}` or the end of the text follows. */
  endStatement(): void {
    this.needsSemicolon = true;
  }

  closeBrace(): void {
    this.needsSemicolon = false;
    this.raw("}");
  }

  private clashes(token: string): boolean {
    const { last } = this;
    const first = token.charCodeAt(0);
    if (isWordCode(first)) return isWordCode(last);
    switch (first) {
      case PLUS:
        return last === PLUS && this.beforeLast !== POSTFIX;
      case MINUS:
        return (
          (last === MINUS && this.beforeLast !== POSTFIX) ||
          (token === "--" && last === BANG && this.beforeLast === LESS)
        );
      case SLASH:
        return last === SLASH || (last === LESS && /^\/script/i.test(token));
      default:
        return false;
    }
  }

  /** `a++ +b` needs no space, as the longest token is taken first. */
  postfix(operator: string): void {
    this.raw(operator);
    this.beforeLast = POSTFIX;
  }
}
