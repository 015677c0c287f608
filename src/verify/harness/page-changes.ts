// Traces what each frame changes in the page.
import { attributeOf, withoutAddresses } from "./page-facts.ts";
import { wrapAccessor, wrapMethod } from "./patch.ts";
import { mixText, mixValues, trace } from "./trace.ts";

const WATCHED = { subtree: true, childList: true, attributes: true, characterData: true };

const waiting: MutationRecord[] = [];
const observer = new MutationObserver((records) => {
  for (const record of records) waiting.push(record);
});
const numbers = new WeakMap<Node, number>();
let count = 0;

/** Its place among its siblings would count a bootstrap's nodes. */
function nameOf(node: Node): number {
  if (!numbers.has(node)) numbers.set(node, ++count);
  return mixText(numbers.get(node) ?? 0, node instanceof Element ? node.localName + node.id : node.nodeName);
}

function markupOf(node: Node): string {
  const text = node instanceof Element ? node.outerHTML : (node.nodeValue ?? "");
  return withoutAddresses(text.replaceAll("&quot;", '"')).replace(/ (src|href)="[^"]*"/g, "");
}

/** A timer's string runs as a script element. */
const isShown = (node: Node): boolean => node.nodeName !== "SCRIPT";

/** Adds the state that the frame left each changed node in. Its way there doesn't count. */
export function notePageChanges(): void {
  const changes = new Set<number>();
  for (const { type, target, attributeName, addedNodes, removedNodes } of [
    ...waiting.splice(0),
    ...observer.takeRecords(),
  ]) {
    // A canvas's size is in the trace of its drawing.
    const isSize = target instanceof HTMLCanvasElement && /^(width|height)$/.test(attributeName ?? "");
    if (!target.isConnected || isSize) continue;
    if (attributeName)
      changes.add(
        mixText(nameOf(target), `${attributeName}=${attributeOf(target as Element, attributeName)}`),
      );
    if (type === "characterData") changes.add(mixText(nameOf(target), markupOf(target)));
    for (const node of addedNodes) {
      if (isShown(node) && node.parentNode === target) changes.add(mixText(nameOf(target), markupOf(node)));
    }
    for (const node of removedNodes) {
      if (node instanceof Element && isShown(node))
        changes.add(mixText(~nameOf(target), node.localName + node.id));
    }
  }
  for (const change of changes) trace.page = (trace.page + change) | 0;
}

/** From now on, since until the clock starts a bootstrap may be writing the page. */
export function watchPageChanges(): void {
  observer.observe(document, WATCHED);
}

export function tracePage(): void {
  const noting =
    (name: string) => (_self: object, args: unknown[], original: (...given: unknown[]) => unknown) => {
      if (!trace.isPaused) trace.page = (trace.page + mixValues(mixText(0, name), args)) | 0;
      return original(...args);
    };
  // These change no node.
  const methods: [object, string[]][] = [
    [CSSStyleSheet.prototype, ["insertRule", "deleteRule", "replaceSync"]],
    [Element.prototype, ["animate", "scroll", "scrollTo", "scrollBy", "scrollIntoView"]],
    [HTMLElement.prototype, ["focus", "blur"]],
    [window, ["scroll", "scrollTo", "scrollBy"]],
  ];
  for (const [owner, names] of methods) for (const name of names) wrapMethod(owner, name, noting(name));
  const settings: [object, string[]][] = [
    [HTMLInputElement.prototype, ["value", "checked"]],
    [HTMLTextAreaElement.prototype, ["value"]],
    [HTMLSelectElement.prototype, ["value", "selectedIndex"]],
    [Element.prototype, ["scrollTop", "scrollLeft"]],
  ];
  for (const [owner, names] of settings)
    for (const name of names) wrapAccessor(owner, name, { set: noting(name) });
  wrapMethod(Element.prototype, "attachShadow", (_host, args, original) => {
    const root = original(...args) as ShadowRoot;
    observer.observe(root, WATCHED);
    return root;
  });
}
