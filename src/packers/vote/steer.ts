import type { Numerals } from "./digits.ts";

/** One payload in the making, with the decoder's variables as they would be after reading it. */
interface Path {
  code: number;
  precision: number;
  bytes: number;
  /** The digits so far, newest first. */
  trail: Trail | undefined;
  /** How many of the free digits after the payload have been read. */
  free: number;
}

interface Trail {
  digit: number;
  before: Trail | undefined;
}

export interface Course {
  /** From `sharesOf`. */
  rows: Float64Array[];
  numerals: Numerals;
  /** The decoder reads digits until the square of its precision is above this. */
  threshold: number;
  freeDigits: string;
  /** How many paths to keep. */
  width: number;
}

const [DOLLAR, BRACE] = [0x24, 0x7b];

/** A path that is this many bytes behind the best won't catch up. */
const HOPELESS = 2.5;

/**
 * Finds a short payload that makes the decoder choose the right share in every row, and then stop.
 *
 * The digits overlap, so now and then there are two ways on. The decoder's rounding errors differ between
 * them and grow with each character, so a few digits later the two have nothing in common. A beam search
 * follows many such paths, running the decoder's arithmetic to the last bit, and keeps those that meet the
 * fewest dear characters. Undefined if every path dies.
 */
export function steer(course: Course): string | undefined {
  const { rows, threshold, freeDigits } = course;
  const { aims, leeways } = aimsOf(rows);
  let paths: Path[] = [{ code: 1, precision: 1, bytes: 0, trail: undefined, free: 0 }];

  for (let row = 0; row < rows.length; row++) {
    const shares = rows[row];
    const isLast = row === rows.length - 1;
    const survivors: Path[] = [];
    // Paths that have read a digit join the end of the list, and are met again.
    for (const path of paths) {
      if (path.precision * path.precision <= threshold)
        readDigit(path, aims[row], leeways[row], course, paths);
      else if (decode(path, shares, isLast)) survivors.push(path);
    }
    paths = survivors.length > 1.5 * course.width && !isLast ? fittest(survivors, course) : survivors;
  }

  const finished = paths.filter(
    ({ free, precision }) => free === freeDigits.length && precision * precision <= threshold,
  );
  const [best] = finished.sort((one, other) => one.bytes - other.bytes);
  if (!best) return undefined;
  const digits: string[] = [];
  for (let trail = best.trail; trail; trail = trail.before)
    digits.push(course.numerals.character(trail.digit));
  return digits.reverse().join("");
}

/** For each row, the middle of the codes that decode the rest of the text, and how far from it they extend. */
function aimsOf(rows: Float64Array[]): { aims: Float64Array; leeways: Float64Array } {
  const aims = new Float64Array(rows.length).fill(0.5);
  const leeways = new Float64Array(rows.length).fill(0.5);
  for (let row = rows.length - 2; row >= 0; row--) {
    const shares = rows[row];
    const own = shares[shares.length - 1];
    aims[row] = own * aims[row + 1] - shares.reduce((sum, share) => sum + share);
    leeways[row] = -own * leeways[row + 1];
  }
  return { aims, leeways };
}

/** Adds a path for each digit after which later digits can still reach the aim. */
function readDigit(path: Path, aim: number, leeway: number, course: Course, paths: Path[]): void {
  const { numerals, freeDigits, threshold } = course;
  const { code, bytes, trail, free } = path;
  if (free === freeDigits.length) return;
  const [{ base: asciiBase }] = numerals.ranges;
  for (const { first, last, base } of numerals.ranges) {
    const precision = path.precision * base;
    const wanted = (code - aim) * precision;
    const slack = leeway * Math.abs(precision);
    const lowest = Math.max(first, Math.ceil(wanted - numerals.reach[1] - slack));
    const highest = Math.min(last, Math.floor(wanted - numerals.reach[0] + slack));
    // From here on, the decoder needs no more digits than the free ones. They are charged like any other, to keep ranks fair.
    if (free > 0 || 2 * slack * asciiBase ** (freeDigits.length - 1) > Math.sqrt(threshold)) {
      const digit = freeDigits.charCodeAt(free);
      if (digit < lowest || digit > highest) continue;
      paths.push({ code: code - digit / precision, precision, bytes: bytes + 1, trail, free: free + 1 });
      continue;
    }
    // Near the end, many digits will do, and a spread of them is enough.
    const stride = 1 + ((highest - lowest) >> 3);
    for (let digit = lowest; digit <= highest; digit += stride) {
      const cost = numerals.bytes(digit) + (digit === BRACE && trail?.digit === DOLLAR ? 1 : 0);
      paths.push({
        code: code - digit / precision,
        precision,
        bytes: bytes + cost,
        trail: { digit, before: trail },
        free,
      });
    }
  }
}

/** Decodes one character, and says whether it was the row's last, or in the last row any at all. */
function decode(path: Path, shares: Float64Array, anyWillDo: boolean): boolean {
  let { code } = path;
  let taken = 0;
  while (code > 0 && taken < shares.length) code += shares[taken++];
  if (code > 0 || taken < (anyWillDo ? 1 : shares.length)) return false;
  path.code = code / shares[taken - 1];
  path.precision *= shares[taken - 1];
  return true;
}

function fittest(paths: Path[], { numerals, width }: Course): Path[] {
  const ranked = paths
    .map((path) => ({ path, debt: path.bytes - Math.log2(Math.abs(path.precision)) / numerals.bitsPerByte }))
    .sort((one, other) => one.debt - other.debt);
  return ranked
    .slice(0, width)
    .filter(({ debt }) => debt < ranked[0].debt + HOPELESS)
    .map(({ path }) => path);
}
