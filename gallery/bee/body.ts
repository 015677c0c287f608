import { GOLDEN_ANGLE, noise, sphereByAngles, table } from "bytekiln/kit";
import { FUR, SKIN } from "./brushes.ts";

/** Takes one dab of a brush, at a point of the bee: x is to its side, y down and z forwards. */
export type Dab = (x: number, y: number, z: number, radius: number, shade: number) => void;

/** A stretched sphere. `stripes` is 0 for a whole one, and 1 or -1 for every other band of it. */
export type Sphere = [
  x: number,
  y: number,
  z: number,
  width: number,
  height: number,
  length: number,
  brush: number,
  stripes: number,
  topShade: number,
  bottomShade: number,
  dithering: number,
];

// The true proportions. The build may move each number by its column's `within`, and rounds most to tens.
// biome-ignore format: the columns line up
export const SPHERES = table<Sphere>([
  // centre        half-axes      brush  stripes  shades     dithering
  [  0,   0, -21,  178, 171, 222,  FUR,    -1,     62,  29,  4], // body
  [  0,   0, -21,  178, 171, 222,  FUR,     1,     11,  -8,  4], // stripes
  [ 59, -21, 181,   51,  62,  41,  SKIN,    0,    221, 188,  0], // eyes
  [-59, -21, 181,   51,  62,  41,  SKIN,    0,    221, 188,  0],
  [ 59, -12, 209,   31,  41,  21,  SKIN,    0,    123, 139,  0], // pupils
  [-59, -12, 209,   31,  41,  21,  SKIN,    0,    123, 139,  0],
], { within: [2, 3, 2, 3, 3, 2, 0, 0, 3, 4, 1] });

const DABS = 2000;

/** A sphere's bands narrow from nose (1) to tail (-1), which leaves room for a face. */
export function isOnBand(stripes: number, forwards: number): boolean {
  return stripes * Math.cos((1 - forwards) * (1 - forwards) * 3.4) < 0.1;
}

/** Winds down the sphere from pole to pole. The shade follows, so the light seems to come from above. */
export function dabSphere(sphere: Sphere, dab: Dab): void {
  const [x, y, z, width, height, length, brush, stripes, topShade, bottomShade, dithering] = sphere;
  for (let index = 0; index < DABS; index++) {
    const unit = sphereByAngles(index / 640, index * GOLDEN_ANGLE); // 2000 / 640 is nearly π.
    const shade = topShade + ((bottomShade - topShade) * index) / DABS + dithering * noise(index);
    if (isOnBand(stripes, unit.z))
      dab(x + unit.x * width, y + unit.y * height, z + unit.z * length, brush, shade);
  }
}
