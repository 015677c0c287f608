// Whether the page's elements stay where the markup put them, under the same names.
import { keysOfType, type Member, membersOf } from "../host/interfaces.ts";
import { words } from "../host/written.ts";
import { type MemberUses, textsAt, type Use } from "./members.ts";
import { rootsAmong } from "./page-places.ts";

/** The methods and attributes of nodes that add, move and remove no element, and change no id. */
const HARMLESS = words(
  `addEventListener removeEventListener dispatchEvent click focus blur getAttribute hasAttribute matches closest contains
  getElementsByTagName getElementsByClassName createElement createTextNode animate scroll scrollTo scrollBy scrollIntoView
  requestFullscreen exitFullscreen requestPointerLock exitPointerLock setPointerCapture releasePointerCapture
  style className classList title src href placeholder cookie bgColor`,
);
/** These remove only what is inside their element. */
const EMPTYING = words("innerText textContent text value defaultValue length");
/** Other objects through which nodes can be changed. */
const EDITORS = words("Range Selection NamedNodeMap HTMLOptionsCollection");

const isSetting = ({ type }: Member): boolean =>
  type.every((atom) => /^(?:number|unsigned|count|boolean|handler)$/.test(atom));

/** The keys of a node that may change the page when they are read or called, and when they are assigned. */
function changingKeys(): Record<"used" | "assigned", string[]> {
  const members = keysOfType("Node")
    .filter((key) => !HARMLESS.includes(key) && !EMPTYING.includes(key))
    .map((key) => membersOf("Node", key).all)
    // What only looks, draws or plays on one kind of node does no more on another.
    .filter((all) => !all.some(({ isQuiet }) => isQuiet))
    .flat();
  const keysOf = (test: (member: Member) => boolean): string[] => members.filter(test).map(({ key }) => key);
  return {
    used: keysOf(({ role, type }) => role === "loud" || type.some((atom) => EDITORS.includes(atom))),
    assigned: keysOf((member) => member.role === "writable" && !isSetting(member)),
  };
}

let changing: ReturnType<typeof changingKeys> | undefined;

/** Which elements stay: all, only the body's own children, or none for sure. */
export function steadyElements(uses: MemberUses): "all" | "outermost" | "none" {
  const { hasOutsideCode, runsStrings } = uses.surroundings;
  if (hasOutsideCode || runsStrings || uses.of("window", ["Range", "getSelection"]).length > 0) return "none";
  changing ??= changingKeys();
  const assigning = (keys: string[]): Use[] => uses.of("Node", keys).filter(({ value }) => value);
  if (uses.of("Node", changing.used).length > 0 || assigning(changing.assigned).length > 0) return "none";
  const emptied = assigning(EMPTYING);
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
