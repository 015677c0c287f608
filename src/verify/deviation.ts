/** The greatest difference, and the first place where it is past the tolerance. Missing values count as zero. */
export function deviation(
  expected: ArrayLike<number>,
  actual: ArrayLike<number>,
  tolerance: number,
): { most: number; first: number } {
  let most = 0;
  let first = -1;
  for (let index = Math.max(expected.length, actual.length) - 1; index >= 0; index--) {
    const distance = Math.abs((expected[index] ?? 0) - (actual[index] ?? 0));
    if (distance > most) most = distance;
    if (distance > tolerance) first = index;
  }
  return { most, first };
}

/** How many values are judged together, and the share of their strength by which they may be off. */
const STRETCH = 256;
const ROUGH_SHARE = 0.05;

/** For sound whose phases round differently: the first stretch that is off by more than a little of its strength, or -1. */
export function firstRoughDifference(
  expected: ArrayLike<number>,
  actual: ArrayLike<number>,
  tolerance: number,
): number {
  for (let start = 0; start < Math.max(expected.length, actual.length); start += STRETCH) {
    let [energy, error] = [0, 0];
    for (let index = start; index < start + STRETCH; index++) {
      energy += (expected[index] ?? 0) ** 2;
      error += ((expected[index] ?? 0) - (actual[index] ?? 0)) ** 2;
    }
    if (error > energy * ROUGH_SHARE ** 2 + STRETCH * tolerance ** 2) return start;
  }
  return -1;
}
