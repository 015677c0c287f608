// The keys of a US keyboard, and the ones that a program's text seems to name.
import type { Key } from "./protocol.ts";

export const NAMED_KEYS: Key[] = [
  ["ArrowLeft", "ArrowLeft", 37],
  ["ArrowUp", "ArrowUp", 38],
  ["ArrowRight", "ArrowRight", 39],
  ["ArrowDown", "ArrowDown", 40],
  [" ", "Space", 32],
  ["Enter", "Enter", 13],
  ["Escape", "Escape", 27],
  ["Tab", "Tab", 9],
  ["Backspace", "Backspace", 8],
  ["Shift", "ShiftLeft", 16],
  ["Control", "ControlLeft", 17],
  ["Alt", "AltLeft", 18],
];

const CHARACTER_KEYS = [..."abcdefghijklmnopqrstuvwxyz0123456789"].map((character): Key => {
  const upper = character.toUpperCase();
  return [character, (character === upper ? "Digit" : "Key") + upper, upper.charCodeAt(0)];
});

const OTHER_KEYS: Key[] = [
  ["Delete", "Delete", 46],
  ["-", "Minus", 189],
  ["=", "Equal", 187],
  ["[", "BracketLeft", 219],
  ["]", "BracketRight", 221],
  [",", "Comma", 188],
  [".", "Period", 190],
  ["/", "Slash", 191],
  [";", "Semicolon", 186],
  ["`", "Backquote", 192],
];

export const ALL_KEYS = [...NAMED_KEYS, ...CHARACTER_KEYS, ...OTHER_KEYS];

/** By its character, its code, or an arrow's direction, in any letter case. */
export function keyNamed(name: string): Key | undefined {
  const lower = name.toLowerCase();
  return ALL_KEYS.find(([key, code]) =>
    [key, code, key.replace("Arrow", "")].some((known) => known.toLowerCase() === lower),
  );
}

/** A guess, which only decides what is tried first and most: a key's name or code as a word, or its number in a comparison. */
export function keysNamedIn(text: string): Key[] {
  const strings = new Set(Array.from(text.matchAll(/(["'`])(\w+|.)\1/g), (match) => match[2].toLowerCase()));
  const words = new Set(text.match(/\b(?:Key|Digit|Arrow)\w+|\b(?:Space|Enter|Escape)\b/g));
  const numbers = new Set(
    Array.from(
      text.matchAll(/(?:==\s*|case |[[(])(\d{1,3})(?=\s*[^\d\s.,*/+-])|\b(\d{1,3})\s*(?:==|:)/g),
      (match) => Number(match[1] ?? match[2]),
    ),
  );
  const usesNumbers = /\b(keyCode|which)\b/.test(text);
  const usesCharacters = /\bkey\b/.test(text);
  return ALL_KEYS.filter(
    ([key, code, number]) =>
      words.has(code) ||
      (usesCharacters && strings.has(key.toLowerCase())) ||
      (usesNumbers && numbers.has(number)),
  );
}
