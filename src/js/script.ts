import type { Needs } from "../packers/packer.ts";
import type { Host } from "../program/host.ts";
import type { RewriteSettings } from "../program/optimised.ts";
import type { Program } from "../program/program.ts";
import { type Exposure, expose } from "./analysis/exposure.ts";
import { readHandler } from "./analysis/handlers.ts";
import { type Surroundings, surroundingsOf } from "./analysis/surroundings.ts";
import { MemberUses } from "./analysis/uses/members.ts";
import { isHostName } from "./analysis/window-names.ts";
import type { Draft } from "./draft.ts";
import { losesDirective, textAsGiven } from "./prepare/as-given.ts";
import { assignLibraryCalls } from "./prepare/library-calls.ts";
import { confineBlockFunctions, replaceTopThis, wrapModule } from "./prepare/modules.ts";
import { makeRealGlobals, needsOf } from "./prepare/needs.ts";
import { keepStrictParts } from "./prepare/strict-parts.ts";
import { dropRedeclarations } from "./prepare/vars.ts";
import type { Rewrite } from "./rewrites/rewrite.ts";
import * as make from "./syntax/make.ts";
import { type Parsed, parse } from "./syntax/parse.ts";
import { resolve } from "./syntax/resolve.ts";
import { Sites } from "./syntax/sites.ts";
import type * as T from "./syntax/tree.ts";
import { rewriteExpressions, walk } from "./syntax/walk.ts";

/** A program made ready for rewriting: a classic script, in which every name that matters is pinned. */
export interface Script {
  readonly root: T.FunctionNode;
  readonly host: Host;
  readonly settings: RewriteSettings;
  readonly surroundings: Surroundings;
  readonly exposure: Exposure;
  /** What it does with the browser's objects. Holds until the tree is next analysed. */
  readonly uses: MemberUses;

  readonly free: Map<string, T.Binding>;
  readonly sites: Sites;
  readonly functions: Parsed["functions"];
  /** What it needs of a packer, whatever names its variables get. */
  readonly needs: Needs;
  /** The text to pack under `--no-rewrite`, and what that needs. `offset` is where the program's code starts in it. */
  readonly asGiven: { text: string; offset: number; length: number; needs: Needs };
  /** For tests: applies each rewrite in the draft's stead, and can look at the tree before and after. */
  readonly supervise?: (rewrite: Rewrite, draft: Draft) => void;
}

export function readScript(program: Program, host: Host, settings: RewriteSettings): Script {
  const { root, functions } = parse(program.code, program.kind);
  const sites = new Sites(root, program.code, functions);
  if (program.values) putValues(root, program.values);
  const resolved = resolve(root, program.kind);
  const isModule = program.kind === "module";
  const inPage = [...new Set(program.page?.handlers)].map((code) => ({ code, handler: readHandler(code) }));
  const outsideCode = [...settings.keep, ...inPage.flatMap(({ code, handler }) => (handler ? [] : code))];
  const surroundings = surroundingsOf({
    globals: host.globals,
    isModule,
    hasOutsideCode: outsideCode.length > 0,
    handlers: inPage.flatMap(({ handler }) => handler ?? []),
    ids: new Set(program.page?.ids),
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
    outsideCode,
    library: host.library,
    sourceOf: ({ at }) => program.code.slice(at, ends.get(at)).trimStart(),
  });
  const uses = new MemberUses(root, flow, surroundings);
  const needsStrict = isModule && keepStrictParts(root, host, exposure);
  const { markup = "", markupAfter = "" } = program.page ?? {};
  const needs = needsOf(uses, resolved, exposure, host, markup + markupAfter);
  const asGiven = textAsGiven(program, root, resolved, exposure, host, needs, usesTopThis || needsStrict);
  if (host.library) assignLibraryCalls(root, resolved, exposure, host.library);
  if (host.runs === "once") needs.ownScript = makeRealGlobals(root, resolved, exposure, reliedOn(host));
  if (isModule) confineBlockFunctions(root);
  dropRedeclarations(root);
  const takesHostName = ({ binding }: { binding: T.Binding }): boolean =>
    binding.named && !exposure.exposed.has(binding) && isHostName(binding.name, host);
  if (
    root.isAsync ||
    losesDirective(root, host) ||
    // Code that is compiled as the program runs would see the top level of a script.
    (isModule && surroundings.anyName) ||
    (isModule && [...resolved.top.values()].some(takesHostName))
  )
    wrapModule(root, resolved, exposure);
  return {
    root,
    host,
    settings,
    surroundings,
    exposure,
    uses,
    free: resolved.free,
    sites,
    functions,
    needs,
    asGiven,
  };
}

/** For questions about a program that isn't being compiled yet. */
export function usesIn(program: Program, host: Host, keep: string[] = []): MemberUses {
  return readScript(program, host, { rewrite: false, keep, allow: [], disable: [] }).uses;
}

/** The host with only the globals that rewrites rely on. A program's own may take the place of any other. */
function reliedOn(host: Host): Host {
  const known = Object.entries(host.globals).filter(([, holds]) => holds !== "unknown");
  return { ...host, globals: Object.fromEntries(known) };
}

/** The values that the search chose for the numbers at these offsets, each with or without a minus sign. */
function putValues(root: T.FunctionNode, values: Record<number, number>): void {
  rewriteExpressions(root, ({ type, at }) =>
    (type === "Literal" || type === "Unary") && at in values ? make.literal(values[at], at) : undefined,
  );
}
