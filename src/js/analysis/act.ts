/** All state outside the program's own variables and objects: the page, the console, `Math.random`, what has escaped. */
export const WORLD = 1;
/** The elements and length of the program's arrays, and what its maps, sets and iterators hold. */
export const ELEMENTS = 2;
/** Every property of the program's own objects. */
export const ALL_PROPERTIES = 0x3ffffffe;

/** Time: reading the clock writes it and lengthy work reads it, so that timed work stays between its two readings. */
export const CLOCK = 1 << 30;

/** The bit that stands for all properties of this name. Names that share a bit only look more tangled than they are. */
export function propertyBit(name: string): number {
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = (hash * 31 + name.charCodeAt(index)) % 9973;
  return 4 << (hash % 28);
}

/** What one operation does, leaving aside its operands and the program's variables. */
export interface Act {
  reads: number;
  writes: number;
  /** The ids of the program's functions that it may call. */
  calls: number[];
  /** It may run code that we can't see, which may call any function that has escaped. */
  foreign: boolean;
  /** It may throw where something may catch, so its place in the order of events shows. */
  exits: boolean;
  /** It is likely to throw, or is done for its own sake, so isn't dropped. */
  fails: boolean;
  /** It writes only to the object that its constructor is making, which the caller has never seen. */
  fresh: boolean;
  /** Whether it is a write that strict code would throw at, and sloppy code ignore. */
  refusal: Refusal;
}

/** A write is refused never, only if the browser is odd, or for a cause that the program shows. */
export const NEVER = 0;
export const UNLIKELY = 1;
export const POSSIBLE = 2;
export type Refusal = typeof NEVER | typeof UNLIKELY | typeof POSSIBLE;

export function emptyAct(): Act {
  return {
    reads: 0,
    writes: 0,
    calls: [],
    foreign: false,
    exits: false,
    fails: false,
    fresh: false,
    refusal: NEVER,
  };
}

export const NO_ACT: Readonly<Act> = emptyAct();

/** An act that covers both. */
export function joinActs(first: Act, second: Act): Act {
  return {
    reads: first.reads | second.reads,
    writes: first.writes | second.writes,
    calls: [...new Set([...first.calls, ...second.calls])],
    foreign: first.foreign || second.foreign,
    exits: first.exits || second.exits,
    fails: first.fails || second.fails,
    fresh: first.fresh && second.fresh,
    refusal: Math.max(first.refusal, second.refusal) as Refusal,
  };
}
