// What an attribute's value is read as, in markup or from `setAttribute`.
import { noteAddress } from "../css/names.ts";
import { NAME_KINDS, type NameKind, type Notes, TEXT_HOLE } from "../css/notes.ts";
import { readDeclarations } from "../css/read.ts";
import { readSvgAttribute } from "./svg.ts";

/** HTML's and ARIA's attributes that name one element, and those that name several. */
const NAMES_ONE = /^(?:id|list|form|popovertarget|commandfor|interestfor|anchor|aria-activedescendant)$/;
const NAMES_SOME =
  /^(?:for|headers|itemref|aria-(?:actions|controls|describedby|details|errormessage|flowto|labelledby|owns))$/;
const ADDRESSES = /^(?:(?:xlink:)?href|usemap|(?:form)?action)$/;
/** SVG's animations may set any attribute, and wait for an element by its id. */
const OF_ANIMATIONS = /^(?:begin|end|from|to|by|values)$/;

/** The kinds of names that an attribute may hold. */
export function kindsIn(name: string): readonly NameKind[] {
  if (name === "class") return ["class"];
  if (name === "style") return ["id", "keyframes"];
  if (name.includes(TEXT_HOLE) || OF_ANIMATIONS.test(name)) return NAME_KINDS;
  const namesIds = [NAMES_ONE, NAMES_SOME, ADDRESSES, /^(?:fill|stroke|filter|mask|clip-path|marker.*)$/];
  return namesIds.some((names) => names.test(name)) ? ["id"] : [];
}

/** `tag` is empty where the element isn't known. */
export function readAttribute(tag: string, name: string, value: string, notes: Notes): void {
  if (name === "class") notes.names("class", value);
  else if (name === "style") readDeclarations(value, notes);
  else if (NAMES_ONE.test(name)) notes.name("id", 0, value);
  else if (NAMES_SOME.test(name)) notes.names("id", value);
  // The window has an element under its name too.
  else if (name === "name") notes.name("id", 0, value, value, "address");
  else if (ADDRESSES.test(name)) {
    // A link's address shows, and can be bookmarked.
    const isInner = /^(?:use|textpath|mpath|pattern|feimage|\w+gradient|animate\w*|set)$/.test(tag);
    noteAddress(value, value, 0, isInner ? notes : notes.frozen("address"));
  } else if (name.includes(TEXT_HOLE) || OF_ANIMATIONS.test(name)) {
    for (const word of value.replaceAll("\\", "").split(/[\s;.#()'"+]+/))
      for (const kind of NAME_KINDS) notes.name(kind, 0, "", word, "spelling");
  } else readSvgAttribute(tag, name, value, notes);
}
