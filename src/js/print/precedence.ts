import type { ArithmeticOperator, BinaryOperator, Expression, LogicalOperator } from "../syntax/tree.ts";

export const LEVEL = {
  sequence: 0,
  assignment: 1,
  conditional: 2,
  shortCircuit: 3,
  bitwiseOr: 5,

  unary: 14,
  postfix: 15,
  /** `new X` without its parentheses. */
  bareNew: 16,
  call: 17,
  primary: 18,
} as const;

export const OPERATOR_LEVELS: Record<BinaryOperator | LogicalOperator, number> = {
  "??": 3,
  "||": 3,
  "&&": 4,
  "|": 5,
  "^": 6,
  "&": 7,
  "==": 8,
  "!=": 8,
  "===": 8,
  "!==": 8,
  "<": 9,
  "<=": 9,
  ">": 9,
  ">=": 9,
  in: 9,
  instanceof: 9,
  "<<": 10,
  ">>": 10,
  ">>>": 10,
  "+": 11,
  "-": 11,
  "*": 12,
  "/": 12,
  "%": 12,
  "**": 13,
};

/** The operator that gives the same result with its operands exchanged, where that is another one. */
export const MIRRORED: Partial<Record<BinaryOperator, BinaryOperator>> = {
  "<": ">",
  ">": "<",
  "<=": ">=",
  ">=": "<=",
};

/** What stands in the text for this node. */
export function shown(node: Expression): Expression {
  return node.spelled ?? node;
}

export function levelOf(node: Expression): number {
  switch (node.type) {
    case "Binary":
    case "Logical":
      return OPERATOR_LEVELS[node.operator];
    case "Literal": {
      const { value } = node;
      if (typeof value === "number") {
        if (!Number.isFinite(value)) return OPERATOR_LEVELS["/"];
        return value < 0 || Object.is(value, -0) ? LEVEL.unary : LEVEL.primary;
      }
      const isUnary =
        value === undefined || typeof value === "boolean" || (typeof value === "bigint" && value < 0);
      return isUnary ? LEVEL.unary : LEVEL.primary;
    }
    case "Sequence":
      return LEVEL.sequence;
    case "Assign":
    case "Spread":
      return LEVEL.assignment;
    case "Function":
      return node.form === "arrow" ? LEVEL.assignment : LEVEL.primary;
    case "Pause":
      return node.word === "await" ? LEVEL.unary : LEVEL.assignment;
    case "Conditional":
      return LEVEL.conditional;
    case "Unary":
    case "Delete":
      return LEVEL.unary;
    case "Update":
      return LEVEL.postfix;
    case "Chain":
      return LEVEL.bareNew;
    default:
      return LEVEL.primary;
  }
}

/** Whether the operator has a form that assigns. */
export function isArithmetic(operator: BinaryOperator): operator is ArithmeticOperator {
  const level = OPERATOR_LEVELS[operator];
  return level !== OPERATOR_LEVELS["=="] && level !== OPERATOR_LEVELS["<"];
}
