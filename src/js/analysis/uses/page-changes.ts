// Whether the page's elements stay where the markup put them, under the same names.
import type { MemberUses } from "./members.ts";
import { rootsAmong } from "./page-places.ts";

/** These may add, move or remove an element, or give one an id. */
const CHANGES =
  `append appendChild prepend before after insertBefore insertAdjacentElement insertAdjacentHTML moveBefore
  remove removeChild replaceChild replaceChildren replaceWith adoptNode innerHTML outerHTML outerText setHTML setHTMLUnsafe
  write writeln open execCommand designMode contentEditable createRange getSelection id name attributes setAttribute
  setAttributeNS setAttributeNode setAttributeNodeNS removeAttribute removeAttributeNS removeAttributeNode toggleAttribute`.split(
    /\s+/,
  );
/** These remove only what is inside their element. */
const EMPTYING = ["innerText", "textContent", "text"];

/** Which elements stay: all, only the body's own children, or none for sure. */
export function steadyElements(uses: MemberUses): "all" | "outermost" | "none" {
  const { hasOutsideCode, runsStrings } = uses.surroundings;
  const setsBody = uses.of("Document", ["body"]).some(({ value }) => value);
  const makesRange = uses.of("window", ["Range", "getSelection"]).length > 0;
  if (hasOutsideCode || runsStrings || setsBody || makesRange || uses.of("Node", CHANGES).length > 0)
    return "none";
  const emptied = uses.of("Node", EMPTYING);
  if (emptied.length === 0) return "all";
  return rootsAmong(uses, emptied) ? "none" : "outermost";
}
