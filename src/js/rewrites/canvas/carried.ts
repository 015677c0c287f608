// Whether a program would draw the same if its context forgot all settings at one place.
import { actOf } from "../../analysis/effects.ts";
import { isSame, keyName } from "../../analysis/queries.ts";
import type { Scopes } from "../../analysis/scopes.ts";
import type * as T from "../../syntax/tree.ts";
import { eachChild } from "../../syntax/walk.ts";
import { isSurelyTaken, NEEDS, PATH } from "./settings.ts";

/** Functions are gone through once for each call, so a deep program is given up on. */
const MOST_VISITS = 20_000;

/** The nodes whose children all run, once and in order, as long as none jumps. */
const IN_ORDER = /^(?:Block|Expression|Sequence|Call|Binary|Unary|Array|Template|Member)$/;

/** All that a program does with its context. */
export interface ContextUses {
  calls: T.Call[];
  writes: T.Assign[];
}

/** The settings in which the context may differ from the source's. */
type Stale = Set<string>;

export class CarriedSettings {
  private readonly scopes: Scopes;
  private readonly uses: ContextUses;
  private readonly resets: T.Node[];
  private readonly lost: string[];
  private readonly running = new Set<T.FunctionNode>();
  /** The functions during which the context may forget, and those that call themselves. */
  private readonly forgetting = new Set<T.FunctionNode>();
  private readonly recursive = new Set<T.FunctionNode>();
  private forgettings = 0;
  private visits = 0;
  private isCarried = false;

  /** `resets` are the statements that would go, and `restored` the settings to which they give their first values. */
  constructor(scopes: Scopes, uses: ContextUses, resets: T.Statement[], restored: string[]) {
    this.scopes = scopes;
    this.uses = uses;
    this.resets = resets;
    const written = uses.writes.map(({ target }) => keyName(target) as string);
    this.lost = [PATH, ...written].filter((key) => !restored.includes(key));
  }

  /** Whether any drawing may depend on a setting from before the resets. */
  matter(runsOnce: boolean): boolean {
    const [root, ...others] = this.scopes.functions;
    this.enter(root, new Set(runsOnce ? [] : this.lost));
    for (const code of others)
      if (code.usage?.scheduled || code.usage?.escapes) this.enter(code, new Set(this.lost));
    return this.isCarried || [...this.recursive].some((code) => this.forgetting.has(code));
  }

  private enter(code: T.FunctionNode, stale: Stale): void {
    if (this.running.has(code)) {
      this.recursive.add(code);
      return;
    }
    this.running.add(code);
    for (const part of [...code.params, code.body]) this.perhaps(part, stale);
    this.running.delete(code);
  }

  /** For code that may not run, or not to its end. */
  private perhaps(node: T.Node, stale: Stale): void {
    const { forgettings } = this;
    this.visit(node, new Set(stale));
    if (this.forgettings > forgettings) this.forget(stale);
  }

  private forget(stale: Stale): void {
    this.forgettings++;
    for (const key of this.lost) stale.add(key);
    for (const code of this.running) this.forgetting.add(code);
  }

  private visit(node: T.Node, stale: Stale): void {
    this.isCarried ||= ++this.visits > MOST_VISITS;
    if (this.isCarried || node.type === "Function") return;
    if (this.resets.includes(node)) {
      this.forget(stale);
      return;
    }
    // It pauses before each round.
    if (node.type === "ForEach" && node.isAwait) this.forget(stale);
    const write = this.uses.writes.find((one) => one === node);
    if (write || IN_ORDER.test(node.type)) eachChild(node, (child) => this.visit(child, stale));
    else this.inAnyOrder(node, stale);
    if (write && this.settles(write)) stale.delete(keyName(write.target) as string);
    const method =
      node.type === "Call" && this.uses.calls.includes(node) ? (keyName(node.callee) as string) : "";
    this.isCarried ||= NEEDS.get(method)?.some((key) => stale.has(key)) ?? false;
    if (method === "beginPath") stale.delete(PATH);
    const act = actOf(node);
    this.isCarried ||= !act && node.type === "Call";
    if (act?.foreign || node.type === "Pause") this.forget(stale);
    const callees = this.scopes.functions.filter(({ id }) => act?.calls.includes(id));
    this.repeat(stale, () => {
      for (const callee of callees) this.enter(callee, stale);
    });
  }

  private inAnyOrder(node: T.Node, stale: Stale): void {
    this.repeat(stale, () => eachChild(node, (child) => this.perhaps(child, stale)));
  }

  /** As a loop or a built-in that calls back does. */
  private repeat(stale: Stale, work: () => void): void {
    const { size } = stale;
    work();
    if (stale.size > size) work();
  }

  /** If a setting only ever gets one value, it doesn't matter whether the context takes that. */
  private settles({ target, value }: T.Assign): boolean {
    const isAlike = (other: T.Assign): boolean =>
      keyName(other.target) !== keyName(target) || isSame(other.value, value);
    return (
      isSurelyTaken(keyName(target) as string, value) ||
      (value.type === "Literal" && this.uses.writes.every(isAlike))
    );
  }
}
