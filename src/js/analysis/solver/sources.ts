import { isHostKey } from "../host/interfaces.ts";
import { exactly, joinedIf, mayBe, OUTSIDE, type Texts, withSources, wordsOf } from "../texts.ts";
import { type Reader, Signal } from "../thing.ts";
import { ofTexts, type Value } from "../value.ts";

/** Past this many, literals share bits, and only look more widespread than they are. */
const BITS = Array.from({ length: 1024 }, (_, index) => 2n << BigInt(index));

function casesOf(word: string): string[] {
  const rests = [word.slice(1), word.slice(1).toLowerCase()];
  const firsts = [word[0].toLowerCase(), word[0].toUpperCase()];
  return [...new Set([word.toUpperCase(), ...firsts.flatMap((first) => rests.map((rest) => first + rest))])];
}

/** Gives the program's string literals their bits in `Texts.sources`. */
export class Sources {
  private readonly values = new Map<string, Value>();
  private readonly all: [string, bigint][] = [];
  /** Those that are the names of members. */
  private readonly keys: [string, bigint][] = [];
  private readonly keysByText = new Map<string, [string, string][]>();
  private readonly isOwnKey: (text: string) => boolean;
  private readonly followsAll: boolean;
  private escaped = 0n;
  private escapedKeys = 0n;
  private keyBits = 0n;
  private readonly keysEscape = new Signal();

  /** Following every literal is dear, and needed only to find the names that strings of code use. */
  constructor(followsAll: boolean, isOwnKey: (text: string) => boolean) {
    this.followsAll = followsAll;
    this.isOwnKey = isOwnKey;
  }

  literal(text: string): Value {
    let value = this.values.get(text);
    if (!value) {
      const isKey = this.isKey(text);
      const isFollowed = isKey || this.followsAll || this.keysIn(text).length > 0;
      const bit = isFollowed ? BITS[this.all.length % BITS.length] : 0n;
      if (bit) this.all.push([text, bit]);
      if (isKey) {
        this.keys.push([text, bit]);
        this.keyBits |= bit;
      }
      value = ofTexts(joinedIf(isFollowed, exactly([text], bit)));
      this.values.set(text, value);
    }
    return value;
  }

  /** A string that is about to be cut up, with each of its words as a literal of its own. */
  inWords(texts: Texts): Texts {
    return this.withKeys(texts, (key, word) => key === word);
  }

  /** A string whose letter case is about to change, with each name that one of its words may become. */
  inAnyCase(texts: Texts): Texts {
    return this.withKeys(texts, () => true);
  }

  private withKeys(texts: Texts, isWanted: (key: string, word: string) => boolean): Texts {
    const pieces = this.wholesOrPieces({ ...texts, sources: texts.sources & ~OUTSIDE });
    const found = pieces.flatMap((piece) => this.keysIn(piece)).filter(([key, word]) => isWanted(key, word));
    return found.reduce((all, [key]) => withSources(all, this.literal(key).texts.sources), texts);
  }

  /** The members' names that its words are in some letter case, each with its word. */
  private keysIn(text: string): [string, string][] {
    let found = this.keysByText.get(text);
    if (!found) {
      const words = [...new Set(wordsOf(text))];
      found = words.flatMap((word) =>
        casesOf(word).flatMap((key): [string, string][] => (this.isKey(key) ? [[key, word]] : [])),
      );
      this.keysByText.set(text, found);
    }
    return found;
  }

  escape(sources: bigint): void {
    if (sources <= OUTSIDE) return;
    this.escaped |= sources;
    if ((this.escaped & this.keyBits) === this.escapedKeys) return;
    this.escapedKeys = this.escaped & this.keyBits;
    this.keysEscape.changed();
  }

  /** The members' names that an open key may be, since the program has written them somewhere on its way. */
  spelledBy(key: Texts, reader: Reader): string[] {
    if (key.sources & OUTSIDE) this.keysEscape.watch(reader);
    return this.pick(this.keys, key).filter((name) => mayBe(key, name));
  }

  spells(key: Texts, name: string, reader: Reader): boolean {
    if (key.sources & OUTSIDE) this.keysEscape.watch(reader);
    const bit = this.values.get(name)?.texts.sources ?? 0n;
    return (bit & this.bitsOf(key)) !== 0n && mayBe(key, name);
  }

  notEscaped(sources: bigint): bigint {
    return sources & ~(this.escaped | OUTSIDE);
  }

  /** The literals that may be in a string. */
  piecesOf(texts: Texts): string[] {
    return this.pick(this.all, texts);
  }

  /** The strings themselves where they are known, and otherwise their pieces. */
  wholesOrPieces(texts: Texts): readonly string[] {
    return texts.exact ?? this.piecesOf(texts);
  }

  private isKey(text: string): boolean {
    return isHostKey(text) || this.isOwnKey(text) || text === "script";
  }

  private bitsOf({ sources }: Texts): bigint {
    return sources & OUTSIDE ? sources | this.escaped : sources;
  }

  private pick(literals: [string, bigint][], texts: Texts): string[] {
    const bits = this.bitsOf(texts);
    return bits <= OUTSIDE ? [] : literals.filter(([, bit]) => bit & bits).map(([text]) => text);
  }
}
