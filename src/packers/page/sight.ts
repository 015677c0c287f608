// Whether a program could tell a container's nodes from its own page's. This holds the selectors and styles that
// the analysis has found, and those of the markup, against the nodes, and errs towards yes.

import type { Needs, Page } from "../packer.ts";

interface Seer {
  needs: Pick<Needs, "sight">;
  page?: Pick<Page, "markup" | "markupAfter">;
}

/** Rows and items, and what lies inside an element with an id, are no neighbours of a container's nodes. */
const BY_PLACE =
  /:(?<!(?:\b(?:li|t[dhr]|option)|#[\w-]+[ >][\w.> -]*):)(?:first|last|only|nth|nth-last)-child/;
const BY_NEIGHBOUR = /\+[\w.#*, -]*[\w*] ?\{[\w\s-]+:/;

const RULE = /(?<=^|[{}>"'`;])([^{}"'`;<]{1,200})\{([^{}]*)/g;
/** Declarations under which an empty inline element takes room or shows. */
const SHOWS =
  /\b(?:display|content|position|float|outline|box-shadow|(?:margin|padding|border)[\w-]*)\s*:(?!\s*(?:0|none)\s*(?:$|[;"'`<]))/;
/** In such a parent even an empty element has a cell. The value may be in a string of its own. */
const HAS_CELLS = [/display/, /\b(?:flex|grid|table)\b/];

/** All that may hold CSS. */
const stylesOf = ({ needs, page }: Seer): string =>
  [page ? page.markup + page.markupAfter : "", ...(needs.sight?.strings ?? [])].join(";");

const selects = ({ needs }: Seer, pattern: RegExp): boolean =>
  needs.sight?.selectors.some((selector) => pattern.test(selector)) ?? false;

/** Matches a list of selectors that could take in an element with no class, of this tag and with these attributes. */
function selectorFor(tag: string, attributes = "(?!)"): RegExp {
  const condition = `(?:\\[(?:${attributes})\\b[^\\]]*\\]?|::?[a-z-]+(?:\\([^)]*\\))?)`;
  return new RegExp(`(?:^|[\\s,>+~(])(?:(?:${tag}|\\*)${condition}*|${condition}+)\\s*(?:$|[,+~)])`, "i");
}

const SCRIPT = selectorFor("script");
const META = selectorFor("meta", "charset");
const SVG = selectorFor("svg", "onload");
const LINK = selectorFor("a", "href|id");

/** Whether it could find a node by its place, or a script by its tag, and so meet any that is added or missing. */
export function findsScripts(job: Seer): boolean {
  return job.needs.sight?.places === true || selects(job, SCRIPT);
}

/** Whether a selector counts the elements beside its own, of which a script is one. */
export function countsSiblings(job: Seer): boolean {
  const styles = stylesOf(job);
  const hasNamedRoot = /<(?:body|html)\b[^>]*\bid=/.test(job.page?.markup ?? "");
  return BY_PLACE.test(hasNamedRoot ? styles.replaceAll("#", "") : styles) || BY_NEIGHBOUR.test(styles);
}

/** Whether a selector asks what an element holds, or for a handler. */
export function findsAnySeat(job: Seer): boolean {
  const pattern = /:empty|:has\(|\[\s*on/i;
  return pattern.test(stylesOf(job)) || selects(job, pattern);
}

/** No style can show one that lies in a canvas. */
export function findsSvg(job: Seer): boolean {
  return selects(job, SVG);
}

export function findsMeta(job: Seer): boolean {
  return findsScripts(job) || selects(job, META);
}

/** Whether it could find an empty link with this id in the body, or give it room. */
export function findsLink(job: Seer, id: string | undefined): boolean {
  const { links, ids } = job.needs.sight ?? {};
  const styles = stylesOf(job);
  if (links || selects(job, LINK) || HAS_CELLS.every((word) => word.test(styles))) return true;

  const byId = new RegExp(`#${id?.replace("$", "\\$")}(?![\\w-])`);
  const rules = [...styles.matchAll(RULE)];
  if (rules.some(([, selector, body]) => (LINK.test(selector) || byId.test(selector)) && SHOWS.test(body)))
    return true;
  return id !== undefined && (selects(job, byId) || ids === "any" || ids?.includes(id) === true);
}
