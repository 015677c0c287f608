import type { Fact } from "../../replay/protocol.ts";
import { sheets } from "./canvas-calls.ts";
import { steadyText } from "./encoding.ts";
import { Meanings } from "./meanings.ts";
import { getComputedStyle, listen, wasReopened } from "./patch.ts";
import { takePicture } from "./pictures.ts";
import { attributeOf, isIdle, withoutAddresses } from "./spelling.ts";

/** They carry code or styles, which a build may rewrite, or say how to read the file. Their effects are compared. */
export const CARRIERS = new Set(["script", "style", "link", "meta", "title"]);

/**
 * With an element's box, these show whether its styles survived, also where a screenshot can't: how it takes the pointer, and how
 * it will move. Each has only one computed spelling.
 */
const LOOKS = [
  ..."display visibility opacity color background-color font-size font-weight".split(" "),
  ..."cursor pointer-events touch-action user-select overflow-x overflow-y transition-duration animation-duration".split(
    " ",
  ),
];

/** Reading styles is slow, so in a large page only the first elements have theirs read. */
const MOST_LOOKS = 300;

const MOST_SHEET_PIXELS = 8_000_000;

/** The nodes that the parser made from the file itself, each with the attributes that it was born with. */
const parsed = new WeakMap<Node, string[]>();

/** Calls `onElement` for each element that enters the page, however it was made. */
export function watchPage(onElement: (element: Element) => void): void {
  function note(records: MutationRecord[], byParser: boolean): void {
    for (const node of records.flatMap((record) => [...record.addedNodes])) {
      noteTree(node, byParser);
    }
  }

  function noteTree(node: Node, byParser: boolean): void {
    if (byParser) parsed.set(node, node instanceof Element ? attributesOf(node) : []);
    if (node instanceof Element) onElement(node);
    for (const child of [...node.childNodes]) noteTree(child, byParser);
  }

  let parsing = true;
  const currentEvent = Object.getOwnPropertyDescriptor(window, "event")?.get;
  // Firefox lets its own events show here, such as DOMMetaAdded.
  const inHandler = () => /^[a-z]/.test(currentEvent?.call(window)?.type ?? "");
  // Records arrive just before a script starts and just after it ends, when it still counts as the current one.
  const observer = new MutationObserver((records) =>
    note(records, parsing && !wasReopened() && !document.currentScript && !inHandler()),
  );
  observer.observe(document, { childList: true, subtree: true });
  listen("readystatechange", () => {
    note(observer.takeRecords(), parsing);
    parsing = false;
    // A late <body> tag adds its attributes to the element that is already there.
    for (const root of [document.documentElement, document.body]) {
      if (root) parsed.get(root)?.push(...attributesOf(root).filter((text) => /^(on|id=)/.test(text)));
    }
  });
}

/** The page in document order, as a flat list. */
export function readFacts(inFull: boolean): Fact[] {
  const title = document.querySelector("title");
  const facts: Fact[] = title
    ? [{ text: `title ${document.title}`, depth: 0, optional: parsed.has(title) }]
    : [];
  let looks = 0;
  const meanings = new Meanings(true);

  function visit(node: Node, depth: number): void {
    const born = parsed.get(node);
    if (node instanceof Text && dataOf(node).trim() !== "") {
      const isParsed = born !== undefined;
      facts.push({ text: `text ${textOf(node)}`, depth, optional: isParsed && !isShown(node), isParsed });
    }
    if (!(node instanceof Element) || CARRIERS.has(node.localName)) return;

    const name = node.localName;
    // A build may start its program from another load handler, or from none. In a canvas, an `svg` is only there for that.
    if (name === "svg" && node.parentElement?.localName === "canvas" && !node.firstElementChild) return;
    const isRoot = name === "html" || name === "head" || name === "body";
    const optional = isRoot || born !== undefined;
    if (!isRoot) facts.push({ text: `<${name}>`, depth, optional });
    for (const [key, value] of pairsOf(node)) {
      const attribute = attributeText(key, value);
      if (attribute.startsWith("onload=") && (name === "svg" || name === "body")) continue;
      const meant = meanings.of(node, key, value);
      const meaning = meant === value ? undefined : `<${name} ${attributeText(key, meant)}>`;
      const isBorn = born?.includes(attribute) ?? false;
      facts.push({ text: `<${name} ${attribute}>`, meaning, depth, optional: isBorn });
    }
    if (node instanceof HTMLCanvasElement) {
      facts.push({ text: "<canvas> pixels", depth, optional, picture: takePicture(node, inFull) });
    }
    if (node instanceof HTMLImageElement) {
      facts.push({ text: `<img> of ${node.naturalWidth} x ${node.naturalHeight}`, depth, optional });
    }
    const box = name !== "head" && looks < MOST_LOOKS ? node.getBoundingClientRect() : undefined;
    if (box && (isRoot || box.width * box.height > 0)) {
      looks++;
      facts.push({ text: `<${name}> looks=${looksOf(node, isRoot ? undefined : box)}`, depth, optional });
    }
    for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) visit(child, depth + 1);
  }

  if (document.documentElement) visit(document.documentElement, 0);
  return inFull ? [...facts, ...sheetFacts()] : facts;
}

function sheetFacts(): Fact[] {
  let pixels = 0;
  return [...sheets].flatMap((sheet) => {
    if ("isConnected" in sheet && sheet.isConnected) return [];
    pixels += sheet.width * sheet.height;
    const picture = pixels <= MOST_SHEET_PIXELS && takePicture(sheet, true);
    return picture ? { text: "<canvas> that others are drawn from", depth: 0, optional: false, picture } : [];
  });
}

function looksOf(element: Element, box?: DOMRect): string {
  const style = getComputedStyle(element);
  const place = box ? [[box.x, box.y, box.width, box.height].map(Math.round).join()] : [];
  return [
    ...place,
    ...LOOKS.map((name) => withAlphaAsDrawn(withoutAddresses(style.getPropertyValue(name)))),
  ].join("; ");
}

/** Firefox keeps more of an alpha than the eight bits that it draws, and that a minified colour has. */
function withAlphaAsDrawn(value: string): string {
  return value.replace(/(?<=^rgba\(.*, )[\d.]+(?=\)$)/, (alpha) => `${Math.round(Number(alpha) * 255)}/255`);
}

/** Texts with only comments between them count as one, which is the first's. */
export function dataOf(text: Text): string {
  const beyondComments = (node: Node, side: "previousSibling" | "nextSibling"): Text | undefined => {
    let other = node[side];
    while (other instanceof Comment) other = other[side];
    return other instanceof Text && other !== node[side] ? other : undefined;
  };
  if (beyondComments(text, "previousSibling")) return "";
  let data = "";
  for (let part: Text | undefined = text; part; part = beyondComments(part, "nextSibling")) data += part.data;
  return data;
}

function textOf(text: Text): string {
  const keepsSpaces = text.parentElement && getComputedStyle(text.parentElement).whiteSpace.startsWith("pre");
  const data = dataOf(text);
  return steadyText(JSON.stringify(keepsSpaces ? data : data.trim().replace(/[ \t\n\r]+/g, " ")));
}

const attributeText = (name: string, value: string): string => `${name}=${steadyText(JSON.stringify(value))}`;

function attributesOf(element: Element): string[] {
  return pairsOf(element).map(([name, value]) => attributeText(name, value));
}

function pairsOf(element: Element): string[][] {
  const names = element.getAttributeNames().filter((name) => !isIdle(element, name));
  const pairs = names.map((name) => [name, attributeOf(element, name)]);
  if (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  )
    pairs.push([".value", element.value], [".checked", String(element.matches(":checked"))]);
  if (element === document.activeElement && element !== document.body) pairs.push([".focused", "true"]);
  return pairs.sort(([one], [other]) => (one < other ? -1 : 1));
}

function isShown(text: Text): boolean {
  if (!text.parentElement?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const range = document.createRange();
  range.selectNode(text);
  return [...range.getClientRects()].some(({ width, height }) => width > 0 && height > 0);
}
