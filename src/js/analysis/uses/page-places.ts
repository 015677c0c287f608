// Whether a program may find a node by its place among the children of the document, `html`, `head` or `body`: the roots.
import { keysOfType, membersOf } from "../host/interfaces.ts";
import { type MemberUses, textsAt, type Use } from "./members.ts";

export const CHILDREN = [
  "children",
  "childNodes",
  "childElementCount",
  "hasChildNodes",
  "firstChild",
  "lastChild",
  "firstElementChild",
  "lastElementChild",
];
const SIBLINGS = ["nextSibling", "previousSibling", "nextElementSibling", "previousElementSibling"];
const WALKS = [
  "createTreeWalker",
  "createNodeIterator",
  "evaluate",
  "createExpression",
  "currentScript",
  "scripts",
  "all",
];

/** The types that the roots are given as. `document.body` is an `HTMLElement`. */
const ROOT = /^(?:[dD]ocument|HTML(?:Html|Head|Body)?Element)$/;
/** The types that any node may be given as. */
const ANY_NODE = /^(?:list:)?(?:Element|Node|EventTarget|HTMLCollection|NodeList)$/;

/** These give a new node, or one that is a root only if the program had hold of a root. */
const INWARD = [
  ...CHILDREN,
  "createElement",
  "createElementNS",
  "cloneNode",
  "appendChild",
  "insertBefore",
  "removeChild",
  "replaceChild",
];
const BY_SELECTOR = ["querySelector", "querySelectorAll", "getElementsByTagName"];
const BY_NAME = ["getElementById", "getElementsByClassName"];

const SELECTS_ROOT = /[*:[\\]|\b(?:html|head|body)\b/i;
const NAMED_ROOT = /<(?:html|head|body)\b[^>]*\b(?:id|class)\s*=/i;

const giving = (type: string, result: RegExp): string[] =>
  keysOfType(type).filter((key) =>
    membersOf(type, key).all.some((member) => member.type.some((atom) => result.test(atom))),
  );

/** `areLoose` says that the program may have got a root as a mere node. */
export const isRootType = (type: string, areLoose: boolean): boolean =>
  ROOT.test(type) || (areLoose && ANY_NODE.test(type));

const isOnRoot = ({ types }: Use): boolean => types.some((type) => ROOT.test(type));

/** Whether the program may give a root an id, and whether a class. */
export function rootNamesSetBy(uses: MemberUses): { id: boolean; class: boolean } {
  const sets = (...keys: string[]): boolean => uses.of("Element", [...keys, "setAttribute"]).some(isOnRoot);
  return { id: sets("id"), class: sets("className", "classList") };
}

/** `markup` is the page's own, and all that the program may write. */
export function findsByPlace(uses: MemberUses, markup: string[]): boolean {
  const [children, walks] = [
    uses.of("Node", CHILDREN),
    [...uses.of("Node", SIBLINGS), ...uses.of("Document", WALKS)],
  ];
  if (uses.of("XPathEvaluator", WALKS).some(({ types }) => types.includes("XPathEvaluator"))) return true;
  if (children.length + walks.length === 0) return false;

  // A root with an id or a class can be looked up like any element.
  const { id, class: hasClass } = rootNamesSetBy(uses);
  const isNamed = id || hasClass || markup.some((text) => NAMED_ROOT.test(text));
  const outward = waysOut(uses, isNamed);
  const mayBeRoot = (type: string): boolean => isRootType(type, isNamed || outward.length > 0);
  const losesRoot =
    [...uses.flow.hosts.values()].some(({ type, escaped }) => escaped && mayBeRoot(type)) ||
    [...outward, ...uses.of("Node", giving("Node", ROOT)), ...uses.of("window", ["document"])].some(
      ({ isForeign }) => isForeign,
    );
  // Engines give their sprites a `children` too. An unknown object with such a member is no root while all roots are in sight.
  const isUnknownNode = ({ isForeign, key }: Use): boolean =>
    isForeign &&
    (losesRoot || !key.exact?.every((name) => CHILDREN.includes(name) && uses.flow.isOwnKey(name)));
  return walks.length > 0 || children.some((use) => isUnknownNode(use) || use.types.some(mayBeRoot));
}

/** Whether any of these uses may be on a root. It takes no root to have an id or a class. */
export function rootsAmong(uses: MemberUses, some: Use[]): boolean {
  return waysOut(uses, false).length > 0 || some.some((use) => use.isForeign || isOnRoot(use));
}

/** Whether the program may get hold of `html`, or of any root as a mere node. */
export function getsAboveBody(uses: MemberUses): boolean {
  const { id, class: hasClass } = rootNamesSetBy(uses);
  const others = giving("Node", ROOT).filter((key) => key !== "body");
  const ways = [waysOut(uses, id || hasClass), uses.of("Node", others), uses.of("Document", CHILDREN)];
  return ways.some(({ length }) => length > 0);
}

/** The uses that may give a root as a mere node, as `parentNode` and an event's `target` do. */
function waysOut(uses: MemberUses, isNamed: boolean): Use[] {
  const known = isNamed ? INWARD : [...INWARD, ...BY_SELECTOR, ...BY_NAME];
  const others = ["Node", "Event", "MutationRecord", "Range", "Selection"].flatMap((type) =>
    uses.of(
      type,
      giving(type, ANY_NODE).filter((key) => !known.includes(key)),
    ),
  );
  const selects = (use: Use): boolean =>
    textsAt(use, 0).exact?.some((text) => SELECTS_ROOT.test(text)) ?? true;
  return [...others, ...uses.of("Node", BY_SELECTOR).filter(selects)];
}
