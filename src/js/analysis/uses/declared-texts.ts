// Whether a script hands a text to the browser as it is, even where the analysis loses sight of it.
import type * as T from "../../syntax/tree.ts";
import { isBrowsers } from "../host/interfaces.ts";
import { OUTSIDE } from "../texts.ts";
import * as V from "../value.ts";
import { argumentsIn, calleeOf, heldBy, type MemberUses, textsAt, type Use } from "./members.ts";
import { builtInsOf, type Carries, carrierOf, edits, isOnlyReported, isUnknownText } from "./text-edits.ts";

/** Whether the script may look into the literals with this text, or make another text of them. `methods` compile it. */
export function isEdited(text: string, uses: MemberUses, methods: string[]): boolean {
  const anyEdits = (carries: Carries): boolean =>
    uses.nodes.some((node) => edits(node, carries, uses) && !isOnlyReported(node, uses));
  const carries = carrierOf(uses, text);
  if (anyEdits(carries)) return true;

  // Once it is out of sight, any unknown string may be this one.
  const sinks = uses.of(undefined, methods);
  const given = sinks.map((sink) =>
    textsAt(sink, Math.max((sink.call ? argumentsIn(sink.call).length : 0) - 1, 0)),
  );
  const arrives = given.some((texts) => carries(V.ofTexts(texts)));
  const takesUnknown = given.some(({ sources }) => sources & OUTSIDE);
  if ((arrives && !takesUnknown) || !getsLost(carries, sinks, uses)) return false;
  // What took it out of sight may have made another text of it.
  if (takesUnknown && !arrives) return true;
  const { anyName, words } = uses.surroundings;
  return anyName || methods.some((method) => words.has(method)) || anyEdits(isUnknownText);
}

/** Whether it goes where the analysis can't follow, other than to be compiled or reported. */
function getsLost(carries: Carries, sinks: Use[], uses: MemberUses): boolean {
  const { flow, nodes, all } = uses;
  const isInEscaped = flow.things.some(
    ({ escaped, kind, fields, code }) =>
      ((escaped || kind === "host") && [...fields.values()].some(({ cell }) => carries(cell.value))) ||
      (code?.usage.escapes && carries(code.result.value)),
  );
  const compiling = new Set(sinks.map(({ call }) => call));
  const loses = (node: T.Node): boolean => {
    if (node.type === "Store") return node.binding.shared && carries(heldBy(node));
    if (node.type !== "Call" && node.type !== "Template") return false;
    const callee = calleeOf(node);
    if (!callee || compiling.has(node)) return false;
    const { kinds, things } = heldBy(callee);
    const isOutside =
      kinds & V.FOREIGN ||
      builtInsOf(node).some(({ owner }) => isBrowsers(owner)) ||
      things.some(({ type }) => type.startsWith("typeof "));
    return (
      Boolean(isOutside) &&
      argumentsIn(node).some(
        (argument) => mayShow(heldBy(argument), carries) && !isOnlyReported(argument, uses),
      )
    );
  };
  return isInEscaped || all.some(({ value }) => value && carries(value)) || nodes.some(loses);
}

/** The browser may read an object to any depth without keeping it. */
function mayShow(value: V.Value, carries: Carries): boolean {
  const things = new Set(value.things);
  for (const { fields } of things)
    for (const { cell } of fields.values()) {
      if (carries(cell.value)) return true;
      for (const inner of cell.value.things) things.add(inner);
    }
  return carries(value);
}
