import {
  type Expression,
  type Loop,
  literal,
  type Module,
  node,
  reference,
  type Variable,
  withOperands,
} from "../tree.ts";
import { FLOAT, INT, PRECISIONS } from "../types.ts";
import { copyStatements, eachStatement, mapOperands, mapRoots } from "../walk.ts";
import type { Context, Rewrite } from "./rewrite.ts";

/** Even half-precision floats count exactly to twice this. */
const LARGEST = 1024;

function isSmall(value: Expression | undefined): boolean {
  return value?.kind === "literal" && Math.abs(value.head) <= LARGEST;
}

/** The counter of a loop that goes up by ones between small constants. */
function counterOf({ start, value, step }: Loop, { lowestPrecisions }: Module): Variable | undefined {
  const [first] = start;
  if (start.length !== 1 || first.kind !== "declare" || first.variable.type !== INT) return undefined;
  const { variable } = first;
  const isCounted = value?.head === "<" && value.operands[0].head === variable && step?.head === "++";
  const needed = Math.max(PRECISIONS.indexOf(variable.precision ?? "highp"), PRECISIONS.indexOf("mediump"));
  const isPrecise = !variable.precision || PRECISIONS.indexOf(lowestPrecisions.float) >= needed;
  return isCounted &&
    step.operands[0].head === variable &&
    isPrecise &&
    isSmall(first.value) &&
    isSmall(value.operands[1])
    ? variable
    : undefined;
}

function convert(loop: Loop, counter: Variable, { shader, choose }: Context): boolean {
  const variable: Variable = { ...counter, type: FLOAT, precision: shader.lowestPrecisions.float };
  const asFloat = (part: Expression): Expression =>
    part.kind === "literal" ? literal(part.head, FLOAT, part.at) : reference(variable, part.at);
  let [isPossible, conversions] = [true, 0];
  const replace = (part: Expression): Expression => {
    const { kind, operands, type } = part;
    const isCounter = (operand: Expression): boolean => operand.head === counter;
    if (isCounter(part)) isPossible = false;
    if (kind === "binary" && type.base === "bool" && operands.some(isCounter) && operands.some(isSmall)) {
      return withOperands(part, operands.map(asFloat));
    }
    if (kind !== "construct" || type.base !== "float" || !operands.some(isCounter))
      return mapOperands(part, replace);
    conversions += +(type === FLOAT);
    return mapOperands(part, (operand) => (isCounter(operand) ? asFloat(operand) : replace(operand)));
  };
  const body = copyStatements(loop.body);
  mapRoots(body, replace);
  const [start] = loop.start;
  if (!isPossible || !start.value || !loop.value) return false;
  if (!choose(counter.key, +(conversions > 0 || counter.precision === "highp"))) return false;
  Object.assign(loop, {
    start: [{ ...start, variable, value: asFloat(start.value) }],
    value: replace(loop.value),
    step: shader.dialect.increments(FLOAT)
      ? node("postfix", "++", [reference(variable, start.at)], FLOAT, start.at)
      : node("assign", "+=", [reference(variable, start.at), literal(1, FLOAT, start.at)], FLOAT, start.at),
    body,
  });
  return true;
}

/** Makes a loop's counter a float, if that is all that it is used as. */
export const floatCounters: Rewrite = {
  name: "float-counters",
  statements({ body }, context) {
    let changed = false;
    eachStatement(body, (statement) => {
      if (statement.kind !== "loop") return;
      const counter = counterOf(statement, context.shader);
      if (counter && convert(statement, counter, context)) changed = true;
    });
    return changed;
  },
};
