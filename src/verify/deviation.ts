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
