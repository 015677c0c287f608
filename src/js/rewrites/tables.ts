import { holdsOf, roughLength, stringOf } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteExpressions, walk } from "../syntax/walk.ts";
import { list, method } from "./encodings/carriers.ts";
import {
  cellsOf,
  decode,
  type Encoding,
  encodingsFor,
  MOST_CELLS,
  preferredOf,
  readingLength,
} from "./encodings/codes.ts";
import {
  decodeVariable,
  isDecodable,
  isInRange,
  isReadHot,
  isWholeIndex,
  needOf,
  prepend,
  type Readers,
  readersOf,
  takesNaN,
} from "./encodings/readers.ts";
import type { Rewrite } from "./rewrite.ts";

/**
 * Writes a table that is only indexed, looped over or mapped as digits, characters, bits or words, or takes a common
 * factor and offset out of it. Every number comes back exactly.
 */
export const tables: Rewrite = {
  name: "tables",
  apply(draft) {
    const arrays: T.ArrayLiteral[] = [];
    walk(draft.root, (node) => {
      if (node.type === "Array" && node.items.length >= 3 && node.items.length <= MOST_CELLS)
        arrays.push(node);
    });
    const before = draft.changes;
    for (const array of arrays) {
      const cells = cellsOf(array.items);
      const readers = cells && typeof cells[0].value !== "string" && readersOf(array, draft.scopes);
      if (!readers || isReadHot(readers, draft.scopes)) continue;
      encodeNumbers(array, cells, readers, draft);
      draft.refresh();
    }
    // A variable may now hold a string where the analysis saw a number.
    if (draft.changes > before) draft.reanalyse();
    rewriteExpressions(draft.root, (node, parent) => {
      const text = node.type === "Array" ? (asLetters(node, parent) ?? asWords(node)) : undefined;
      return text && draft.offer(node, preferredOf(node, [roughLength(text)]) > 0) ? text : undefined;
    });
  },
};

function asLetters(array: T.ArrayLiteral, parent: T.Node): T.Expression | undefined {
  const letters = array.items.map(stringOf);
  const isLookUp =
    parent.type === "Member" &&
    parent.object === array &&
    parent.use === "read" &&
    V.isOnly(holdsOf(parent.key), V.NUMERIC | V.UNDEFINED);
  return isLookUp && letters.length >= 3 && letters.every((letter) => letter?.length === 1)
    ? make.literal(letters.join(""), array.at)
    : undefined;
}

function asWords({ items, holds, at }: T.ArrayLiteral): T.Expression | undefined {
  const words = items.map(stringOf);
  const separator = [" ", ",", "|"].find((mark) =>
    words.every((word) => word !== undefined && !word.includes(mark)),
  );
  return items.length > 5 && separator
    ? method(make.literal(words.join(separator), at), "split", [make.literal(separator, at)], holds)
    : undefined;
}

function encodeNumbers(array: T.ArrayLiteral, cells: T.Literal[], readers: Readers, draft: Draft): void {
  const { scopes } = draft;
  const { lookUps, passes } = readers;
  if (!passes.every(({ target }) => isDecodable(target, scopes))) return;
  const unsure = lookUps.filter((lookUp) => !isInRange(lookUp, cells.length));
  // Past the end, a decoded cell is NaN where the table's was undefined.
  if (!unsure.every((lookUp) => takesNaN(lookUp, scopes))) return;
  const serves = ({ carrier: { kind }, codes: [{ steps, isFlag }] }: Encoding): boolean => {
    if (isFlag && unsure.length > 0) return false;
    if (kind === "bits") return unsure.length + passes.length === 0 && !readers.isMeasured;
    if (kind === "characters") return cells.length > 7 && lookUps.every(isWholeIndex);
    return kind === "digits" || steps.length > 0 || isFlag;
  };
  const encodings = encodingsFor([cells], cells.length).filter(serves);
  if (encodings.length === 0) return;
  const lengths = encodings.map(
    ({ carrier, codes: [code] }) =>
      roughLength(carrier.store(code.raws, array.at)) +
      (lookUps.length + passes.length) * readingLength(carrier, code) +
      passes.filter(({ owner }) => owner.type === "Function" && carrier !== list).length * 5,
  );
  const encoding = encodings[draft.choose(array, encodings.length + 1, preferredOf(array, lengths)) - 1];
  if (encoding) apply(array, encoding, readers, draft);
}

function apply(
  array: T.ArrayLiteral,
  { carrier, codes: [code] }: Encoding,
  { lookUps, passes }: Readers,
  draft: Draft,
): void {
  const { scopes } = draft;
  const needs = lookUps.map((lookUp) => needOf([lookUp], scopes));
  for (const pass of passes) {
    const open = carrier.open as (item: T.Expression) => T.Expression;
    const assignments = decodeVariable(
      pass.target as T.Store,
      (raw, need) => decode(open(raw), carrier, code, need),
      scopes,
    );
    if (assignments.length > 0) prepend(pass, assignments);
    if (pass.owner.type === "Function" && carrier !== list) {
      const { at } = pass.table;
      const callee = scopes.parentOf(pass.table) as T.Member;
      scopes.replace(callee, {
        ...callee,
        object: { type: "Array", at, items: [{ type: "Spread", at, value: pass.table }] },
      });
    }
  }
  lookUps.forEach((lookUp, index) => {
    const cell = decode(carrier.pick(lookUp.object, lookUp.key, lookUp.at), carrier, code, needs[index]);
    scopes.replace(lookUp, cell);
  });
  scopes.replace(array, carrier.store(code.raws, array.at));
  draft.changed();
}
