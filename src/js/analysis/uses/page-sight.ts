// The ways in which a program looks at its page, for a packer to hold its own nodes against.
import type { Sight } from "../../../packers/packer.ts";
import { OUTSIDE, type Texts } from "../texts.ts";
import { type MemberUses, textsAt } from "./members.ts";
import { findsByPlace } from "./page-places.ts";
import { pageStringsOf } from "./page-strings.ts";

/** `markup` is that of its page. */
export function sightOf(uses: MemberUses, markup: string): Sight {
  const strings = pageStringsOf(uses);
  const givenTo = (keys: string[], index: number): Texts[] =>
    uses.of("Node", keys).map((use) => textsAt(use, index));
  const selectors = [
    ...givenTo(["querySelector", "querySelectorAll", "getElementsByTagName"], 0),
    ...givenTo(["getElementsByTagNameNS"], 1),
  ];
  // An id of one letter has no room for two that are known.
  const ids = givenTo(["getElementById"], 0).filter(({ start, end }) => start.length < 2 && end.length < 2);
  return {
    places: findsByPlace(uses, [markup, ...strings]),
    ownElement: uses.of("Document", ["currentScript"]).length > 0,
    links: uses.of("Document", ["links"]).length > 0,
    selectors: [...new Set(selectors.flatMap((texts) => selectorsIn(texts, uses)))],
    ids: ids.every(({ exact }) => exact) ? [...new Set(ids.flatMap(({ exact }) => exact ?? []))] : "any",
    strings,
  };
}

/** One that can't be worked out may match anything. One such as `"#cell" + index` is judged by its literals. */
function selectorsIn(texts: Texts, { flow }: MemberUses): readonly string[] {
  if (texts.exact) return texts.exact;
  return /^[#.][\w-]{2}/.test(texts.start) && !(texts.sources & OUTSIDE)
    ? flow.sources.piecesOf(texts)
    : ["*"];
}
