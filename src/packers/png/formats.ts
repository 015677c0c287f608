// The colour types, depths and palettes that can hold a picture exactly.
import { type Chunk, long } from "./chunks.ts";
import type { Picture } from "./picture.ts";

export interface Format {
  type: number;
  depth: number;
  palette?: number[];
  /** The one colour that stands for transparency. */
  key?: number;
}

/** A picture's rows before they are filtered. */
export interface Rows {
  bytes: Uint8Array;
  /** The bytes of a row, and of a pixel or the byte that it is in. */
  stride: number;
  step: number;
}

const [GREY, COLOUR, INDEXED, ALPHA] = [0, 2, 3, 4];
/** By colour type: where each sample lies in a pixel. */
const SHIFTS = [[0], [], [0, 8, 16], [0], [0, 24], [], [0, 8, 16, 24]];
const DEPTHS = [1, 2, 4, 8];
const OPAQUE = 255;

const alphaOf = (colour: number): number => colour >>> 24;
const lightOf = (colour: number): number =>
  299 * (colour & 255) + 587 * ((colour >> 8) & 255) + 114 * ((colour >> 16) & 255);

/** The likeliest to be small come first. */
export function formatsOf({ pixels, tone, palette }: Picture): Format[] {
  const counts = new Map<number, number>();
  for (const pixel of pixels) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  const colours = [...counts.keys()];
  const clear = colours.filter((colour) => alphaOf(colour) < OPAQUE);
  const hasKey = clear.length === 1 && alphaOf(clear[0]) === 0 && !counts.has(clear[0] + OPAQUE * 2 ** 24);
  const isGrey =
    tone !== "colour" && colours.every((colour) => (colour & 0xffffff) === (colour & 255) * 0x10101);
  const type = isGrey ? GREY : COLOUR;

  const direct: Format[] = clear.length > 0 ? [{ type: type | ALPHA, depth: 8 }] : [];
  if (clear.length === 0 || hasKey) {
    const fits = (depth: number): boolean =>
      depth === 8 || (isGrey && colours.every((colour) => (colour & 255) % (255 / (2 ** depth - 1)) === 0));
    direct.unshift(...DEPTHS.filter(fits).map((depth) => ({ type, depth, key: clear[0] })));
  }
  if (colours.length > 256 || tone === "grey") return direct;

  const byCount = colours.toSorted((one, other) => (counts.get(other) ?? 0) - (counts.get(one) ?? 0));
  const byLight = colours.toSorted((one, other) => lightOf(one) - lightOf(other));
  const given = [...new Set(palette)].filter((colour) => counts.has(colour));
  // The table of alphas stops at the last colour that needs it.
  const orders = [byCount, colours, byLight].map((order) =>
    order.toSorted((one, other) => Number(alphaOf(one) === OPAQUE) - Number(alphaOf(other) === OPAQUE)),
  );
  const distinct = new Map(
    [given, ...orders].filter(({ length }) => length).map((order) => [order.join(), order]),
  );
  const depths = DEPTHS.filter((depth) => colours.length <= 2 ** depth);
  const [first, ...indexed] = [...distinct.values()].map((order) =>
    depths.map((depth): Format => ({ type: INDEXED, depth, palette: order })),
  );
  return [...first, ...direct, ...indexed.flat()];
}

/** The chunks before the pixels. */
export function headOf({ width, height, shown }: Picture, { type, depth, palette, key }: Format): Chunk[] {
  const chunk = (name: string, data: number[]): Chunk[] =>
    data.length > 0 ? [{ type: name, data: Uint8Array.from(data) }] : [];
  const alphas = palette?.map(alphaOf) ?? [];
  const transparency =
    key === undefined
      ? alphas.slice(0, alphas.findLastIndex((alpha) => alpha < OPAQUE) + 1)
      : SHIFTS[type].flatMap((shift) => [0, ((key >> shift) & 255) >> (8 - depth)]);
  return [
    ...chunk("IHDR", [...long(width), ...long(height), depth, type, 0, 0, 0]),
    ...shown,
    ...chunk(
      "PLTE",
      palette?.flatMap((colour) => SHIFTS[COLOUR].map((shift) => (colour >> shift) & 255)) ?? [],
    ),
    ...chunk("tRNS", transparency),
  ];
}

export function rowsOf({ width, height, pixels }: Picture, { type, depth, palette }: Format): Rows {
  const shifts = SHIFTS[type];
  const stride = Math.ceil((width * depth * shifts.length) / 8);
  const bytes = new Uint8Array(stride * height);
  const indices = palette && new Map(palette.map((colour, index) => [colour, index]));
  for (let row = 0, index = 0; row < height; row++) {
    for (let column = 0, bit = 8 * row * stride; column < width; column++, index++) {
      for (const shift of shifts) {
        const sample = indices?.get(pixels[index]) ?? ((pixels[index] >> shift) & 255) >> (8 - depth);
        bytes[bit >> 3] |= sample << (8 - depth - (bit & 7));
        bit += depth;
      }
    }
  }
  return { bytes, stride, step: shifts.length };
}
