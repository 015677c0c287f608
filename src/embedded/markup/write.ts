// The shortest markup that parses to a given tree. A tag is left out only if the parser, asked again, gives that tree.
import type { Element, Parents, Root } from "hast";
import { attributeValue } from "../../packers/page/attribute.ts";
import { attributeNameOf, parseMarkup } from "./parse.ts";
import { attribute, childrenOf, EMPTY } from "./tree.ts";

const RAW_TEXT = /^(?:script|style|xmp|iframe|noembed|noframes|noscript|plaintext)$/;
/** The parser drops a line feed at the start of these. */
const DROPS_LINE_FEED = /^(?:pre|textarea|listing)$/;
const IMPLIED_START = /^(?:html|head|body|tbody|colgroup)$/;
const IMPLIED_END =
  /^(?:html|head|body|p|li|d[td]|r[tp]|optgroup|option|colgroup|caption|t(?:head|body|foot|[rdh]))$/;

/** How many characters may be parsed in all to find what can be left out: about a second's worth. */
const ALLOWANCE = 5_000_000;

interface Piece {
  text: string;
  /** Set for a tag that the parser may imply, always or at the end of the file. */
  implied?: "anywhere" | "at the end";
  /** For a tag that closes itself: what will do at the end of the file. */
  open?: string;
}

function holdsHtml(element: Element): boolean {
  if (element.tagName === "annotation-xml") return /html/i.test(attribute(element, "encoding") ?? "");
  return /^(?:foreignObject|desc|title|m[inos]|mtext)$/.test(element.tagName);
}

function escapedText(text: string): string {
  return text.replace(/&(?=[a-z]{2}|#|$)|<(?=[a-z!/?])|\r/gi, (found, at: number) => {
    if (found === "\r") return "&#13;";
    return (found === "&" ? "&amp" : "&lt") + (/^\w*;/.test(text.slice(at + 1, at + 40)) ? ";" : "");
  });
}

const valueText = (value: string): string => (value === "" ? "" : `=${attributeValue(value)}`);

function startTag({ tagName, properties }: Element, isForeign: boolean, closes: boolean): string {
  let tag = `<${tagName}`;
  let last = "";
  const isQuoted = (): boolean => /^=["']/.test(last);
  for (const [property, value] of Object.entries(properties)) {
    if (value === undefined || value === null || value === false) continue;
    tag += (isQuoted() ? "" : " ") + attributeNameOf(property, isForeign);
    last = valueText(value === true ? "" : [value].flat().join(" "));
    tag += last;
  }
  if (!closes) return `${tag}>`;
  return last === "" || isQuoted() ? `${tag}/>` : `${tag} />`;
}

function piecesOf(parent: Parents, inForeign = false, isRaw = false): Piece[] {
  return parent.children.flatMap((node): Piece[] => {
    if (node.type === "text") return [{ text: isRaw ? node.value : escapedText(node.value) }];
    if (node.type === "comment") return [{ text: `<!--${node.value}-->` }];
    if (node.type !== "element") return [];
    const { tagName } = node;
    const isForeign = inForeign || tagName === "svg" || tagName === "math";
    const is = (kind: RegExp): boolean => !isForeign && kind.test(tagName);
    const inside = piecesOf(childrenOf(node), isForeign && !holdsHtml(node), is(RAW_TEXT));
    const closes = isForeign && inside.every(({ text }) => text === "");
    const start = startTag(node, isForeign, closes);
    if (closes) return [{ text: start, open: startTag(node, isForeign, false) }];
    if (is(EMPTY)) return [{ text: start }];
    const lineFeed = is(DROPS_LINE_FEED) && inside[0]?.text.startsWith("\n") ? "\n" : "";
    // These would take in what a container adds after the page, and a script has to be closed to run.
    const late =
      RAW_TEXT.test(tagName) || /^(?:textarea|title|template)$/.test(tagName) ? undefined : "at the end";
    return [
      {
        text: start + lineFeed,
        implied: is(IMPLIED_START) && start === `<${tagName}>` ? "anywhere" : undefined,
      },
      ...inside,
      { text: `</${tagName}>`, implied: is(IMPLIED_END) ? "anywhere" : late },
    ];
  });
}

const joined = (pieces: Piece[]): string => pieces.map(({ text }) => text).join("");

/** Undefined if no markup of ours gives the tree, which only the parser's repairs of misnested tags can make. */
export function shortestMarkup(root: Root, doctype: string): string | undefined {
  const all = piecesOf(root).filter(({ text }) => text !== "");
  const whole = joined(all);
  let kept = all;
  let allowance = ALLOWANCE;
  const givesTree = (pieces: Piece[]): boolean => {
    allowance -= whole.length;
    return joined(piecesOf(parseMarkup(doctype + joined(pieces), false).root)) === whole;
  };
  const leaveOut = (tags: Piece[]): void => {
    if (tags.length === 0 || allowance < 0) return;
    const gone = new Set(tags);
    const rest = kept.filter((piece) => !gone.has(piece));
    if (givesTree(rest)) kept = rest;
    else if (tags.length > 1) for (const half of halvesOf(tags)) leaveOut(half);
  };
  const lastNeeded = all.findLastIndex(({ implied, text }) => !implied || !text.startsWith("</"));
  leaveOut(all.filter(({ implied }, index) => implied === "anywhere" || index > lastNeeded));
  const open = kept.at(-1)?.open;
  const unclosed = open && kept.with(-1, { text: open });
  if (unclosed && givesTree(unclosed)) return joined(unclosed);
  return kept !== all || givesTree(all) ? joined(kept) : undefined;
}

const halvesOf = (tags: Piece[]): Piece[][] => [
  tags.slice(0, tags.length >> 1),
  tags.slice(tags.length >> 1),
];
