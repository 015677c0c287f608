import type { Optimised } from "../program/optimised.ts";
import type { Source } from "../program/program.ts";

export interface FunctionCost {
  /** Empty for the code outside all functions. */
  name: string;
  file?: string;
  line?: number;
  /** In the target's unit, less the functions inside it. Code that was inlined counts where it was written. */
  cost: number;
}

/** For each offset of the code, 1 + the index of the innermost function, or 0. */
export function functionOwners(functions: Optimised["functions"], length: number): Int32Array {
  const owners = new Int32Array(length + 1);
  for (const [index, { start, end }] of functions.entries()) owners.fill(index + 1, start, end);
  return owners;
}

/** Dearest first. With the packer's overhead they add up to the file's size. */
export function functionCosts(
  { origins, functions, packed }: Pick<Optimised, "origins" | "functions" | "packed">,
  source: Pick<Source, "code" | "locate">,
): FunctionCost[] {
  const owners = functionOwners(functions, source.code.length);
  const totals = new Float64Array(functions.length + 1);
  let owner = 0;
  for (const [index, cost] of packed.costs.entries()) {
    // Punctuation has no origin, and goes with what precedes it.
    if (origins[index] >= 0) owner = owners[origins[index]] ?? 0;
    totals[owner] += cost;
  }

  return Array.from(totals)
    .flatMap((cost, index): FunctionCost[] => {
      if (cost === 0) return [];
      if (index === 0) return [{ name: "", cost }];
      const { name, start } = functions[index - 1];
      const position = source.locate(start);
      return [{ name: name || "(anonymous)", file: position?.file, line: position?.line, cost }];
    })
    .sort((first, second) => second.cost - first.cost);
}
