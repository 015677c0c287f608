/** Exit statuses. */
export const Status = {
  fits: 0,
  overBudget: 1,
  badInput: 2,
  differs: 3,
  /** `verify` got no answer from any browser. */
  unanswered: 4,
  /** A fault in bytekiln itself (EX_SOFTWARE). */
  crashed: 70,
  /** Ctrl-C, with nothing written. */
  interrupted: 130,
} as const;
