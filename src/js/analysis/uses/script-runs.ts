// What each of a page's scripts may do before the browser goes on to the next.
import type { Host } from "../../../program/host.ts";
import { type ClassicScript, followScripts } from "../../prepare/page-scripts.ts";
import type { Resolved } from "../../syntax/resolve.ts";
import type * as T from "../../syntax/tree.ts";
import { eachChild, walk } from "../../syntax/walk.ts";
import { isSubtype } from "../host/interfaces.ts";
import type { Exposure } from "../pins.ts";
import { mayBe, wordsOf } from "../texts.ts";
import type { Thing } from "../thing.ts";
import * as V from "../value.ts";
import { argumentsIn, calleeOf, heldBy, type MemberUses, textsAt } from "./members.ts";

/** A script's own run, with all that it calls and the microtasks that follow it. */
export class ScriptRun {
  /** The globals that it may read or ask the type of, and those that it may assign. */
  readonly reads = new Set<string>();
  readonly writes = new Set<string>();
  /** The keys that it may use on the window, and those that it may test the window for. */
  readonly keys = new Set<string>();
  readonly tests = new Set<string>();
  /** It may run code that could name anything. */
  anyName = false;
  /** It may leave a microtask, or markup for the parser. */
  leavesWork = false;
  /** It may end in an error that the source or the markup shows, or in any error if the page listens for them. */
  throws = false;
  /** It may look at the page or change it. */
  touchesPage = false;
  /** It may ask which script is running. */
  findsItself = false;
}

export interface ScriptSetting {
  host: Host;
  ids: string[];
  /** The page has handlers in its markup. */
  hasHandlers: boolean;
  /** Code that we can't see runs beside the scripts, and uses these names. */
  outside: string[] | undefined;
  /** Any operation counts as one that may throw. */
  expectsErrors?: boolean;
}

export interface PlacedScript extends ClassicScript {
  /** The tags, `#ids` and `.classes` of the elements that are there when it runs. Missing where that is all of the page's. */
  parsed?: ReadonlySet<string>;
}

export interface ScriptRuns {
  runs: ScriptRun[];
  /** At any time, the scripts may look at a function's text, or at globals by names that they compute. */
  reflects: boolean;
}

/** The members that have a function called in a microtask. */
const QUEUES = /^(?:promise\.(?:then|catch|finally)|Window\.queueMicrotask|MutationObserver\.observe)$/;
/** The methods that fire an event, or settle one of the browser's promises, before they return. */
const FIRES =
  /^(?:dispatchEvent|click|focus|blur|execCommand|abort|define|close|show(?:Modal|Popover)?|reset|requestSubmit|(?:check|report)Validity|reportError)$/;

/** The ways to look elements up, with what makes a selector of the argument. */
const LOOK_UPS = new Map([
  ["getElementById", "#"],
  ["getElementsByClassName", "."],
  ["getElementsByTagName", ""],
  ["querySelector", ""],
]);

/** Each script is followed as if those before it had run. */
export function runsOf(scripts: PlacedScript[], setting: ScriptSetting): ScriptRuns {
  const followed = followScripts(scripts, { ids: setting.ids }, setting.host, setting.outside);
  const { root, resolved, exposure, uses, ends } = followed;
  const follower = new Follower(root, resolved, exposure, uses, setting);
  const statementsOf = (index: number): T.Node[] =>
    root.body.body.filter(({ at }) => ends.findIndex((end) => at < end) === index);
  return {
    runs: ends.map((end, index) => follower.follow(statementsOf(index), end, scripts[index].parsed)),
    reflects: exposure.anyGlobal || uses.flow.findings.inspected.size > 0,
  };
}

const functionsIn = ({ things }: V.Value): T.FunctionNode[] => things.flatMap(({ code }) => code?.node ?? []);

/** Takes the scripts in turn. */
class Follower {
  private readonly resolved: Resolved;
  private readonly exposure: Exposure;
  private readonly uses: MemberUses;
  private readonly setting: ScriptSetting;
  /** By id. */
  private readonly functions: T.FunctionNode[] = [];
  /** The functions that unknown code may hold. Others that `escape` are only listeners. */
  private readonly lost: Set<T.FunctionNode>;
  /** What the scripts so far have asked to be run in a microtask. */
  private readonly waiting = new Set<T.FunctionNode>();
  private observes = false;
  private listensForErrors: boolean;

  private run = new ScriptRun();
  private end = 0;
  private parsed: PlacedScript["parsed"];
  /** The functions that the script runs, each with whether all that it throws is caught. */
  private entered = new Map<T.FunctionNode, boolean>();
  private settles = false;

  constructor(
    root: T.FunctionNode,
    resolved: Resolved,
    exposure: Exposure,
    uses: MemberUses,
    setting: ScriptSetting,
  ) {
    this.resolved = resolved;
    this.exposure = exposure;
    this.uses = uses;
    this.setting = setting;
    this.listensForErrors = setting.expectsErrors === true;
    walk(root, (node) => {
      if (node.type === "Function") this.functions[node.id] = node;
    });
    this.lost = new Set(uses.flow.things.flatMap(({ escaped, code }) => (escaped && code?.node) || []));
  }

  follow(statements: T.Node[], end: number, parsed: PlacedScript["parsed"]): ScriptRun {
    const run = new ScriptRun();
    Object.assign(this, { run, end, parsed, entered: new Map(), settles: false });
    for (const statement of statements) this.visit(statement, false);
    run.leavesWork ||= (this.settles && this.waiting.size > 0) || (this.observes && run.touchesPage);
    if (run.leavesWork) for (const waiter of this.waiting) this.enter(waiter, true);
    return run;
  }

  private enter(node: T.FunctionNode, isCaught: boolean): void {
    const known = this.entered.get(node);
    // A later script's function doesn't exist yet.
    if (node.form === "program" || node.at >= this.end || known === false || known === isCaught) return;
    this.entered.set(node, isCaught);
    for (const part of [...node.params, node.body]) this.visit(part, isCaught || node.isAsync, node);
  }

  private visit(node: T.Node, isCaught: boolean, owner?: T.FunctionNode): void {
    if (node.type === "Function" || (node.type === "Declare" && node.kind === "function")) return;
    const catches = (child: T.Node): boolean => node.type === "Try" && !!node.handler && child === node.body;
    eachChild(node, (child) => this.visit(child, isCaught || catches(child), owner));
    const act = "act" in node ? node.act : undefined;
    if (!act && heldBy(node.type === "Exit" && node.value ? node.value : node) === V.NOTHING) {
      if (node.type !== "Pause" || !node.value?.holds) return;
    }
    this.noteNames(node);
    this.notePage(node);
    this.noteWork(node, owner);
    this.run.throws ||= !isCaught && this.mayThrow(node);
    for (const id of act?.calls ?? []) this.enter(this.functions[id], isCaught);
    if (act?.foreign) for (const callback of this.calledBack(node)) this.enter(callback, isCaught);
  }

  /** The names that a member's key may be, if the object may be of this type. */
  private keysOn(type: string, object: V.Value, key: V.Value): readonly string[] {
    const isOf = (thing: Thing): boolean => thing.kind === "host" && isSubtype(thing.type, type);
    const isLost = [...this.uses.flow.hosts.values()].some((thing) => thing.escaped && isOf(thing));
    const mayBeOf = object.things.some(isOf) || (object.kinds & V.FOREIGN && (isLost || type !== "window"));
    return mayBeOf ? this.uses.namesIn(key.texts) : [];
  }

  private noteNames(node: T.Node): void {
    const { run } = this;
    const note = (names: Set<string>, object: T.Node, key: V.Value): void => {
      if (key.kinds & V.STRING)
        for (const name of this.keysOn("window", heldBy(object), key)) names.add(name);
    };
    if (node.type === "Name" || node.type === "Store") {
      const { name, free } = node.binding;
      if (free || this.resolved.top.get(name)?.binding === node.binding)
        (node.type === "Name" ? run.reads : run.writes).add(name);
    } else if (node.type === "Member") note(run.keys, node.object, heldBy(node.key));
    else if (node.type === "Binary" && node.operator === "in") note(run.tests, node.right, heldBy(node.left));
    else if (node.type === "ObjectPattern") {
      for (const part of node.members) if (part.type !== "Rest") note(run.keys, node, heldBy(part.key));
    } else if (node.type === "Call" && heldBy(node.callee).things.some(isReflection)) {
      const object =
        node.args.length > 1 || node.callee.type !== "Member" ? node.args[0] : node.callee.object;
      for (const given of object ? node.args.map(heldBy) : []) {
        note(run.tests, object, given);
        for (const key of given.things.flatMap(({ kind, fields }) =>
          kind === "host" ? [] : [...fields.keys()],
        ))
          note(run.tests, object, V.ofConstant(key));
      }
    }
    const { findings, sources } = this.uses.flow;
    for (const { kind, texts } of findings.sinks.get(node) ?? []) {
      run.anyName ||= kind === "script" || (kind === "compiled" && !texts.exact);
      if (kind === "compiled" || (kind === "markup" && this.writesMarkup(node)))
        for (const word of sources.wholesOrPieces(texts).flatMap(wordsOf)) run.reads.add(word);
    }
  }

  private writesMarkup(node: T.Node): boolean {
    const callee = node.type === "Call" || node.type === "Template" ? calleeOf(node) : undefined;
    return (
      !!callee && heldBy(callee).things.some(({ member }) => /^Document\.write/.test(member?.name ?? ""))
    );
  }

  private notePage(node: T.Node): void {
    const { run } = this;
    const { kinds, things } = heldBy(node);
    run.touchesPage ||=
      ("act" in node && node.act?.foreign === true) ||
      (kinds & V.FOREIGN) !== 0 ||
      things.some(({ kind, type }) => kind === "host" && isSubtype(type, "Node"));
    if (node.type === "Member") {
      const keys = this.keysOn("Document", heldBy(node.object), heldBy(node.key));
      run.findsItself ||= keys.includes("currentScript") || keys.includes("scripts");
    }
    this.listensForErrors ||= run.writes.has("onerror") || run.keys.has("onerror") || addsErrorListener(node);
  }

  private noteWork(node: T.Node, owner: T.FunctionNode | undefined): void {
    const { run, waiting } = this;
    const { things } = heldBy(node);
    const awaits =
      (node.type === "Pause" && node.word === "await") || (node.type === "ForEach" && node.isAwait);
    if (awaits && owner) waiting.add(owner);
    run.leavesWork ||= awaits || run.anyName || this.writesMarkup(node);
    this.settles ||= things.some(({ takes }) => takes);

    const queue = things.find(({ member }) => member && QUEUES.test(member.name))?.member;
    // The language itself calls the `then` of what a promise is resolved with.
    const hasThenable = things.some(({ kind }) => kind === "promise") && this.uses.flow.isOwnKey("then");
    if (!queue && !hasThenable) return;
    run.leavesWork = true;
    this.observes ||= queue?.key === "observe";
    const call = this.uses.parents.get(node);
    const given = call?.type === "Call" && call.callee === node ? call.args.map(heldBy) : undefined;
    const isPlain = ({ kinds, things }: V.Value): boolean =>
      !(kinds & V.FOREIGN) && !things.some(({ bound }) => bound);
    const callbacks =
      queue && !this.observes && given?.every(isPlain)
        ? given.flatMap(functionsIn)
        : this.functions.filter(({ usage }) => usage?.scheduled || usage?.escapes);
    for (const callback of callbacks) waiting.add(callback);
  }

  private mayThrow(node: T.Node): boolean {
    if (node.type === "Exit") return node.word === "throw";
    const act = "act" in node ? node.act : undefined;
    if (this.listensForErrors && (node.type === "Member" || node.type === "Call")) return true;
    if (node.type === "Call" && (this.missesElement(node) || callsOptional(node))) return true;
    if (node.type === "Member" && (this.missesBody(node) || usesMissingText(node))) return true;
    // Of members, those that lay the page out count as failing too.
    if (node.type === "Member") return !!act?.fails && V.isOnly(heldBy(node.object), V.NULLISH);
    if (!act?.fails || node.type !== "Name") return !!act?.fails;
    const { madeGlobals, ids, hasOutsideCode } = this.uses.surroundings;
    const { words, anyGlobal } = this.exposure;
    const { name, dynamic } = node.binding;
    const isMade = ids.has(name) ? (this.parsed?.has(`#${name}`) ?? true) : words.has(name);
    const mayBeMade = isMade || madeGlobals.has(name);
    return this.listensForErrors || !(mayBeMade || dynamic || anyGlobal || hasOutsideCode);
  }

  /** Whether it looks up an element that isn't there yet, or that nothing makes, which is how a leftover script comes to fail. */
  private missesElement(call: T.Call): boolean {
    const keys = heldBy(call.callee).things.map(({ member }) => member?.key ?? "");
    const prefix = keys.map((key) => LOOK_UPS.get(key)).find((one) => one !== undefined);
    const texts = prefix === undefined || !call.args[0] ? [] : (heldBy(call.args[0]).texts.exact ?? []);
    const names = texts.flatMap((text) => (prefix + text).match(/[#.]?[\w-]+/g) ?? []);
    const isThere = (name: string): boolean => {
      const id = name.startsWith("#") ? name.slice(1) : undefined;
      const isInMarkup = id !== undefined && this.setting.ids.includes(id);
      if (this.parsed?.has(name)) return true;
      // An id that the markup lacks may be one that the program gives.
      if (id !== undefined && !isInMarkup) return this.exposure.words.has(id);
      return !this.parsed;
    };
    return !names.every(isThere);
  }

  private missesBody({ object, key }: T.Member): boolean {
    return (
      this.parsed?.has("body") === false &&
      this.keysOn("Document", heldBy(object), heldBy(key)).includes("body")
    );
  }

  /** The program's functions that an operation may run by way of code that we can't see. */
  private calledBack(node: T.Node): T.FunctionNode[] {
    const { run, setting } = this;
    const call = node.type === "Call" || node.type === "Template" ? node : undefined;
    const callee = call && calleeOf(call);
    const { kinds, things } = callee ? heldBy(callee) : V.NOTHING;
    const isBrowsers = callee ? !(kinds & V.FOREIGN) : node.type === "Member" || node.type === "Store";
    const isUnknown = !isBrowsers || this.uses.flow.world.accessTraps;
    const keys = callee?.type === "Member" ? this.uses.namesIn(heldBy(callee.key).texts) : [];
    const fires = [...keys, ...things.map(({ member }) => member?.key ?? "")].some((key) => FIRES.test(key));
    const runsOutside = isUnknown && setting.outside !== undefined;
    this.settles ||= fires || isUnknown;
    run.anyName ||= (fires && setting.hasHandlers) || (runsOutside && this.uses.surroundings.anyName);
    run.leavesWork ||= runsOutside || run.anyName;
    return [
      ...(call ? argumentsIn(call).flatMap((argument) => functionsIn(heldBy(argument))) : []),
      ...(isUnknown ? this.lost : []),
      ...(fires || runsOutside ? this.functions.filter(({ usage }) => usage?.escapes) : []),
    ];
  }
}

/** Whether it calls a member that some browser lacks. */
const callsOptional = ({ callee, optional }: T.Call): boolean =>
  !optional && heldBy(callee).things.some(({ member }) => member?.isOptional);

/** Whether it uses a string that the browser may not have, such as a stored item. */
function usesMissingText({ object, optional }: T.Member): boolean {
  const { kinds } = heldBy(object);
  return !optional && (kinds & (V.STRING | V.NULL | V.FOREIGN)) === (V.STRING | V.NULL);
}

const isReflection = ({ member }: Thing): boolean => /^(?:[oO]bject|Reflect)$/.test(member?.owner ?? "");

function addsErrorListener(node: T.Node): boolean {
  if (node.type !== "Call") return false;
  const { callee } = node;
  const adds = heldBy(callee).things.some(({ member }) => member?.key === "addEventListener");
  const isOnWindow =
    callee.type !== "Member" || heldBy(callee.object).things.some(({ type }) => type === "window");
  const use = { types: [], isForeign: false, key: V.NOTHING.texts, call: node };
  return adds && isOnWindow && mayBe(textsAt(use, 0), "error");
}
