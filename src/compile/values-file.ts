// A build with no lock leaves the values that it chose beside its result, for `verify` to put into the source.
import type { Files } from "../platform/platform.ts";
import type { Optimised } from "../program/optimised.ts";
import type { Program } from "../program/program.ts";
import type { Decisions } from "../search/contract.ts";
import { decisionsSchema } from "./lock.ts";

function valuesPath(built: string): string {
  return `${built}.values.json`;
}

/** Writes nothing for a result that has the source's own values. */
export async function saveValues(
  built: string,
  { marks = [] }: Program,
  { solution, values = {} }: Optimised,
  files: Files,
): Promise<void> {
  if (Object.keys(values).length === 0) return;
  const chosen = Object.fromEntries(marks.map(({ key }) => [key, solution.decisions[key]]));
  await files.write(valuesPath(built), `${JSON.stringify(chosen, undefined, 2)}\n`);
}

/** Empty if the file is missing or damaged. Like a lock's, its values count only within their tolerances. */
export async function loadValues(built: string, files: Files): Promise<Decisions[]> {
  try {
    return [decisionsSchema.parse(JSON.parse(new TextDecoder().decode(await files.read(valuesPath(built)))))];
  } catch {
    return [];
  }
}
