import { hasLiveRange, Liveness } from "../../src/js/analysis/liveness.ts";
import { Scopes } from "../../src/js/analysis/scopes.ts";
import type { Draft } from "../../src/js/draft.ts";
import { rewrite } from "../../src/js/pipeline.ts";
import type { Rewrite } from "../../src/js/rewrites/rewrite.ts";
import type * as T from "../../src/js/syntax/tree.ts";
import { contains, storesOf, walk } from "../../src/js/syntax/walk.ts";
import type { Check } from "./failure.ts";
import { scriptFor } from "./recipe.ts";

/** After each rewrite, the tree has to be one that the next can rely on. */
export const checkInvariants: Check = (program, _expected, recipe) => {
  const supervisor = new Supervisor();
  rewrite({ ...scriptFor(program, recipe), supervise: supervisor.supervise }, recipe.decisions);
  return supervisor.broken === undefined ? undefined : { difference: `invariant: ${supervisor.broken}` };
};

/** Watches the rewrites of one draft. */
export class Supervisor {
  /** Tells of the first rewrite that broke a rule. */
  broken: string | undefined;
  private contents: unknown[] | undefined;

  readonly supervise = (one: Rewrite, draft: Draft): void => {
    const { root, changes } = draft;
    const before = this.contents ?? contentsOf(root);
    one.apply(draft);
    if (this.broken) return;
    const after = contentsOf(root);
    this.contents = after;
    if (after.length === before.length && after.every((item, index) => Object.is(item, before[index])))
      return;
    const fault = draft.changes === changes ? "changed the tree without saying so" : faultIn(root);
    if (fault) this.broken = `${one.name} ${fault}`;
  };
}

/** What an analysis leaves on a node is no change. */
const ANALYSED = new Set(["holds", "act", "usage", "id"]);

/** Each field of each node, with its children by identity. */
function contentsOf(root: T.Node): unknown[] {
  const contents: unknown[] = [];
  walk(root, (node) => {
    for (const key in node) {
      const value: unknown = node[key as keyof T.Node];
      if (Array.isArray(value)) contents.push(key, ...value);
      else if (value !== undefined && !ANALYSED.has(key)) contents.push(value);
    }
  });
  return contents;
}

function faultIn(root: T.FunctionNode): string | undefined {
  // The parents in `Scopes` mean nothing until it is known to be a tree.
  const fault = sharedNode(root) ?? secondDeclaration(root);
  if (fault) return fault;
  const scopes = new Scopes(root);
  return strayUse(scopes) ?? earlyRead(scopes);
}

function sharedNode(root: T.Node): string | undefined {
  const seen = new Set<T.Node>();
  let shared: T.Node | undefined;
  walk(root, (node) => {
    if (seen.has(node)) shared ??= node;
    seen.add(node);
    return !shared;
  });
  return shared && `left one ${shared.type} in two places`;
}

function declaredBy(node: T.Node): T.Binding[] {
  const bindingsOf = (...targets: (T.Target | undefined)[]): T.Binding[] =>
    targets.flatMap((target) => (target ? storesOf(target) : [])).map(({ binding }) => binding);
  switch (node.type) {
    case "Block":
      return node.slots;
    case "Function":
      return bindingsOf(node.self, ...node.params);
    case "Class":
      return bindingsOf(node.self);
    case "Catch":
      return bindingsOf(node.param);
    case "Declare":
    case "ForEach":
      return node.kind ? bindingsOf(node.target) : [];
    default:
      return [];
  }
}

function secondDeclaration(root: T.Node): string | undefined {
  const declarers = new Map<T.Binding, T.Node>();
  let twice: T.Binding | undefined;
  walk(root, (node) => {
    // The language lets these repeat, and `strayUse` sees one that is in another function.
    const mayRepeat = "kind" in node && (node.kind === "var" || node.kind === "function");
    for (const binding of declaredBy(node)) {
      const first = declarers.get(binding);
      if (first && (!mayRepeat || first.type === "Block")) twice ??= binding;
      declarers.set(binding, node);
    }
  });
  return twice && `declared ${twice.name} twice`;
}

function strayUse(scopes: Scopes): string | undefined {
  for (const { binding, scope, reads, writes } of scopes.variables.values()) {
    if (binding.free || binding.name === "arguments") continue;
    if (!scope) return `left ${binding.name} undeclared`;
    if ([...reads, ...writes].some((use) => !scopes.isWithin(use, scope)))
      return `used ${binding.name} outside its scope`;
  }
  return undefined;
}

function earlyRead(scopes: Scopes): string | undefined {
  const hasFinalizer = (node: T.Node): boolean => node.type === "Try" && node.finalizer !== undefined;
  for (const owner of scopes.functions) {
    // Liveness lets a `finally` go on to every jump's target, and so finds paths that can't be taken.
    if (contains(owner, hasFinalizer, ({ type }) => type !== "Function")) continue;
    for (const [binding, { fromEntry }] of new Liveness(owner, scopes).ranges) {
      const variable = scopes.variable(binding);
      if (fromEntry && variable.kind === "slot" && hasLiveRange(variable))
        return `may read ${binding.name} before it is assigned`;
    }
  }
  return undefined;
}
