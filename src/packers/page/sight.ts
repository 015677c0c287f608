// Whether a program could tell a container's nodes from its own page's. This reads the text that is packed, in which
// dead code is gone and the program's own properties have other names, and errs towards yes.

import type { PackJob } from "../packer.ts";

/** A program's code, and the markup with the styles and other scripts that it runs among. */
type Seer = Pick<PackJob, "text" | "isDecoder"> & { page?: { markup: string; markupAfter: string } };

const CHILD = /(?:children|childNodes|(?:first|last)(?:Element)?Child|childElementCount|hasChildNodes)\b/;
const CHILDREN = new RegExp(`\\b${CHILD.source}`);
/** A way to the elements that hold a container's nodes, unless all that follows is another member, a style, or the end of a bare tag. */
const wayTo = (names: string): RegExp => new RegExp(`\\b(?:${names})\\b(?!\\s*[{>]|\\.(?!${CHILD.source}))`);
const HOLDER = wayTo(
  "document(?:Element)?|html id|body|head|parent(?:Node|Element)|offsetParent|activeElement|target",
);
/** In a source, the program's own `children`, `target` and `body` still have those names. */
export const EVIDENT_HOLDER = wayTo("document\\.(?:body|head|documentElement)");
/** Engines give their sprites a `children` too. Beside those, only a body that is named is taken for one. */
const OWN_CHILDREN = /\.children=(?!=)|\bget children\(/;
const NAMED_HOLDER = wayTo("documentElement|body|head");
const WALKS =
  /(?:next|previous)(?:Element)?Sibling|TreeWalker|NodeIterator|XPathResult|currentScript|\.scripts\b|(?<!Promise)\.all\b(?!\()|\b(?:all|scripts)\[/;

/** Rows and items, and what lies inside an element with an id, are no neighbours of a container's nodes. */
const BY_PLACE =
  /:(?<!(?:\b(?:li|t[dhr]|option)|#[\w-]+[ >][\w.> -]*):)(?:first|last|only|nth|nth-last)-child/;
const BY_NEIGHBOUR = /\+[\w.#*, -]*[\w*] ?\{[\w\s-]+:/;

const LOOKUP = /(?:querySelector(?:All)?|getElementsByTagName)(?:\(?(["'`])([^"'`$\\]*)\1(?![+.[]))?/g;
const SELECTOR_STRING = /(?<=["'`])[\w\s,>+~*.#:()[\]=^|-]{1,99}(?=\\?["'`])/g;
const MAKES_STYLES = /<style|["'`]style["'`]|insertRule|replaceSync/i;
const RULE = /(?<=^|[{}>"'`;])([^{}"'`;<]{1,200})\{([^{}]*)/g;
/** Declarations under which an empty inline element takes room or shows. */
const SHOWS =
  /\b(?:display|content|position|float|outline|box-shadow|(?:margin|padding|border)[\w-]*)\s*:(?!\s*(?:0|none)\s*(?:$|[;"'`<]))/;
/** In such a parent even an empty element has a cell. The value may be chosen anywhere in the code. */
const HAS_CELLS = [/display/, /\b(?:flex|grid|table)\b/];
const COMPUTED_ID = /\bid=(?:\\?["'])?(?:\$\{|["'`]\+)|\.id=(?!=|(["'`])[\w-]+\1)|["'`]id["'`],/;

const allOf = ({ text, page }: Seer): string => (page ? `${page.markup}${page.markupAfter}\n${text}` : text);

/** What the code looks elements up by. Where that is a variable, it may hold any string. */
function selectorsIn(code: string): string[] {
  const written = [...code.matchAll(LOOKUP)].map((lookup): string | undefined => lookup[2]);
  return written.every((selector) => selector !== undefined) ? written : (code.match(SELECTOR_STRING) ?? []);
}

/** Matches a list of selectors that could take in an element with no class, of this tag and with these attributes. */
function selectorFor(tag: string, attributes = "(?!)"): RegExp {
  const condition = `(?:\\[(?:${attributes})\\b[^\\]]*\\]?|::?[a-z-]+(?:\\([^)]*\\))?)`;
  return new RegExp(`(?:^|[\\s,>+~(])(?:(?:${tag}|\\*)${condition}*|${condition}+)\\s*(?:$|[,+~)])`, "i");
}

const SCRIPT = selectorFor("script");
const META = selectorFor("meta", "charset");
const LINK = selectorFor("a", "href|id");

function hasOnlyOwnChildren(code: string): boolean {
  return (
    OWN_CHILDREN.test(code) && !NAMED_HOLDER.test(code) && !CHILDREN.test(code.replaceAll("children", ""))
  );
}

/** Whether it could find a node by its place, or a script by its tag, and so meet any that is added or missing. */
export function findsScripts(job: Seer, holder = HOLDER): boolean {
  if (job.isDecoder) return false;
  const code = allOf(job);
  if (WALKS.test(code) || (CHILDREN.test(code) && holder.test(code) && !hasOnlyOwnChildren(code)))
    return true;
  return selectorsIn(code).some((selector) => SCRIPT.test(selector));
}

/** Whether a selector counts the elements beside its own, of which a script is one. */
export function countsSiblings(job: Seer): boolean {
  if (job.isDecoder) return false;
  const code = allOf(job);
  const hasNamedRoot = /<(?:body|html)\b[^>]*\bid=/.test(job.page?.markup ?? "");
  return BY_PLACE.test(hasNamedRoot ? code.replaceAll("#", "") : code) || BY_NEIGHBOUR.test(code);
}

export function findsMeta(job: Seer): boolean {
  return (
    findsScripts(job) || (!job.isDecoder && selectorsIn(allOf(job)).some((selector) => META.test(selector)))
  );
}

/** Whether it could find an empty link with this id in the body, or give it room. */
export function findsLink(job: Seer, id: string | undefined): boolean {
  if (job.isDecoder) return false;
  const code = allOf(job);
  const selectors = selectorsIn(code);
  if (/\.links\b|\blinks\[/.test(code) || selectors.some((selector) => LINK.test(selector))) return true;
  if (HAS_CELLS.every((word) => word.test(code))) return true;

  const byId = new RegExp(`#${id?.replace("$", "\\$")}(?![\\w-])`);
  const rules = MAKES_STYLES.test(code) ? [...code.matchAll(RULE)] : [];
  if (rules.some(([, selector, body]) => (LINK.test(selector) || byId.test(selector)) && SHOWS.test(body)))
    return true;
  if (id === undefined) return false;
  const isNamed = [..."\"'`"].some((quote) => code.includes(quote + id + quote)) || COMPUTED_ID.test(code);
  return selectors.some((selector) => byId.test(selector)) || (isNamed && code.includes("getElementById"));
}
