// The passes of a Shadertoy export, as texts that can be edited inside its JSON.
import { findNodeAtLocation, getNodeValue, type Node, parseTree } from "jsonc-parser";
import { labelOf, tabPath } from "../source/shaders/read/export-tabs.ts";
import type { TextFile } from "../text/text-file.ts";

export interface Pass extends TextFile {
  label: string;
  isImage: boolean;
  /** The export's text with other code in this pass. */
  exportWith(code: string): string;
}

/** Where the site's export, its API and a list of one have their passes. */
const PLACES = [[], ["Shader"], [0], ["shaders", 0]];

/** None, for any other text. */
export function passesIn({ path, text }: TextFile): Pass[] {
  const tree = /^\s*[[{]/.test(text) ? parseTree(text) : undefined;
  const [list] = PLACES.flatMap(
    (place) => (tree && findNodeAtLocation(tree, [...place, "renderpass"])) ?? [],
  );
  return (list?.children ?? []).flatMap((tab: Node): Pass[] => {
    const code = findNodeAtLocation(tab, ["code"]);
    if (code?.type !== "string") return [];
    const { name, type } = getNodeValue(tab);
    const label = String(labelOf({ name, type }));
    const exportWith = (edited: string): string =>
      text.slice(0, code.offset) + JSON.stringify(edited) + text.slice(code.offset + code.length);
    return [
      {
        path: tabPath(path, label),
        text: code.value.replace(/\r\n?/g, "\n"),
        label,
        isImage: type === "image",
        exportWith,
      },
    ];
  });
}
