import { roughLength } from "../../analysis/queries.ts";
import { numberSpellings } from "../../print/literals.ts";
import * as make from "../../syntax/make.ts";
import type { Expression } from "../../syntax/tree.ts";
import type { Spelling } from "../rewrite.ts";
import { alternatives } from "./options.ts";

/** Past this length, a number may be shorter as a quotient. */
const LONG = 8;
const MOST_DIVISOR = 1000;

/** `1e3` or `1000`, `1/60` for `.016666666666666666`, and `0[0]` for `void 0`. */
export const numbers: Spelling = {
  name: "numbers",
  offer(node, { scopes, isRegular }) {
    if (node.type !== "Literal") return undefined;
    const { value, at } = node;
    if (value === undefined)
      return alternatives(node, [make.member(make.literal(0, at), make.literal(0, at), "read")]);
    if (
      typeof value !== "number" ||
      !Number.isFinite(value) ||
      (Number.isInteger(value) && Math.abs(value) < 100)
    )
      return undefined;
    const [shortest, ...others] = numberSpellings(Math.abs(value));
    const parent = scopes.parentOf(node);
    const isKey = parent && "key" in parent && parent.key === node;
    const quotient = shortest.length > LONG && !isKey ? asQuotient(value, at) : undefined;
    if (quotient && roughLength(quotient) + 2 < shortest.length) return alternatives(node, [quotient], 1);
    const near = others.filter(({ length }) => length <= shortest.length + 1);
    const inDigits =
      isRegular && shortest.includes("e") ? near.findIndex((written) => /^[\d.]+$/.test(written)) : -1;
    return alternatives(
      node,
      near.map((written) => ({ ...node, written })),
      inDigits + 1,
    );
  },
};

function asQuotient(value: number, at: number): Expression | undefined {
  for (let divisor = 3; divisor <= MOST_DIVISOR; divisor++) {
    const dividend = Math.round(value * divisor);
    if (dividend / divisor === value)
      return make.binary("/", make.literal(dividend, at), make.literal(divisor, at), at);
  }
  return undefined;
}
