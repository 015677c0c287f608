import { distance } from "fastest-levenshtein";

/** Says that a name is unknown, with the one that was probably meant, or else all of them. */
export function unknownName(what: string, name: unknown, known: readonly string[]): string {
  const plain = (text: string): string => text.toLowerCase().replace(/^no-|[-_ ]/g, "");
  const given = plain(String(name));
  const [nearest] = known
    .map((candidate) => ({ candidate, edits: distance(given, plain(candidate)) }))
    .filter(({ candidate, edits }) => {
      const near = edits <= Math.max(1, Math.round(candidate.length / 3));
      return near || (candidate.length > 2 && given.startsWith(plain(candidate)));
    })
    .sort((first, second) => first.edits - second.edits);
  const help = nearest ? `Did you mean "${nearest.candidate}"?` : `Choose from: ${known.join(", ")}.`;
  return `Unknown ${what} ${JSON.stringify(name)}. ${help}`;
}
