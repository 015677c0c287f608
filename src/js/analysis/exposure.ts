import type { Library } from "../../program/host.ts";
import type { Cause } from "../../program/obstacles.ts";
import { dynamicCopyOf, freeBinding, keepName, type Resolved } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";
import { analyseFlow, type Flow } from "./flow.ts";
import { FunctionKeeper, type Pins } from "./function-keeper.ts";
import { mayBeInScope } from "./handler-scope.ts";
import { outerNamesIn } from "./handlers.ts";
import { hostKeys } from "./host/interfaces.ts";
import {
  CODE_IN_MARKUP,
  mayContain,
  mayMakeUnseenName,
  NAMES_IN_MARKUP,
  namesCutFrom,
  namesJoinedOf,
  namesMadeOf,
  SCRIPT_URLS,
} from "./pieces.ts";
import { Scopes } from "./scopes.ts";
import type { Sink } from "./solver/findings.ts";
import type { Sources } from "./solver/sources.ts";
import { type CodeReach, givesWindow, reachOfCode, reachOfPieces } from "./string-code.ts";
import type { Surroundings } from "./surroundings.ts";
import { ANY_TEXT, mayBe, OUTSIDE, type Texts, wordsOf } from "./texts.ts";
import { isWindowName } from "./window-names.ts";

/** What code that we can't see into may know of the program's names. */
export interface Exposure {
  /** Globals that such code may use, so that no variable of ours may be given their names. */
  words: Set<string>;
  /** Such code may use any global at all. */
  anyGlobal: boolean;
  /** A direct `eval` may run. */
  hasEval: boolean;
  /** The program may be given an error that it has thrown. */
  handlesErrors: boolean;
  /** Touching an unknown object may run the program's code. */
  hasTraps: boolean;
  /** The top-level variables that it names. */
  exposed: Set<T.Binding>;
}

export interface ExposureInput {
  root: T.FunctionNode;
  resolved: Resolved;
  surroundings: Surroundings;
  /** From `--keep`, and the page's code that can't be followed. */
  outsideCode: string[];
  library?: Library;
  /** Called for each function or class whose text the program looks at. */
  sourceOf(node: T.Node): string;
}

/** Our own globals have names of up to two letters, which a key with so much known text can hardly be. */
const isNarrow = ({ start, end }: Texts): boolean => start.length + end.length >= 2;

/** Pins every variable that `--keep`, the page, `eval`, a string of code or the global object may reach by name. */
export function expose(input: ExposureInput): Exposure & { flow: Flow } {
  return new Exposer(input).run();
}

class Exposer {
  private byStem: Map<string, string[]> | undefined;
  private readonly cutNames = new Map<string, string[]>();
  private readonly input: ExposureInput;
  private readonly surroundings: Surroundings;
  private readonly scopes: Scopes;
  private readonly result: Exposure = {
    words: new Set(),
    anyGlobal: false,
    hasEval: false,
    handlesErrors: false,
    hasTraps: false,
    exposed: new Set(),
  };
  private cause: Cause | undefined;
  private changed = false;
  private changesCase = false;

  constructor(input: ExposureInput) {
    this.input = input;
    this.surroundings = input.surroundings;
    this.scopes = new Scopes(input.root);
  }

  run(): Exposure & { flow: Flow } {
    const { root, resolved, outsideCode } = this.input;
    const { surroundings } = this;
    this.pinConstants();
    this.exposeCode(outsideCode, true);
    if (this.input.library) this.exposeToLibrary(this.input.library);
    for (const id of surroundings.ids) this.exposeProperty(id, "followed");
    for (const [name, { binding, isVar }] of resolved.top) {
      // A function replaces the host's global before any code could read it.
      const takesHosts =
        Object.hasOwn(surroundings.globals, name) && this.scopes.variable(binding).kind !== "function";
      if (isVar) surroundings.madeGlobals.add(name);
      if (!isVar || !(isWindowName(name) || takesHosts)) continue;
      this.pin(binding);
      // Under `eval`, a strict `var` would be no property of the window.
      if (root.useStrict) this.result.exposed.add(binding);
    }
    for (const [binding, followed] of resolved.readDynamically)
      if (this.isWritten(binding)) this.pin(binding, followed);

    // Pinning makes values unknown, which may in turn bring more to light.
    let flow: Flow;
    this.bindHandlers(undefined);
    do {
      this.noteLostGlobals();
      this.changed = false;
      flow = analyseFlow(root, surroundings, { followsTexts: true });
      this.applyFlow(flow);
    } while (this.changed);
    return { ...this.result, flow };
  }

  /** A library sees only the window's properties. What it calls is made one, if a module declares it. */
  private exposeToLibrary({ calls, defines }: Library): void {
    for (const name of [...calls, ...defines]) {
      this.surroundings.lostGlobals.add(name);
      this.exposeProperty(name, "lost");
    }
    if (this.surroundings.isModule) for (const name of calls) this.exposeName(name);
  }

  /** What a handler names keeps its name, and is still followed unless the element may have that name too. */
  private bindHandlers(flow: Flow | undefined): void {
    const { top, free } = this.input.resolved;
    const { handlers, isModule, ids } = this.surroundings;
    for (const { verbatim = "" } of handlers)
      for (const word of wordsOf(verbatim)) this.result.words.add(word);
    for (const node of handlers.flatMap(outerNamesIn).filter(({ binding }) => !binding.dynamic)) {
      const { name } = node.binding;
      const declared = isModule ? undefined : top.get(name);
      const binding = declared?.binding ?? freeBinding(free, name);
      node.binding = binding;
      if (declared) this.result.exposed.add(binding);
      if (mayBeInScope(name, flow) || (declared && ids.has(name))) {
        node.binding = dynamicCopyOf(binding);
        this.changed = true;
        this.exposeName(name);
        if (node.type === "Store") this.pin(binding);
      } else if (declared || node.type === "Store")
        this.pin(binding, declared && !declared.isVar ? "variable" : "window");
      else this.exposeProperty(name, "followed");
    }
  }

  private asPins(): Pins {
    return {
      words: this.result.words,
      blame: (cause) => {
        this.cause = cause;
      },
      pin: (binding, followed) => this.pin(binding, followed),
      exposeName: (name) => this.exposeName(name),
    };
  }

  private noteLostGlobals(): void {
    const { top, free } = this.input.resolved;
    const globals = [...top.values()].flatMap(({ binding, isVar }) => (isVar ? binding : []));
    for (const { name, shared, followed } of [...globals, ...free.values()])
      if (shared && !followed) this.surroundings.lostGlobals.add(name);
  }

  private add(names: Set<string>, name: string): void {
    this.changed ||= !names.has(name);
    names.add(name);
  }

  private pin(binding: T.Binding, followed?: T.Binding["followed"]): void {
    const before = [binding.shared, binding.followed].join();
    if (this.cause && !binding.shared) this.surroundings.causes.set(binding, this.cause);
    keepName(binding, followed);
    this.changed ||= before !== [binding.shared, binding.followed].join();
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

  /** Whether the code could name anything, since it compiles more or hides a name behind escapes. */
  private exposeCode(pieces: readonly string[], areWhole = false): boolean {
    const words = pieces.flatMap(wordsOf);
    for (const word of words) {
      this.add(this.surroundings.words, word);
      this.exposeName(word);
    }
    for (const reach of areWhole ? pieces.map(reachOfCode) : [reachOfPieces(pieces)]) this.noteReach(reach);
    const isOpaque =
      words.includes("eval") || words.includes("Function") || pieces.some((piece) => /\\u[\d{]/.test(piece));
    if (isOpaque) this.exposeEverything();
    return isOpaque;
  }

  private noteReach({ held, assigned, computesKeys }: CodeReach): void {
    for (const name of held) this.add(this.surroundings.heldNames, name);
    for (const key of assigned) this.add(this.surroundings.replacedKeys, key);
    if (!computesKeys) return;
    this.admit("computesKeys");
    if (held.some(givesWindow)) this.exposeByKey(ANY_TEXT);
  }

  /** Code that is put together from these. */
  private exposePieces(pieces: readonly string[], sources: Sources): void {
    this.exposeCode(pieces);
    const made = namesMadeOf(pieces, this.globalNames, this.changesCase);
    for (const name of [...made, ...this.globalsCutFrom(pieces, sources)]) this.exposeName(name);
  }

  private globalsCutFrom(pieces: readonly string[], sources: Sources): string[] {
    return sources.cutAmong(pieces).flatMap((piece) => {
      const names = this.cutNames.get(piece) ?? namesCutFrom(piece, this.globalNames);
      this.cutNames.set(piece, names);
      return names;
    });
  }

  private admit(fact: "runsStrings" | "anyName" | "computesKeys"): void {
    this.changed ||= !this.surroundings[fact];
    this.surroundings[fact] = true;
  }

  /** The globals that are called by the stem and a number. */
  private numbered(stem: string): string[] {
    if (!this.byStem) {
      this.byStem = new Map();
      for (const name of this.globalNames) {
        const start = name.replace(/\d+$/, "");
        this.byStem.set(start, [...(this.byStem.get(start) ?? []), name]);
      }
    }
    return this.byStem.get(stem) ?? [];
  }

  private exposeName(name: string): void {
    this.exposeProperty(name, "lost");
    const binding = this.input.resolved.top.get(name)?.binding;
    if (!binding) return;
    this.pin(binding);
    this.result.exposed.add(binding);
  }

  /** A property of the global object is a script's `var` or function, or a global that was never declared. */
  private exposeProperty(name: string, value: "followed" | "lost"): void {
    const { top, free } = this.input.resolved;
    const { madeGlobals, lostGlobals } = this.surroundings;
    const followed = value === "followed" ? "window" : undefined;
    this.result.words.add(name);
    const declared = top.get(name);
    if (declared?.isVar) {
      this.pin(declared.binding, followed);
      this.result.exposed.add(declared.binding);
    }
    // Built-ins stay as they are, whoever names them.
    const implicit = free.get(name);
    if (implicit && (!isWindowName(name) || this.isWritten(implicit))) this.pin(implicit, followed);
    if (!followed && madeGlobals.has(name)) this.add(lostGlobals, name);
  }

  private get globalNames(): string[] {
    const { top, free } = this.input.resolved;
    return [...top.keys(), ...free.keys(), ...this.surroundings.madeGlobals];
  }

  /** Code that is compiled or loaded as the program runs sees a script's top level, but not a module's. */
  private exposeEverything(): void {
    this.admit("runsStrings");
    this.admit("anyName");
    this.result.anyGlobal = true;
    for (const name of this.globalNames) {
      if (this.surroundings.isModule) this.exposeProperty(name, "lost");
      else this.exposeName(name);
    }
  }

  private applyFlow(flow: Flow): void {
    const { findings, hosts, survey, world } = flow;
    const window = hosts.get("window");
    for (const key of survey.ownKeys) this.surroundings.ownKeys.add(key);
    for (const [key, { isPresent }] of window?.fields ?? [])
      if (isPresent) this.surroundings.madeGlobals.add(key);
    this.byStem = undefined;
    this.cutNames.clear();
    this.changesCase = findings.changesCase;
    Object.assign(this.result, { handlesErrors: findings.handlesErrors, hasTraps: world.accessTraps });
    this.bindHandlers(flow);
    this.applySinks(flow);
    for (const [key, cause] of findings.exports) {
      this.cause = cause;
      this.exposeProperty(key, "lost");
    }
    for (const [key, cause] of findings.windowKeys) {
      this.cause = cause;
      this.exposeProperty(key, "followed");
    }
    const globals = new Set(this.globalNames);
    for (const [key, cause] of [
      ...findings.unsureWindowKeys,
      ...(window?.escaped ? findings.foreignKeys : []),
    ]) {
      this.cause = findings.unsureWindowKeys.has(key) ? cause : window?.escaped;
      if (key.length <= 2 || globals.has(key)) this.exposeProperty(key, "lost");
    }
    this.cause = findings.windowIsListed;
    if (this.cause) this.exposeByKey(ANY_TEXT);
    const keeper = new FunctionKeeper(this.input, this.scopes, this.asPins());
    this.changed = keeper.keep(flow) || this.changed;
  }

  private applySinks({ findings, sources }: Flow): void {
    const evals = new Map<T.Node, T.Binding[]>(
      this.input.resolved.evals.map(({ call, visible }) => [call, visible]),
    );
    const markup = new Map<string, Cause>();
    for (const [site, sinks] of findings.sinks) {
      for (const sink of sinks) {
        this.cause = sink.cause;
        const pieces = sources.wholesOrPieces(sink.texts);
        if (sink.kind === "compiled") this.exposeCompiled(sink.texts, sources, evals.get(site));
        else if (sink.kind !== "markup") this.applySink(sink, pieces, sources);
        // An id of the page's names an element already.
        else for (const piece of pieces) if (!this.surroundings.ids.has(piece)) markup.set(piece, sink.cause);
      }
    }
    // Markup may be written in several steps.
    const [hasCode, hasNames] = [CODE_IN_MARKUP, NAMES_IN_MARKUP].map((forms) =>
      mayContain([...markup.keys()], forms),
    );
    if (hasCode) this.admit("runsStrings");
    for (const [piece, cause] of markup) {
      this.cause = cause;
      if (hasCode) this.exposeCode([piece]);
      else if (hasNames) for (const word of wordsOf(piece)) this.exposeProperty(word, "lost");
    }
    if (hasCode) this.exposePieces([...markup.keys()], sources);
    else if (hasNames) this.exposeIds([...markup.keys()]);
    this.cause = undefined;
    const given = sources.piecesOf(ANY_TEXT);
    if (!given.some((piece) => mayContain([piece], SCRIPT_URLS))) return;
    this.admit("runsStrings");
    this.exposePieces(given, sources);
  }

  private exposeIds(pieces: readonly string[]): void {
    for (const name of namesMadeOf(pieces, [...this.input.resolved.free.keys()], this.changesCase))
      this.exposeProperty(name, "lost");
  }

  private applySink({ kind, texts }: Sink, pieces: readonly string[], sources: Sources): void {
    if (kind === "script") this.exposeEverything();
    else if (kind === "global") this.exposeByKey(texts);
    else if (kind === "code") {
      // An unknown callback is far more likely a function than a string that has escaped.
      if (texts.exact || texts.sources > OUTSIDE || texts.end !== "") this.admit("runsStrings");
      if (texts.exact) this.exposeCode(texts.exact, true);
      else this.exposePieces(pieces, sources);
    } else {
      // A name is written whole, or with a number after it.
      const whole = new Set(pieces);
      const others = isNarrow(texts)
        ? this.globalNames.filter((name) => whole.has(name) || mayBe(texts, name))
        : pieces.flatMap((piece) =>
            this.numbered(piece.replace(/\d+$/, "")).filter((name) => name === piece || !/\d$/.test(piece)),
          );
      const cut = texts.exact
        ? []
        : this.globalsCutFrom(pieces, sources).filter((name) => mayBe(texts, name));
      for (const name of [...(texts.exact ?? others), ...cut]) this.exposeProperty(name, "lost");
      if (kind === "id" && !texts.exact) this.exposeIds(pieces);
    }
  }

  /** `visible` is given for a direct `eval`. */
  private exposeCompiled(texts: Texts, sources: Sources, visible: T.Binding[] | undefined): void {
    this.admit("runsStrings");
    const codes =
      texts.exact ?? (texts.isJoined ? this.joinedCode(sources.piecesOf(texts), visible) : undefined);
    // Even code that may use any name changes only the built-ins that it spells.
    const isOpaque = this.exposeCode(codes ?? sources.ownPiecesOf(texts), Boolean(texts.exact)) || !codes;
    if (isOpaque) this.exposeEverything();
    this.result.hasEval ||= visible !== undefined;
    for (const binding of visible ?? [])
      if (isOpaque || binding.name === "eval" || this.surroundings.words.has(binding.name)) this.pin(binding);
  }

  /** The pieces, with each name that joining them may make. Undefined if that may be one which we give out. */
  private joinedCode(pieces: readonly string[], visible: T.Binding[] = []): string[] | undefined {
    if (mayMakeUnseenName(pieces)) return undefined;
    const names = [...this.globalNames, ...visible.map(({ name }) => name), ...this.surroundings.ownKeys];
    return [...pieces, ...namesJoinedOf(pieces, [...names, ...hostKeys(), "eval", "Function"])];
  }

  /** A key such as `prefix + "AudioContext"` can only name a global that ends so. */
  private exposeByKey(key: Texts): void {
    if (isNarrow(key)) this.result.words.add(key.start + key.end);
    else this.result.anyGlobal = true;
    for (const name of this.globalNames) if (mayBe(key, name)) this.exposeProperty(name, "lost");
  }
}
