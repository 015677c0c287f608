import type { Root } from "hast";
import { attribute, elementsOf, textOf } from "../../embedded/markup/tree.ts";
import { kindOf } from "./scripts.ts";

/** All that a script could read out of the page, and then use as a name, as markup or as code. */
export function textsIn(root: Root): string[] {
  const texts = elementsOf(root).flatMap((placed) => {
    const { element } = placed;
    const names = Object.keys(element.properties).filter((name) => !/^(?:on.*|style|src|href)$/.test(name));
    const isCode = element.tagName === "style" || kindOf(placed) !== undefined;
    return [
      // A form is what makes the names of controls count, and a `textarea` shows markup as text.
      /^(?:form|textarea)$/.test(element.tagName) ? element.tagName : "",
      isCode ? "" : textOf(element),
      ...names.map((name) => attribute(element, name) ?? ""),
    ];
  });
  return [...new Set(texts.map((text) => text.trim()))];
}
