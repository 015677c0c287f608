// The strings by which a script asks WebGL for its shaders' uniforms and attributes.

import { OUTSIDE } from "../../../js/analysis/texts.ts";
import { heldBy, type MemberUses, textsAt, type Use } from "../../../js/analysis/uses/members.ts";
import { type Carries, carrierOf } from "../../../js/analysis/uses/text-edits.ts";
import * as V from "../../../js/analysis/value.ts";
import type * as T from "../../../js/syntax/tree.ts";
import { walk } from "../../../js/syntax/walk.ts";

export const CONTEXTS = ["WebGLRenderingContext", "WebGL2RenderingContext"];

const webGlUses = (uses: MemberUses, keys: string[]): Use[] =>
  CONTEXTS.flatMap((type) => uses.of(type, keys));

/** The position of the name among the arguments of each method that takes one. */
const LOOKUPS = { getUniformLocation: 1, getAttribLocation: 1, bindAttribLocation: 2 };

/** Through these a script can come by names that it never spells out, or give names in other ways. */
const REFLECTION = [
  "getActiveUniform",
  "getActiveUniforms",
  "getActiveUniformBlockName",
  "getActiveUniformBlockParameter",
  "getActiveAttrib",
  "getUniformIndices",
  "transformFeedbackVaryings",
  "getFragDataLocation",
  "getShaderSource",
];

export interface ShaderNames {
  /** It may ask WebGL for names, or use a look-up or a shader that is out of sight. */
  reflects: boolean;
  /** What it looks up. Undefined if some of that is unknown, or is in a variable that has other uses too. */
  lookedUp: string[] | undefined;
  /** The literals that go to look-ups and nowhere else, by their offsets. */
  literals: Map<number, string>;
  /** All its other strings. */
  strings: string[];
}

export function shaderNamesOf(uses: MemberUses): ShaderNames {
  const lookups = Object.entries(LOOKUPS).flatMap(([key, index]) =>
    webGlUses(uses, [key]).map((use) => ({
      use,
      texts: textsAt(use, index),
      argument: use.call?.type === "Call" ? use.call.args[index] : undefined,
    })),
  );
  const hasUnseenShader = webGlUses(uses, ["shaderSource"])
    .map((use) => textsAt(use, 1))
    .some(({ exact, sources }) => !exact && (sources === 0n || sources & OUTSIDE));
  const reflects =
    hasUnseenShader || webGlUses(uses, REFLECTION).length > 0 || lookups.some(({ use }) => !use.call);
  const known = [...new Set(lookups.flatMap(({ texts }) => texts.exact ?? []))];
  // A call that may be of another function too doesn't take its argument for a name alone.
  const ends = new Set(
    lookups.flatMap(({ use, argument }) => (argument && use.key.exact?.length === 1 ? argument : [])),
  );
  const nodes = uses.nodes.filter((node) => !isLiteralKey(node, uses));
  const kept = keptAsWritten(nodes);

  const variables = new Set([...ends].flatMap((node) => (node.type === "Name" ? node.binding : [])));
  let isKnown = lookups.every(({ texts }) => texts.exact && !texts.numerals);
  const exclusive = known.filter((text) => {
    const carries = carrierOf(uses, text);
    const strays = nodes.filter(
      (node) => carries(heldBy(node)) && (kept.has(node) || !isOnItsWay(node, ends, uses)),
    );
    isKnown &&= !strays.some((node) => node.type === "Name" && variables.has(node.binding));
    return strays.length === 0 && !isInObject(carries, uses);
  });

  const literals = new Map<number, string>();
  // A name that was put together is in no literal.
  const strings = known.filter((text) => !exclusive.includes(text));
  for (const node of nodes) {
    if (node.type === "Template") strings.push(...node.texts);
    if (node.type !== "Literal" || typeof node.value !== "string") continue;
    if (isKnown && exclusive.includes(node.value)) literals.set(node.at, node.value);
    else strings.push(node.value);
  }
  return { reflects, lookedUp: isKnown ? known : undefined, literals, strings };
}

function isLiteralKey(node: T.Node, { parents }: MemberUses): boolean {
  const parent = parents.get(node);
  return node.type === "Literal" && parent !== undefined && "key" in parent && parent.key === node;
}

/** The nodes of functions that are printed as they stand. */
function keptAsWritten(nodes: T.Node[]): Set<T.Node> {
  const kept = new Set<T.Node>();
  for (const node of nodes)
    if ("verbatim" in node && node.verbatim !== undefined) walk(node, (inner) => kept.add(inner));
  return kept;
}

function isInObject(carries: Carries, { flow }: MemberUses): boolean {
  return flow.things.some(({ fields }) => [...fields.values()].some(({ cell }) => carries(cell.value)));
}

/** Whether the node only takes a literal one step on: into a variable, a parameter, or one of the look-ups at the `ends`. */
function isOnItsWay(node: T.Node, ends: Set<T.Node>, { parents }: MemberUses): boolean {
  const parent = parents.get(node);
  if (node.type === "Store") {
    const isPlain = parent?.type === "Assign" ? parent.operator === "" : parent?.type !== "ForEach";
    return isPlain && !node.binding.shared && !node.binding.free;
  }
  if (node.type === "Default") return parent?.type === "Function";
  if (!["Literal", "Name", "Conditional", "Assign"].includes(node.type)) return false;
  if (ends.has(node)) return true;
  switch (parent?.type) {
    case "Expression":
      return true;
    case "Declare":
    case "Assign":
    case "Default":
      return parent.target.type === "Store";
    case "Conditional":
      return parent.test !== node;
    case "Call": {
      const { kinds, things } = heldBy(parent.callee);
      return !(kinds & V.FOREIGN) && things.every(({ code }) => code);
    }
    default:
      return false;
  }
}
