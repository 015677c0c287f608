import type { Expression } from "./tree.ts";
import { componentCount, isAbstract, type Scalar } from "./types.ts";

type Operation = (first: number, second: number, third: number) => number;

const OPERATORS: Record<string, Operation> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => (left < 0 || right < 0 ? Number.NaN : left % right),
  "<<": (left, right) => (right < 0 || right > 31 ? Number.NaN : left << right),
  ">>": (left, right) => (right < 0 || right > 31 ? Number.NaN : Math.floor(left / 2 ** right)),
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
  "<": (left, right) => +(left < right),
  ">": (left, right) => +(left > right),
  "<=": (left, right) => +(left <= right),
  ">=": (left, right) => +(left >= right),
  "==": (left, right) => +(left === right),
  "!=": (left, right) => +(left !== right),
  "&&": (left, right) => left & right,
  "||": (left, right) => left | right,
  "^^": (left, right) => left ^ right,
};

/** Only those whose result every engine agrees on to the last bit. */
const FUNCTIONS: Record<string, Operation> = {
  abs: Math.abs,
  sign: Math.sign,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  sqrt: Math.sqrt,
  fract: (value) => value - Math.floor(value),
  min: (first, second) => Math.min(first, second),
  max: (first, second) => Math.max(first, second),
  step: (edge, value) => +(value >= edge),
  clamp: (value, low, high) => (low > high ? Number.NaN : Math.min(Math.max(value, low), high)),
  select: (otherwise, value, test) => (test ? value : otherwise),
  pow: (base, power) => (base === 2 && Number.isInteger(power) ? 2 ** power : Number.NaN),
};

const WIDE_OPERATORS: Record<string, (left: bigint, right: bigint) => bigint | undefined> = {
  "/": (left, right) => (right ? left / right : undefined),
  "%": (left, right) => (right ? left % right : undefined),
  "<<": (left, right) => (right >= 0 && right < 64 ? left << right : undefined),
  ">>": (left, right) => (right >= 0 && right < 64 ? left >> right : undefined),
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
};

function operationOf(operator: string, base: Scalar | undefined): Operation | undefined {
  if (base === "abstract-int" && operator in WIDE_OPERATORS)
    return (left, right) => Number(WIDE_OPERATORS[operator](BigInt(left), BigInt(right)));
  // WGSL's remainder of floats is a formula that rounds on the way.
  if (operator === "%" && base !== "int" && base !== "uint") return undefined;
  return operator === "*" && (base === "int" || base === "uint") ? Math.imul : OPERATORS[operator];
}

const SMALLEST_NORMAL = 2 ** -126;

/** NaN where the language leaves the result open. */
function narrow(value: number, base: Scalar): number {
  if (!Number.isFinite(value)) return Number.NaN;
  if (base === "abstract-float") return value;
  if (base === "abstract-int") return Number.isSafeInteger(value) ? value + 0 : Number.NaN;
  if (base === "half") return Number.NaN;
  if (base === "bool") return +(value !== 0);
  if (base !== "float") return base === "int" ? value | 0 : value >>> 0;
  const rounded = Math.fround(value);
  return value !== 0 && Math.abs(rounded) < SMALLEST_NORMAL ? Number.NaN : rounded;
}

/**
 * The components of a constant scalar, vector or matrix, in single precision.
 * Undefined if it isn't one, or if browsers might not agree on it.
 */
export function evaluate(expression: Expression): number[] | undefined {
  const { base } = expression.type;
  if (!expression.constant || !base) return undefined;
  const values = compute(expression)?.map((value) => narrow(value, base));
  return values?.every(Number.isFinite) ? values : undefined;
}

/** Whether it holds a constant of WGSL's whose value is out of our reach. */
export function isOpaque(expression: Expression): boolean {
  if (!expression.constant || evaluate(expression)) return false;
  if (expression.type.base === "half" || (expression.kind === "builtin" && expression.head.refuses))
    return true;
  const value = expression.kind === "variable" ? expression.head.constant : undefined;
  if (value && !opaque.has(value)) opaque.set(value, isOpaque(value));
  return value ? opaque.get(value) === true : expression.operands.some(isOpaque);
}

const opaque = new WeakMap<Expression, boolean>();

/**
 * Whether the result of this operation on constants is left open, as for `1./0.`, `-7%3` and `uint(-1.)`.
 * GLSL's compilers then give another answer than the GPU would, and WGSL's refuse the shader.
 */
export function isLeftOpen(expression: Expression): boolean {
  const { kind, head, operands, type, constant } = expression;
  if (isAbstract(type) || (kind !== "construct" && kind !== "binary" && kind !== "assign")) return false;
  const isWhole = type.base === "int" || type.base === "uint";
  const operator = kind === "assign" ? head.slice(0, -1) : head;
  if ((operator === "/" || operator === "%") && (constant || isWhole)) {
    if (evaluate(operands[1])?.includes(0) ?? isOpaque(operands[1])) return true;
  } else if (operator === "<<" || operator === ">>") {
    const [values, counts] = operands.map(evaluate);
    if (counts?.some((count) => count > 31) ?? isOpaque(operands[1])) return true;
    // WGSL refuses to shift a constant's bits out.
    const limit = type.base === "int" ? 2 ** 31 : 2 ** 32;
    const overflows = (value: number, at: number): boolean =>
      Math.abs(value) * 2 ** (counts?.[at] ?? 0) >= limit;
    if (constant && operator === "<<" && (values?.some(overflows) ?? isOpaque(operands[0]))) return true;
  }
  if (!constant || !type.base || !operands.length || isMatrixProduct(expression)) return false;
  if (type.base === "half") return kind === "binary";
  return !evaluate(expression) && operands.every(evaluate);
}

/** The constructor call that a constant array or struct stands for. */
function aggregate(expression: Expression): readonly Expression[] | undefined {
  if (expression.kind === "construct") return expression.operands;
  const inner = expression.kind === "variable" ? expression.head.constant : member(expression);
  return inner && aggregate(inner);
}

function member(expression: Expression): Expression | undefined {
  const [object, index] = expression.operands;
  if (expression.kind === "index") return aggregate(object)?.[evaluate(index)?.[0] ?? -1];
  if (expression.kind !== "field") return undefined;
  return aggregate(object)?.[object.type.struct?.fields.indexOf(expression.head) ?? -1];
}

const constants = new WeakMap<Expression, number[] | undefined>();

function compute(expression: Expression): number[] | undefined {
  const { operands, type } = expression;
  if (expression.kind === "literal") return [expression.head];
  if (expression.kind !== "variable" && !operands.length) return undefined;
  if (expression.kind === "variable" || !operands[0].type.base) {
    const value = expression.kind === "variable" ? expression.head.constant : member(expression);
    if (value && !constants.has(value)) constants.set(value, evaluate(value));
    return value && constants.get(value);
  }
  const inputs: number[][] = [];
  for (const operand of operands) {
    const values = evaluate(operand);
    if (!values) return undefined;
    inputs.push(values);
  }
  const [first, second = first, third = first] = inputs;
  const each = (operation?: Operation): number[] | undefined =>
    operation &&
    Array.from({ length: componentCount(type) }, (_, at) =>
      operation(first[at] ?? first[0], second[at] ?? second[0], third[at] ?? third[0]),
    );
  switch (expression.kind) {
    case "unary":
      return each((value) => ({ "-": -value, "!": +!value, "~": -value - 1 })[expression.head] ?? value);
    case "binary": {
      const operator = expression.head;
      if (type.kind === "scalar" && (operator === "==" || operator === "!=")) {
        return [+(first.every((value, at) => value === second[at]) === (operator === "=="))];
      }
      if (isMatrixProduct(expression)) return undefined;
      return each(operationOf(operator, type.base));
    }
    case "conditional":
      return first[0] ? second : third;
    case "swizzle":
      return expression.head.map((component) => first[component]);
    case "index":
      return Array.from({ length: type.rows }, (_, row) => first[second[0] * type.rows + row]);
    case "builtin":
      return each(FUNCTIONS[expression.head.name]);
    case "construct":
      return construct(expression, inputs.flat());
    default:
      return undefined;
  }
}

function construct({ type, operands }: Expression, values: number[]): number[] | undefined {
  const truncates = type.base === "int" || type.base === "uint";
  if (truncates && operands.some((operand) => operand.type.base?.endsWith("float"))) {
    if (values.some((value) => value >= 2 ** 31 || value <= (type.base === "int" ? -(2 ** 31) : -1))) return;
  }
  if (type.kind === "matrix" && operands[0].type.kind === "matrix") return undefined;
  return Array.from({ length: componentCount(type) }, (_, at) => {
    if (values.length > 1) return values[at];
    return type.kind !== "matrix" || at % type.rows === Math.floor(at / type.rows) ? values[0] : 0;
  });
}

/** A product in the sense of linear algebra, which neither commutes nor works by components. */
export function isMatrixProduct({ head, operands }: Expression): boolean {
  if (head !== "*" && head !== "*=") return false;
  const kinds = operands.map((operand) => operand.type.kind);
  return kinds.includes("matrix") && !kinds.includes("scalar");
}

/** Whether every component is this number. */
export function isAll(expression: Expression, value: number): boolean {
  return evaluate(expression)?.every((component) => component === value) ?? false;
}
