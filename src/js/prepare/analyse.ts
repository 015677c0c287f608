// The first analysis of a program. It starts from hopeful guesses, and reads the program again where one proves wrong.
import type { Host } from "../../program/host.ts";
import type { RewriteSettings } from "../../program/optimised.ts";
import type { Program } from "../../program/program.ts";
import { expose } from "../analysis/exposure.ts";
import { controlNames } from "../analysis/form-controls.ts";
import { readHandler } from "../analysis/handlers.ts";
import type { Exposure } from "../analysis/pins.ts";
import { type Surroundings, surroundingsOf } from "../analysis/surroundings.ts";
import { addedToNodes, mayRestart } from "../analysis/uses/handler-uses.ts";
import { MemberUses } from "../analysis/uses/members.ts";
import { isWindowName } from "../analysis/window-names.ts";
import * as make from "../syntax/make.ts";
import { type Parsed, parse, parseEdited } from "../syntax/parse.ts";
import { type Resolved, resolve } from "../syntax/resolve.ts";
import { Sites } from "../syntax/sites.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteExpressions, walk } from "../syntax/walk.ts";
import { fixFrameHead, hostOfClosedFrame } from "./closed-frame.ts";
import { replaceTopThis } from "./modules.ts";
import { openTimerStrings, TIMER_STRINGS, wronglyOpened } from "./timer-strings.ts";

export interface Analysed extends Parsed {
  host: Host;
  sites: Sites;
  resolved: Resolved;
  surroundings: Surroundings;
  exposure: Exposure;
  /** What it does with the browser's objects. Holds until the tree is next analysed. */
  uses: MemberUses;
  /** For a handler's code: the names that it may find before the globals. */
  handlerScope?: ReadonlySet<string>;
  /** The timers whose strings are now functions. */
  timers: T.Call[];
  usesTopThis: boolean;
}

interface Guesses {
  /** The offsets of the timers' strings that have to stay so. */
  keptStrings: Set<number>;
  /** The properties that a handler's code adds to nodes, and whether those may have any name. */
  added: Set<string>;
  addsAny: boolean;
  /** A handler that starts the page may run again. */
  restarts: boolean;
}

/** `adjust` may change the tree once its names are resolved. */
export function analyse(
  program: Program,
  host: Host,
  settings: RewriteSettings,
  adjust?: (root: T.FunctionNode) => void,
): Analysed {
  const guesses: Guesses = { keptStrings: new Set(), added: new Set(), addsAny: false, restarts: false };
  const counted = (): number =>
    guesses.keptStrings.size + guesses.added.size + Number(guesses.addsAny) + Number(guesses.restarts);
  while (true) {
    const analysed = analyseWith(program, host, settings, guesses, adjust);
    const { root, timers, handlerScope, uses, resolved } = analysed;
    const before = counted();
    for (const at of wronglyOpened(root, timers, handlerScope)) guesses.keptStrings.add(at);
    // Those strings' words are not known yet, and may spoil what else is.
    if (counted() === before && handlerScope) {
      const added = addedToNodes(uses);
      guesses.addsAny ||= added === "any";
      for (const name of added === "any" ? resolved.free.keys() : added) guesses.added.add(name);
      guesses.restarts ||= analysed.host.runs === "once" && mayRestart(uses);
    }
    if (counted() === before) return analysed;
  }
}

function hostFor({ closesFrame, page }: Program, host: Host, { restarts }: Guesses): Host {
  if (closesFrame) return hostOfClosedFrame(host);
  return page?.handler && (restarts || !page.handler.startsPage) ? { ...host, runs: "frame" } : host;
}

function analyseWith(
  program: Program,
  given: Host,
  settings: RewriteSettings,
  guesses: Guesses,
  adjust?: (root: T.FunctionNode) => void,
): Analysed {
  const { code, kind, page } = program;
  const host = hostFor(program, given, guesses);
  const { root, functions } = program.edits?.length
    ? parseEdited(code, kind, program.edits)
    : parse(code, kind);
  const isModule = kind === "module";
  root.useStrict ||= host.thread?.isModule === true;
  // A dweet's `t` is a parameter, and a module is strict.
  const keepsStrings = given.runs === "frame" || isModule || settings.disable.includes(TIMER_STRINGS);
  const timers = keepsStrings ? [] : openTimerStrings(root, guesses.keptStrings);
  const sites = new Sites(root, code, functions);
  if (program.values) putValues(root, program.values);
  const handlerScope = page?.handler && new Set([...page.handler.scope, ...guesses.added]);
  const resolved = resolve(root, kind, handlerScope);
  adjust?.(root);
  // What a handler declares is its own.
  if (handlerScope) resolved.top.clear();
  if (program.closesFrame) fixFrameHead(root);
  const inPage = [...new Set(page?.handlers)].map((text) => ({ text, handler: readHandler(text) }));
  const unread = inPage.flatMap(({ text, handler }) => (handler ? [] : text));
  // A script that a worker loads may do all that `eval` can.
  const loaded = host.thread && code.includes("importScripts") ? ["eval"] : [];
  const outsideCode = [...settings.keep, ...unread, ...guesses.added, ...loaded];
  const surroundings = surroundingsOf({
    globals: host.globals,
    isModule,
    mayLack: (name) => host.thread?.has.includes(name) === false && isWindowName(name),
    isHandler: handlerScope !== undefined,
    hasOutsideCode: outsideCode.length > 0,
    handlers: inPage.flatMap(({ handler }) => handler ?? []),
    controls: controlNames(root, page?.texts ?? []),
    page: { texts: page?.texts ?? [], handlers: inPage.map(({ text }) => ` onclick=${text}`) },
    ids: new Set(page?.ids),
  });
  const ends = new Map(functions.map(({ start, end }) => [start, end]));
  const usesTopThis = isModule && replaceTopThis(root);
  walk(root, (node) => {
    if (node.type === "Function" && node !== root && program.hot.includes(node.at)) node.hot = true;
  });
  const { flow, ...exposure } = expose({
    root,
    resolved,
    surroundings,
    outsideCode: program.closesFrame ? [...outsideCode, "u"] : outsideCode,
    library: host.library,
    sourceOf: ({ at }) => code.slice(at, ends.get(at)).trimStart(),
  });
  // A node could then hide any global that we made.
  exposure.anyGlobal ||= guesses.addsAny;
  const uses = new MemberUses(root, flow, surroundings);
  return {
    root,
    functions,
    host,
    sites,
    resolved,
    surroundings,
    exposure,
    uses,
    handlerScope,
    timers,
    usesTopThis,
  };
}

/** The values that the search chose for the numbers at these offsets, each with or without a minus sign. */
function putValues(root: T.FunctionNode, values: Record<number, number>): void {
  rewriteExpressions(root, ({ type, at }) =>
    (type === "Literal" || type === "Unary") && at in values ? make.literal(values[at], at) : undefined,
  );
}
