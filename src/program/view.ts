import type { Needs } from "../packers/packer.ts";

/** What the scripts of a page could tell about it. */
export interface View {
  /** Text and comment nodes, one by one or as markup. */
  nodes: boolean;
  /** The text of an element, with its white space. */
  text: boolean;
  /** The attributes whose texts they may read or select by, in small letters. */
  attributes: string[] | "any";
  /** The text of a handler's attribute. */
  handlerTexts: boolean;
  /** They may have markup parsed again, which runs the load handlers in it again. */
  reparses: boolean;
  /** The body, which a script in the head runs before. */
  body: boolean;
  /** The text of a `style` element, wherever it stands. */
  sheetTexts: boolean;
  /** A sheet's rules, or the values that come of them. */
  rules: boolean;
  /** Which elements are `meta`, `link` and `style`. */
  headElements: boolean;
  /** They may set `white-space`. */
  showsSpace: boolean;
  /** They may make a block inline, or give an element generated content. */
  restyles: boolean;
  /** They may put nodes at the end of an element. */
  appends: boolean;
  /** They may put nodes before those that are there. */
  inserts: boolean;
  /** Whether the document is still being parsed. */
  parsing: boolean;
  encoding: Needs["encoding"];
}

export function isAttributeRead({ attributes }: View, name: string): boolean {
  return attributes === "any" || attributes.includes(name);
}
