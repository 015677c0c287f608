import type { Needs, PageElement, ReadPage } from "../packers/packer.ts";
import type { Host } from "../program/host.ts";
import type { RewriteSettings } from "../program/optimised.ts";
import type { Program } from "../program/program.ts";
import { Scopes } from "./analysis/scopes.ts";
import type { MemberUses } from "./analysis/uses/members.ts";
import { mayReplaceBody } from "./analysis/uses/page-changes.ts";
import { PageUses } from "./analysis/uses/page-uses.ts";
import { hidesItsPosition, viewOf } from "./analysis/uses/page-view.ts";
import { isHostName } from "./analysis/window-names.ts";
import type { Draft } from "./draft.ts";
import { type Analysed, analyse } from "./prepare/analyse.ts";
import { losesDirective, textAsGiven } from "./prepare/as-given.ts";
import { assignLibraryCalls } from "./prepare/library-calls.ts";
import { confineBlockFunctions, wrapModule } from "./prepare/modules.ts";
import { mayMove, topVariables } from "./prepare/movable.ts";
import { makeRealGlobals, needsOf } from "./prepare/needs.ts";
import { keepStrictParts } from "./prepare/strict-parts.ts";
import { TIMER_STRINGS } from "./prepare/timer-strings.ts";
import { dropRedeclarations } from "./prepare/vars.ts";
import type { Rewrite } from "./rewrites/rewrite.ts";
import type * as T from "./syntax/tree.ts";

/** A program made ready for rewriting: a classic script, in which every name that matters is pinned. */
export interface Script extends Readonly<Omit<Analysed, "resolved" | "timers" | "usesTopThis">> {
  readonly settings: RewriteSettings;
  readonly free: Map<string, T.Binding>;
  /** Its text may come to stand in an attribute. */
  readonly mayBeAttribute: boolean;
  /** It uses `document.body`, which stays the element that the host has a global for. */
  readonly bodyStays: boolean;
  readonly elements: PageElement[];
  /** What it needs of a packer, whatever names its variables get. */
  readonly needs: Needs;
  /** The text to pack under `--no-rewrite`, and what that needs. `offset` is where the program's code starts in it. */
  readonly asGiven: { text: string; offset: number; length: number; needs: Needs };
  /** For tests: applies each rewrite in the draft's stead, and can look at the tree before and after. */
  readonly supervise?: (rewrite: Rewrite, draft: Draft) => void;
}

/** `adjust` may change the tree once its names are resolved. */
export function readScript(
  program: Program,
  given: Host,
  settings: RewriteSettings,
  adjust?: (root: T.FunctionNode) => void,
): Script {
  const analysed = analyse(program, given, settings, adjust);
  const { root, host, resolved, surroundings, exposure, uses, handlerScope, usesTopThis } = analysed;
  const { isModule } = surroundings;
  const needsStrict = isModule && keepStrictParts(root, host, exposure);
  const needs = needsOf(uses, resolved, exposure, host);
  const positions = (program.page as ReadPage | undefined)?.needs?.positions;
  const hasPositions = given.takesPages === true && (positions === undefined || positions.length > 0);
  if (hasPositions) needs.isMovable = mayMove(analysed, new Scopes(root));
  if (given.takesPages && !program.page) {
    // A script entry stands alone in an empty page.
    const view = viewOf(new PageUses(uses, { hasOutsideCode: settings.keep.length > 0 }));
    needs.deferred = view.parsing && isModule ? "module" : undefined;
    needs.encoding = view.encoding;
    needs.isMovable &&= hidesItsPosition(view);
  }
  const asksForBody =
    Object.values(host.globals).includes("body") && uses.of("Document", ["body"]).length > 0;
  const bodyStays = asksForBody && !mayReplaceBody(uses);
  if (program.closesFrame) needs.closesFrame = true;
  const asGiven = textAsGiven(program, analysed, needs, usesTopThis || needsStrict);
  if (host.library) assignLibraryCalls(root, resolved, exposure, host.library);
  if (host.runs === "once") needs.ownScript = makeRealGlobals(root, resolved, exposure, reliedOn(host));
  if (isModule) confineBlockFunctions(root);
  dropRedeclarations(root);
  const takesHostName = ({ binding }: { binding: T.Binding }): boolean =>
    binding.named && !exposure.exposed.has(binding) && isHostName(binding.name, host);
  if (
    root.isAsync ||
    losesDirective(root, host, handlerScope) ||
    // Code that is compiled as the program runs would see the top level of a script.
    (isModule && surroundings.anyName) ||
    (isModule && [...resolved.top.values()].some(takesHostName))
  )
    wrapModule(root, resolved, exposure);
  root.useStrict ||= host.thread?.isModule === true;
  needs.isMovable &&= !topVariables(new Scopes(root), root).some(({ binding }) => binding.named);
  const elements = program.page?.elements ?? [];
  const mayBeAttribute = handlerScope !== undefined || needs.isMovable === true;
  return { ...analysed, settings, free: resolved.free, needs, asGiven, mayBeAttribute, elements, bodyStays };
}

/** For questions about a program that isn't being compiled yet. */
export function usesIn(program: Program, host: Host, keep: string[] = []): MemberUses {
  return readScript(program, host, { rewrite: false, keep, allow: [], disable: [TIMER_STRINGS] }).uses;
}

/** The host with only the globals that rewrites rely on. A program's own may take the place of any other. */
function reliedOn(host: Host): Host {
  const known = Object.entries(host.globals).filter(([, holds]) => holds !== "unknown");
  return { ...host, globals: Object.fromEntries(known) };
}
