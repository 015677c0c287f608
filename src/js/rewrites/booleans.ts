import { holdsOf, hostNameOf, isOnlyTested, keyName, stringOf, usesArguments } from "../analysis/queries.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteExpressions, walk } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** Where the host's methods take a WebIDL boolean. */
const HOST_FLAGS = new Map([
  ["arc", 5],
  ["ellipse", 7],
  ["vertexAttribPointer", 3],
  ["addEventListener", 2],
  ["removeEventListener", 2],
]);

/** `1` and `0` for `true`, `false`, `null` and `undefined`, where they only ever end up in tests. */
export const booleans: Rewrite = {
  name: "booleans",
  apply(draft) {
    const tracer = new TestTracer(draft);
    const sites = new Set<T.Node>();
    walk(draft.root, (node) => {
      const isFlag =
        node.type === "Literal" &&
        (typeof node.value === "boolean" || node.value === null || node.value === undefined);
      if (isFlag && tracer.endsInTests(node) && draft.offer(node, true)) sites.add(node);
    });
    if (sites.size > 0)
      rewriteExpressions(draft.root, (node) =>
        sites.has(node) ? make.literal((node as T.Literal).value ? 1 : 0, node.at) : undefined,
      );
  },
};

/** Follows a value through variables, own properties and parameters to all that is done with it. */
class TestTracer {
  private readonly draft: Draft;
  private readonly propertyUses = new Map<T.Binding, T.Node[]>();

  constructor(draft: Draft) {
    this.draft = draft;
    walk(draft.root, (node) => {
      const symbol =
        "key" in node && node.type !== "Property" && node.key.type === "Literal"
          ? node.key.symbol
          : undefined;
      if (symbol) this.propertyUses.set(symbol, [...(this.propertyUses.get(symbol) ?? []), node]);
    });
  }

  endsInTests(node: T.Expression, seen = new Set<T.Binding>()): boolean {
    const { scopes } = this.draft;
    if (isOnlyTested(node, scopes)) return true;
    const parent = scopes.parentOf(node);
    switch (parent?.type) {
      case "Assign":
        return (
          parent.operator === "" &&
          parent.value === node &&
          this.holdsForTests(parent.target, seen) &&
          this.endsInTests(parent, seen)
        );
      case "Property":
        if (this.isListenerOption(parent))
          return parent.value === node && node.type === "Literal" && typeof node.value === "boolean";
        return parent.kind === "value" && parent.value === node && this.propertyIsTested(parent.key, seen);
      case "Default":
        return this.holdsForTests(parent.target, seen);
      case "Logical":
        return (parent.operator !== "??" || parent.right === node) && this.endsInTests(parent, seen);
      case "Conditional":
      case "Sequence":
        return this.endsInTests(parent, seen);
      case "Call":
        return this.argumentIsTested(parent, node, seen);
      default:
        return false;
    }
  }

  private holdsForTests(target: T.Target, seen: Set<T.Binding>): boolean {
    if (target.type === "Member" && isHostFlag(target)) return true;
    if (target.type === "Member")
      return target.act?.calls.length === 0 && this.propertyIsTested(target.key, seen);
    if (target.type !== "Store" || target.binding.free || target.binding.shared) return false;
    if (seen.has(target.binding)) return true;
    seen.add(target.binding);
    const { reads, writes } = this.draft.scopes.variable(target.binding);
    return (
      !writes.some((store) => this.isUpdated(store)) && reads.every((read) => this.endsInTests(read, seen))
    );
  }

  private propertyIsTested(key: T.Expression, seen: Set<T.Binding>): boolean {
    const symbol = key.type === "Literal" && !key.symbol?.shared ? key.symbol : undefined;
    if (!symbol || seen.has(symbol)) return symbol !== undefined;
    seen.add(symbol);
    return (this.propertyUses.get(symbol) ?? []).every(
      (use) =>
        use.type === "Member" && (use.use === "write" ? !this.isUpdated(use) : this.endsInTests(use, seen)),
    );
  }

  private argumentIsTested(call: T.Call, argument: T.Expression, seen: Set<T.Binding>): boolean {
    const index = call.args.indexOf(argument);
    const isFlag = HOST_FLAGS.get(hostNameOf(call.callee)?.split(".")[1] ?? "") === index;
    if (isFlag && call.args.every(({ type }) => type !== "Spread")) return true;
    const { kinds, things } = holdsOf(call.callee);
    if (
      index < 0 ||
      kinds !== 0 ||
      call.args.some((arg) => arg.type === "Spread") ||
      things.some(({ code }) => !code)
    )
      return false;
    const callees = this.draft.scopes.functions.filter(({ id }) =>
      things.some(({ code }) => code?.id === id),
    );
    return (
      callees.length > 0 &&
      callees.every((callee) => {
        const param = callee.params[index];
        return (
          param?.type === "Store" &&
          callee.verbatim === undefined &&
          !usesArguments(callee) &&
          this.holdsForTests(param, seen)
        );
      })
    );
  }

  private isListenerOption(property: T.Property): boolean {
    const { scopes } = this.draft;
    const options = scopes.parentOf(property) as T.Node;
    const call = scopes.parentOf(options);
    const isOptions =
      call?.type === "Call" &&
      call.args[2] === options &&
      hostNameOf(call.callee)?.endsWith(".addEventListener") === true;
    return isOptions && /^(?:passive|capture|once)$/.test(stringOf(property.key) ?? "");
  }

  private isUpdated(target: T.Node): boolean {
    const parent = this.draft.scopes.parentOf(target);
    return parent?.type === "Update" || (parent?.type === "Assign" && parent.operator !== "");
  }
}

/** A WebIDL boolean that can be set keeps only the truth of what it is given. */
function isHostFlag(target: T.Member): boolean {
  return hostNameOf(target.object) === "HTMLAudioElement" && /^(?:loop|muted)$/.test(keyName(target) ?? "");
}
