import { Fault, MAX_DEPTH, MAX_NAMES } from "./fault.ts";

/** A parser's place in its tokens, of which the last is of the kind `end`. */
export class TokenCursor<Token extends { kind: string; text: string; at: number }> {
  next = 0;
  protected readonly tokens: Token[];
  private depth = 0;
  private names = 0;

  constructor(tokens: Token[]) {
    this.tokens = tokens;
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.next + ahead, this.tokens.length - 1)];
  }

  take(): Token {
    if (this.peek().kind === "end") throw this.unexpected("more");
    return this.tokens[this.next++];
  }

  sees(...texts: string[]): boolean {
    return texts.includes(this.peek().text);
  }

  accept(...texts: string[]): Token | undefined {
    return this.sees(...texts) ? this.take() : undefined;
  }

  expect(text: string, shown = text): Token {
    if (!this.sees(text)) throw this.unexpected(`\`${shown}\``);
    return this.take();
  }

  unexpected(wanted: string, hint = ""): Fault {
    const { kind, text, at } = this.peek();
    return new Fault(
      `Expected ${wanted}, but ${kind === "end" ? "the shader ends" : `found \`${text}\``}.${hint}`,
      at,
    );
  }

  word(): Token {
    if (this.peek().kind !== "name") throw this.unexpected("a name");
    return this.take();
  }

  nested<T>(parse: () => T): T {
    if (++this.depth > MAX_DEPTH)
      throw new Fault(`This is nested more than ${MAX_DEPTH} deep.`, this.peek().at);
    const result = parse();
    this.depth--;
    return result;
  }

  protected declaredName(isReserved: (text: string) => boolean): Token {
    const name = this.word();
    if (++this.names > MAX_NAMES)
      throw new Fault(`A shader may declare at most ${MAX_NAMES} names.`, name.at);
    if (isReserved(name.text))
      throw new Fault(`\`${name.text}\` is reserved, so it can't be a name.`, name.at);
    return name;
  }
}
