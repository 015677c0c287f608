import { NO_ACT } from "../../analysis/act.ts";
import { roughLength } from "../../analysis/queries.ts";
import * as make from "../../syntax/make.ts";
import type * as T from "../../syntax/tree.ts";
import { operation } from "../edits.ts";
import { type Carrier, carriersFor } from "./carriers.ts";
import { type Scale, type Step, scaleFor, stepsLength } from "./scales.ts";

/** How one column is stored. */
export interface Code {
  raws: T.Literal[];
  steps: Step[];
  /** Its cells are booleans, and its raws 0 and 1. */
  isFlag: boolean;
}

/** One way to write a table. */
export interface Encoding {
  carrier: Carrier;
  codes: Code[];
}

/** What the readers of a cell need of it: its very value, only its truth, or only what it converts to as a number. */
export type Need = "value" | "truth" | "number";

/** Larger tables are data, which the packers' models take better as it is. */
export const MOST_CELLS = 4096;

/** The items of an array that holds nothing but plain literals. */
export function cellsOf(items: T.Expression[]): T.Literal[] | undefined {
  const cells = items.map((item) =>
    item.type === "Unary" &&
    item.operator === "-" &&
    item.operand.type === "Literal" &&
    typeof item.operand.value === "number"
      ? make.literal(-item.operand.value, item.at)
      : item,
  );
  return cells.every((cell): cell is T.Literal => cell.type === "Literal" && !cell.live && !cell.symbol)
    ? cells
    : undefined;
}

function numbersOf(cells: T.Literal[]): number[] | undefined {
  const isAll = (type: string): boolean => cells.every(({ value }) => typeof value === type);
  return isAll("number") || isAll("boolean") ? cells.map(({ value }) => Number(value)) : undefined;
}

function codeOf(cells: T.Literal[], { raws, steps }: Scale): Code {
  const isFlag = typeof cells[0].value === "boolean";
  return { raws: cells.map(({ at }, index) => make.literal(raws[index], at)), steps, isFlag };
}

export function plainCode(cells: T.Literal[]): Code {
  return { raws: cells, steps: [], isFlag: false };
}

/** Each column with a scale of its own, and then with one scale for all that need any, whose repeats pack well. */
function codesFor(columns: T.Literal[][], { range }: Carrier): Code[][] {
  const own = columns.map((cells) => {
    const numbers = numbersOf(cells);
    const scale = numbers && scaleFor(numbers, range);
    return scale ? codeOf(cells, scale) : range ? undefined : plainCode(cells);
  });
  if (!own.every((code) => code !== undefined)) return [];
  const scaled = columns.filter((_, index) => own[index].steps.length > 0);
  const common =
    scaled.length > 1 &&
    scaleFor(
      scaled.flatMap((cells) => numbersOf(cells) ?? []),
      range,
    );
  if (!common) return [own];
  const shared = columns.map((cells, index) => {
    const start = scaled.indexOf(cells) * cells.length;
    return start < 0 ? own[index] : codeOf(cells, { ...common, raws: common.raws.slice(start) });
  });
  return [own, shared];
}

/** The different ways to write these columns, where one carrier holds `count` cells. */
export function encodingsFor(columns: T.Literal[][], count: number): Encoding[] {
  const all = carriersFor(count).flatMap((group) => {
    for (const carrier of group) {
      const found = codesFor(columns, carrier);
      if (found.length > 0) return found.map((codes) => ({ carrier, codes }));
    }
    return [];
  });
  const idOf = ({ carrier, codes }: Encoding): string =>
    `${carrier.kind} ${codes.map(({ raws, steps }) => `${raws.map(({ value }) => String(value))} ${steps}`)}`;
  return [...new Map(all.map((encoding) => [idOf(encoding), encoding])).values()];
}

/** The cell for what a carrier gave. The same node comes back if that is good enough as it is. */
export function decode(
  raw: T.Expression,
  { kind }: Carrier,
  { steps, isFlag }: Code,
  need: Need,
): T.Expression {
  const { at } = raw;
  const isConverted =
    steps.length > 0 ? steps[0][0] !== "+" : need === "number" || (isFlag && need === "value");
  const number = kind === "digits" && !isConverted ? { ...make.unary("+", raw), act: NO_ACT } : raw;
  const value = steps.reduce<T.Expression>(
    (left, [operator, operand]) => operation(operator, left, make.literal(operand, at), at),
    number,
  );
  return isFlag && need === "value" ? operation(">", value, make.literal(0, at), at) : value;
}

/** About how many characters it takes to read a cell, beyond a plain look-up. */
export function readingLength({ kind }: Carrier, { steps, isFlag }: Code): number {
  return { list: 0, digits: 1, characters: 11, bits: 5 }[kind] + stepsLength(steps) + Number(isFlag);
}

/** The option that is shortest by far, or else the first, which leaves the table as it is: its commas pack well. */
export function preferredOf(table: T.Expression, lengths: number[]): number {
  const all = [roughLength(table) * 0.6, ...lengths];
  return all.indexOf(Math.min(...all));
}
