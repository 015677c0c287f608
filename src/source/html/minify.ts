import type { Element, Nodes, Parents, Root } from "hast";
import { minifyWhitespace } from "hast-util-minify-whitespace";
import { toHtml } from "hast-util-to-html";
import { childrenOf, elementsOf } from "./tree.ts";

/** Never in parsed text. Put beside white space, it keeps the minifier from taking that for padding. */
const GUARD = "\0";

/** Styles or code under which white space shows, or is read, just as it was written. */
const SPACE_MATTERS =
  /white-?space(-?collapse)?\W+(pre|break)|\b(childNodes|(first|last)Child|(next|previous)Sibling|TreeWalker|NodeIterator)\b|\.(textContent|innerHTML|outerHTML)\b(?!\s*\+?=[^=])/i;
/** Those under which the space between two blocks may show. */
const BLOCKS_MAY_FLOW = /display\W+(inline|contents)|\.write(ln)?\(/;

function eachParent(node: Parents, visit: (parent: Parents) => void): void {
  for (const parent of [node, ...elementsOf(node).map(({ element }) => childrenOf(element))]) visit(parent);
}

function editTexts(node: Parents, edit: (text: string) => string): void {
  eachParent(node, ({ children }) => {
    for (const child of children) if (child.type === "text") child.value = edit(child.value);
  });
}

/** Drops comments and indentation, as far as the page's styles and code can't tell. */
export function dropPadding(root: Root, head: Element, body: Element, stylesAndCode: string): void {
  const [html] = elementsOf(root);
  html.element.children = [head, body];
  head.children = head.children.filter(({ type }) => type === "element");
  root.children = [html.element];
  if (SPACE_MATTERS.test(stylesAndCode)) return;

  const keepsGaps = BLOCKS_MAY_FLOW.test(stylesAndCode);
  eachParent(body, (parent) => {
    const children: Nodes[] = parent.children;
    children.splice(0, children.length, ...children.filter(({ type }) => type !== "comment"));
    // A script may fill an empty element, as in `Score: <b></b>`.
    if (children.length === 0) children.push({ type: "text", value: GUARD });
  });
  editTexts(body, (text) => {
    if (keepsGaps) return GUARD + text + GUARD;
    // A space on the line of its word was meant, and a script may add to the text.
    return text.replace(/^(?= +\S)/, GUARD).replace(/\S +$/, `$&${GUARD}`);
  });
  minifyWhitespace(root);
  editTexts(body, (text) => text.replaceAll(GUARD, ""));
  eachParent(body, (parent) => {
    const children: Nodes[] = parent.children;
    children.splice(
      0,
      children.length,
      ...children.filter((child) => child.type !== "text" || child.value !== ""),
    );
  });
}

/** The parser drops a line feed at the start of these, so one that was kept needs another before it. */
export function restoreLineFeeds(root: Root): void {
  for (const { element } of elementsOf(root)) {
    const [first] = element.children;
    if (/^(pre|textarea|listing)$/.test(element.tagName) && first?.type === "text")
      first.value = first.value.replace(/^\n/, "\n\n");
  }
}

export function shortestMarkup(root: Root): string {
  // With the closing tag before it left out, white space would move into that element.
  editTexts(root, (text) => (text.trim() === "" ? text + GUARD : text));
  const markup = toHtml(root, {
    omitOptionalTags: true,
    preferUnquoted: true,
    quoteSmart: true,
    tightAttributes: true,
    tightSelfClosing: true,
    tightCommaSeparatedLists: true,
    closeEmptyElements: true,
    collapseEmptyAttributes: true,
    allowParseErrors: true,
    characterReferences: { useShortestReferences: true, omitOptionalSemicolons: true },
  }).replaceAll(GUARD, "");
  // The end of the file closes what is open, but a script has to be closed to run.
  let end = markup.length;
  for (
    let tag = markup.lastIndexOf("<");
    /^<\/(?!script)\w+>$/.test(markup.slice(tag, end));
    tag = markup.lastIndexOf("<", end - 1)
  )
    end = tag;
  return markup.slice(0, end);
}
