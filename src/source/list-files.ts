import { join } from "pathe";
import type { Reader } from "./reader.ts";

export interface FileSearch {
  /** Each is given a name relative to the folder of the search. */
  enters(folder: string): boolean;
  takes(file: string): boolean;
}

const isHidden = (name: string): boolean => name.startsWith(".") || name === "node_modules";

/** The files under a folder that a search takes, relative to it and in order. None is hidden or a package's. */
export async function listFiles(folder: string, search: FileSearch, reader: Reader): Promise<string[]> {
  const under = async (base: string): Promise<string[]> => {
    const isWanted = (name: string): boolean => !isHidden(name) && search.takes(join(base, name));
    const entries = await reader.list(join(folder, base), isWanted);
    const found = entries.map(({ name, isFolder }) => {
      const path = join(base, name);
      if (isFolder) return !isHidden(name) && search.enters(path) ? under(path) : [];
      return isWanted(name) ? reader.has(join(folder, path)).then((has) => (has ? [path] : [])) : [];
    });
    return (await Promise.all(found)).flat();
  };
  return (await under("")).sort();
}
