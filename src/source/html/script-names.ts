// What the code of a page says about files.
import type { AnyNode } from "acorn";
import { heldBy } from "../../js/analysis/uses/members.ts";
import * as V from "../../js/analysis/value.ts";
import { syntaxIn } from "../../js/syntax/parse.ts";
import type * as T from "../../js/syntax/tree.ts";
import { nodesOf } from "../../js/syntax/walk.ts";
import { childrenOf, isString, type Parsed, plainText } from "../../text/syntax.ts";
import { markedImports, moduleAddressOf } from "../file-imports.ts";
import { Addresses } from "./addresses.ts";
import type { FollowedCode } from "./followed.ts";
import { BEFORE_ADDRESS, type Load, loadsIn, type Use, useAfter, usesNamed } from "./loads.ts";
import { GAPS, HOLE, joinedBy, patternOf, piecesOf, WILD } from "./name-patterns.ts";

/** An expression that may be a file's name, or hold one. */
export interface Mention {
  node: AnyNode;
  patterns: string[];
  /** Present if the browser is given it. */
  use?: Use;
  isSure?: boolean;
  isCached?: boolean;
  thread?: Load["thread"];
  /** The folder that the name starts from, if not the page's. */
  from?: string;
  /** It goes into the markup or the style that a string holds: as the whole of an address, or as only a part of one. */
  within?: "whole" | "part";
  /** It is a name written out within such a string, at this offset of the code. */
  at?: number;
  /** It stands in code that can't run. */
  isDead?: boolean;
}

export interface ScriptNames {
  parsed: Parsed;
  /** The analysis that it is a part of. */
  code: FollowedCode;
  mentions: Mention[];
  /** The offset at which it would notice a `data:` URL in the place of a name. */
  readsBack(): number | undefined;
  /** The nodes whose text may end up anywhere: all but the names that go straight to the browser. */
  loose: AnyNode[];
  /** The code has addresses that are no file's, such as those of blobs. */
  hasOwnAddresses: boolean;
}

/** A script or a handler, with what `FollowedCode.placeOf` calls it. */
export type Script = Parsed & { owner: number | string };

const LONGEST_PLAIN = 1000;
/** A name in quotes of its own, as in the code or the JSON that a string holds. */
const NAME_QUOTED = /(?<=[(,:[=]\s?\\?["'])[\w./-]+\.\w+(?=\\?["'])/g;
const NAME_WITHIN = new RegExp(String.raw`${BEFORE_ADDRESS}[\w./-]+\.\w+(#[\w-]+)?(?=[\\"'\`)\s>])`, "gi");
const PATTERN_WITHIN = new RegExp(String.raw`${BEFORE_ADDRESS}[\w./?#=${HOLE}-]+`, "gi");

/** One script's syntax, joined with the nodes that the analysis has of it. */
class Joined {
  readonly script: Script;
  readonly syntaxOf = new Map<T.Node, AnyNode>();
  readonly analysed = new Map<AnyNode, T.Expression>();
  readonly mentions: Mention[] = [];

  constructor(script: Script, placed: { node: T.Node; owner?: number | string; at?: number }[]) {
    this.script = script;
    const find = syntaxIn(script.tree);
    for (const { node, owner, at = -1 } of placed) {
      const syntax = owner === script.owner && find({ type: node.type, at });
      if (!syntax) continue;
      this.syntaxOf.set(node, syntax);
      this.analysed.set(syntax, node as T.Expression);
    }
  }

  /** Whether it is, or is joined from, a string that the analysis never came to. */
  isDead(node: AnyNode): boolean {
    const isUnreached = (text: AnyNode): boolean => {
      const own = (isString(text) || text.type === "TemplateLiteral") && this.analysed.get(text);
      return own ? own.holds === undefined : false;
    };
    return [node, ...piecesOf(node)].some(isUnreached);
  }
}

/** For the scripts and handlers of one analysis. */
export function namesIn(scripts: Script[], code: FollowedCode): ScriptNames[] {
  const { uses } = code;
  const placed = [uses.root, ...uses.flow.survey.handlers]
    .flatMap(nodesOf)
    .map((node) => ({ node, ...code.placeOf(node) }));
  const all = scripts.map((script) => new Joined(script, placed));
  const ownerOf = (node: T.Node): Joined | undefined => all.find(({ syntaxOf }) => syntaxOf.has(node));
  // The code in a timer's string has no syntax to edit. Its names are found as those in any string are.
  const loads: (Load & Pick<Mention, "within">)[] = [
    ...loadsIn(code).filter(({ node }) => ownerOf(node)),
    ...all.flatMap(holesIn),
  ];
  const addresses = new Addresses(code, loads);
  for (const given of loads) {
    const { node, url, use, isSure, thread } = addresses.resolved(given);
    const owner = ownerOf(node) as Joined;
    const syntax = owner.syntaxOf.get(node) as AnyNode;
    const from = url && moduleAddressOf(owner.syntaxOf.get(url) ?? syntax, owner.script.locate)?.folder;
    const load = { use, isSure, thread, from, within: given.within, isCached: given.isCached };
    if (syntax.type === "TaggedTemplateExpression") {
      const { quasi } = syntax;
      owner.mentions.push({
        ...load,
        node: quasi,
        patterns: [patternOf(quasi)],
        within: "whole",
        at: quasi.start + 1,
      });
      continue;
    }
    const { patterns, literals } = addresses.trace(given);
    // A string that goes only here can be treated as if it stood here.
    if (!literals?.every(ownerOf)) owner.mentions.push({ ...load, node: syntax, patterns });
    else {
      for (const literal of literals) {
        const { mentions, syntaxOf } = ownerOf(literal) as Joined;
        mentions.push({ ...load, node: syntaxOf.get(literal) as AnyNode, patterns: [String(literal.value)] });
      }
    }
  }

  // It names a file that is yet to be.
  const saved = usesNamed(code, ["download"], "Element").flatMap(({ assignment }) => assignment?.value ?? []);
  const { hasOwn } = addresses;
  let readBack: { node?: T.Node } | undefined;
  return all.map((joined) => {
    const { script, mentions, syntaxOf } = joined;
    const imported = new Set(markedImports(script.nodes).flatMap(({ node }) => [node, ...childrenOf(node)]));
    const taken = new Set([
      ...imported,
      ...mentions.map(({ node }) => node),
      ...saved.map((node) => syntaxOf.get(node)),
    ]);
    const sure = new Set(mentions.flatMap(({ node, isSure }) => (isSure ? node : [])));
    return {
      parsed: script,
      code,
      mentions: [...mentions.filter(({ node }) => !imported.has(node)), ...othersIn(joined, taken)].sort(
        (one, other) => one.node.start - other.node.start,
      ),
      readsBack() {
        readBack ??= { node: addresses.readBack() };
        const { node } = readBack;
        return node && (ownerOf(node) ?? all[0]) === joined ? (syntaxOf.get(node)?.start ?? 0) : undefined;
      },
      loose: script.nodes.filter((node) => !imported.has(node) && !sure.has(node)),
      hasOwnAddresses: hasOwn,
    };
  });
}

/** The expressions that are by themselves an address in markup or a style, as in `url(${name})`. */
function holesIn({ script: { nodes }, analysed }: Joined): (Load & Pick<Mention, "within">)[] {
  const inner = new Set(nodes.flatMap(joinedBy));
  return nodes.flatMap((node) => {
    if (inner.has(node) || joinedBy(node).length === 0) return [];
    const pattern = patternOf(node);
    const holes = piecesOf(node).filter((piece) => plainText(piece) === undefined);
    return [...pattern.matchAll(PATTERN_WITHIN)].flatMap(({ 0: address, 1: opening, index }) => {
      const hole = analysed.get(holes[pattern.slice(0, index).split(HOLE).length - 1]);
      const use = useAfter(opening);
      return address === HOLE && hole && heldBy(hole) !== V.NOTHING
        ? [{ node: hole, use, isSure: use === "shown", mayBeKept: false, within: "whole" as const }]
        : [];
    });
  });
}

/**
 * Any other string may reach the browser in a way that the analysis doesn't see. So each counts as a name, and so does
 * each address or quoted name inside one. The `taken` nodes are known to be something else.
 */
function othersIn(joined: Joined, taken: Set<AnyNode | undefined>): Mention[] {
  const { nodes, code } = joined.script;
  const inner = new Set([...nodes.flatMap(joinedBy), ...nodes.flatMap(notAValue)]);
  return nodes.flatMap((node): Mention[] => {
    const isText = isString(node) || node.type === "TemplateLiteral";
    if (!isText && joinedBy(node).length === 0) return [];
    const isOuter = !inner.has(node);
    const whole = isOuter && !taken.has(node) ? [{ node, patterns: [patternOf(node)] }] : [];
    if (joined.isDead(node))
      return plainText(node) ? whole.map((mention) => ({ ...mention, isDead: true })) : [];
    const texts = node.type === "TemplateLiteral" ? node.quasis : isText ? [node] : [];
    return [
      ...whole,
      ...(isOuter ? partsWithin(node) : []),
      ...texts.flatMap((text) => namesWithin(text, code)),
    ];
  });
}

function namesWithin(node: AnyNode, code: string): Mention[] {
  const written = code.slice(node.start, node.end);
  const matches = [...written.matchAll(NAME_QUOTED), ...written.matchAll(NAME_WITHIN)];
  return [...new Map(matches.map((match) => [match.index, match])).values()].map(
    ({ 0: name, 1: opening, index }) => ({
      node,
      patterns: [name],
      use: opening ? useAfter(opening) : undefined,
      within: "whole",
      at: node.start + index,
    }),
  );
}

/** The addresses in markup or a style that are partly computed. */
function partsWithin(node: AnyNode): Mention[] {
  return [...patternOf(node).matchAll(PATTERN_WITHIN)]
    .filter(([address]) => address !== HOLE && address.search(GAPS) >= 0)
    .map(([address, opening]) => ({ node, patterns: [address], use: useAfter(opening), within: "part" }));
}

/** A tag is given its template's pieces, and a key is no value. */
function notAValue(node: AnyNode): AnyNode[] {
  if (node.type === "TaggedTemplateExpression") return [node.quasi];
  return node.type === "Property" && !node.computed ? [node.key] : [];
}

/** A script that is mostly text, in a page that runs or writes text, may be packed, and so load anything. */
export function hiddenIn(
  { parsed: { nodes, code, tree }, code: followed }: ScriptNames,
  use: Use,
): Mention[] {
  const texts = nodes.flatMap((node) => (node.type === "TemplateLiteral" ? [] : (plainText(node) ?? [])));
  const length = texts.reduce(
    (sum, text) => sum + (text.length > LONGEST_PLAIN && !text.startsWith("data:") ? text.length : 0),
    0,
  );
  const runs = (): boolean =>
    [...followed.uses.flow.findings.sinks.values()].flat().some(({ kind }) => kind === "compiled") ||
    usesNamed(followed, ["write"], "Document").length > 0;
  return length > code.length / 3 && runs() ? [{ node: tree, patterns: [WILD], use, isSure: true }] : [];
}
