import { evaluate } from "../../shader/evaluate.ts";
import { Fault } from "../../shader/fault.ts";
import { literal, node } from "../../shader/tree.ts";
import { INT } from "../../shader/types.ts";
import { BINARY_PRECEDENCE, integerValue, type Token } from "./tokens.ts";

const MAX_TOKENS = 2000;

/** The value of an `#if` line whose macros have been expanded. `at` is where the line is. */
export function conditionValue(tokens: Token[], at: number): number {
  if (tokens.length > MAX_TOKENS) throw new Fault(`This condition has more than ${MAX_TOKENS} tokens.`, at);
  let next = 0;

  // `live` is false on the side of `&&` or `||` that is not evaluated, where anything goes.
  function operand(live: boolean): number {
    const token = tokens[next++];
    if (!token) throw new Fault("This condition ends too soon.", at);
    if (token.text === "(") {
      const value = binary(0, live);
      if (tokens[next++]?.text !== ")") throw new Fault("This `(` is never closed.", token.at);
      return value;
    }
    if (["+", "-", "!", "~"].includes(token.text)) {
      return evaluate(node("unary", token.text, [literal(operand(live), INT, at)], INT, at))?.[0] ?? 0;
    }
    const value = token.kind === "name" && !live ? 0 : integerValue(token.text);
    if (value === undefined)
      throw new Fault(`\`${token.text}\` is neither an integer nor a macro.`, token.at);
    return value;
  }

  function binary(above: number, live: boolean): number {
    let left = operand(live);
    while ((BINARY_PRECEDENCE.get(tokens[next]?.text) ?? 0) > above) {
      const { text, at: where } = tokens[next++];
      const logical = text === "&&" || text === "||";
      const decided = logical && (left !== 0) === (text === "||");
      const right = binary(BINARY_PRECEDENCE.get(text) ?? 0, live && !decided);
      const operands = [left, right].map((value) => literal(logical ? +(value !== 0) : value, INT, where));
      const result = evaluate(node("binary", text, operands, INT, where));
      if (!result && live) throw new Fault(`${left} ${text} ${right} has no value.`, where);
      left = result?.[0] ?? 0;
    }
    return left;
  }

  const value = binary(0, true);
  if (next < tokens.length)
    throw new Fault(`Unexpected \`${tokens[next].text}\` in a condition.`, tokens[next].at);
  return value;
}
