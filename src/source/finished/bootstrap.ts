// A page whose code has the browser decompress the program: from the page's own file, as a PNG or a stream, or from
// an address.
import type { Element, ElementContent, Nodes, Root } from "hast";
import { attribute, elementsOf, textOf } from "../../embedded/markup/tree.ts";
import { shortestMarkup } from "../../embedded/markup/write.ts";
import { readScript } from "../../js/script.ts";
import { percentEscape, toLatin1 } from "../../packers/bytes.ts";
import { plainText } from "../../text/syntax.ts";
import { encodeAs } from "./charsets.ts";
import { headOf, isBootstrap, isCall, isOfDocument, launchAt, statementsOf, tryParse } from "./decoders.ts";
import { withoutNoise } from "./inline.ts";
import { MARKERS, markersIn } from "./leftovers.ts";
import type { PageNode, Stage } from "./sandbox/contract.ts";
import type { Unpacker } from "./unpacker.ts";

/** A PNG's first bytes show on its page, and take room there. More text than this is a payload, which a program hides. */
const LONGEST_SHOWN = 64;

export interface BootedPage {
  file: Uint8Array;
  charset: string;
  root: Root;
  doctype: string;
}

const codeOf = (element: Element): string =>
  element.tagName === "script"
    ? textOf(element)
    : (attribute(element, "onLoad") ?? attribute(element, "onError") ?? "");

/** The page that the bootstrap comes to. `element` makes a script element of any code. */
export async function unpackBootstrap(
  page: BootedPage,
  unpacker: Unpacker,
  element: (code: string) => string,
): Promise<string | undefined> {
  const [carrier, ...others] = elementsOf(page.root)
    .map(({ element }) => element)
    .filter((one) => codeOf(one).trim());
  if (!carrier || others.length > 0 || !isBootstrap(codeOf(carrier))) return undefined;
  const root = nodeOf(page.root, carrier, page.charset);
  const stages = await unpacker.decode({
    decoder: codeOf(carrier),
    lexical: [],
    page: { file: page.file, root },
  });
  const fault = stages.find(({ isOverLimit }) => isOverLimit)?.fault;
  if (fault) unpacker.faults.add(fault);
  const count = stages.filter(({ fault, launched }) => !fault && launched.length > 0).length;
  const stage = stages[count - 1];
  if (!stage) return undefined;
  const text = stage.launched.map((launched) => launched.text).join("");
  const writes = stage.launched.every(({ by }) => by === "write");
  if (!writes && stage.launched.length > 1) return undefined;

  const launcher = tryParse(count > 1 ? stages[count - 2].launched[0].text : codeOf(carrier));
  const direct = launcher?.nodes.some((node) => launchAt(node)?.kind === "direct");
  const isInHandler = direct && count === 1 && carrier.tagName !== "script";
  const literal = JSON.stringify(text);
  const call =
    stage.launched[0].by === "function"
      ? `Function(${literal})()`
      : `${isInHandler ? "eval" : "(0,eval)"}(${literal})`;
  const program = writes
    ? ""
    : await unpacker.unpack(call, { kind: isInHandler ? "handler" : "script", outside: [] });
  const written = writes ? { markup: text, rest: "" } : writtenBy(program);
  let unpacked: string | undefined;
  if (written) {
    // A document that is written anew has no canvas of the bootstrap's.
    const leftovers = stage.leftovers.map(withoutNodes);
    const markers =
      (leftovers.length > 0 ? unpacker.leftovers.marker({ leftovers, changes: [] }) : "") +
      markersIn(program);
    unpacked = written.rest
      ? written.markup + element(markers + written.rest)
      : withFirstScript(written.markup, markers);
  } else {
    const code = unpacker.leftovers.marker(stage) + program;
    const isLate = isInHandler || noticesLoading(code);
    const handler = isInHandler
      ? code
      : `${markersIn(code)}(0,eval)(${JSON.stringify(code.replace(MARKERS, ""))})`;
    const markup = markupOf(page, carrier, stage, isLate ? handler : undefined);
    unpacked = markup === undefined || isLate ? markup : markup + element(code);
  }
  if (unpacked === undefined) return undefined;
  unpacker.layers += count;
  unpacker.hadBootstrap = true;
  unpacker.readsFile = stage.readsFile;
  return unpacked;
}

const withoutNodes = ([name, value]: Stage["leftovers"][number]): Stage["leftovers"][number] => [
  name,
  value?.startsWith("document.") ? null : value,
];

/** After the doctype, which counts only at the very start. */
function withFirstScript(markup: string, markers: string): string {
  return markers ? markup.replace(/^(\s*<!doctype[^>]*>)?/i, `$&<script>${markers}</script>`) : markup;
}

function nodeOf(node: Nodes, carrier: Element, charset: string): PageNode {
  const children = "children" in node ? node.children.map((child) => nodeOf(child, carrier, charset)) : [];
  if (node.type !== "element") return { data: "value" in node ? node.value : undefined, children };
  const address = attribute(node, "href");
  const href = address && `file://${toLatin1(encodeAs(charset, address)).replace(/[^!-~]/g, percentEscape)}`;
  return { tag: node.tagName, id: attribute(node, "id"), href, children, isCarrier: node === carrier };
}

/** What a program that starts by writing a whole new document writes, and the rest of it. */
function writtenBy(text: string): { markup: string; rest: string } | undefined {
  const parsed = tryParse(withoutNoise(text));
  const [first, next] = parsed ? statementsOf(parsed) : [];
  if (!parsed || !first) return undefined;
  const head = headOf(first);
  const closes = isCall(head) && isOfDocument(head.callee, "close") && head.arguments.length === 1;
  const launch = launchAt(closes ? head.arguments[0] : head);
  const markup = launch?.kind === "write" ? plainText(launch.text) : undefined;
  if (markup === undefined || (next && !closes)) return undefined;
  return { markup, rest: next ? parsed.code.slice(next.start) : "" };
}

/** Whether a program could tell that it runs while its page is parsed, and no longer once it has loaded. */
function noticesLoading(code: string): boolean {
  if (!tryParse(code)) return true;
  const settings = { rewrite: false, keep: [], allow: [], disable: [] };
  const { needs } = readScript({ code, kind: "script", hot: [] }, { globals: {}, runs: "once" }, settings);
  return needs.parser || needs.loadEvents;
}

const isBinary = (bytes: Uint8Array): boolean => bytes.some((byte) => byte < 9);

/** The bootstrap's own markup without the bootstrap and its payload. `handler` is to run once it has loaded. */
function markupOf(
  { file, root, doctype }: BootedPage,
  carrier: Element,
  { readsPage }: Stage,
  handler?: string,
): string | undefined {
  const elements = elementsOf(root).map(({ element }) => element);
  const body = elements.find(({ tagName }) => tagName === "body");
  // The attributes of a late `<body>` tag go to the element that is there already.
  const payloadStart =
    readsPage && carrier !== body ? (carrier.position?.start.offset ?? Infinity) : Infinity;
  const hasPayloadFirst =
    readsPage && isBinary(file.subarray(LONGEST_SHOWN, carrier.position?.start.offset ?? 0));
  const keep = (nodes: Root["children"], isShown: boolean): ElementContent[] =>
    nodes.flatMap((node): ElementContent[] => {
      if ((node.position?.start.offset ?? 0) > payloadStart) return [];
      if (node.type === "text")
        return !readsPage || (isShown && !hasPayloadFirst && node.value.length <= LONGEST_SHOWN)
          ? [node]
          : [];
      if (node.type !== "element" || (node === carrier && /^(img|script)$/.test(node.tagName))) return [];
      const children = keep(node.children, isShown && !/^(canvas|svg)$/.test(node.tagName));
      if (node.tagName === "style") return [node];
      const isMeant = hasPayloadFirst
        ? /^(html|head|body|canvas|svg)$/.test(node.tagName) || "id" in node.properties
        : /^[a-z][a-z\d-]*$/.test(node.tagName);
      const isPayload = readsPage && (!isMeant || /^\/\?,/.test(attribute(node, "href") ?? ""));
      // Our stream ends in a few bytes that read as an attribute.
      const own = Object.entries(node.properties).filter(
        ([name]) => node !== carrier || /^\w{2,}$/.test(name),
      );
      const onLoad = node === body ? handler : undefined;
      return isPayload
        ? children
        : [{ ...node, children, properties: { ...Object.fromEntries(own), onError: undefined, onLoad } }];
    });
  const markup = shortestMarkup({ type: "root", children: keep(root.children, true) }, doctype);
  if (markup === undefined) return undefined;
  // A script that follows has to find a body, and not to lie in an SVG.
  return (
    doctype +
    markup +
    (handler || (body?.children.length && /<(canvas|svg|body|div)\b/.test(markup)) ? "" : "<body>")
  );
}
