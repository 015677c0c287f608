// Whether the page's elements stay where the markup put them, under the same names.
import { words } from "../host/written.ts";
import { type MemberUses, textsAt, type Use } from "./members.ts";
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

/** These may give `html`, or the document, as a mere node. */
const ABOVE_BODY = words(
  "documentElement scrollingElement parentElement parentNode offsetParent getRootNode closest all firstChild lastChild firstElementChild lastElementChild children childNodes",
);

/** Whether `document.body` may come to be another element, or none. */
export function mayReplaceBody(uses: MemberUses): boolean {
  const isCanvas = ({ types, isForeign }: Use): boolean =>
    !isForeign && types.every((type) => type === "HTMLCanvasElement");
  const on = (keys: string): Use[] => uses.of("Node", words(keys)).filter((use) => !isCanvas(use));
  const calls = (keys: string): boolean => on(keys).length > 0;
  // A use by unseen code may be either.
  const sets = (keys: string): boolean => on(keys).some((use) => use.value || !uses.all.includes(use));
  const selectsHtml = (use: Use): boolean =>
    textsAt(use, 0).exact?.some((text) => /[*:[\\]|\bhtml\b/i.test(text)) ?? true;
  const getsAbove =
    uses.of("Node", ABOVE_BODY).length > 0 ||
    uses.of("Node", ["querySelector", "querySelectorAll", "getElementsByTagName"]).some(selectsHtml);
  return (
    sets("body outerHTML outerText") ||
    calls("write writeln open replaceWith replaceChild replaceChildren remove removeChild") ||
    (getsAbove && (sets("innerHTML innerText textContent") || calls("setHTML setHTMLUnsafe")))
  );
}
