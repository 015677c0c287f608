// The ways in which a program may meet a class, an id or keyframes other than by giving the page a string.
import { isSubtype } from "../../js/analysis/host/interfaces.ts";
import { words } from "../../js/analysis/host/written.ts";
import { keyName } from "../../js/analysis/queries.ts";
import type { Piece } from "../../js/analysis/strings/shape.ts";
import { ANY_TEXT, mayBe, wordsOf } from "../../js/analysis/texts.ts";
import { heldBy, type MemberUses, textsAt, type Use } from "../../js/analysis/uses/members.ts";
import { isWindowName } from "../../js/analysis/window-names.ts";
import type * as T from "../../js/syntax/tree.ts";
import { nodesOf } from "../../js/syntax/walk.ts";
import type { Cause } from "../../program/obstacles.ts";
import type { View } from "../../program/view.ts";
import { NAME_KINDS, type NameKind } from "../css/notes.ts";
import { kindsIn } from "../markup/attributes.ts";
import type { Bounds } from "./names.ts";
import type { Found } from "./readings.ts";
import { NAMING_PROPERTIES } from "./sites.ts";

/** The members that give names back. */
const GIVE_BACK: Record<NameKind, string[]> = {
  class: ["className"],
  id: words("id htmlFor headers hash"),
  keyframes: words("animationName getAnimations"),
};
const GIVE_ANY = words(
  "cssRules selectorText createAttribute createAttributeNS getAttributeNode getAttributeNodeNS XPathResult XPathEvaluator createExpression",
);
const NAMING = new Set(NAMING_PROPERTIES.map((name) => name.toLowerCase()));
/** The ways to a text that the program doesn't spell out. */
const DECODERS =
  words(`fetch XMLHttpRequest WebSocket EventSource RTCPeerConnection FileReader Response TextDecoder atob
  fromCharCode fromCodePoint unescape decodeURI decodeURIComponent`);

/** The program's strings that the analysis can't follow, and so may be in any unknown one. */
export function looseTextsOf(uses: MemberUses, followed: Piece[]): string[] {
  const clean = followed.filter(({ obstacle }) => !obstacle);
  const isClean = (node: T.Node, index?: number): boolean =>
    cleanByNode.get(node)?.some((piece) => piece.index === index) ?? false;
  const cleanByNode = new Map<T.Node, Piece[]>();
  for (const piece of clean) cleanByNode.set(piece.node, [...(cleanByNode.get(piece.node) ?? []), piece]);
  const others = new Set(
    nodesOf(uses.root).flatMap((node) => {
      if (node.type === "Template") return node.texts.filter((_, index) => !isClean(node, index));
      return node.type === "Literal" && !isClean(node) ? [String(node.value)] : [];
    }),
  );
  const cleanTexts = new Set(clean.map(({ text }) => text));
  return uses.flow.sources.piecesOf(ANY_TEXT).filter((text) => others.has(text) || !cleanTexts.has(text));
}

export class ProgramBounds implements Bounds {
  private readonly causes = new Map<NameKind, Cause>();
  private readonly uses: MemberUses;
  private readonly loose: string[];
  /** Where a style's value may be read, which shows the names in it. */
  private readonly readOfStyle: Use | undefined;
  private readonly keyed: Use[];
  private readonly tests: T.Binary[];
  /** The globals that are named where nothing may change, or that a `with` may hide. */
  private readonly fixedGlobals = new Set<string>();

  constructor(uses: MemberUses, view: View, loose: string[]) {
    this.uses = uses;
    this.loose = loose;
    const reads = (keys: string[]): Use[] =>
      uses.of(undefined, keys).filter(({ value, update }) => !value || (update && update !== "+"));
    for (const kind of NAME_KINDS) {
      const [read] = reads([...GIVE_BACK[kind], ...GIVE_ANY]);
      if (read) this.keepAll({ at: read.node?.at ?? -1, how: "shown" }, [kind]);
    }
    const [query] = [...uses.of("Document", ["evaluate"]), ...uses.of("CSSStyleSheet", ["rules"])].filter(
      ({ types }) => types.length > 0,
    );
    if (query) this.keepAll({ at: query.node?.at ?? -1, how: "shown" });
    const isOfAddress = ({ node }: Use): boolean =>
      node?.type !== "Member" || (keyName(node.object) ?? "href") === "href";
    const [address] = reads(["baseVal", "animVal"]).filter(isOfAddress);
    if (address) this.keepAll({ at: address.node?.at ?? -1, how: "shown" }, ["id"]);
    const [hash] = uses.of(undefined, ["hash"]).filter(({ types }) => types.length > 0);
    if (hash) this.keepAll({ at: hash.node?.at ?? -1, how: "linked" }, ["id"]);
    const asked = view.attributes === "any" ? NAME_KINDS : view.attributes.flatMap(kindsIn);
    const asksForNames = (use: Use): boolean =>
      textsAt(use, 0).exact?.some((name) => kindsIn(name).length > 0) ?? true;
    const [asker] = reads(words("innerHTML outerHTML attributes getAttribute")).filter(asksForNames);
    this.keepAll({ at: asker?.node?.at ?? -1, how: "shown" }, asked);
    const isOfCustom = (use: Use): boolean => {
      const { exact, start } = textsAt(use, 0);
      return (exact ?? [start]).every((name) => name.startsWith("--"));
    };
    // A style takes any key, so the properties of CSS are no members of its type.
    const readsNames = ({ types, key, value, call }: Use): boolean =>
      !value &&
      !call &&
      types.some((type) => isSubtype(type, "CSSStyleDeclaration")) &&
      (key.exact?.some((name) => NAMING.has(name.replaceAll("-", "").toLowerCase())) ?? true);
    [this.readOfStyle] = [
      ...uses.all.filter(readsNames),
      ...reads([...NAMING_PROPERTIES, "cssText"]).filter(({ call }) => !call),
      ...reads(["getPropertyValue"]).filter((use) => !isOfCustom(use)),
      ...reads(["computedStyleMap", "attributeStyleMap"]),
    ];
    if (this.readOfStyle) this.keepAll({ at: this.readOfStyle.node?.at ?? -1, how: "shown" }, ["keyframes"]);
    if (loose.some((text) => /url\(["']?#$/.test(text))) this.keepAll({ at: -1, how: "composed" }, ["id"]);

    // The window, a form and a collection have their elements under their ids.
    const hasElements = (type: string): boolean =>
      /^(?:window|EventTarget|[dD]ocument|HTMLFormElement|\w*Collection|Element|HTMLElement|Node)$/.test(
        type,
      );
    this.keyed = uses.all.filter(
      ({ node, types, isForeign }) =>
        node?.type !== "Name" && node?.type !== "Store" && (isForeign || types.some(hasElements)),
    );
    this.tests = uses.nodes.filter(
      (node): node is T.Binary => node.type === "Binary" && node.operator === "in",
    );
    const roots = [uses.root, ...uses.flow.survey.handlers];
    const isFixed = (node: T.Node): boolean =>
      (node.type === "Function" && node.portable === true) ||
      ("verbatim" in node && node.verbatim !== undefined);
    const all = roots.flatMap(nodesOf);
    const inFixed = new Set(all.filter(isFixed).flatMap(nodesOf));
    for (const node of all)
      if ((node.type === "Name" || node.type === "Store") && (node.binding.dynamic || inFixed.has(node)))
        this.fixedGlobals.add(node.binding.name);
  }

  keepAll(cause: Cause, kinds: readonly NameKind[] = NAME_KINDS): void {
    for (const kind of kinds) if (!this.causes.has(kind)) this.causes.set(kind, cause);
  }

  /** An unknown text in markup may be one that the program has fetched or decoded. */
  admitUnknownMarkup(): void {
    const [decoder] = this.uses.of(undefined, DECODERS);
    if (decoder) this.keepAll({ at: decoder.node?.at ?? -1, how: "decoded" });
  }

  all(kind: NameKind): Cause | undefined {
    return this.causes.get(kind);
  }

  isGlobal(name: string): boolean {
    return this.uses.nodes.some(
      (node) =>
        (node.type === "Name" || node.type === "Store") && node.binding.named && node.binding.name === name,
    );
  }

  one(kind: NameKind, name: string, mentions: Found[]): Cause | undefined {
    const { words: unseen } = this.uses.surroundings;
    const parts = wordsOf(name);
    if (parts.length > 0 && parts.every((word) => unseen.has(word))) return { at: -1, how: "code" };
    if (kind !== "id") return undefined;
    if (this.fixedGlobals.has(name) || this.loose.some((text) => text.includes(`#${name}`)))
      return { at: -1, how: "code" };
    if (this.readOfStyle && mentions.some(({ before }) => /url\(["']?#$/i.test(before)))
      return { at: this.readOfStyle.node?.at ?? -1, how: "shown" };
    const use = this.keyed.find(({ key, types }) =>
      types.includes("window") ? mayBe(key, name) : this.uses.mayName(key, name),
    );
    const test =
      use?.node ?? this.tests.find(({ left }) => this.uses.namesIn(heldBy(left).texts).includes(name));
    if (test) return { at: test.at, how: "named" };
    // A new name must be no global that the program has a use for. One of the window's may be missing in some browser.
    const isDoubtful = mentions.length === 0 || isWindowName(name);
    return isDoubtful && this.isGlobal(name) ? { at: -1, how: "global" } : undefined;
  }
}
