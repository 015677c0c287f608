// A helper such as `pick(list)` gives each caller something of that caller's own, and not what all its callers have.
import type * as T from "../../syntax/tree.ts";
import { walkOwn } from "../../syntax/walk.ts";
import { INDEX, keyNamed } from "../keys.ts";
import type { Activation, Path } from "../thing.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { get } from "./access.ts";
import { type Arguments, argumentAt } from "./arguments.ts";
import type { Solver } from "./solver.ts";

/** Also ends the search through variables that are assigned to each other. */
const MOST_STEPS = 4;

/** Notes where the function has this result from. The expression has been evaluated. */
export function noteReturned(solver: Solver, node: T.Expression): void {
  const { paths, pathsGrow, otherResults } = solver.current;
  if (!node.holds) return;
  if (node.type === "Conditional" || node.type === "Logical") {
    for (const part of node.type === "Logical" ? [node.left, node.right] : [node.yes, node.no])
      noteReturned(solver, part);
    return;
  }
  const path = pathOf(solver, node, MOST_STEPS);
  if (!path) otherResults.add(node.holds);
  else if (!paths.has(node)) {
    paths.set(node, path);
    pathsGrow.changed();
  }
}

function pathOf(solver: Solver, node: T.Expression, steps: number): Path | undefined {
  const code = solver.current;
  if (steps === 0) return undefined;
  if (node.type === "Keyword")
    return node.word === "this" && code.owner === code && node.holds?.kinds === 0 ? { keys: [] } : undefined;
  if (node.type === "Member") {
    const isIndex = V.isNothing(V.without(node.key.holds ?? V.NOTHING, V.NUMERIC | V.BIGINT));
    const key =
      node.key.type === "Literal" && !node.key.live ? keyNamed(String(node.key.value)) : isIndex && INDEX;
    const path = key ? pathOf(solver, node.object, steps - 1) : undefined;
    return key && path ? { ...path, keys: [...path.keys, key] } : undefined;
  }
  if (
    node.type !== "Name" ||
    node.binding.shared ||
    solver.survey.soleWriters.get(node.binding) !== code.node
  )
    return undefined;
  const source = sourcesIn(code).get(node.binding);
  if (typeof source === "number") return { argument: source, keys: [] };
  return source && pathOf(solver, source, steps - 1);
}

/** For the variables that are given a value just once: the parameter's place, or the expression. */
function sourcesIn(code: Activation): NonNullable<Activation["sources"]> {
  if (code.sources) return code.sources;
  const given = new Map<T.Node, T.Expression | number>(
    code.node.params.map((param, index) => [param, index]),
  );
  const sources: Activation["sources"] = new Map();
  walkOwn(code.node, (node) => {
    if ((node.type === "Declare" || (node.type === "Assign" && !node.operator)) && node.value)
      given.set(node.target, node.value);
    if (node.type === "Store")
      sources.set(node.binding, sources.has(node.binding) ? undefined : given.get(node));
  });
  code.sources = sources;
  return sources;
}

/** The part of all that the function may return, which this call may. */
export function resultFor(solver: Solver, code: Activation, all: Value, self: Value, args: Arguments): Value {
  code.pathsGrow.watch(solver.reader);
  if (code.paths.size === 0 || code.node.isAsync || code.node.isGenerator) return all;
  // A tracer changes values on their way, and getters may lead in a circle.
  if (solver.tracer || solver.followsPath) return all;
  const follow = ({ argument, keys }: Path): Value =>
    keys.reduce(
      (object, key) => get(solver, object, key),
      argument === undefined ? self : argumentAt(args, argument),
    );
  solver.followsPath = true;
  const own = V.join(
    solver.read(code.otherResults),
    solver.aside(() => V.joinAll(code.paths.values(), follow)),
  );
  solver.followsPath = false;
  if (own.kinds & V.FOREIGN) return all;
  const things =
    all.kinds & V.FOREIGN ? own.things : own.things.filter((thing) => all.things.includes(thing));
  return V.withThings(V.without(all, ~(own.kinds | V.NULLISH)), things);
}
