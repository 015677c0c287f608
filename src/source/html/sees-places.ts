import { sightOf } from "../../js/analysis/uses/page-sight.ts";
import { findsScripts } from "../../packers/page/sight.ts";
import type { FollowedPage } from "./followed.ts";

/** A style that counts the children of the body, or that has no more than a tag to go by. */
const COUNTS_IN_BODY =
  /(?:\bbody\s*>[^{,]{0,80}|[{},]\s*(?:canvas|div|\*)?):(?:first|last|only|nth|nth-last)-child/;

/** Whether the page could tell that a script has left its place. */
export function seesPlaces(followed: FollowedPage, styles: string[], markup: string): boolean {
  if (COUNTS_IN_BODY.test(`}${styles.join("")}`)) return true;
  const { uses } = followed;
  return !uses || findsScripts({ needs: { sight: sightOf(uses, markup) } });
}
