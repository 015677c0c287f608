import { mayBe, OUTSIDE } from "../texts.ts";
import type { Thing } from "../thing.ts";
import * as V from "../value.ts";
import { argumentsIn, heldBy, type MemberUses, type Use } from "./members.ts";

/** These make characters that no literal has. */
const DECODERS = [
  "fromCharCode",
  "fromCodePoint",
  "unescape",
  "decodeURI",
  "decodeURIComponent",
  "atob",
  "decode",
  "parse",
  "normalize",
];

const isOf = ({ key }: Use, names: string[]): boolean => names.some((name) => mayBe(key, name));

/** Goes by the literals that may be in each address, which also clears a variable that holds other things at other times. */
export function mayGiveQuery(uses: MemberUses, properties: string[], functions: string[]): boolean {
  const { all, flow, surroundings } = uses;
  const decodes = uses.nodes.some((node) =>
    heldBy(node).things.some(({ member }) => member && DECODERS.includes(member.key)),
  );
  if (surroundings.runsStrings || decodes) return true;
  const given = all.flatMap((use): V.Value[] => {
    if (use.value) return isOf(use, properties) ? [use.value] : [];
    if (!isOf(use, functions)) return [];
    return use.call ? argumentsIn(use.call).map(heldBy) : [V.UNKNOWN];
  });
  const seen = new Set<Thing>();
  /** An array's text is that of its elements. Any other object's may be anything. */
  const hasQuery = ({ kinds, texts, things }: V.Value): boolean =>
    (kinds & V.FOREIGN) !== 0 ||
    (texts.sources & OUTSIDE) !== 0n ||
    flow.sources.wholesOrPieces(texts).some((piece) => piece.includes("?")) ||
    things.some((thing) => {
      if (seen.has(thing)) return false;
      seen.add(thing);
      const isPlain = thing.kind === "array" && !thing.escaped;
      return !isPlain || [...thing.fields.values()].some(({ cell }) => hasQuery(cell.value));
    });
  return given.some(hasQuery);
}
