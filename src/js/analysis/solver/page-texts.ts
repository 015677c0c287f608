// What the page's markup spells counts as spelled by the program, once that may read it.
import { isSubtype, type Member } from "../host/interfaces.ts";
import { ANY_TEXT, type Texts } from "../texts.ts";
import type { Solver } from "./solver.ts";

function letOut(solver: Solver, part: "texts" | "handlers"): void {
  if (solver.pageParts.has(part)) return;
  solver.pageParts.add(part);
  for (const text of solver.surroundings.page[part]) {
    const { texts } = solver.sources.literal(text);
    solver.sources.noteCut(texts);
    solver.sources.escape(texts.sources);
  }
}

/** For a member that is read or called. `name` is that of the attribute, where it takes one. */
export function noteReadOfPage(solver: Solver, { owner, key, type }: Member, name: Texts = ANY_TEXT): void {
  const isText = type.some((atom) => /^(?:string|markup|id|DOMStringMap|DOMTokenList)$/.test(atom));
  if (!isText || !(isSubtype(owner, "Node") || owner === "XMLSerializer" || owner === "FormData")) return;
  letOut(solver, "texts");
  // `+=` puts the handlers back as they were.
  const isAppended = solver.site.type === "Member" && solver.site.use === "write";
  const showsHandlers = key.startsWith("getAttribute")
    ? (name.exact?.some((text) => /^(?:on|href$)/i.test(text)) ?? true)
    : (type.includes("markup") && !isAppended) || owner === "XMLSerializer" || key === "getHTML";
  if (showsHandlers) letOut(solver, "handlers");
}
