// Drops the comments and white space that neither the eye nor the page's scripts can find.
import type { Element, Parents, Root, RootContent, Text } from "hast";
import type { View } from "../../program/view.ts";
import { BLOCK, childrenOf, textOf } from "./tree.ts";

const UNSHOWN = /^(?:script|style|link|meta|base|title|template|noscript)$/;
/** Their white space shows, is a value, or is no markup's. */
const AS_WRITTEN =
  /^(?:pre|listing|plaintext|xmp|textarea|output|script|style|title|desc|noscript|noembed|noframes|iframe|math|text)$/;

export const WIDE = /[\u200b\u2e80-\uffff]/;

const isBlank = (text: string): boolean => /^[ \t\n\r]*$/.test(text);
const isTag = (node: RootContent, kind: RegExp): boolean =>
  node.type === "element" && kind.test(node.tagName);

function mayBeOnLine(node: RootContent): boolean {
  if (node.type === "text") return !isBlank(node.value);
  return !isTag(node, BLOCK) && !isTag(node, UNSHOWN);
}

function dropComments(parent: Parents): void {
  const kept: RootContent[] = [];
  for (const node of parent.children) {
    const last = kept.at(-1);
    if (node.type === "text" && last?.type === "text") last.value += node.value;
    else if (node.type !== "comment") kept.push(node);
    if (node.type === "element") dropComments(childrenOf(node));
  }
  parent.children = kept;
}

class Spaces {
  private readonly view: View;
  /** Between two characters of Chinese or Japanese a line break shows nothing, where a space would. */
  private readonly keepsBreaks: boolean;

  constructor(view: View, body: Element) {
    this.view = view;
    const hasWideText = (element: Element): boolean =>
      !UNSHOWN.test(element.tagName) &&
      (WIDE.test(textOf(element)) ||
        element.children.some((child) => child.type === "element" && hasWideText(child)));
    this.keepsBreaks = hasWideText(body);
  }

  shorten(element: Element, inSvg: boolean): void {
    if (AS_WRITTEN.test(element.tagName)) return;
    const isDrawing = element.tagName === "svg" || (inSvg && element.tagName !== "foreignObject");
    const parent = childrenOf(element);
    const children: RootContent[] = parent.children;
    // In Firefox a marker inside the box starts the line.
    const isBlock = BLOCK.test(element.tagName) && !/^(?:li|summary)$/.test(element.tagName);
    const hasEdges = isBlock && !this.view.restyles && !this.view.inserts;
    const first = children.findIndex(mayBeOnLine);
    const last = children.findLastIndex(mayBeOnLine);
    /** A script may have put something on the line by the time that the parser goes on. */
    let mayFollowScript = false;
    for (const [index, node] of children.entries()) {
      if (node.type === "element") this.shorten(node, isDrawing);
      mayFollowScript ||= this.view.appends && isTag(node, /^script$/);
      if (node.type !== "text") continue;
      const startsLine = (first < 0 || index <= first) && !mayFollowScript;
      const endsLine = index >= last && !this.view.appends;
      this.collapse(node, isDrawing || (hasEdges && startsLine), isDrawing || (hasEdges && endsLine));
    }
    parent.children = children.filter((node) => node.type !== "text" || node.value !== "");
  }

  private collapse(text: Text, startsLine: boolean, endsLine: boolean): void {
    text.value = text.value.replace(/[ \t\n]+/g, (run: string, at: number, whole: string) => {
      if ((startsLine && at === 0) || (endsLine && at + run.length === whole.length)) return "";
      return this.keepsBreaks && run.includes("\n") ? "\n" : " ";
    });
  }
}

/** `view` takes in what the page's styles do, as well as its scripts. */
export function dropPadding(root: Root, html: Element, head: Element, body: Element, view: View): void {
  if (view.nodes) return;
  dropComments(root);
  if (view.text && view.sheetTexts) return;
  html.children = [head, body];
  head.children = head.children.filter(({ type }) => type === "element");
  if (!view.text && !view.showsSpace) new Spaces(view, body).shorten(body, false);
}
