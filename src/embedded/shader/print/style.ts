import type { Decisions } from "../../../search/contract.ts";
import type { Random } from "../../../search/random.ts";
import { commutes } from "../algebra.ts";
import type { Layout } from "../dialect.ts";
import type { Expression, Module } from "../tree.ts";

/** The choices that the printer has, none of which changes what the shader does. */
export interface Style {
  /** An index into the dialect's `swizzleSets`. */
  swizzleSet: number;
  /** 0 leaves operands as they were written, 1 puts a number first, 2 puts it last. */
  numberSide: number;
  /** Whether a constructor's whole numbers go without their point. */
  wholeNumbers: boolean;
  /** Whether operands may change places at all. */
  reorders: boolean;
  /** The places where they go the other way than they would. */
  flipped: Set<number>;
  /** Keys of globals and functions, in the order that they should have where nothing forbids it. */
  order: string[];
}

function keysOf(
  prefix: string,
): Record<"swizzleSet" | "points" | "numberSide" | "flipped" | "order", string> {
  return {
    swizzleSet: `${prefix}literals.swizzles`,
    points: `${prefix}literals.points`,
    numberSide: `${prefix}operand-order.numbers`,
    flipped: `${prefix}operand-order:`,
    order: `${prefix}declaration-order`,
  };
}

export function loadStyle(
  decisions: Decisions,
  prefix: string,
  shader: Module,
  disabled: ReadonlySet<string>,
): Style {
  const keys = keysOf(prefix);
  const spells = !disabled.has("literals");
  const flipped = [...shader.sites].filter(([, site]) => decisions[keys.flipped + site] === 1);
  return {
    swizzleSet: spells ? Math.max(shader.dialect.swizzleSets.indexOf(`${decisions[keys.swizzleSet]}`), 0) : 0,
    numberSide: Math.max([0, 1, 2].indexOf(Number(decisions[keys.numberSide])), 0),
    wholeNumbers: spells && decisions[keys.points] !== 1,
    reorders: !disabled.has("operand-order"),
    flipped: new Set(flipped.map(([at]) => at)),
    order: disabled.has("declaration-order")
      ? []
      : `${decisions[keys.order] ?? ""}`.split(" ").filter(Boolean),
  };
}

export function saveStyle(style: Style, flippable: number[], prefix: string, shader: Module): Decisions {
  const keys = keysOf(prefix);
  const decisions: Decisions = {};
  if (style.swizzleSet) decisions[keys.swizzleSet] = shader.dialect.swizzleSets[style.swizzleSet];
  if (style.numberSide) decisions[keys.numberSide] = style.numberSide;
  if (!style.wholeNumbers) decisions[keys.points] = 1;
  if (style.order.length) decisions[keys.order] = style.order.join(" ");
  for (const at of flippable) if (style.flipped.has(at)) decisions[keys.flipped + shader.sites.get(at)] = 1;
  return decisions;
}

/** The style with one random change, if the draw made one. */
export function restyled(
  style: Style,
  shader: Module,
  layout: Layout,
  flippable: number[],
  random: Random,
  disabled: ReadonlySet<string>,
): Style | undefined {
  const draw = random.fraction();
  if (draw < 0.02) {
    if (disabled.has("literals")) return undefined;
    if (random.chance(0.4)) return { ...style, wholeNumbers: !style.wholeNumbers };
    const { length } = shader.dialect.swizzleSets;
    return { ...style, swizzleSet: (style.swizzleSet + 1 + random.below(length - 1)) % length };
  }
  if (draw < 0.22) {
    const order = layout.order(style);
    const [from, to] = [random.below(order.length), random.below(order.length)];
    if (from === to || disabled.has("declaration-order")) return undefined;
    order.splice(to, 0, ...order.splice(from, 1 + random.below(3)));
    return { ...style, order };
  }
  if (!flippable.length) return undefined;
  if (draw < 0.24) return { ...style, numberSide: random.below(3), flipped: new Set() };
  const at = random.pick(flippable);
  if (!shader.sites.has(at)) return undefined;
  const flipped = new Set(style.flipped);
  if (!flipped.delete(at)) flipped.add(at);
  return { ...style, flipped };
}

/** Whether the two operands are to change places. Where they could go either way, `flippable` is told. */
export function swaps(
  expression: Expression,
  { reorders, numberSide, flipped }: Style,
  precedence: (expression: Expression) => number,
  flippable: Set<number>,
): boolean {
  if (!reorders || !commutes(expression)) return false;
  const [left, right] = expression.operands;
  const own = expression.kind === "binary" ? precedence(expression) : -1;
  // `a*(b*c)` is `b*c*a` without brackets, and `a*b*c` would gain some.
  if (precedence(left) === own && precedence(right) !== own) return false;
  flippable.add(expression.at);
  const savesBrackets = precedence(right) === own && precedence(left) !== own;
  const movesNumber = numberSide > 0 && (numberSide === 1 ? right : left).kind === "literal";
  return (savesBrackets || movesNumber) !== flipped.has(expression.at);
}

/** The items in the wanted order. One whose key `order` lacks follows its neighbour. */
export function inOrder<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  order: readonly string[],
): Item[] {
  let rank = -1;
  const ranked = items.map((item) => {
    const index = order.indexOf(keyOf(item));
    if (index >= 0) rank = index;
    return { item, rank };
  });
  return ranked.sort((first, second) => first.rank - second.rank).map(({ item }) => item);
}
