// The places where a script gives its page markup, CSS or a name. The members are those of the DOM, HTML and CSSOM standards.
import { isSubtype } from "../../js/analysis/host/interfaces.ts";
import { words } from "../../js/analysis/host/written.ts";
import { asTexts } from "../../js/analysis/operators.ts";
import { isValueUsed, keyName } from "../../js/analysis/queries.ts";
import { Scopes } from "../../js/analysis/scopes.ts";
import type { Sink } from "../../js/analysis/strings/shape.ts";
import { ANY_TEXT, soleText, type Texts } from "../../js/analysis/texts.ts";
import {
  argumentsIn,
  calleeOf,
  heldBy,
  type MemberUses,
  textsAt,
  type Use,
} from "../../js/analysis/uses/members.ts";
import { FOREIGN } from "../../js/analysis/value.ts";
import type * as T from "../../js/syntax/tree.ts";
import { TEXT_HOLE } from "../css/notes.ts";
import { endReachedBy, filedTextsIn } from "../files.ts";
import { kindsIn } from "../markup/attributes.ts";
import { isRespelled } from "../markup/svg.ts";

/**
 * `inner` is markup for an element of any kind, which may be a `style`. `text` is a text node's, which counts only in
 * one. `declarations` are parsed at once, where a `style` attribute keeps its text. `more classes` go at the end of those that are there.
 */
export type Role =
  | "markup"
  | "inner"
  | "text"
  | "sheet"
  | "declarations"
  | "image"
  | "selector"
  | "more classes"
  | `attribute ${string}`
  | `value ${string}`;

export interface Site {
  role: Role;
  at: number;
  texts: Texts;
  /** Present where the strings are worth following back, and may change. */
  sink?: Sink;
}

const ASSIGNED: Record<string, Role> = {
  innerHTML: "inner",
  outerHTML: "markup",
  className: "attribute class",
  id: "attribute id",
  htmlFor: "attribute for",
  headers: "attribute headers",
  style: "declarations",
  cssText: "declarations",
  selectorText: "selector",
  textContent: "text",
  innerText: "text",
};

/** Whatever goes to these stays as it is, and so do the names in it. */
const ASSIGNED_AS_IS: Record<string, Role> = {
  href: "attribute href",
  location: "attribute href",
  baseVal: "attribute href",
  useMap: "attribute usemap",
  nodeValue: "text",
};

/** The role of the argument at a place. */
const CALLED: Record<string, [Role, number]> = {
  insertAdjacentHTML: ["markup", 1],
  setHTMLUnsafe: ["inner", 0],
  getElementById: ["attribute id", 0],
  getElementsByClassName: ["attribute class", 0],
  querySelector: ["selector", 0],
  querySelectorAll: ["selector", 0],
  matches: ["selector", 0],
  webkitMatchesSelector: ["selector", 0],
  closest: ["selector", 0],
  insertRule: ["sheet", 0],
  replaceSync: ["sheet", 0],
  createTextNode: ["text", 0],
  insertAdjacentText: ["text", 1],
};

const CALLED_AS_IS: Record<string, [Role, number]> = {
  setHTML: ["inner", 0],
  parseFromString: ["markup", 0],
  parseHTMLUnsafe: ["markup", 0],
  createContextualFragment: ["markup", 0],
  execCommand: ["markup", 2],
  namedItem: ["attribute id", 0],
  addRule: ["selector", 0],
  pushState: ["attribute href", 2],
  replaceState: ["attribute href", 2],
};

/** The properties of CSS that may name keyframes or an element, and a canvas's `filter`. */
export const NAMING_PROPERTIES =
  words(`animation animationName webkitAnimation webkitAnimationName WebkitAnimation
  fill stroke filter webkitFilter backdropFilter mask maskImage clipPath marker markerStart markerMid markerEnd offsetPath`);

/** What a value has to hold for there to be a shorter one. To follow every `x + "px"` back would take long. */
const MAY_SHRINK = /\s|#|rgb|0\.|\.\d*0|\b0px/;

const propertyOf = (key: string): string =>
  key.startsWith("--") ? key : key.replace(/[A-Z]|^webkit/g, (start) => `-${start.toLowerCase()}`);

const isOnly = ({ types, isForeign }: Use, type: string): boolean =>
  !isForeign && types.every((one) => isSubtype(one, type));

const receiverOf = ({ node }: Use): T.Expression | undefined =>
  node?.type === "Member" ? node.object : undefined;

class Finder {
  readonly sites: Site[] = [];
  private readonly uses: MemberUses;
  private readonly seen = new Set<Use>();

  constructor(uses: MemberUses) {
    this.uses = uses;
    for (const [key, role] of Object.entries({ ...ASSIGNED, ...ASSIGNED_AS_IS }))
      for (const use of this.of(key)) this.assigned(use, this.refined(role, use), key in ASSIGNED);
    for (const [key, [role, index]] of Object.entries({ ...CALLED, ...CALLED_AS_IS }))
      for (const use of this.of(key).flatMap((one) => this.bound(one)))
        this.called(use, this.refined(role, use), index, key in CALLED);
    this.findStyles();
    this.findAttributes();
    this.findImages();
    for (const use of uses.of("Node", ["classList"])) this.findClasses(use);
    for (const use of uses.of("Node", words("append prepend replaceChildren")))
      this.eachArgument(use, this.refined("text", use), true);
    for (const use of uses.of("Document", ["write", "writeln"])) this.eachArgument(use, "markup", false);
    for (const use of uses.of("CSSStyleSheet", ["replace"]))
      if (use.types.length > 0) this.called(use, "sheet", 0, true);
    for (const use of uses.of("Location", ["assign", "replace"]))
      if (use.types.length > 0) this.called(use, "attribute href", 0, false);
    for (const use of uses.of("window", ["Path2D"])) this.called(use, "attribute d", 0, true);
  }

  private of(key: string): Use[] {
    // An index that isn't known is no method of its list.
    const all = this.uses.of(undefined, [key]).filter((use) => use.key.exact || key !== "namedItem");
    for (const use of all) if (use.key.exact) this.seen.add(use);
    return all;
  }

  /** The calls of a method that is bound to a variable, as in `$ = document.querySelector.bind(document)`. */
  private bound(use: Use): Use[] {
    const { parents } = this.uses;
    const member = use.node && parents.get(use.node);
    const binding = member && keyName(member) === "bind" ? parents.get(member) : undefined;
    const isPlain = binding?.type === "Call" && binding.callee === member && binding.args.length === 1;
    const calls = (isPlain ? this.uses.readsOfHolder(binding) : undefined)?.map((read) => {
      const call = parents.get(read);
      const { things, kinds } = heldBy(read);
      const isSure =
        things.length === 1 && things[0] === heldBy(binding as T.Node).things[0] && !(kinds & FOREIGN);
      return isSure && (call?.type === "Call" || call?.type === "Template") && calleeOf(call) === read
        ? call
        : undefined;
    });
    return calls?.every(Boolean) ? calls.map((call) => ({ ...use, call })) : [use];
  }

  /** By what the receiver is known to be. */
  private refined(role: Role, use: Use): Role {
    if (role === "attribute class" && use.update) return "more classes";
    // Internet Explorer's way to a sheet, which bundlers still write.
    if (role === "declarations" && keyName(receiverOf(use) ?? this.uses.root) === "styleSheet")
      return "sheet";
    if (role !== "inner" && role !== "text") return role;
    const parent = use.call && this.uses.parents.get(use.call);
    const isAppended = parent?.type === "Call" && /^append(?:Child)?$/.test(keyName(parent.callee) ?? "");
    const target = (isAppended && this.uses.all.find(({ call }) => call === parent)) || use;
    if (isOnly(target, "HTMLStyleElement")) return "sheet";
    const mayBeOther = (type: string): boolean =>
      words("HTMLStyleElement SVGStyleElement HTMLTextAreaElement").some((other) => isSubtype(other, type));
    return role === "inner" && !use.isForeign && !use.types.some(mayBeOther) ? "markup" : role;
  }

  /** An object that can't be followed may be the program's own, which keeps what it is given. */
  private isBrowsers(use: Use): boolean {
    const [key, receiver] = [soleText(use.key), receiverOf(use)];
    if (key === undefined || (receiver && heldBy(receiver).things.some(({ kind }) => kind !== "host")))
      return false;
    const isOwn = (name: string | undefined): boolean =>
      this.uses.flow.things.some(
        ({ kind, escaped, fields }) => kind !== "host" && escaped && fields.get(name ?? "")?.isPresent,
      );
    return (
      !use.isForeign ||
      (key !== "id" && key !== "style" && !isOwn(key) && !isOwn(receiver && keyName(receiver)))
    );
  }

  private add(role: Role, use: Use, texts: Texts, node?: T.Expression): void {
    const isWorthIt =
      role !== "text" &&
      (!role.startsWith("value ") ||
        role.includes("animation") ||
        this.uses.flow.sources
          .wholesOrPieces({ ...texts, sources: texts.sources & ~ANY_TEXT.sources })
          .some((text) => MAY_SHRINK.test(text)));
    const sink = node && isWorthIt && this.isBrowsers(use) ? { node, role } : undefined;
    this.sites.push({ role, at: (node ?? use.node)?.at ?? -1, texts, sink });
  }

  private assigned(use: Use, role: Role, mayChange: boolean): void {
    const { value, assignment, update, node } = use;
    // Code that can't be seen may assign anything.
    if (!value) {
      if (!node) this.add(role, use, ANY_TEXT);
      return;
    }
    const addsOn = update === "+" && /^(?:markup|inner|text|sheet|declarations|more classes)$/.test(role);
    const isPlain = !update || addsOn;
    if (assignment && isPlain)
      this.add(role, use, asTexts(heldBy(assignment.value)), mayChange ? assignment.value : undefined);
    else this.add(role, use, asTexts(value));
  }

  private called(use: Use, role: Role, index: number, mayChange: boolean): void {
    // On an unknown object, a member that isn't called is far likelier a value, such as a media query's `matches`.
    if (!use.call && use.node && (use.value || soleText(use.key) === "matches")) return;
    const args = use.call?.type === "Call" ? use.call.args.slice(0, index + 1) : [];
    const isPlain = mayChange && !args.some(({ type }) => type === "Spread");
    this.add(role, use, textsAt(use, index), isPlain ? args[index] : undefined);
  }

  private eachArgument(use: Use, role: Role, mayChange: boolean): void {
    const count = use.call?.type === "Call" ? argumentsIn(use.call).length : 1;
    for (let index = 0; index < count; index++) {
      const argument = use.call?.type === "Call" ? use.call.args[index] : undefined;
      // A node is no text.
      const isNode = argument && argument.type !== "Spread" && heldBy(argument).texts.exact?.length === 0;
      if (!isNode || role === "attribute class") this.called(use, role, index, mayChange);
    }
  }

  /** SVG that becomes a file of its own, and is only shown. */
  private findImages(): void {
    const { uses } = this;
    const images = filedTextsIn(uses).filter(({ type }) => type.includes("image/svg+xml"));
    if (images.length === 0) return;
    const scopes = new Scopes(uses.root);
    const shown = new Set<T.Node>(
      uses.visible("HTMLImageElement", ["src"]).flatMap((use) => {
        const { assignment, update } = use;
        return assignment && !update && this.isBrowsers(use) && !isValueUsed(assignment, scopes)
          ? assignment.value
          : [];
      }),
    );
    for (const { sink, file } of images) {
      if (!endReachedBy(file, uses, (node) => shown.has(node) || undefined)) continue;
      this.sites.push({ role: "image", at: sink.node.at, texts: ANY_TEXT, sink: { ...sink, role: "image" } });
    }
  }

  private findStyles(): void {
    const { uses } = this;
    const isStyle = (use: Use): boolean =>
      use.types.some((type) => isSubtype(type, "CSSStyleDeclaration")) ||
      (use.isForeign && keyName(receiverOf(use) ?? uses.root) === "style");
    for (const use of uses.all.filter((one) => one.value && isStyle(one) && !this.seen.has(one))) {
      this.seen.add(use);
      for (const key of use.key.exact ?? [TEXT_HOLE]) this.assigned(use, `value ${propertyOf(key)}`, true);
    }
    for (const key of NAMING_PROPERTIES)
      for (const use of uses.of(undefined, [key]))
        if (!this.seen.has(use) && (use.value || key.includes("nimation")))
          this.assigned(use, `value ${propertyOf(key)}`, false);
    for (const use of [
      ...uses.of(undefined, ["setProperty"]),
      ...uses.of("StylePropertyMap", ["set", "append"]),
    ]) {
      if (use.types.length === 0 && soleText(use.key) !== "setProperty") continue;
      const names = textsAt(use, 0).exact ?? [TEXT_HOLE];
      for (const name of names) this.called(use, `value ${name.toLowerCase()}`, 1, names.length === 1);
    }
  }

  private findAttributes(): void {
    for (const [key, first] of [
      ["setAttribute", 0],
      ["setAttributeNS", 1],
    ] as const) {
      for (const use of this.uses.of("Element", [key])) {
        const names = textsAt(use, first).exact?.map((name) => name.toLowerCase()) ?? [TEXT_HOLE];
        for (const name of names.filter((one) => kindsIn(one).length > 0 || isRespelled(one)))
          this.called(use, `attribute ${name}`, first + 1, names.length === 1 && name !== TEXT_HOLE);
      }
    }
  }

  /** A list of classes that goes anywhere else may be read. */
  private findClasses(use: Use): void {
    for (const read of (use.node && !use.value && (this.uses.readsOfHolder(use.node) ?? [use.node])) || [
      undefined,
    ]) {
      const member = read && this.uses.parents.get(read);
      const isMember = member?.type === "Member" && member.object === read;
      const key = isMember ? keyName(member) : undefined;
      const method = this.uses.all.find(({ node }) => node === member);
      if (method?.call && /^(?:add|remove|replace)$/.test(key ?? ""))
        this.eachArgument(method, "attribute class", true);
      else if (method?.call && /^(?:toggle|contains)$/.test(key ?? ""))
        this.called(method, "attribute class", 0, true);
      else if (key !== "length") this.add("attribute class", use, ANY_TEXT);
    }
  }
}

const found = new WeakMap<MemberUses, Site[]>();

export function sitesOf(uses: MemberUses): Site[] {
  const sites = found.get(uses) ?? new Finder(uses).sites;
  found.set(uses, sites);
  return sites;
}
