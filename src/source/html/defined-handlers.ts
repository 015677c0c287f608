import { attributeNameOf } from "../../embedded/markup/parse.ts";
import type { Placed } from "../../embedded/markup/tree.ts";
import type { Edit } from "../../text/edit.ts";
import { parseAs } from "../../text/syntax.ts";
import { withDefined } from "../define.ts";
import { handlersOf, setHandler } from "./element-assets.ts";
import type { PageFile } from "./page-file.ts";

/** Puts the constants of `--define` into the markup's handlers. Gives the edits that do the same to the author's page. */
export async function defineInHandlers(elements: Placed[], page: PageFile): Promise<Edit[]> {
  const edits: Edit[] = [];
  for (const { element } of page.context.define ? elements : []) {
    for (const [name, { code, locate }] of handlersOf(element, () => page.positionOf(element))) {
      const defined = await withDefined(parseAs(code, ["script"], locate), page.context);
      if (defined.code === code) continue;
      setHandler(element, name, defined.code.trimEnd());
      const value = String(element.properties[name]).replaceAll("&", "&amp;").replaceAll('"', "&quot;");
      // A body that the parser implied has its attributes from a later tag.
      const start = element.position?.start.offset;
      const attribute = ` ${attributeNameOf(name, false)}="${value}" `;
      const at =
        start === undefined ? page.file.text.search(new RegExp(`<${element.tagName}\\b`, "i")) : start;
      // Of two attributes with one name, the first counts.
      const end = at + `<${element.tagName}`.length;
      edits.push({ start: end, end, text: attribute });
    }
  }
  return edits;
}
