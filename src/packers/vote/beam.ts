/**
 * Payloads in the making, each with the decoder's variables as they would be after reading it.
 * A path is an index into the arrays, since the search makes and drops some hundred thousand.
 */
export class Beam {
  count = 0;
  readonly codes: Float64Array;
  readonly precisions: Float64Array;
  /** What the digits so far cost. */
  readonly bytes: Int32Array;
  /** The newest digit, as an index into `Trails`. */
  readonly trails: Int32Array;
  /** How many of the free digits after the payload have been read. */
  readonly free: Uint8Array;

  constructor(room: number) {
    this.codes = new Float64Array(room);
    this.precisions = new Float64Array(room);
    this.bytes = new Int32Array(room);
    this.trails = new Int32Array(room);
    this.free = new Uint8Array(room);
  }

  /** Does nothing when there is no room. */
  add(code: number, precision: number, bytes: number, trail: number, free: number): void {
    if (this.count === this.codes.length) return;
    const path = this.count++;
    this.codes[path] = code;
    this.precisions[path] = precision;
    this.bytes[path] = bytes;
    this.trails[path] = trail;
    this.free[path] = free;
  }

  /** Moves a path down to an earlier index, over one that is dropped. */
  move(from: number, to: number): void {
    this.codes[to] = this.codes[from];
    this.precisions[to] = this.precisions[from];
    this.bytes[to] = this.bytes[from];
    this.trails[to] = this.trails[from];
    this.free[to] = this.free[from];
  }
}

/** The digits of all paths, as a tree: paths share what they read before they parted. Trail 0 is empty. */
export class Trails {
  private readonly digits = [0];
  private readonly parents = [0];

  extend(trail: number, digit: number): number {
    this.parents.push(trail);
    return this.digits.push(digit) - 1;
  }

  newest(trail: number): number {
    return this.digits[trail];
  }

  read(trail: number): number[] {
    const digits: number[] = [];
    for (; trail > 0; trail = this.parents[trail]) digits.push(this.digits[trail]);
    return digits.reverse();
  }
}
