// What a page's scripts could tell about it. The names are the members by which the DOM, HTML and CSSOM
// standards give each thing out.
import type { AnyNode } from "acorn";
import type { Needs } from "../../packers/packer.ts";
import { plainText } from "../../text/syntax.ts";
import { nameOf } from "./name-flow.ts";
import { names, type ScriptText, Uses } from "./uses.ts";

export interface View {
  /** Text and comment nodes, one by one or as markup. */
  nodes: boolean;
  /** The text of an element, with its white space. */
  text: boolean;
  /** The text of a `style` attribute. */
  styleAttributes: boolean;
  /** The text of a handler's attribute. */
  handlerTexts: boolean;
  /** They may have markup parsed again, which runs the load handlers in it again. */
  reparses: boolean;
  /** The body, which a script in the head runs before. */
  body: boolean;
  /** The text of a `style` element, wherever it stands. */
  sheetTexts: boolean;
  /** A sheet's rules, or the values that come of them. */
  rules: boolean;
  /** Which elements are `meta`, `link` and `style`. */
  headElements: boolean;
  /** They may set `white-space`. */
  showsSpace: boolean;
  /** They may make a block inline, or give an element generated content. */
  restyles: boolean;
  /** They may put nodes at the end of an element. */
  appends: boolean;
  /** They may put nodes before those that are there. */
  inserts: boolean;
  /** Whether the document is still being parsed. */
  parsing: boolean;
  encoding: Needs["encoding"];
}

const NODES =
  names(`childNodes firstChild lastChild nextSibling previousSibling hasChildNodes assignedNodes isEqualNode
  createTreeWalker createNodeIterator createRange Range getSelection caretRangeFromPoint caretPositionFromPoint
  XPathResult XPathEvaluator MutationObserver`);
const MARKUP = names("innerHTML outerHTML getHTML XMLSerializer");
const TEXT = names("textContent innerText outerText");
const ATTRIBUTES = names("getAttribute getAttributeNS getAttributeNode getAttributeNodeNS");
const RULES = names(
  "styleSheets cssRules insertRule deleteRule getAnimations getComputedStyle computedStyleMap",
);
const LOOKUPS = names(
  "querySelector querySelectorAll getElementsByTagName getElementsByTagNameNS matches closest",
);
const APPENDS = names("appendChild append write writeln");
const INSERTS =
  names(`insertBefore insertAdjacentElement insertAdjacentHTML insertAdjacentText replaceChild replaceWith
  moveBefore outerHTML outerText`);

/** Styles under which white space shows as it was written, or counts as content. */
const SHOWS_SPACE = /white-?space(?!\s*:\s*(?:nowrap|normal)\b)|:empty|plaintext-only|user-modify/i;
/** Styles that may put a block on the line of its neighbours, or something before an element's first word. */
const RESTYLES =
  /(?:^|display\s*:\s*)(?:inline|contents|ruby|math|inherit|initial|unset|var\(|-\w+-inline)|(?:^|[{;\s])all\s*:|:(?:before|after)/i;

/** What takes an address, whose query the browser then encodes in the page's charset. */
const ADDRESS_PROPERTIES = names("href src srcset action formAction poster ping location");
const ADDRESS_CALLS = names(
  "fetch open navigate pushState replaceState sendBeacon EventSource WebSocket Worker Audio",
);
const ADDRESS_IN_TEXT = /<form\b|\b(?:href|src|srcset|action)\s*=|url\([^)]*\?/i;

/** Whether an address is known to have no query that a charset could change. */
function isPlainAddress(address: AnyNode, { flow }: Uses): boolean {
  const isData = (node: AnyNode): boolean => {
    if (node.type === "CallExpression")
      return /^(?:createObjectURL|toDataURL)$/.test(nameOf(node.callee) ?? "");
    return /^data:/.test(plainText(node.type === "TemplateLiteral" ? node.quasis[0] : node) ?? "");
  };
  const isAscii = (node: AnyNode): boolean => node.type === "Literal" && /^[ -~]*$/.test(String(node.value));
  return flow.originsOf(address, true).every(isData) || flow.originsOf(address).every(isAscii);
}

const loadsStyles = (uses: Uses): boolean => uses.makes(["link"]) || uses.spells(/@import/i);

function encodingOf(uses: Uses): Needs["encoding"] {
  const readsName = uses.reads(["characterSet", "inputEncoding"]) || uses.readsOfNode(["charset"]);
  if (readsName || loadsStyles(uses)) return "utf-8";
  const isAddress = new RegExp(`(?:^|:)(?:${ADDRESS_PROPERTIES.join("|")})$`, "i");
  const attributes = uses.argumentsOf(["setAttribute", "setAttributeNS"]).filter((args) => args.length > 1);
  const addresses = [
    ...uses.valuesOf(ADDRESS_PROPERTIES),
    ...uses.argumentsOf(ADDRESS_CALLS).flat(),
    ...attributes.flatMap((args) => (uses.maySpell(args[args.length - 2], isAddress) ? args.slice(-1) : [])),
  ];
  const makesAddress =
    !addresses.every((address) => isPlainAddress(address, uses)) ||
    uses.valuesOf(["search"]).length > 0 ||
    (uses.readsOfNode(["location"]) && uses.touches(["assign", "replace"])) ||
    // Such a key is set under a computed name.
    uses.spells(isAddress) ||
    uses.spells(ADDRESS_IN_TEXT) ||
    uses.makes(["form"]);
  return makesAddress ? "addresses" : undefined;
}

/** `ids` are the names of the page's elements. */
export function viewOf(scripts: ScriptText[], ids: string[], hasOutsideCode: boolean): View {
  const uses = new Uses(scripts, ids, hasOutsideCode);
  const looksUp = (pattern: RegExp): boolean => {
    const selectors = uses.argumentsOf(LOOKUPS).flat();
    if (uses.touches(LOOKUPS) && selectors.length === 0) return uses.spells(pattern);
    return selectors.some((selector) => uses.maySpell(selector, pattern));
  };
  const markup = uses.reads(MARKUP);
  const nodes = markup || uses.reads(NODES) || uses.readsOfNode(["normalize", "evaluate"]);
  const text = nodes || uses.reads(TEXT) || uses.readsOfNode(["text"]);
  const walksHead =
    uses.readsOfNode(names("head documentElement all ownerNode previousElementSibling")) ||
    looksUp(/\*|\b(?:html|head)\b|:root/i);
  const asksFor = (attribute: RegExp): boolean =>
    markup ||
    uses.readsOfNode(["attributes"]) ||
    uses.argumentsOf(ATTRIBUTES).some((args) => args.some((name) => uses.maySpell(name, attribute)));
  const hasUnreadStyles =
    loadsStyles(uses) ||
    (uses.touches(["fetch", "XMLHttpRequest"]) && (uses.makes(["style"]) || uses.touches(["CSSStyleSheet"])));
  const appends = uses.touches(APPENDS) || uses.addsToMarkup;
  const inserts = uses.touches(INSERTS) || uses.readsOfNode(["prepend", "before", "after"]);
  // An element may be moved into one that shows its white space.
  const hasPre = (appends || inserts) && uses.makes(["pre"]);
  return {
    nodes,
    text,
    styleAttributes: asksFor(/^style$/i) || looksUp(/\[\s*style/i),
    handlerTexts: asksFor(/^on/i) || looksUp(/\[\s*on/i),
    reparses: markup || uses.addsToMarkup,
    body: uses.readsOfNode(["body", "activeElement"]),
    sheetTexts: text && (walksHead || looksUp(/\bstyle\b/i)),
    rules: uses.reads(RULES) || uses.readsOfNode(["sheet"]),
    headElements:
      looksUp(/\*|\b(?:meta|link|style|head|rel|charset)\b|\[href/i) ||
      uses.readsOfNode(["all"]) ||
      uses.reads(["ownerNode"]) ||
      (walksHead && (nodes || uses.readsOfNode(names("children firstElementChild lastElementChild")))),
    showsSpace:
      hasPre ||
      hasUnreadStyles ||
      uses.touches(["whiteSpace", "whiteSpaceCollapse"]) ||
      uses.spells(SHOWS_SPACE),
    restyles: uses.spells(RESTYLES),
    appends,
    inserts,
    parsing:
      uses.reads(["readyState", "currentScript"]) ||
      uses.touches(["readystatechange", "onreadystatechange"]) ||
      uses.readsOfNode(["write", "writeln"]),
    encoding: encodingOf(uses),
  };
}

/** Whether the scripts are blind to the text that a script element adds, and to an attribute with their own code. */
export const hidesItsSeat = ({ text, reparses, handlerTexts }: View): boolean =>
  !text && !reparses && !handlerTexts;

/** The view with what a page's own styles can show. `styles` is undefined if some can't be read. */
export function withStyles(view: View, styles: string[] | undefined): View {
  const has = (pattern: RegExp): boolean => styles?.some((text) => pattern.test(text)) ?? true;
  return {
    ...view,
    showsSpace: view.showsSpace || has(SHOWS_SPACE),
    restyles: view.restyles || has(RESTYLES),
  };
}
