import type { Element } from "hast";
import { InputError } from "../../text/input-error.ts";
import type { PageFile } from "./page-file.ts";
import { attribute, textOf } from "./tree.ts";

export function isImportMap(element: Element): boolean {
  return element.tagName === "script" && attribute(element, "type")?.trim().toLowerCase() === "importmap";
}

function entriesOf(map: Element, page: PageFile): [string, string][] {
  try {
    const { imports = {}, scopes = {} } = JSON.parse(textOf(map));
    if (Object.keys(scopes).length > 0) throw new Error("its scopes are not supported");
    return Object.entries(imports).map(([name, address]) => [name, String(address)]);
  } catch (error) {
    throw new InputError(`Can't use this import map: ${(error as Error).message}.`, page.positionOf(map));
  }
}

/** The file that a name of an import stands for. */
export type ImportMap = (specifier: string) => Promise<string | undefined>;

/** Resolves the names that the page's import maps give to its own files. One on the network is left to npm's copy. */
export function importMapOf(maps: Element[], page: PageFile): ImportMap {
  const entries = maps
    .flatMap((map) => entriesOf(map, page))
    .sort(([one], [other]) => other.length - one.length);
  return async (specifier) => {
    const entry = entries.find(([name]) =>
      name.endsWith("/") ? specifier.startsWith(name) : specifier === name,
    );
    return entry && page.find(entry[1] + specifier.slice(entry[0].length));
  };
}
