// Which of the browser's names a page's scripts may use, from their syntax trees.
import type { AnyNode, MemberExpression } from "acorn";
import { ignoreInputError } from "../../text/input-error.ts";
import { isName, type Parsed, parseAs, plainText } from "../../text/syntax.ts";
import { append, hasOwnThis, keyOf, NameFlow, nameOf, ownNodes } from "./name-flow.ts";

export type ScriptText = Pick<Parsed, "code" | "kind">;

export const names = (list: string): string[] => list.trim().split(/\s+/);

const WINDOWS = names("window self top parent globalThis");
/** The globals and members that give a node, a list of them or a window. */
const GIVE_NODES = new Set(
  names(`document defaultView ownerDocument documentElement activeElement scrollingElement fullscreenElement
    pointerLockElement currentScript shadowRoot attachShadow getRootNode getElementById getElementsByName
    getElementsByTagName getElementsByTagNameNS getElementsByClassName querySelector querySelectorAll closest
    elementFromPoint elementsFromPoint createElement createElementNS cloneNode importNode appendChild insertBefore
    parentNode parentElement offsetParent firstElementChild lastElementChild nextElementSibling
    previousElementSibling target currentTarget relatedTarget srcElement composedPath canvas`),
);

/** What gives a text that is written nowhere in the scripts, whole or in parts. */
const DECODERS = new Set(
  names(`atob unescape decodeURI decodeURIComponent decode fromCharCode fromCodePoint replace replaceAll reverse
    getOwnPropertyNames ownKeys json text responseText`),
);
/** A shorter string says too little about a name that it starts or ends. */
const SHORTEST_PIECE = 3;

function nodesOf({ code, kind }: ScriptText): AnyNode[] | undefined {
  try {
    return parseAs(code, [kind], () => undefined).nodes;
  } catch (error) {
    return ignoreInputError(error);
  }
}

/** The `this` of each function that the browser calls for an element. */
function listenersSelves(node: AnyNode): AnyNode[] {
  let listener: AnyNode | undefined = node.type === "Program" ? node : undefined;
  if (node.type === "AssignmentExpression" && nameOf(node.left)?.startsWith("on")) listener = node.right;
  if (node.type === "CallExpression" && nameOf(node.callee) === "addEventListener")
    listener = node.arguments[1];
  return listener ? ownNodes(listener, hasOwnThis).filter(({ type }) => type === "ThisExpression") : [];
}

/** Every question is answered with yes where the scripts run code, or make a name, that can't be followed. */
export class Uses {
  addsToMarkup = false;
  readonly flow: NameFlow;
  private isOpaque: boolean;
  /** The scripts' strings, which may become selectors, markup or styles. */
  private readonly strings: string[] = [];
  private readonly used = new Set<string>();
  private readonly read = new Set<string>();
  private readonly readOfNodes = new Set<string>();
  /** What is assigned to each name, and what each name is called with. */
  private readonly stored = new Map<string, AnyNode[]>();
  private readonly passed = new Map<string, AnyNode[][]>();
  private readonly elements: Set<AnyNode | string>;
  private readonly decoded: Set<AnyNode | string>;
  /** A node's member is taken by a key that is computed. */
  private computesKeys = false;

  /** `ids` are the names of the page's elements. */
  constructor(scripts: ScriptText[], ids: string[], hasOutsideCode: boolean) {
    const trees = scripts.map(nodesOf);
    const nodes = trees.flatMap((tree) => tree ?? []);
    this.isOpaque = hasOutsideCode || trees.includes(undefined);
    const flow = new NameFlow(nodes);
    this.flow = flow;
    const selves = new Set(nodes.flatMap(listenersSelves));
    const hasWith = nodes.some(({ type }) => type === "WithStatement");
    const labels = new Set(nodes.flatMap(labelOf));
    const isFree = (node: AnyNode): boolean =>
      node.type === "Identifier" && !labels.has(node) && (hasWith || flow.isFree(node));
    const isGlobal = (node: AnyNode): boolean =>
      isFree(node) || (node.type === "MemberExpression" && isName(node.object, ...WINDOWS));
    const globals = new Set([...WINDOWS, ...ids, "body", "head"]);
    this.elements = flow.from((node) => {
      if (selves.has(node) || (isGlobal(node) && globals.has(nameOf(node) ?? ""))) return true;
      const isMember = node.type === "MemberExpression" || node.type === "Property";
      return GIVE_NODES.has((isMember ? keyOf(node) : isFree(node) && nameOf(node)) || "");
    });
    this.decoded = flow.from((node) => {
      if (node.type === "ForInStatement") return this.elements.has(node.right);
      if (node.type !== "CallExpression") return false;
      const { callee } = node;
      return (
        DECODERS.has(nameOf(callee) ?? "") ||
        (callee.type === "MemberExpression" && isName(callee.object, "JSON"))
      );
    });

    // Parents come first, so a member is known to be only written or only looked at before it is met.
    const unread = new Set<AnyNode>();
    const called = new Set<AnyNode>();
    for (const node of nodes) {
      const text = node.type === "TemplateLiteral" ? undefined : plainText(node);
      if (text !== undefined) this.strings.push(text);
      if (text !== undefined && !labels.has(node)) this.noteWords(text);
      if (node.type === "AssignmentExpression") {
        const name = nameOf(node.left) ?? "";
        // Markup that is written back as it was read is not looked at.
        const addsToMarkup = node.operator === "+=" && name === "innerHTML";
        if (node.operator === "=" || addsToMarkup) unread.add(node.left);
        this.addsToMarkup ||= addsToMarkup;
        append(this.stored, name, node.right);
      }
      if (node.type === "Property") {
        // As in `Object.assign(element, { … })`.
        this.note(keyOf(node), false, false);
        append(this.stored, keyOf(node) ?? "", node.value);
      }
      if (node.type === "CallExpression" || node.type === "NewExpression") {
        append(this.passed, nameOf(node.callee) ?? "", node.arguments);
        called.add(node.callee);
      }
      if (node.type === "TaggedTemplateExpression") append(this.passed, nameOf(node.tag) ?? "", [node.quasi]);
      if (node.type === "ImportExpression") this.isOpaque = true;
      if (node.type === "ObjectPattern")
        for (const part of node.properties) if (part.type === "Property") this.note(keyOf(part), true, true);
      if (node.type === "MemberExpression") this.noteMember(node, !unread.has(node), called.has(node));
      if (isFree(node)) this.note(nameOf(node), !unread.has(node), true);
    }
    const isWritten = (args: AnyNode[]): boolean => args.every((arg) => plainText(arg) !== undefined);
    const timesCode = ([code]: AnyNode[]): boolean =>
      /^(?:Binary|Template)/.test(code?.type) && !isWritten([code]);
    this.isOpaque ||=
      this.readOfNodes.has("eval") ||
      !this.argumentsOf(["Function"]).every(isWritten) ||
      this.argumentsOf(["setTimeout", "setInterval"]).some(timesCode) ||
      this.makes(["script", "iframe", "object", "embed"]);
  }

  /** Whether a global or a member of one of these names may be read or written. */
  touches(list: string[]): boolean {
    return this.isOpaque || list.some((name) => this.used.has(name) || this.mayBeMade(name));
  }

  reads(list: string[]): boolean {
    return this.isOpaque || list.some((name) => this.read.has(name) || this.mayBeMade(name));
  }

  /** For names that a program's own objects often have too. */
  readsOfNode(list: string[]): boolean {
    const isRead = (name: string): boolean =>
      this.readOfNodes.has(name) ||
      this.mayBeMade(name) ||
      (this.computesKeys && this.strings.includes(name));
    return this.isOpaque || list.some(isRead);
  }

  /** Whether a string has this in it. */
  spells(pattern: RegExp): boolean {
    return this.isOpaque || this.strings.some((text) => pattern.test(text));
  }

  /** Whether an element with one of these tags may be made. */
  makes(tags: string[]): boolean {
    const isTag = new RegExp(`^(?:${tags.join("|")})$`, "i");
    const given = [
      ...this.argumentsOf(["createElement"]).map(([tag]) => tag),
      ...this.argumentsOf(["createElementNS"]).map(([, tag]) => tag),
    ];
    const isPassedOn = this.used.has("createElement") && given.length === 0;
    return (
      this.spells(new RegExp(`<(?:${tags.join("|")})\\b`, "i")) ||
      (isPassedOn && this.spells(isTag)) ||
      given.some((tag) => tag && this.maySpell(tag, isTag))
    );
  }

  /** Whether an expression's text may match. One that isn't written out may be any of the strings. */
  maySpell(node: AnyNode, pattern: RegExp): boolean {
    return this.flow.originsOf(node).some((origin) => {
      const text = plainText(origin);
      return text === undefined ? this.spells(pattern) : pattern.test(text);
    });
  }

  valuesOf(list: string[]): AnyNode[] {
    return list.flatMap((name) => this.stored.get(name) ?? []);
  }

  argumentsOf(list: string[]): AnyNode[][] {
    return list.flatMap((name) => this.passed.get(name) ?? []);
  }

  /** Whether a computed key may be this name, put together from a string that starts it and one that ends it. */
  private mayBeMade(name: string): boolean {
    if (!this.computesKeys) return false;
    const whole = name.toLowerCase();
    const pieces = this.strings.flatMap((text) =>
      text.length >= SHORTEST_PIECE && text.length < name.length ? [text.toLowerCase()] : [],
    );
    return pieces.some((piece) => whole.startsWith(piece)) && pieces.some((piece) => whole.endsWith(piece));
  }

  private note(name: string | undefined, isRead: boolean, ofNode: boolean): void {
    if (name === undefined) return;
    this.used.add(name);
    if (isRead) this.read.add(name);
    if (isRead && ofNode) this.readOfNodes.add(name);
  }

  /** A string may be a key, or code for a timer or a handler. */
  private noteWords(text: string): void {
    for (const [word] of text.matchAll(/(?<=^|[.(="'])[a-zA-Z]+\b|\b[a-z]+[A-Z]\w+/g))
      this.note(word, true, false);
  }

  private noteMember(node: MemberExpression, isRead: boolean, isCalled: boolean): void {
    const key = keyOf(node);
    const ofNode = this.elements.has(node.object);
    // `response.text()` is no element's text.
    this.note(key, isRead, ofNode && !(isCalled && key === "text"));
    if (key !== undefined || !ofNode || node.property.type === "Literal") return;
    this.computesKeys = true;
    this.isOpaque ||= isRead && this.decoded.has(node.property);
  }
}

/** The name after a dot or before a colon, which is no variable. */
function labelOf(node: AnyNode): AnyNode[] {
  if (node.type === "MemberExpression") return keyOf(node) === undefined ? [] : [node.property];
  return "key" in node && "computed" in node && !node.computed && !("shorthand" in node && node.shorthand)
    ? [node.key]
    : [];
}
