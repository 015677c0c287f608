// Markup as a browser parses it, with scripts on. Attributes keep their text, where hast's own reader would make
// numbers and lists of it.
import type { Element, ElementContent, Properties, Root } from "hast";
import { type DefaultTreeAdapterTypes as Parse5, parse, type Token } from "parse5";
import { find, html, svg } from "property-information";

/** Starts the key of an attribute that would not come back from its property's name. No attribute has it. */
const AS_WRITTEN = " ";

const schemaOf = (isForeign: boolean): typeof html => (isForeign ? svg : html);

export function attributeNameOf(property: string, isForeign: boolean): string {
  return property.startsWith(AS_WRITTEN) ? property.slice(1) : find(schemaOf(isForeign), property).attribute;
}

function propertiesOf({ attrs, namespaceURI }: Parse5.Element): Properties {
  const isForeign = !namespaceURI.endsWith("xhtml");
  return Object.fromEntries(
    attrs.map(({ prefix, name: local, value }) => {
      const name = prefix ? `${prefix}:${local}` : local;
      const { property, boolean } = find(schemaOf(isForeign), name);
      const key = attributeNameOf(property, isForeign) === name ? property : AS_WRITTEN + name;
      return [key, boolean && value === "" ? true : value];
    }),
  );
}

function positionOf(place: Token.Location | null | undefined): Element["position"] {
  if (!place) return undefined;
  return {
    start: { line: place.startLine, column: place.startCol, offset: place.startOffset },
    end: { line: place.endLine, column: place.endCol, offset: place.endOffset },
  };
}

function contentOf({ childNodes }: Parse5.ParentNode): ElementContent[] {
  return childNodes.flatMap((node): ElementContent[] => {
    const position = positionOf(node.sourceCodeLocation);
    if ("value" in node) return [{ type: "text", value: node.value, position }];
    if ("data" in node) return [{ type: "comment", value: node.data, position }];
    if (!("tagName" in node)) return [];
    const { tagName } = node;
    const content: Root | undefined =
      "content" in node ? { type: "root", children: contentOf(node.content) } : undefined;
    return [
      {
        type: "element",
        tagName,
        properties: propertiesOf(node),
        children: contentOf(node),
        content,
        position,
      },
    ];
  });
}

/** The tree, and the shortest doctype that gives the same rendering mode. */
export function parseMarkup(text: string, withPositions = true): { root: Root; doctype: string } {
  const document = parse(text, { sourceCodeLocationInfo: withPositions });
  const place = document.childNodes.find(({ nodeName }) => nodeName === "#documentType")?.sourceCodeLocation;
  const written = place ? text.slice(place.startOffset, place.endOffset) : "";
  const doctype = document.mode === "no-quirks" ? "<!doctypehtml>" : written;
  return { root: { type: "root", children: contentOf(document) }, doctype };
}
