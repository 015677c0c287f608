import type { ArithmeticOperator, BinaryOperator, Primitive, Unary } from "../syntax/tree.ts";
import { concatenated, exactly, joinedIf, madeOf, mayBeSame, OUTSIDE, type Texts } from "./texts.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";

const INT32 = V.ofRange(-(2 ** 31), 2 ** 31 - 1);

/** What it is as a number. */
export function toNumber(operand: Value): Value {
  if (V.mayBeObject(operand) || operand.kinds & (V.STRING | V.BIGINT)) return V.ANY_NUMBER;
  let result = V.without(operand, ~V.NUMERIC);
  if (operand.kinds & V.UNDEFINED) result = V.join(result, V.ofKinds(V.NAN));
  if (operand.kinds & (V.NULL | V.FALSE)) result = V.join(result, V.ofRange(0, 0));
  return operand.kinds & V.TRUE ? V.join(result, V.ofRange(1, 1)) : result;
}

/** What it is as a string. What an object of the program's adds to that is known to `coerce`. */
export function asTexts(operand: Value): Texts {
  if (V.isOnly(operand, V.STRING)) return operand.texts;
  const constant = V.constantOf(operand);
  const texts = constant
    ? exactly([String(constant.value)])
    : madeOf(operand.texts.sources | (operand.kinds & V.FOREIGN ? OUTSIDE : 0n));
  return joinedIf(!V.mayBeObject(operand) && operand.texts.isJoined, texts);
}

function mayBeBig(operand: Value): boolean {
  return V.mayBeObject(operand) || (operand.kinds & V.BIGINT) !== 0;
}

function mayBeText(operand: Value): boolean {
  return V.mayBeObject(operand) || (operand.kinds & V.STRING) !== 0;
}

export function unaryValue(operator: Unary["operator"], operand: Value): Value {
  if (V.isNothing(operand)) return V.NOTHING;
  switch (operator) {
    case "void":
      return V.ANY_UNDEFINED;
    case "!":
      return V.ofKinds((V.mayBeTruthy(operand) ? V.FALSE : 0) | (V.mayBeFalsy(operand) ? V.TRUE : 0));
    case "typeof":
      return typeName(operand);
    case "+":
      return toNumber(operand);
    default: {
      const result = arithmetic(operator === "-" ? "*" : "^", toNumber(operand), V.ofConstant(-1));
      return mayBeBig(operand) ? V.join(result, V.ofKinds(V.BIGINT)) : result;
    }
  }
}

const TYPE_NAMES: [number, string][] = [
  [V.UNDEFINED, "undefined"],
  [V.NULL, "object"],
  [V.BOOLEAN, "boolean"],
  [V.NUMERIC, "number"],
  [V.STRING, "string"],
  [V.BIGINT, "bigint"],
  [V.SYMBOL, "symbol"],
];

function typeName(operand: Value): Value {
  if (operand.kinds & V.FOREIGN) return V.ANY_STRING;
  const names = TYPE_NAMES.filter(([kinds]) => operand.kinds & kinds).map(([, name]) => name);
  for (const { isCallable, hostName } of operand.things)
    names.push(isCallable || hostName === "function.prototype" ? "function" : "object");
  return names.map(V.ofConstant).reduce(V.join, V.NOTHING);
}

/** Works an operator out on two constants. `**` is left to the browser, as engines round it differently. */
export function compute(
  operator: BinaryOperator,
  first: Primitive,
  second: Primitive,
): { value: Primitive } | undefined {
  // The casts only quieten the compiler: JavaScript's own coercions are wanted.
  const [left, right] = [first as number, second as number];
  const result = COMPUTED[operator]?.(left, right);
  return result === undefined ? undefined : { value: result };
}

const COMPUTED: Partial<Record<BinaryOperator, (left: number, right: number) => Primitive>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
  "|": (left, right) => left | right,
  "&": (left, right) => left & right,
  "^": (left, right) => left ^ right,
  "<<": (left, right) => left << right,
  ">>": (left, right) => left >> right,
  ">>>": (left, right) => left >>> right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "===": (left, right) => left === right,
  "!==": (left, right) => left !== right,
  // biome-ignore lint/suspicious/noDoubleEquals: this is the operator being worked out
  "==": (left, right) => left == right,
  // biome-ignore lint/suspicious/noDoubleEquals: likewise
  "!=": (left, right) => left != right,
};

export function binaryValue(operator: BinaryOperator, left: Value, right: Value): Value {
  if (V.isNothing(left) || V.isNothing(right)) return V.NOTHING;
  if (operator === "+" && (V.isOnly(left, V.STRING) || V.isOnly(right, V.STRING)))
    return V.ofTexts(concatenated(asTexts(left), asTexts(right)));
  const first = V.constantOf(left);
  const second = first && V.constantOf(right);
  const exact = first && second && compute(operator, first.value, second.value);
  if (exact) return V.ofConstant(exact.value);
  switch (operator) {
    case "in":
    case "instanceof":
      return V.ANY_BOOLEAN;
    case "==":
    case "!=":
    case "===":
    case "!==":
      return mayEqual(left, right, operator.length === 2) ? V.ANY_BOOLEAN : V.ofConstant(operator[0] === "!");
    case "<":
    case "<=":
      return order(left, right, operator === "<=");
    case ">":
    case ">=":
      return order(right, left, operator === ">=");
  }
  let result = arithmetic(operator, toNumber(left), toNumber(right));
  if (operator === "+" && (mayBeText(left) || mayBeText(right)))
    result = V.join(result, V.ofTexts(madeOf(asTexts(left).sources | asTexts(right).sources)));
  return mayBeBig(left) && mayBeBig(right) ? V.join(result, V.ofKinds(V.BIGINT)) : result;
}

function mayEqual(left: Value, right: Value, loosely: boolean): boolean {
  if ((left.kinds | right.kinds) & V.FOREIGN) return true;
  if (loosely) {
    const [nullish, other] = V.isOnly(left, V.NULLISH) ? [left, right] : [right, left];
    if (V.isOnly(nullish, V.NULLISH)) return (other.kinds & V.NULLISH) !== 0;
    if (!V.isOnly(left, V.NUMERIC) || !V.isOnly(right, V.NUMERIC)) return true;
  }
  const common = left.kinds & right.kinds;
  if (common & (V.NULLISH | V.BOOLEAN | V.BIGINT | V.SYMBOL)) return true;
  if (common & V.NUMBER && left.min <= right.max && right.min <= left.max) return true;
  if (common & V.STRING && mayBeSame(left.texts, right.texts)) return true;
  return left.things.length > 0 && right.things.length > 0;
}

function order(low: Value, high: Value, orEqual: boolean): Value {
  if (!V.isOnly(low, V.NUMERIC) || !V.isOnly(high, V.NUMERIC)) return V.ANY_BOOLEAN;
  const mayHold = orEqual ? low.min <= high.max : low.min < high.max;
  const mayFail =
    ((low.kinds | high.kinds) & V.NAN) !== 0 || (orEqual ? low.max > high.min : low.max >= high.min);
  return V.ofKinds((mayHold ? V.TRUE : 0) | (mayFail ? V.FALSE : 0));
}

function isBounded({ min, max }: Value): boolean {
  return Number.isFinite(min) && Number.isFinite(max);
}

/** Rounding is monotonic, so the bounds of a result are the results of the bounds. */
function spanning(corners: number[], qualifiers: number): Value {
  if (corners.some(Number.isNaN)) return V.ofRange(-Infinity, Infinity, qualifiers | V.NAN);
  return V.ofRange(Math.min(...corners) + 0, Math.max(...corners) + 0, qualifiers);
}

function arithmetic(operator: ArithmeticOperator, left: Value, right: Value): Value {
  const either = left.kinds | right.kinds;
  const isBitwise = !["+", "-", "*", "/", "%", "**"].includes(operator);
  if (isBitwise) return bitwise(operator, left, right);
  if (!(left.kinds & right.kinds & V.NUMBER)) return operator === "**" ? V.ANY_NUMBER : V.ofKinds(V.NAN);
  const mayBeNaN = (either & V.NAN) | (isBounded(left) && isBounded(right) ? 0 : V.NAN);
  const carried = (either & V.FRACTION) | mayBeNaN;
  const mayBeNegative = left.min < 0 || right.min < 0 || (either & V.MINUS_ZERO) !== 0;
  const signedZero = mayBeNegative ? V.MINUS_ZERO : 0;
  const hasZero = (operand: Value): boolean => operand.min <= 0 && operand.max >= 0;
  switch (operator) {
    case "+":
      return spanning(
        [left.min + right.min, left.max + right.max],
        carried | (left.kinds & right.kinds & V.MINUS_ZERO),
      );
    case "-":
      return spanning([left.min - right.max, left.max - right.min], carried | (left.kinds & V.MINUS_ZERO));
    case "*": {
      const corners = [
        left.min * right.min,
        left.min * right.max,
        left.max * right.min,
        left.max * right.max,
      ];
      const product = spanning(corners, carried);
      return hasZero(product) ? V.ofRange(product.min, product.max, product.kinds | signedZero) : product;
    }
    case "/": {
      if (hasZero(right)) return mayBeNegative ? V.ANY_NUMBER : V.ofRange(0, Infinity, V.FRACTION | V.NAN);
      const corners = [
        left.min / right.min,
        left.min / right.max,
        left.max / right.min,
        left.max / right.max,
      ];
      return spanning(corners, carried | V.FRACTION | signedZero);
    }
    case "%": {
      const size = Math.max(-right.min, right.max) - (either & V.FRACTION || hasZero(right) ? 0 : 1);
      const qualifiers =
        carried | (hasZero(right) ? V.NAN : 0) | (left.min < 0 ? V.MINUS_ZERO : left.kinds & V.MINUS_ZERO);
      return V.ofRange(left.min < 0 ? 0 - size : 0, left.max > 0 ? size : 0, qualifiers);
    }
    default: {
      const isSquare = right.min === 2 && right.max === 2;
      const isPositive = isSquare || (left.min >= 0 && !(left.kinds & V.MINUS_ZERO));
      return isPositive ? V.ofRange(0, Infinity, V.FRACTION | mayBeNaN) : V.ANY_NUMBER;
    }
  }
}

function toInt32(operand: Value): Value {
  if (!(operand.kinds & V.NUMBER)) return V.ofRange(0, 0);
  if (operand.min < -(2 ** 31) || operand.max >= 2 ** 31) return INT32;
  const whole = V.ofRange(operand.min | 0, operand.max | 0);
  return operand.kinds & V.NAN ? V.join(whole, V.ofRange(0, 0)) : whole;
}

function bitwise(operator: ArithmeticOperator, first: Value, second: Value): Value {
  const [left, right] = [toInt32(first), toInt32(second)];
  const shift = right.min === right.max ? right.min & 31 : undefined;
  switch (operator) {
    case "&": {
      const masks = [left, right].filter(({ min }) => min >= 0).map(({ max }) => max);
      return masks.length > 0 ? V.ofRange(0, Math.min(...masks)) : INT32;
    }
    case ">>":
      if (shift !== undefined) return V.ofRange(left.min >> shift, left.max >> shift);
      return V.ofRange(Math.min(left.min, 0), Math.max(left.max, 0));
    case ">>>":
      return V.ofRange(0, (left.min < 0 ? -1 : left.max) >>> (shift ?? 0));
    case "<<": {
      const scale = 2 ** (shift ?? 32);
      const fits = shift !== undefined && left.min * scale >= INT32.min && left.max * scale <= INT32.max;
      return fits ? V.ofRange(left.min * scale, left.max * scale) : INT32;
    }
    default:
      if (right.min === 0 && right.max === 0) return left;
      if (operator === "^" && right.min === -1 && right.max === -1) return V.ofRange(~left.max, ~left.min);
      if (left.min < 0 || right.min < 0) return INT32;
      return V.ofRange(0, 2 ** (32 - Math.clz32(Math.max(left.max, right.max))) - 1);
  }
}

const SMALL_STEP = 16;
const SMALL_START = 2 ** 24;

/** The result of `counter += step`, on the assumption that a counter stepped by small constants stays within its limit. */
export function stepped(counter: Value, step: number): Value | undefined {
  if (!V.isOnly(counter, V.NUMERIC) || !(counter.kinds & V.NUMBER) || Math.abs(step) > SMALL_STEP)
    return undefined;
  // Stepping widens a range outwards. A number that merely starts at the limit is no counter.
  const isSmall = (bound: number): boolean => Math.abs(bound) <= SMALL_START || bound === V.COUNTER_LIMIT;
  if (!isSmall(-counter.min) || !isSmall(counter.max) || step === 0) return undefined;
  const qualifiers = (counter.kinds & (V.NAN | V.FRACTION)) | (Number.isInteger(step) ? 0 : V.FRACTION);
  return step > 0
    ? V.ofRange(counter.min + step, V.COUNTER_LIMIT, qualifiers)
    : V.ofRange(-V.COUNTER_LIMIT, counter.max + step, qualifiers);
}
