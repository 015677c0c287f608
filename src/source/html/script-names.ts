// What one script says about files.
import type { AnyNode } from "acorn";
import { Outline } from "../../js/syntax/outline.ts";
import { childrenOf, isName, isString, type Parsed, parseAs, plainText } from "../../text/syntax.ts";
import { markedImports, moduleAddressOf } from "../file-imports.ts";
import { GAPS, HOLE, joinedBy, makesAddress, patternOf, piecesOf, Tracer, WILD } from "./computed-names.ts";
import {
  BEFORE_ADDRESS,
  type Load,
  loadsIn,
  nameIn,
  nameOf,
  readsBack,
  type Use,
  useAfter,
} from "./loads.ts";

/** An expression that may be a file's name, or hold one. */
export interface Mention {
  node: AnyNode;
  patterns: string[];
  /** Present if the browser is given it. */
  use?: Use;
  isSure?: boolean;
  thread?: Load["thread"];
  /** The folder that the name starts from, if not the page's. */
  from?: string;
  /** It goes into the markup or the style that a string holds: as the whole of an address, or as only a part of one. */
  within?: "whole" | "part";
  /** It is a name written out within such a string, at this offset of the code. */
  at?: number;
}

export interface ScriptNames {
  parsed: Parsed;
  mentions: Mention[];
  /** Where the code would notice a `data:` URL in the place of a name. */
  readsBack?: AnyNode;
  /** The nodes whose text may end up anywhere: all but the names that go straight to the browser. */
  loose: AnyNode[];
  /** It has addresses that are no file's, such as those of blobs. */
  hasOwnAddresses: boolean;
}

export type Script = Pick<Parsed, "code" | "kind" | "locate">;

/** As code, such a string could neither call a function nor set a variable. */
const FILE_NAME = /^[\w/.]+\.\w+$/;
const LONGEST_PLAIN = 1000;
/** A name in quotes of its own, as in the code or the JSON that a string holds. */
const NAME_QUOTED =
  /(?<=[(,:[=]\s?\\?["'])(?<!(?:\burl\(|\b(?:src|srcset|poster|href)=)\\?["'])[\w./-]+\.\w+(?=\\?["'])/g;
const NAME_WITHIN = new RegExp(String.raw`${BEFORE_ADDRESS}[\w./-]+\.\w+(#[\w-]+)?(?=[\\"'\`)\s>])`, "g");
const PATTERN_WITHIN = new RegExp(String.raw`${BEFORE_ADDRESS}[\w./?#=${HOLE}-]+`, "g");

/** The names by which a script could reach another's variables. */
export function wordsIn({ code }: Script): string[] {
  return code.match(/[\w$]+/g) ?? [];
}

/** `elsewhere` holds the words of the page's other code. */
export function namesIn(script: Script, elsewhere: Set<string>): ScriptNames {
  const plain = parseAs(script.code, [script.kind], script.locate);
  const isComputed = ({ address }: Load): boolean => plainText(address) === undefined;
  // The values of a module that is loaded as a file come from others too, and so can't be traced in it.
  const isLinked = plain.tree.body.some(({ type }) => /^(?:Import|Export)/.test(type));
  const outline =
    !isLinked && [...loadsIn(plain.nodes), ...holesIn(plain.nodes)].some(isComputed)
      ? new Outline(script)
      : undefined;
  const parsed = outline?.parsed ?? plain;
  const { nodes, code, locate } = parsed;
  // A classic script's names are also members of the window, and in reach of code in a string.
  const members = nodes.flatMap((node) =>
    node.type === "MemberExpression" && isName(node.object, "window", "self")
      ? (nameOf(node) ?? [])
      : (isString(node) || node.type === "TemplateElement") && !FILE_NAME.test(plainText(node) ?? "")
        ? wordsIn({ ...script, code: plainText(node) ?? "" })
        : [],
  );
  const tracer = outline && new Tracer(outline, new Set([...elsewhere, ...members]));
  const folders = new Map(
    nodes.flatMap((node) => moduleAddressOf(node, locate) ?? []).map(({ name, folder }) => [name, folder]),
  );
  const loads = [...loadsIn(nodes), ...holesIn(nodes)];
  const mentions = new Map<AnyNode, Mention>();
  for (const { address: node, ...load } of loads) {
    const { patterns, literals } = tracer?.trace(node) ?? { patterns: [patternOf(node)], literals: [node] };
    // A string that goes only here can be treated as if it stood here.
    const own = literals?.some((literal) => literal !== node && mentions.has(literal)) ? undefined : literals;
    for (const [index, place] of (own ?? [node]).entries()) {
      const from = folders.get(node) ?? folders.get(place);
      mentions.set(place, { ...load, node: place, patterns: own ? [patternOf(own[index])] : patterns, from });
    }
  }

  const inner = new Set([...nodes.flatMap(joinedBy), ...nodes.flatMap(notAnAddress)]);
  const imported = new Set(markedImports(nodes).flatMap(({ node }) => [node, ...childrenOf(node)]));
  const others: Mention[] = [];
  for (const node of nodes.filter((one) => !imported.has(one))) {
    const isText = node.type !== "TemplateElement" && plainText(node) !== undefined;
    if (!inner.has(node) && nameIn(node) === node && (isText || joinedBy(node).length > 0)) {
      if (!mentions.has(node)) others.push({ node, patterns: [patternOf(node)], from: folders.get(node) });
      others.push(...partsWithin(node));
    }
    if (!isString(node) && node.type !== "TemplateElement") continue;
    for (const { 0: name, 1: opening, index } of code.slice(node.start, node.end).matchAll(NAME_WITHIN))
      others.push({
        node,
        patterns: [name],
        use: useAfter(opening),
        within: "whole",
        at: node.start + index,
      });
    for (const { 0: name, index } of code.slice(node.start, node.end).matchAll(NAME_QUOTED))
      others.push({ node, patterns: [name], within: "whole", at: node.start + index });
  }

  return {
    parsed,
    mentions: [...mentions.values(), ...others]
      .filter(({ node }) => !imported.has(node))
      .sort((one, other) => one.node.start - other.node.start),
    readsBack: readerIn(nodes, loads),
    loose: nodes.filter((node) => !imported.has(node) && !mentions.get(node)?.isSure),
    hasOwnAddresses: nodes.some((node) => makesAddress(node) || /^(data|blob):/.test(plainText(node) ?? "")),
  };
}

/** The expressions that are by themselves an address in markup or a style, as in `url(${name})`. */
function holesIn(nodes: AnyNode[]): (Load & Pick<Mention, "within">)[] {
  const inner = new Set(nodes.flatMap(joinedBy));
  return nodes.flatMap((node) => {
    if (inner.has(node) || joinedBy(node).length === 0) return [];
    const pattern = patternOf(node);
    const holes = piecesOf(node).filter((piece) => plainText(piece) === undefined);
    return [...pattern.matchAll(PATTERN_WITHIN)].flatMap(({ 0: address, 1: opening, index }) => {
      const hole = holes[pattern.slice(0, index).split(HOLE).length - 1];
      const use = useAfter(opening);
      return address === HOLE && hole
        ? [{ address: hole, use, isSure: use === "shown", within: "whole" as const }]
        : [];
    });
  });
}

/** The other addresses there that are partly computed. */
function partsWithin(node: AnyNode): Mention[] {
  return [...patternOf(node).matchAll(PATTERN_WITHIN)]
    .filter(([address]) => address !== HOLE && address.search(GAPS) >= 0)
    .map(([address, opening]) => ({ node, patterns: [address], use: useAfter(opening), within: "part" }));
}

/** A tag is given its template's pieces, a key is no value, and `download` names a file that is yet to be. */
function notAnAddress(node: AnyNode): AnyNode[] {
  if (node.type === "TaggedTemplateExpression") return [node.quasi];
  if (node.type === "Property" && !node.computed) return [node.key];
  return node.type === "AssignmentExpression" && nameOf(node.left) === "download" ? [node.right] : [];
}

/** A script that is mostly text which it unpacks and runs may load anything. */
export function hiddenIn({ nodes, code, tree }: Parsed, use: Use): Mention[] {
  const runs = nodes.some((node) => {
    const isCall = node.type === "CallExpression" || node.type === "NewExpression";
    return isCall && /^(eval|Function|write)$/.test(nameOf(node.callee) ?? "");
  });
  const texts = nodes.flatMap((node) => (node.type === "TemplateLiteral" ? [] : (plainText(node) ?? [])));
  const length = texts.reduce(
    (sum, text) => sum + (text.length > LONGEST_PLAIN && !text.startsWith("data:") ? text.length : 0),
    0,
  );
  return runs && length > code.length / 3 ? [{ node: tree, patterns: [WILD], use, isSure: true }] : [];
}

/** The first place that looks at an address which the browser gives back, other than to load it again or report it. */
function readerIn(nodes: AnyNode[], loads: Load[]): AnyNode | undefined {
  const selector = nodes.find((node) => /\[src[$^*]?=/.test(plainText(node) ?? ""));
  const reads = nodes.filter(readsBack);
  if (selector || reads.length === 0) return selector;
  const parents = new Map(nodes.flatMap((node) => childrenOf(node).map((child) => [child, node])));
  // Such a member may well be the program's own.
  const hasOwn = nodes.some((node) => {
    const isField =
      node.type === "MemberExpression" &&
      node.object.type === "ThisExpression" &&
      parents.get(node)?.type === "AssignmentExpression";
    return (
      (isField || node.type === "Property" || node.type === "PropertyDefinition") && nameOf(node) === "src"
    );
  });
  const isReported = (node: AnyNode | undefined): boolean => {
    if (node && joinedBy(node).length > 0) return isReported(parents.get(node));
    if (node?.type !== "CallExpression" && node?.type !== "NewExpression") return false;
    return isName(node.callee, "Error") || /^(error|warn)$/.test(nameOf(node.callee) ?? "");
  };
  return reads.find((read) => {
    const parent = parents.get(read) as AnyNode;
    const isTest = ("test" in parent && parent.test === read) || parent.type === "UnaryExpression";
    const isSet = parent.type === "AssignmentExpression" && parent.left === read;
    if (isSet || isTest || isReported(parent) || loads.some(({ address }) => address === read)) return false;
    return !hasOwn || /^(Member|Binary)Expression$|^SwitchStatement$/.test(parent.type);
  });
}
