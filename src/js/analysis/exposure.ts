import { pin, type Resolved } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";
import { contains, walk } from "../syntax/walk.ts";
import { analyseFlow, type Flow } from "./flow.ts";
import { keyName, stringOf } from "./queries.ts";
import { Scopes } from "./scopes.ts";
import { ANY_KEY, type Thing } from "./thing.ts";
import * as V from "./value.ts";
import type { Surroundings } from "./variables.ts";
import { isWindowName } from "./window-names.ts";

/** What code that we can't see into may know of the program's names. */
export interface Exposure {
  /** Globals that such code may use, so that no variable of ours may be given their names. */
  words: Set<string>;
  /** Such code may use any global at all. */
  anyGlobal: boolean;
  /** A direct `eval` may run. */
  hasEval: boolean;
  /** The top-level variables that it names. */
  exposed: Set<T.Binding>;
}

export interface ExposureInput {
  root: T.FunctionNode;
  resolved: Resolved;
  surroundings: Surroundings;
  /** From `--keep`, and the code of the page's handlers. */
  outsideCode: string[];
  /** The ids of the page's elements. */
  ids: string[];
  /** Called for each function or class whose text the program looks at. */
  sourceOf(node: T.Node): string;
}

const COMPILERS = /^(?:eval|Function)$/;
const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const MARKUP_WITH_CODE = /(?:^|[\s"'/])on[a-z]+\s*=|javascript:|<script/i;
/** The pieces of a handler whose name is put together, as in `<b on${type}="go()">`. */
const START_OF_A_HANDLER = /(?:^|[\s"'/])on[a-z]*$/i;
const AFTER_A_NAME = /^[a-z]*\s*=/i;
/** The global object gains a property for such an element. */
const MARKUP_WITH_NAMES = /(?:^|[\s"'/])(?:id|name)\s*=/i;

/** Pins every variable that `--keep`, the page, `eval`, a string of code or the global object may reach by name. */
export function expose(input: ExposureInput): Exposure {
  return new Exposer(input).run();
}

class Exposer {
  private readonly input: ExposureInput;
  private readonly scopes: Scopes;
  private readonly result: Exposure = {
    words: new Set(),
    anyGlobal: false,
    hasEval: false,
    exposed: new Set(),
  };
  private readonly texts: string[] = [];
  private changed = false;

  constructor(input: ExposureInput) {
    this.input = input;
    this.scopes = new Scopes(input.root);
  }

  run(): Exposure {
    const { root, resolved, surroundings, outsideCode, ids } = this.input;
    this.pinConstants();
    this.readStrings();
    for (const code of outsideCode) this.exposeCode(code);
    for (const id of ids) this.exposeProperty(id);
    for (const [name, { binding, isVar }] of resolved.top) {
      // A function replaces the host's global before any code could read it.
      const takesHosts =
        Object.hasOwn(surroundings.globals, name) && this.scopes.variable(binding).kind !== "function";
      if (!isVar || !(isWindowName(name) || takesHosts)) continue;
      this.pin(binding);
      // Under `eval`, a strict `var` would be no property of the window.
      if (root.useStrict) this.result.exposed.add(binding);
    }
    for (const binding of resolved.readDynamically) if (this.isWritten(binding)) this.pin(binding);

    // Pinning makes values unknown, which may in turn bring more to light.
    do {
      this.changed = false;
      this.applyFlow(analyseFlow(root, surroundings));
      this.exposeToRunningCompilers();
    } while (this.changed);
    return this.result;
  }

  private pin(binding: T.Binding): void {
    this.changed ||= !binding.shared || !binding.named;
    pin(binding);
  }

  private isWritten(binding: T.Binding): boolean {
    return this.scopes.variable(binding).writes.length > 0;
  }

  /** Assigning to a constant throws or is ignored, and deleting a variable fails. Such a variable is left as it is. */
  private pinConstants(): void {
    for (const { binding, kind, writes } of this.scopes.variables.values()) {
      const isConstant = kind === "const" || kind === "self" || kind.endsWith("using");
      if ((isConstant && writes.length > 1) || kind.endsWith("using")) binding.shared = true;
      if (writes.some((store) => this.scopes.parentOf(store)?.type === "Delete")) this.pin(binding);
    }
  }

  private readStrings(): void {
    let makesMarkup = false;
    let setsAnyAttribute = false;
    let namesHandler = false;
    walk(this.input.root, (node) => {
      if (node.type === "Template") this.texts.push(...node.texts);
      if (node.type === "Literal" && typeof node.value === "string" && !this.isKey(node))
        this.texts.push(node.value);
      namesHandler ||=
        /^on[a-z]{3,}$/i.test(stringOf(node) ?? "") && this.scopes.parentOf(node)?.type !== "Member";
      if (node.type === "Assign" && keyName(node.target) === "id") this.exposeId(node.value);
      if (node.type !== "Call") return;
      const [first, second] = node.args;
      if (keyName(node.callee) === "setAttribute" && second) {
        makesMarkup ||= contains(first, (part) =>
          /^on/i.test(part.type === "Template" ? part.texts[0] : (stringOf(part) ?? "")),
        );
        setsAnyAttribute ||= stringOf(first) === undefined;
        if (stringOf(first) === "id") this.exposeId(second);
      }
      makesMarkup ||=
        keyName(node.callee) === "createElement" &&
        first?.type === "Literal" &&
        /^script$/i.test(String(first.value));
    });
    makesMarkup ||= setsAnyAttribute && namesHandler;
    const hasText = (pattern: RegExp): boolean => this.texts.some((text) => pattern.test(text));
    makesMarkup ||= hasText(AFTER_A_NAME) && (namesHandler || hasText(START_OF_A_HANDLER));
    if (makesMarkup || hasText(MARKUP_WITH_CODE)) this.exposeAllStrings();
    else if (hasText(MARKUP_WITH_NAMES))
      for (const [word] of this.texts.join(" ").matchAll(WORD)) this.exposeProperty(word);
  }

  private exposeId(value: T.Expression): void {
    if (value.type === "Literal") this.exposeProperty(String(value.value));
  }

  private isKey(node: T.Literal): boolean {
    const parent = this.scopes.parentOf(node);
    return parent !== undefined && "key" in parent && parent.key === node;
  }

  private exposeAllStrings(): void {
    for (const text of this.texts) this.exposeCode(text);
  }

  private exposeCode(code: string): void {
    for (const [word] of code.matchAll(WORD)) {
      this.exposeName(word);
      if (word === "eval") this.exposeEverything();
    }
  }

  private exposeName(name: string): void {
    this.exposeProperty(name);
    const binding = this.input.resolved.top.get(name)?.binding;
    if (!binding) return;
    this.pin(binding);
    this.result.exposed.add(binding);
  }

  /** A property of the global object is a script's `var` or function, or a global that was never declared. */
  private exposeProperty(name: string): void {
    const { top, free } = this.input.resolved;
    this.result.words.add(name);
    const declared = top.get(name);
    if (declared?.isVar) {
      this.pin(declared.binding);
      this.result.exposed.add(declared.binding);
    }
    // Built-ins stay as they are, whoever names them.
    const implicit = free.get(name);
    if (implicit && (!isWindowName(name) || this.isWritten(implicit))) this.pin(implicit);
  }

  private exposeEverything(): void {
    const { top, free } = this.input.resolved;
    this.result.anyGlobal = true;
    for (const name of [...top.keys(), ...free.keys()]) this.exposeName(name);
  }

  private exposeToEval(call: T.Call, visible: T.Binding[]): void {
    const [code] = call.args;
    const text =
      code?.type === "Literal" && !/eval|\\/.test(String(code.value)) ? String(code.value) : undefined;
    if (text === undefined) this.exposeEverything();
    else this.exposeCode(text);
    for (const binding of visible)
      if (text === undefined || this.result.words.has(binding.name)) this.pin(binding);
  }

  /** An `eval` that nothing can reach costs nothing. Pinning what one names may bring another within reach. */
  private exposeToRunningCompilers(): void {
    const mayRun = (node: T.Expression): boolean =>
      (node.type === "Member" ? node.object : node).holds !== undefined;
    for (const { call, visible } of this.input.resolved.evals) {
      if (!mayRun(call)) continue;
      this.result.hasEval = true;
      this.exposeToEval(call, visible);
    }
    for (const { binding, reads } of this.scopes.variables.values()) {
      if (!binding.free || !COMPILERS.test(binding.name)) continue;
      for (const read of reads.filter(mayRun)) this.exposeToCompiler(read);
    }
    walk(this.input.root, (node) => {
      if (node.type === "Member" && COMPILERS.test(keyName(node) ?? "") && mayRun(node))
        this.exposeToCompiler(node);
      const takesCompiler = (member: T.PatternProperty | T.Rest): boolean =>
        member.type !== "Rest" && COMPILERS.test(stringOf(member.key) ?? "");
      if (node.type === "ObjectPattern" && node.holds && node.members.some(takesCompiler))
        this.exposeEverything();
    });
  }

  private exposeToCompiler(compiler: T.Expression): void {
    const parent = this.scopes.parentOf(compiler);
    const isOnlyLookedAt =
      parent?.type === "Binary" || parent?.type === "Unary" || (parent && keyName(parent) === "prototype");
    if (isOnlyLookedAt) return;
    const args = parent?.type === "Call" && parent.callee === compiler ? parent.args : undefined;
    if (!args?.every((arg) => arg.type === "Literal")) this.exposeEverything();
    else for (const arg of args) this.exposeCode(String(arg.value));
  }

  private applyFlow(flow: Flow): void {
    for (const [, code] of flow.timerCode) {
      if (V.isOnly(code, V.STRING) && code.text !== undefined) this.exposeCode(code.text);
      else this.exposeAllStrings();
    }
    const { top, free } = this.input.resolved;
    const unsure = flow.windowEscapes
      ? [...flow.foreignKeys, ...this.texts.filter((text) => top.has(text) || free.has(text))]
      : [...flow.thisKeys];
    for (const key of flow.windowKeys) this.exposeProperty(key);
    for (const key of unsure) if (key.length <= 2 || top.has(key) || free.has(key)) this.exposeProperty(key);
    if (flow.windowIsListed || flow.windowKeys.has(ANY_KEY))
      this.exposeComputedGlobals(flow.windowIsListed ? [] : [...flow.computedGlobals]);
    else if (flow.windowEscapes && flow.foreignKeys.has(ANY_KEY)) this.exposeJoinedNames();
    for (const thing of flow.mayBeAskedForName) if (!thing.bound) this.keepName(thing);
    const nameless = [...flow.askedForName].filter((thing) => !this.keepName(thing));
    for (const { code, classNode } of [...flow.inspected, ...nameless]) {
      const node = classNode ?? code?.node;
      if (node && node.verbatim === undefined && !(node.type === "Function" && node.portable))
        this.keepText(node);
    }
  }

  /** A key such as `prefix + "AudioContext"` can only name a global that has that in its name. */
  private exposeComputedGlobals(keys: T.Expression[]): void {
    const { top, free } = this.input.resolved;
    const parts = keys.map(longestPart);
    const isNarrow = parts.length > 0 && parts.every((part) => part.length > 2);
    this.result.anyGlobal ||= !isNarrow;
    for (const name of [...top.keys(), ...free.keys()]) {
      if (!isNarrow || parts.some((part) => name.includes(part))) this.exposeProperty(name);
    }
  }

  /** A computed key of what may be the window can be any name that the program puts together, as in `"level" + n`. */
  private exposeJoinedNames(): void {
    const { top, free } = this.input.resolved;
    const parts = new Set<string>();
    walk(this.input.root, (node) => {
      if (node.type === "Template" || node.type === "Binary") parts.add(longestPart(node));
    });
    const long = [...parts].filter((part) => part.length > 2);
    for (const name of [...top.keys(), ...free.keys()])
      if (long.some((part) => name.includes(part))) this.exposeProperty(name);
  }

  /** Keeps the name that a declaration or an assignment gives a function or a class. False if it has its name from elsewhere. */
  private keepName({ code, classNode }: Thing): boolean {
    const node = (classNode ?? code?.node) as T.FunctionNode | T.ClassNode;
    const parent = this.scopes.parentOf(node);
    const variable =
      node.self ??
      (parent && "target" in parent && parent.target.type === "Store" ? parent.target : undefined);
    if (variable) this.pin(variable.binding);
    return variable !== undefined;
  }

  /** A function whose text is run, as in `"(" + work + ")()"`, may still be minified. Any other keeps its text. */
  private keepText(node: T.FunctionNode | T.ClassNode): void {
    this.changed = true;
    const parent = this.scopes.parentOf(node);
    const holder =
      parent && "target" in parent && parent.target.type === "Store" ? parent.target.binding : undefined;
    const uses = [
      node,
      ...[holder, node.self?.binding].flatMap((name) => (name ? this.scopes.variable(name).reads : [])),
    ];
    const isRun =
      node.type === "Function" &&
      uses.some((use) => this.isWrappedInCall(use)) &&
      !uses.some((use) => this.standsAlone(use));
    if (isRun) node.portable = true;
    else node.verbatim = this.input.sourceOf(node);
    if (holder && !isRun) this.pin(holder);
    walk(node, (inner) => {
      if (inner.type !== "Name" && inner.type !== "Store") return;
      const { scope } = this.scopes.variable(inner.binding);
      const isOuter = scope ? !this.scopes.isWithin(scope, node) : this.isWritten(inner.binding);
      if (isOuter) this.pin(inner.binding);
      if (!isRun) this.result.words.add(inner.binding.name);
    });
  }

  /** A part of a joined text that no `(` comes before is a declaration, which has to keep its name. */
  private standsAlone(use: T.Node): boolean {
    const parent = this.scopes.parentOf(use);
    const parts: T.Node[] =
      parent?.type === "Array" ? parent.items : parent?.type === "Template" ? parent.parts : [];
    const index = parts.indexOf(use);
    const before = parent?.type === "Template" ? parent.texts[index] : stringOf(parts[index - 1]);
    return index >= 0 && !before?.trimEnd().endsWith("(");
  }

  private isWrappedInCall(use: T.Node): boolean {
    let top = use;
    for (let parent = this.scopes.parentOf(top); parent; parent = this.scopes.parentOf(top)) {
      const isToString =
        keyName(parent) === "toString" || (parent.type === "Call" && keyName(parent.callee) === "toString");
      const isJoining =
        parent.type === "Array" ||
        parent.type === "Template" ||
        (parent.type === "Call" && keyName(parent.callee) === "concat");
      if (!isToString && !isJoining && !(parent.type === "Binary" && parent.operator === "+")) break;
      top = parent;
    }
    const texts = (node: T.Node): string[] =>
      node.type === "Template" ? node.texts : node.type === "Literal" ? [String(node.value)] : [];
    return (
      top !== use &&
      contains(
        top,
        (node) => texts(node).some((text) => /^\s*\)\s*\(/.test(text)),
        (node) => node.type !== "Function",
      )
    );
  }
}

function longestPart(key: T.Expression): string {
  let parts: string[] = [];
  if (key.type === "Literal" && typeof key.value === "string") parts = [key.value];
  if (key.type === "Template" && !key.tag) parts = key.texts;
  if (key.type === "Binary" && key.operator === "+") parts = [longestPart(key.left), longestPart(key.right)];
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest), "");
}
