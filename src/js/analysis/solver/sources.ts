import { isHostKey } from "../host/interfaces.ts";
import {
  exactly,
  joinedIf,
  mayBe,
  OUTSIDE,
  type Texts,
  withSources,
  wordPartsOf,
  wordsOf,
} from "../texts.ts";
import { type Reader, Signal } from "../thing.ts";
import { ofTexts, type Value } from "../value.ts";

/** Past this many, literals share bits, and only look more widespread than they are. */
const BITS = Array.from({ length: 1024 }, (_, index) => 2n << BigInt(index));

/** A longer string is a text or data, and no list of one-letter names. */
const LONGEST_LETTERS = 64;

/** Each letter of "rgb", and the initials of "Start game". */
function lettersOf(text: string): string[] {
  if (text.length > LONGEST_LETTERS) return [];
  return /^[\w$]+$/.test(text) ? [...text] : wordsOf(text).map((word) => word[0]);
}

/** What marks a place in a template, as in `$&`, `@click` or `{name}`. */
const PLACE_MARKS = /\$\d*|[^\p{IDC}\s=]/u;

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
  private readonly bitsByPiece = new Map<string, bigint>();
  private readonly keysByText = new Map<string, [string, string][]>();
  /** The bit that all the parts of a literal share, for each way of cutting it. */
  private readonly cuts = { letters: new Map<string, bigint>(), places: new Map<string, bigint>() };
  private readonly cut = new Set<string>();
  private bitsTaken = 0;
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
      const bit = isFollowed ? this.nextBit() : 0n;
      if (bit) this.addPiece(text, bit);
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
    this.noteCut(texts);
    return this.inLetters(this.withKeys(texts, (key, word) => key === word));
  }

  /** The program or the browser takes this string apart. */
  noteCut(texts: Texts): void {
    if (this.followsAll) for (const piece of this.ownPiecesOf(texts)) this.cut.add(piece);
  }

  /** Those of the pieces of which a string may hold only a part. */
  cutAmong(pieces: readonly string[]): string[] {
    return pieces.filter((piece) => this.cut.has(piece));
  }

  /** A string that is about to be taken apart, with its letters as pieces. */
  inLetters(texts: Texts): Texts {
    return this.withParts(texts, this.cuts.letters, lettersOf);
  }

  /** A string that `replace` may put something into, with the stretches between such places as pieces. */
  atPlaces(texts: Texts): Texts {
    return this.withParts(texts, this.cuts.places, (piece) => piece.split(PLACE_MARKS));
  }

  private withParts(texts: Texts, bits: Map<string, bigint>, cut: (piece: string) => string[]): Texts {
    if (!this.followsAll) return texts;
    let sources = 0n;
    for (const piece of this.ownPiecesOf(texts)) {
      // A part is not cut again.
      if (!texts.exact && !this.values.has(piece)) continue;
      let bit = bits.get(piece);
      if (bit === undefined) {
        const parts = new Set(cut(piece).filter((part) => part !== "" && part !== piece));
        bit = parts.size > 0 ? this.nextBit() : 0n;
        for (const part of parts) this.addPiece(part, bit);
        bits.set(piece, bit);
      }
      sources |= bit;
    }
    return withSources(texts, sources);
  }

  private addPiece(text: string, bit: bigint): void {
    this.all.push([text, bit]);
    this.bitsByPiece.set(text, (this.bitsByPiece.get(text) ?? 0n) | bit);
  }

  private nextBit(): bigint {
    return BITS[this.bitsTaken++ % BITS.length];
  }

  /** Without what has escaped. */
  ownPiecesOf(texts: Texts): readonly string[] {
    return this.wholesOrPieces({ ...texts, sources: texts.sources & ~OUTSIDE });
  }

  /** A string whose letter case is about to change, with each name that one of its words may become. */
  inAnyCase(texts: Texts): Texts {
    return this.withKeys(texts, () => true);
  }

  private withKeys(texts: Texts, isWanted: (key: string, word: string) => boolean): Texts {
    const pieces = this.ownPiecesOf(texts);
    const found = pieces.flatMap((piece) => this.keysIn(piece)).filter(([key, word]) => isWanted(key, word));
    return found.reduce((all, [key]) => withSources(all, this.literal(key).texts.sources), texts);
  }

  /** The members' names that its words are in some letter case, each with its word. */
  private keysIn(text: string): [string, string][] {
    let found = this.keysByText.get(text);
    if (!found) {
      const words = [...new Set(wordPartsOf(text))];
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

  /** Whether the text is one of those, without listing them. */
  hasPiece(texts: Texts, text: string): boolean {
    const bits = this.bitsByPiece.get(text);
    return bits !== undefined && (bits & this.bitsOf(texts)) !== 0n;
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
