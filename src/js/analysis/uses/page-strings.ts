// The strings that a program gives its page, any of which may be read as markup or as CSS.
import { isSubtype } from "../host/interfaces.ts";
import { ANY_TEXT, type Texts } from "../texts.ts";
import { argumentsIn, heldBy, type MemberUses, type Use } from "./members.ts";

const isOf = ({ types, isForeign }: Use, ...wanted: string[]): boolean =>
  isForeign || types.some((type) => wanted.some((one) => isSubtype(type, one)));

/** A string that isn't known whole is given as the literals that may be in it. A style that is set is given as `name:`. */
export function pageStringsOf(uses: MemberUses): string[] {
  const { sources } = uses.flow;
  // What has escaped may have gone anywhere, and so may the words of unseen code.
  const strings = new Set([...sources.piecesOf(ANY_TEXT), ...uses.surroundings.words]);
  const given = new Set<Texts>();
  for (const use of uses.all) {
    if (!isOf(use, "Node", "CSSStyleDeclaration", "StyleSheet", "StylePropertyMap")) continue;
    if (use.call) for (const argument of argumentsIn(use.call)) given.add(heldBy(argument).texts);
    if (!use.value) continue;
    given.add(use.value.texts);
    if (isOf(use, "CSSStyleDeclaration")) for (const name of uses.namesIn(use.key)) strings.add(`${name}:`);
  }
  for (const texts of given) for (const piece of sources.wholesOrPieces(texts)) strings.add(piece);
  return [...strings];
}
