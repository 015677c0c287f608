// SVG in a page's tree, and in a file of its own.
import type { Root } from "hast";
import { withStyles } from "../../js/analysis/uses/page-view.ts";
import { isAttributeRead, type View } from "../../program/view.ts";
import { shortened } from "../css/notes.ts";
import { attributeNameOf } from "./parse.ts";
import { readMarkup } from "./read.ts";
import { isIdle, readSvgAttribute } from "./svg.ts";
import { tokensOf } from "./tokens.ts";
import { elementsOf } from "./tree.ts";

export function respellDrawings(root: Root, view: View): void {
  const drawings = elementsOf(root).flatMap(({ element }) => (element.tagName === "svg" ? element : []));
  const inner = drawings.flatMap((drawing) => elementsOf(drawing).map(({ element }) => element));
  for (const { tagName, properties } of new Set([...drawings, ...inner])) {
    for (const [property, value] of Object.entries(properties)) {
      const [tag, name] = [tagName.toLowerCase(), attributeNameOf(property, true).toLowerCase()];
      if (typeof value !== "string" || isAttributeRead(view, name)) continue;
      properties[property] = isIdle(tag, name)
        ? undefined
        : shortened(value, (text, notes) => readSvgAttribute(tag, name, text, notes));
    }
  }
}

/** An image has no scripts. */
export const UNSEEN: View = {
  nodes: false,
  text: false,
  attributes: [],
  handlerTexts: false,
  reparses: false,
  body: false,
  sheetTexts: false,
  rules: false,
  headElements: false,
  showsSpace: true,
  restyles: true,
  appends: false,
  inserts: false,
  parsing: false,
  encoding: undefined,
};

/** `text` has a character for each byte. What XML reads in another way than HTML does stays as it is, and so does code. */
export function shortenedSvg(text: string): string {
  // This says what holds without it.
  const svg = text.replace(
    /^(?:\xef\xbb\xbf)?<\?xml version=(["'])1\.0\1(?: encoding=\1utf-8\1)?(?: standalone=\1no\1)?\s*\?>\s*/i,
    "",
  );
  const { tokens, settled } = tokensOf(svg);
  const isPlain = tokens.every(
    ({ kind, name, attributes, start, rawIn, end }) =>
      (kind !== "comment" || /^<!(?:--|DOCTYPE[^[]*$)/.test(svg.slice(start, end))) &&
      !(rawIn && svg.slice(start, end).includes("<")) &&
      !/(?:^|:)(?:script|foreignobject)$/.test(name) &&
      !attributes.some(({ name: key }) => key.startsWith("on")),
  );
  if (!isPlain || settled < svg.length || text.includes("\0")) return text;
  const view = withStyles(UNSEEN, [svg]);
  return shortened(svg, (now, notes) => readMarkup(now, { view, isXml: true }, notes)).trim();
}
