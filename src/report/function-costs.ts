import { heatMap } from "./heat-map.ts";

export interface FunctionCost {
  /** Empty for a file's code outside all functions. */
  name: string;
  file?: string;
  line?: number;
  /** In the target's unit, less the functions inside it. Code that was inlined counts where it was written. */
  cost: number;
}

/** The heat map's rows, costliest first. With the `overhead` they add up to the file's size. */
export function functionCosts(
  optimised: Parameters<typeof heatMap>[1],
  source: Parameters<typeof heatMap>[0],
): { functions: FunctionCost[]; overhead: number } {
  const { functions, files, generated, page, decoder } = heatMap(source, optimised);
  const rows = [
    ...functions.map(({ name, file, line, cost }) => ({ name, file: files[file].path, line, cost })),
    { name: "(generated code)", cost: generated },
    ...page.map(({ name, cost }) => ({ name: `(${name})`, cost })),
  ]
    .filter(({ cost }) => cost !== 0)
    .sort((first, second) => second.cost - first.cost);
  return { functions: rows, overhead: decoder };
}
