// What code in a string may do beyond using the names in it. It may come in pieces, so it is not parsed.
import { isHostKey, membersOf } from "./host/interfaces.ts";
import { wordsOf } from "./texts.ts";

const ASSIGNED_PATH = /\b[A-Z]\w*(?:\.[\w$]+)+(?=\s*=(?!=))/g;
const ASSIGNED_WORD = /[\w$]+(?=\s*=(?![=>]))/g;
const ASSIGNED_MEMBER = /(?<=\.)[\w$]+(?=\s*=(?![=>]))/g;
/** A class or a prototype that is indexed, is given to a function, or gets its key from the next piece. */
const OPEN_OWNER = /\b[A-Z]\w*(?:\.prototype(?![\w$]|\.[\w$])|(?=\.$|\[))|(?<=\()[A-Z]\w*(?=,)/g;
const LAST_WORD = /[\w$]+(?=\s*$)/g;
/** A word that stands for a value by itself, without a dot on either side. */
const BARE_WORD = /(?<![\w$.])[\w$]+(?![\w$.])/g;

export function givesWindow(word: string): boolean {
  return (
    word === "this" ||
    membersOf("window", word).all.some(({ type }) => type.some((atom) => /^window$/i.test(atom)))
  );
}

const matching = (pieces: readonly string[], pattern: RegExp): string[] =>
  pieces.flatMap((piece) => piece.match(pattern) ?? []);

/** Whether it may use a global by a computed name. */
export function mayIndexWindow(pieces: readonly string[]): boolean {
  return pieces.some((piece) => piece.includes("[")) && matching(pieces, BARE_WORD).some(givesWindow);
}

/** The keys that it may assign on a built-in that it is given. */
export function replacedKeysIn(pieces: readonly string[]): string[] {
  return matching(pieces, ASSIGNED_MEMBER).filter(isHostKey);
}

/** The members of built-ins that it may assign, as `Math.random`: by their paths, through a variable or under `with`. */
export function patchesIn(pieces: readonly string[]): string[] {
  const words = new Set(pieces.flatMap(wordsOf));
  const mayFollow = pieces.some((piece) => /^\s*=(?![=>])/.test(piece));
  const keys = [...matching(pieces, ASSIGNED_WORD), ...(mayFollow ? matching(pieces, LAST_WORD) : [])].filter(
    isHostKey,
  );
  const owners = [...words].flatMap((word) => {
    if (!/^[A-Z]/.test(word) || membersOf("window", word).all.length === 0) return [];
    return words.has("prototype") ? [word, `${word}.prototype`] : word;
  });
  const openOwners = [...new Set(matching(pieces, OPEN_OWNER))].filter((path) => owners.includes(path));
  return [
    ...matching(pieces, ASSIGNED_PATH),
    ...openOwners.flatMap((owner) => [...words].map((key) => `${owner}.${key}`)),
    ...owners.flatMap((owner) => keys.map((key) => `${owner}.${key}`)),
  ];
}
