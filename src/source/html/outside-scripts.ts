import type { Element, Root } from "hast";
import { elementsOf, elementWith, type Placed, replace } from "../../embedded/markup/tree.ts";
import { ImportMap, isImportMap } from "./import-map.ts";
import type { PageFile } from "./page-file.ts";
import { isOutside, kindOf } from "./scripts.ts";

/**
 * The scripts that stay in the markup because they load outside code. The program is no module in the result, so one
 * is added that imports for it. It holds the page up as long as the author's own imports did.
 */
export function outsideScripts(root: Root, page: PageFile): Placed[] {
  const elements = elementsOf(root);
  const kept = elements.filter((placed) => isOutside(placed, page));
  const add = (before: Placed, element: Element): void => {
    replace(before.parent, before.element, element, before.element);
    kept.push({ ...before, element });
  };
  const modules = elements.filter((placed) => kindOf(placed) === "module");
  const first = modules.find((placed) => !kept.includes(placed));
  const imports = page.context.outside.imports();
  const maps = elements.filter(({ element }) => isImportMap(element));
  const entries = new ImportMap(
    maps.map(({ element }) => element),
    page,
  ).outsideEntries;
  if (entries.length > 0 && (imports || kept.length > 0)) {
    const text = JSON.stringify({ imports: Object.fromEntries(entries) }).replaceAll("<", "\\u003c");
    add(maps[0], elementWith("script", text, { type: "importmap" }));
  }
  if (imports && first)
    add(first, elementWith("script", imports.replaceAll("<", "\\x3c"), { type: "module" }));
  return kept;
}
