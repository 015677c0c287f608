// Whether the page's elements stay where the markup put them, under the same names.
import { hasMember, isSubtype, keysOfType, type Member, membersOf } from "../host/interfaces.ts";
import { words } from "../host/written.ts";
import { mayBe } from "../texts.ts";
import { argumentsIn, heldBy, type MemberUses, type Receiver, receiverOf, type Use } from "./members.ts";
import { getsAboveBody, isRootType, rootsAmong } from "./page-places.ts";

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

/** These change only their receiver's attributes, or what is inside it. */
const INNER_CHANGES = [
  ...EMPTYING,
  ...words(`append appendChild prepend insertBefore removeChild replaceChild innerHTML id
  setAttribute removeAttribute toggleAttribute`),
];

/** Whether `document.body` may come to be another element, or none. */
export function mayReplaceBody(uses: MemberUses): boolean {
  changing ??= changingKeys();
  const { used, assigned } = changing;
  const keys = [...used, ...assigned, ...EMPTYING];
  // A use by unseen code may be an assignment.
  const changesBy = (wanted: (key: string) => boolean): Use[] =>
    uses
      .of("Node", keys.filter(wanted))
      .filter(({ node, value, key }) => value || !node || used.some((one) => mayBe(key, one)));
  const isAbove = getsAboveBody(uses);
  const mayBeRoot = ({ isForeign, types }: Receiver): boolean =>
    isForeign || types.some((type) => isRootType(type, isAbove));
  const isOfRoots = (key: string): boolean => hasMember("Document", key) || hasMember("HTMLBodyElement", key);
  const isOnDocument = ({ types }: Use): boolean => types.some((type) => isSubtype(type, "Document"));
  const movesBody = (use: Use): boolean =>
    !use.value &&
    (use.isForeign || !use.types.every((type) => isRootType(type, false))) &&
    (!use.call || argumentsIn(use.call).map(heldBy).map(receiverOf).some(mayBeRoot));
  return (
    changesBy((key) => isOfRoots(key) && (isAbove || !INNER_CHANGES.includes(key))).some(mayBeRoot) ||
    changesBy(isOfRoots).some((use) => isOnDocument(use) || movesBody(use))
  );
}
