/** A type's members, in the form that `interfaces.ts` describes. */
export type Entry = Record<string, string>;

export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

/** Several members that are written alike. */
export function all(names: string, written: string): Entry {
  return Object.fromEntries(words(names).map((name) => [name, written]));
}

/** A function that `models/` describes. */
export const MODELLED = "loud any(...any)";
