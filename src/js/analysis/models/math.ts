import { WORLD } from "../act.ts";
import { binaryValue, toNumber } from "../operators.ts";
import { argumentsFrom } from "../solver/arguments.ts";
import { coerce } from "../solver/coercion.ts";
import type { Models } from "../solver/solver.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { forKeys, keysWithModels } from "./table.ts";

const BELOW_ONE = 1 - 2 ** -53;

/** What a function of `Math` gives. Only those that every engine works out exactly give constants. */
function mathValue(name: string, args: Value[] | undefined): Value {
  if (name === "random") return V.ofRange(0, BELOW_ONE, V.FRACTION);
  if (!args || args.length === 0) return V.ANY_NUMBER;
  if (args.some(V.isNothing)) return V.NOTHING;
  const numbers = args.map(toNumber);
  const [first] = numbers;
  if (numbers.some(({ kinds }) => !(kinds & V.NUMBER))) return V.ANY_NUMBER;
  const { min, max } = first;
  const kinds = numbers.reduce((all, number) => all | number.kinds, 0);
  const mayBeNaN = kinds & V.NAN;
  switch (name) {
    case "floor":
    case "ceil":
    case "round":
    case "trunc": {
      const signedZero = name !== "floor" && min < 0 && max > -1 ? V.MINUS_ZERO : kinds & V.MINUS_ZERO;
      return V.ofRange(Math[name](min) + 0, Math[name](max) + 0, mayBeNaN | signedZero);
    }
    case "min":
    case "max":
      return V.ofRange(
        Math[name](...numbers.map((number) => number.min)),
        Math[name](...numbers.map((number) => number.max)),
        kinds,
      );
    case "abs":
      return V.ofRange(Math.max(min, -max, 0), Math.max(-min, max) + 0, kinds & ~V.MINUS_ZERO);
    case "sin":
    case "cos":
      if (V.constantOf(first)?.value === 0) return V.ofConstant(Math[name](0));
      return V.ofRange(-1, 1, V.FRACTION | V.MINUS_ZERO | (Number.isFinite(max - min) ? mayBeNaN : V.NAN));
    case "sign":
      return V.ofRange(-1, 1, kinds & ~V.FRACTION);
    case "sqrt":
      return V.ofRange(0, Math.max(max, 1), kinds | V.FRACTION | (min < 0 ? V.NAN : 0));
    case "hypot":
    case "exp":
      return V.ofRange(0, Infinity, V.FRACTION | mayBeNaN);
    case "atan2":
    case "atan":
      return V.ofRange(-4, 4, V.FRACTION | V.MINUS_ZERO | (numbers.length < 2 ? V.NAN : mayBeNaN));
    case "pow":
      return numbers.length < 2 ? V.ANY_NUMBER : binaryValue("**", first, numbers[1]);
    default:
      return V.ANY_NUMBER;
  }
}

export const MATH: Models = forKeys("Math", keysWithModels("Math"), (solver, { member, args }) => {
  coerce(solver, argumentsFrom(args, 0));
  if (member.key === "random") solver.act.reads |= WORLD;
  if (member.key === "random") solver.act.writes |= WORLD;
  return mathValue(member.key, args.more ? undefined : args.values);
});
