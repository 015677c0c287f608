// Takes the strings that reach a sink out of the flow, so that the browser's reading of them counts as no other use.
import type * as T from "../../syntax/tree.ts";
import { INDEX } from "../keys.ts";
import { get } from "../solver/access.ts";
import { letEscape } from "../solver/escape.ts";
import { eachProperty } from "../solver/listing.ts";
import type { Solver } from "../solver/solver.ts";
import type { Thing } from "../thing.ts";
import * as V from "../value.ts";
import type { Sink } from "./shape.ts";

export class Taps {
  /** What has reached each sink. */
  readonly reached = new Map<Sink, V.Value>();
  private readonly sinks = new Map<T.Node, Sink[]>();
  /** What the sinks' nodes held before their strings were taken. */
  private readonly whole = new Map<T.Node, V.Value>();

  /** `nodeOf` gives a sink's node in the tree that is analysed. */
  constructor(sinks: Sink[], nodeOf: (sink: Sink) => T.Node) {
    for (const sink of sinks) this.sinks.set(nodeOf(sink), [...(this.sinks.get(nodeOf(sink)) ?? []), sink]);
  }

  tap(solver: Solver, node: T.Expression, given: V.Value): V.Value {
    // An assignment hands on what it has given to the browser.
    const assigned = node.type === "Assign" ? this.whole.get(node.value) : undefined;
    const added = assigned && solver.tracer?.make(node, "concat", [V.ANY_STRING, assigned], given);
    const value = (node.type === "Assign" && node.operator === "+" ? added : assigned) ?? given;
    const sinks = this.sinks.get(node);
    if (!sinks) return value;
    this.whole.set(node, value);
    const { site } = solver;
    solver.site = node;
    const rest = solver.aside(() => this.take(solver, value, sinks, 0));
    solver.site = site;
    return rest;
  }

  /** Gives what is left of a value that is `depth` keys down the paths of these sinks. */
  private take(solver: Solver, value: V.Value, sinks: Sink[], depth: number): V.Value {
    const ends = sinks.filter(({ path = [] }) => path.length === depth);
    const deeper = sinks.filter(({ path = [] }) => path.length > depth);
    for (const sink of ends) this.reached.set(sink, V.join(this.reached.get(sink) ?? V.NOTHING, value));
    const isJoined = ends.some((sink) => sink.isJoined);
    const plain = deeper.length > 0 || isJoined ? value.things.filter((thing) => isPlain(solver, thing)) : [];
    const others = V.withThings(
      value,
      value.things.filter((thing) => !plain.includes(thing)),
    );
    // What an object that isn't followed holds is unknown.
    if (V.mayBeObject(others))
      for (const sink of deeper)
        this.reached.set(sink, V.join(this.reached.get(sink) ?? V.NOTHING, V.UNKNOWN));
    for (const thing of plain) {
      const takeAt = (key: unknown, held: V.Value): void => {
        const below = deeper.filter(
          ({ path = [] }) => typeof key !== "string" || [key, "*"].includes(path[depth]),
        );
        const isPart = isJoined && key === INDEX && thing.kind === "array";
        const rest = isPart ? V.without(held, V.STRING) : this.take(solver, held, below, depth + 1);
        letEscape(solver, typeof key === "string" ? rest : held);
      };
      eachProperty(solver, thing.value, takeAt);
      // A key that is missing is told from one that holds nothing.
      for (const { path = [] } of deeper)
        if (path[depth] !== "*") takeAt(path[depth], get(solver, thing.value, path[depth]));
    }
    if (sinks.some(({ isUnsure }) => isUnsure)) return value;
    const rest = plain.length > 0 ? V.join(others, V.ANY_FOREIGN) : others;
    return ends.length > 0 && rest.kinds & V.STRING ? V.withMakers(rest, V.UNSEEN_MAKER) : rest;
  }
}

/** Whether the browser can get nothing out of it but the values of its own properties. */
function isPlain(solver: Solver, thing: Thing): boolean {
  thing.watch(solver.reader);
  const isData = thing.kind === "object" || thing.kind === "array";
  return isData && !thing.escaped && V.isNothing(solver.read(thing.prototypes));
}
