import { NO_ACT } from "../analysis/act.ts";
import * as V from "../analysis/value.ts";
import { operation } from "../edits.ts";
import * as make from "../make.ts";
import { holdsOf, numberOf, roughLength, stringOf } from "../queries.ts";
import type * as T from "../tree.ts";
import { rewriteExpressions } from "../walk.ts";
import type { Rewrite } from "./rewrite.ts";

const PRINTABLE = { first: 40, last: 126 };

/** Writes a table as a string of digits, of characters or of words, or takes a common factor out of it. */
export const tables: Rewrite = {
  name: "tables",
  apply(draft) {
    rewriteExpressions(draft.root, (node, parent) => {
      const isLookUp = node.type === "Member" && node.object.type === "Array" && node.use === "read";
      const forms = isLookUp ? lookUps(node, parent) : node.type === "Array" ? [asWords(node)] : [];
      const options = [node, ...forms.filter((form) => form !== undefined)];
      if (options.length === 1) return undefined;
      const lengths = options.map((option, index) => roughLength(option) * (index === 0 ? 0.6 : 1));
      const chosen = draft.choose(node, options.length, lengths.indexOf(Math.min(...lengths)));
      if (chosen > 0) draft.changed();
      return options[chosen];
    });
  },
};

function method(
  text: string,
  name: string,
  argument: T.Expression,
  holds: V.Value | undefined,
  at: number,
): T.Call {
  const callee = { ...make.member(make.literal(text, at), make.literal(name, at), "call"), act: NO_ACT };
  return { ...make.call(callee, [argument], at), holds, act: NO_ACT };
}

function asWords({ items, holds, at }: T.ArrayLiteral): T.Expression | undefined {
  const words = items.map(stringOf);
  const separator = [" ", ",", "|"].find((mark) =>
    words.every((word) => word !== undefined && !word.includes(mark)),
  );
  return items.length > 5 && separator
    ? method(words.join(separator), "split", make.literal(separator, at), holds, at)
    : undefined;
}

function lookUps(node: T.Member, parent: T.Node): (T.Expression | undefined)[] {
  const { key, at } = node;
  const { items } = node.object as T.ArrayLiteral;
  const index = holdsOf(key);
  if (items.length < 3 || !V.isOnly(index, V.NUMERIC | V.UNDEFINED)) return [];
  const indexed = (object: T.Expression): T.Member => ({ ...node, object, holds: undefined, act: NO_ACT });
  const letters = items.map(stringOf);
  if (letters.every((letter) => letter?.length === 1)) return [indexed(make.literal(letters.join(""), at))];
  const numbers = items.map(numberOf).filter((number) => number !== undefined);
  if (
    numbers.length < items.length ||
    !numbers.every((number) => Number.isSafeInteger(number) && !Object.is(number, -0))
  )
    return [];
  // Past the end, these give NaN in place of undefined, which arithmetic can't tell apart.
  const isCoerced = parent.type === "Binary" && /^(?:[-*/%|&^]|<<|>>>?|\*\*)$/.test(parent.operator);
  const isWhole = V.isOnly(index, V.NUMBER | V.MINUS_ZERO);
  if (!isCoerced && !(isWhole && index.min >= 0 && index.max < items.length)) return [];
  const factor = numbers.reduce(commonFactor, 0) || 1;
  const scaled = numbers.map((number) => number / factor);
  const times = (value: T.Expression): T.Expression =>
    factor === 1 ? value : operation("*", value, make.literal(factor, at), at);
  const [least, most] = [Math.min(...scaled), Math.max(...scaled)];
  const digits = indexed(make.literal(scaled.join(""), at));
  const shift = least >= PRINTABLE.first && most <= PRINTABLE.last ? 0 : PRINTABLE.first - least;
  const codes = (): T.Expression =>
    method(
      scaled.map((number) => String.fromCharCode(number + shift)).join(""),
      "charCodeAt",
      key,
      V.ANY_NUMBER,
      at,
    );
  return [
    least >= 0 && most <= 9
      ? isCoerced || factor > 1
        ? times(digits)
        : { ...make.unary("+", digits), act: NO_ACT }
      : undefined,
    factor > 1
      ? times(
          indexed({
            type: "Array",
            at,
            items: scaled.map((number, place) => make.literal(number, items[place].at)),
          }),
        )
      : undefined,
    isWhole && most + shift <= PRINTABLE.last && items.length > 7
      ? times(
          shift === 0
            ? codes()
            : operation(shift > 0 ? "-" : "+", codes(), make.literal(Math.abs(shift), at), at),
        )
      : undefined,
  ];
}

function commonFactor(first: number, second: number): number {
  return second === 0 ? Math.abs(first) : commonFactor(second, first % second);
}
