import type * as T from "../syntax/tree.ts";
import { contains } from "../syntax/walk.ts";
import { Literals } from "./literals.ts";
import { type Survey, survey } from "./survey.ts";
import type { Activation, Thing } from "./thing.ts";
import * as V from "./value.ts";
import type { Surroundings } from "./variables.ts";

/** What the flow analysis finds that doesn't belong to any one node. */
export interface Flow {
  readonly windowKeys: ReadonlySet<string>;
  readonly foreignKeys: ReadonlySet<string>;
  readonly thisKeys: ReadonlySet<string>;
  readonly computedKeys: ReadonlySet<string>;
  readonly computedGlobals: ReadonlySet<T.Expression>;
  readonly windowEscapes: boolean;
  readonly windowIsListed: boolean;
  readonly inspected: ReadonlySet<Thing>;
  readonly askedForName: ReadonlySet<Thing>;
  readonly mayBeAskedForName: ReadonlySet<Thing>;
  readonly timerCode: ReadonlyMap<T.Node, V.Value>;
}

/**
 * Follows every value through the whole program, without regard to order (0-CFA, after Olin Shivers),
 * and only into code that can run. Each expression that can run is left with what it `holds` and its `act`,
 * and each function with its `usage`.
 */
export function analyseFlow(root: T.FunctionNode, surroundings: Surroundings): Flow {
  let known: Pick<Survey, "patched" | "patchesBuiltIns"> | undefined;
  for (;;) {
    const facts = { ...survey(root), ...known };
    const countPatches = (): number => facts.patched.size + Number(facts.patchesBuiltIns);
    const before = countPatches();
    const interpreter = new Interpreter(facts, surroundings);
    interpreter.run(root, surroundings.isModule);
    known = { patched: facts.patched, patchesBuiltIns: facts.patchesBuiltIns };
    if (countPatches() === before) return interpreter;
  }
}

/** A variable that its loop's test holds on one side of a limit, up to the first statement of the body that writes it. */
interface Counter {
  binding: T.Binding;
  min: number;
  max: number;
  until: T.Statement | undefined;
}

class Interpreter extends Literals {
  run(root: T.FunctionNode, isModule: boolean): void {
    const main = this.activation(root);
    this.current = main;
    main.usage.reached = true;
    main.calledPlainly = true;
    main.self.add(isModule ? V.ANY_UNDEFINED : this.host("window"));
    main.wake();
    let escapes = -1;
    while (this.queue.length > 0 || escapes !== this.escapeCount) {
      for (const code of this.queue.splice(0)) this.activate(code);
      escapes = this.escapeCount;
      this.spreadEscapes();
    }
    this.settleInspections();
    this.patchEscapedHosts();
  }

  private activate(code: Activation): void {
    code.isQueued = false;
    this.current = code;
    const { params, body } = code.node;
    params.forEach((param, index) => {
      this.assign(param, code.args[index].read(code));
    });
    if (this.block(body)) this.returned(V.ANY_UNDEFINED);
  }

  private returned(value: V.Value): void {
    const { node, result } = this.current;
    if (node.isAsync || node.isGenerator) this.escape(value);
    result.add(value);
  }

  /** Whether the block may run to its end. */
  private block({ body }: T.Block, counter?: Counter): boolean {
    let completes = true;
    for (const statement of body) {
      if (counter && statement === counter.until) this.bounds.delete(counter.binding);
      const isHoisted = statement.type === "Declare" && statement.kind === "function";
      if (completes || isHoisted) completes = this.statement(statement) && completes;
    }
    return completes;
  }

  private statement(node: T.Statement): boolean {
    switch (node.type) {
      case "Expression":
        this.evaluate(node.value, false);
        return true;
      case "Declare":
        this.declaration(node);
        return true;
      case "Block":
        return this.block(node);
      case "If": {
        const test = this.evaluate(node.test);
        const yes = V.mayBeTruthy(test) && this.block(node.yes);
        const no = V.mayBeFalsy(test) && this.block(node.no);
        return yes || no || V.isNothing(test);
      }
      case "For":
        this.forLoop(node);
        return true;
      case "DoWhile":
        this.block(node.body);
        this.evaluate(node.test);
        return true;
      case "ForEach":
        this.forEach(node);
        return true;
      case "Exit": {
        const isUsed = node.word === "throw" || this.current.usage.result !== "ignored";
        const value = node.value ? this.evaluate(node.value, isUsed) : V.ANY_UNDEFINED;
        if (node.word === "throw") this.escape(value);
        else this.returned(value);
        return false;
      }
      case "Jump":
        return false;
      case "Labelled":
        this.statement(node.body);
        return true;
      case "Switch":
        this.evaluate(node.subject);
        for (const { test, body } of node.cases) {
          if (test) this.evaluate(test);
          this.block(body);
        }
        return true;
      case "Try":
        this.tryStatement(node);
        return true;
      case "With":
        this.escape(this.evaluate(node.object));
        return this.block(node.body);
    }
  }

  private declaration({ kind, target, value }: T.Declare): void {
    if (!value && kind === "var") return;
    const initial = value ? this.evaluate(value) : V.ANY_UNDEFINED;
    if (kind.endsWith("using")) this.escape(initial);
    this.assign(target, initial);
  }

  private forLoop(node: T.For): void {
    for (const item of node.init) this.statement(item);
    const test = node.test && this.evaluate(node.test);
    if (test && !V.mayBeTruthy(test)) return;
    const counter = this.counterOf(node);
    if (counter) this.bounds.set(counter.binding, counter);
    this.block(node.body, counter);
    if (counter) this.bounds.delete(counter.binding);
    if (node.update) this.evaluate(node.update, false);
  }

  private counterOf({ test, body }: T.For): Counter | undefined {
    if (test?.type !== "Binary" || !/^[<>]=?$/.test(test.operator) || test.left.type !== "Name")
      return undefined;
    const { binding, holds: counter } = test.left;
    const limit = test.right.holds;
    // Any other function might run, and assign it, while the body waits or calls.
    const isOwn = this.survey.soleWriters.get(binding) === this.current.node;
    if (!counter || !limit || !V.isOnly(limit, V.NUMERIC) || !isOwn) return undefined;
    const writes = (node: T.Node): boolean => node.type === "Store" && node.binding === binding;
    if (contains(test, writes)) return undefined;
    const until = body.body.find((item) => contains(item, writes));
    const isWhole = !(counter.kinds & V.FRACTION) && !test.operator.endsWith("=");
    return test.operator.startsWith("<")
      ? { binding, until, min: -Infinity, max: isWhole ? Math.ceil(limit.max) - 1 : limit.max }
      : { binding, until, min: isWhole ? Math.floor(limit.min) + 1 : limit.min, max: Infinity };
  }

  private forEach(node: T.ForEach): void {
    const subject = this.evaluate(node.subject);
    this.begin(node);
    if (node.isAwait || node.kind?.endsWith("using"))
      this.callForeign(subject, { values: [], more: undefined });
    if (node.word === "in") this.reflect(subject);
    this.assign(node.target, node.word === "in" ? V.ANY_STRING : this.iterate(subject));
    this.block(node.body);
  }

  private tryStatement({ body, handler, finalizer }: T.Try): void {
    this.tryDepth++;
    this.block(body);
    if (!finalizer) this.tryDepth--;
    if (handler?.param) this.assign(handler.param, V.UNKNOWN);
    if (handler) this.block(handler.body);
    if (!finalizer) return;
    this.tryDepth--;
    this.block(finalizer);
  }
}
