import type { Verifier } from "../src/verify/verdict.ts";

/** Columns by heading. One whose heading ends in "ratio" gets a geometric mean; an undefined cell is left empty. */
export type Row = Record<string, string | number | undefined>;

export interface Tools {
  /** Chromium and Firefox, started when first needed. */
  verifier: Verifier;
}

export interface Measurement {
  /** What `--inputs` selects by. */
  input: string;
  /** The row's name, if not the input's. */
  label?: string;
  measure(tools: Tools): Promise<Row>;
}

/** One table of the ledger. */
export interface Section {
  /** `packers` selects `packers-intro` as well. */
  name: string;
  title: string;
  /** It runs only when it is named. */
  optIn?: boolean;
  /** `folder` is the command's `--folder`, for inputs that can't be fetched. */
  measurements(folder?: string): Measurement[] | Promise<Measurement[]>;
}

export function ratio(ours: number, theirs: number): number {
  return Number((ours / theirs).toFixed(4));
}

export async function timed<Result>(
  work: () => Promise<Result>,
): Promise<{ result: Result; seconds: number }> {
  const start = performance.now();
  const result = await work();
  return { result, seconds: Number(((performance.now() - start) / 1000).toFixed(2)) };
}
