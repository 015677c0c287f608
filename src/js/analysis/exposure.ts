import type { Library } from "../../program/host.ts";
import { dynamicCopyOf, freeBinding, type Resolved } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";
import { analyseFlow, type Flow } from "./flow.ts";
import { FunctionKeeper } from "./function-keeper.ts";
import { mayBeInScope } from "./handler-scope.ts";
import { outerNamesIn } from "./handlers.ts";
import { type Exposure, Pins } from "./pins.ts";
import { Scopes } from "./scopes.ts";
import { SinkReader } from "./sink-reader.ts";
import type { Surroundings } from "./surroundings.ts";
import { ANY_TEXT, wordsOf } from "./texts.ts";
import { isWindowName } from "./window-names.ts";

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

/** Pins every variable that `--keep`, the page, `eval`, a string of code or the global object may reach by name. */
export function expose(input: ExposureInput): Exposure & { flow: Flow } {
  return new Exposer(input).run();
}

class Exposer {
  private readonly input: ExposureInput;
  private readonly surroundings: Surroundings;
  private readonly scopes: Scopes;
  private readonly pins: Pins;
  private readonly sinks: SinkReader;

  constructor(input: ExposureInput) {
    this.input = input;
    this.surroundings = input.surroundings;
    this.scopes = new Scopes(input.root);
    this.pins = new Pins(input.resolved, this.surroundings, this.scopes);
    this.sinks = new SinkReader(this.pins);
  }

  run(): Exposure & { flow: Flow } {
    const { root, resolved, outsideCode } = this.input;
    const { surroundings } = this;
    for (const [binding, at] of resolved.underWith) surroundings.causes.set(binding, { at, how: "with" });
    this.pinConstants();
    this.sinks.exposeCode(outsideCode, true);
    if (this.input.library) this.exposeToLibrary(this.input.library);
    for (const id of surroundings.ids) this.pins.exposeProperty(id, "followed");
    for (const [name, { binding, isVar }] of resolved.top) {
      // A function replaces the host's global before any code could read it.
      const takesHosts =
        Object.hasOwn(surroundings.globals, name) && this.scopes.variable(binding).kind !== "function";
      if (isVar) surroundings.madeGlobals.add(name);
      if (!isVar || !(isWindowName(name) || takesHosts)) continue;
      this.pins.pin(binding);
      // Under `eval`, a strict `var` would be no property of the window.
      if (root.useStrict) this.pins.result.exposed.add(binding);
    }
    for (const [binding, followed] of resolved.readDynamically)
      if (this.pins.isWritten(binding)) this.pins.pin(binding, followed);

    // Pinning makes values unknown, which may in turn bring more to light.
    let flow: Flow;
    this.bindHandlers(undefined);
    do {
      this.noteLostGlobals();
      this.pins.changed = false;
      flow = analyseFlow(root, surroundings, { followsTexts: true });
      this.applyFlow(flow);
    } while (this.pins.changed);
    return { ...this.pins.result, flow };
  }

  /** A library sees only the window's properties. What it calls is made one, if a module declares it. */
  private exposeToLibrary({ calls, defines }: Library): void {
    for (const name of [...calls, ...defines]) {
      this.surroundings.lostGlobals.add(name);
      this.pins.exposeProperty(name, "lost");
    }
    if (this.surroundings.isModule) for (const name of calls) this.pins.exposeName(name);
  }

  /** What a handler names keeps its name, and is still followed unless the element may have that name too. */
  private bindHandlers(flow: Flow | undefined): void {
    const { top, free } = this.input.resolved;
    const { handlers, isModule, ids } = this.surroundings;
    for (const { verbatim = "" } of handlers)
      for (const word of wordsOf(verbatim)) this.pins.result.words.add(word);
    for (const node of handlers.flatMap(outerNamesIn).filter(({ binding }) => !binding.dynamic)) {
      const { name } = node.binding;
      const declared = isModule ? undefined : top.get(name);
      const binding = declared?.binding ?? freeBinding(free, name);
      node.binding = binding;
      if (declared) this.pins.result.exposed.add(binding);
      if (mayBeInScope(name, flow) || (declared && ids.has(name))) {
        node.binding = dynamicCopyOf(binding);
        this.pins.changed = true;
        this.pins.exposeName(name);
        if (node.type === "Store") this.pins.pin(binding);
      } else if (declared || node.type === "Store")
        this.pins.pin(binding, declared && !declared.isVar ? "variable" : "window");
      else this.pins.exposeProperty(name, "followed");
    }
  }

  private noteLostGlobals(): void {
    const { top, free } = this.input.resolved;
    const globals = [...top.values()].flatMap(({ binding, isVar }) => (isVar ? binding : []));
    for (const { name, shared, followed } of [...globals, ...free.values()])
      if (shared && !followed) this.surroundings.lostGlobals.add(name);
  }

  /** Assigning to a constant throws or is ignored, and deleting a variable fails. Such a variable is left as it is. */
  private pinConstants(): void {
    for (const { binding, kind, writes } of this.scopes.variables.values()) {
      const isConstant = kind === "const" || kind === "self" || kind.endsWith("using");
      if ((isConstant && writes.length > 1) || kind.endsWith("using")) binding.shared = true;
      if (writes.some((store) => this.scopes.parentOf(store)?.type === "Delete")) this.pins.pin(binding);
    }
  }

  private applyFlow(flow: Flow): void {
    const { findings, hosts, survey, world } = flow;
    const window = hosts.get("window");
    for (const key of survey.ownKeys) this.surroundings.ownKeys.add(key);
    for (const [key, { isPresent }] of window?.fields ?? [])
      if (isPresent) this.surroundings.madeGlobals.add(key);
    Object.assign(this.pins.result, { handlesErrors: findings.handlesErrors, hasTraps: world.accessTraps });
    this.bindHandlers(flow);
    this.sinks.read(flow);
    for (const [key, cause] of findings.exports) {
      this.pins.cause = cause;
      this.pins.exposeProperty(key, "lost");
    }
    for (const [key, cause] of findings.windowKeys) {
      this.pins.cause = cause;
      this.pins.exposeProperty(key, "followed");
    }
    const globals = new Set(this.pins.globalNames);
    for (const [key, cause] of [
      ...findings.unsureWindowKeys,
      ...(window?.escaped ? findings.foreignKeys : []),
    ]) {
      this.pins.cause = findings.unsureWindowKeys.has(key) ? cause : window?.escaped;
      if (key.length <= 2 || globals.has(key)) this.pins.exposeProperty(key, "lost");
    }
    this.pins.cause = findings.windowIsListed;
    if (this.pins.cause) this.pins.exposeByKey(ANY_TEXT);
    new FunctionKeeper(this.input, this.pins).keep(flow);
  }
}
