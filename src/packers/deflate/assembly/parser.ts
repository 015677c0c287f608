// The match finder and the optimal parse. `test/support/plain-parser.ts` is the same in TypeScript, and explains the data.

const PRICES: usize = 1024;
const COUNTS: usize = PRICES + 320 * 4;
const LENGTH_PRICES: usize = COUNTS + 320 * 4;
const HEADS: usize = 8192;
const BYTES: usize = HEADS + (4 << 15);
const MATCHES_PER_BYTE = 12;
const LONG_RUN = 16;
const NEVER = 0x7fffffff;

let chains: usize = 0;
let firstMatches: usize = 0;
let costs: usize = 0;
let tokens: usize = 0;
let matches: usize = 0;

function get(table: usize, index: i32): i32 {
  return load<i32>(table + ((<usize>index) << 2));
}

function set(table: usize, index: i32, value: i32): void {
  store<i32>(table + ((<usize>index) << 2), value);
}

function bucket(value: i32, split: i32): i32 {
  const extra = max(0, 31 - clz(value) - split);
  return (extra << split) + (value >> extra);
}

function lengthSymbol(length: i32): i32 {
  return length === 258 ? 285 : 257 + bucket(length - 3, 2);
}

/** Lays out the memory for an input of this size, and gives the address for its bytes. */
export function reserve(size: i32): usize {
  const table = <usize>((size + 32) & ~15) * 4;
  chains = BYTES + table;
  firstMatches = chains + table;
  costs = firstMatches + table;
  tokens = costs + table;
  matches = tokens + table;
  const pages = <i32>((matches + table * 2 * (MATCHES_PER_BYTE + 1)) >> 16) + 1;
  if (pages > memory.size()) memory.grow(pages - memory.size());
  return BYTES;
}

export function pricesAddress(): usize {
  return PRICES;
}

export function countsAddress(): usize {
  return COUNTS;
}

export function tokensAddress(): usize {
  return tokens;
}

export function firstMatchesAddress(): usize {
  return firstMatches;
}

export function matchesAddress(): usize {
  return matches;
}

function commonLength(here: usize, there: usize, limit: i32): i32 {
  for (let length = 0; length < limit; length += 8) {
    const difference = load<u64>(here + length) ^ load<u64>(there + length);
    if (difference) return min(limit, length + <i32>(ctz(difference) >> 3));
  }
  return limit;
}

/** Notes where each position's run of equal bytes starts and ends, in tables that only `parse` needs otherwise. */
function findRuns(size: i32): void {
  for (let start = 0, end = 0; start < size; start = end) {
    while (end < size && load<u8>(BYTES + end) === load<u8>(BYTES + start)) end++;
    for (let position = start; position < end; position++) {
      set(costs, position, start);
      set(tokens, position, end);
    }
  }
}

export function findMatches(size: i32, depth: i32, thorough: bool): void {
  findRuns(size);
  const hashBits = size < 8192 ? 12 : 15;
  memory.fill(HEADS, 255, 4 << hashBits);
  let count = 0;
  for (let position = 0; position < size; position++) {
    const first = count;
    set(firstMatches, position, first);
    const limit = min(258, size - position);
    if (limit < 3) continue;
    const here = BYTES + position;
    const hash = <i32>(((load<u32>(here) << 8) * 0x9e3779b1) >>> (32 - hashBits));
    let earlier = get(HEADS, hash);
    set(chains, position, earlier);
    set(HEADS, hash, position);
    const oldest = max(0, position - 32768);
    let longest = 2;
    let lastSymbol = 0;
    let lastLength = 0;
    const ownRun = min(258, get(tokens, position) - position);
    for (let left = depth; left > 0 && earlier >= oldest && longest < 258; left--) {
      const start = get(costs, earlier);
      const end = get(tokens, earlier);
      const isInRun = end - start >= LONG_RUN && end - earlier >= 3;
      const place = isInRun ? min(earlier, max(max(start, oldest), end - ownRun)) : earlier;
      earlier = get(chains, isInRun ? start : earlier);
      const triesAll = thorough && !isInRun;
      // To be longer, a match has to have the byte after the longest.
      if (!triesAll && load<u8>(BYTES + place + longest) !== load<u8>(here + longest)) continue;
      const length = commonLength(here, BYTES + place, limit);
      const distance = position - place;
      if (length <= (triesAll ? 2 : longest)) continue;
      const symbol = 288 + bucket(distance - 1, 1);
      let shortest = triesAll ? 3 : longest + 1;
      if (symbol === lastSymbol || (count > first && count >= (position + 1) * MATCHES_PER_BYTE)) {
        if (length <= lastLength) continue;
        count--;
        shortest = get(matches, count * 2 + 1) & 511;
      }
      set(matches, count * 2, (distance << 9) | length);
      set(matches, count * 2 + 1, (symbol << 9) | shortest);
      count++;
      lastSymbol = symbol;
      lastLength = length;
      longest = max(longest, length);
    }
  }
  set(firstMatches, size, count);
}

export function parse(from: i32, to: i32): void {
  for (let length = 3; length <= 258; length++) {
    set(LENGTH_PRICES, length, (get(PRICES, lengthSymbol(length)) << 9) | length);
  }
  const lanes = i32x4(0, 1, 2, 3);
  const never = i32x4.splat(NEVER);
  let next = 0;
  set(costs, to, 0);
  for (let position = to - 1; position >= from; position--) {
    let best = (get(PRICES, load<u8>(BYTES + position)) << 9) | 1;
    let token = 1;
    const ahead = costs + ((<usize>position) << 2);
    const end = get(firstMatches, position + 1);
    for (let match = get(firstMatches, position); match < end; match++) {
      const found = get(matches, match * 2);
      const detail = get(matches, match * 2 + 1);
      const longest = min(found & 511, to - position);
      const last = i32x4.splat(longest);
      const offset = i32x4.splat((get(PRICES, detail >> 9) << 9) - next);
      let least = never;
      for (let length = detail & 511; length <= longest; length += 4) {
        const rest = v128.load(ahead + (length << 2));
        const sums = i32x4.add(i32x4.add(rest, v128.load(LENGTH_PRICES + (length << 2))), offset);
        const beyond = i32x4.gt_s(i32x4.add(lanes, i32x4.splat(length)), last);
        least = i32x4.min_s(least, v128.bitselect(never, sums, beyond));
      }
      least = i32x4.min_s(least, i32x4.shuffle(least, least, 2, 3, 0, 1));
      const cost = min(i32x4.extract_lane(least, 0), i32x4.extract_lane(least, 1));
      token = select((found & ~511) | (cost & 511), token, cost < best);
      best = min(best, cost);
    }
    next += best & ~511;
    store<i32>(ahead, next);
    set(tokens, position, token);
  }
  count(from, to);
}

function bump(symbol: i32): void {
  set(COUNTS, symbol, get(COUNTS, symbol) + 1);
}

function count(from: i32, to: i32): void {
  memory.fill(COUNTS, 0, 320 * 4);
  bump(256);
  for (let position = from; position < to; ) {
    const token = get(tokens, position);
    if (token === 1) {
      bump(load<u8>(BYTES + position));
    } else {
      bump(lengthSymbol(token & 511));
      bump(288 + bucket((token >> 9) - 1, 1));
    }
    position += token & 511;
  }
}
