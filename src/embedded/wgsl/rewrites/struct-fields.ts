import type { Context, Rewrite } from "../../shader/rewrites/rewrite.ts";
import type { Module } from "../../shader/tree.ts";
import type { Field, Type } from "../../shader/types.ts";
import { eachNode, eachRoot } from "../../shader/walk.ts";
import { extentOf, layoutOf } from "../memory-layout.ts";
import { eachType } from "../print/plan.ts";
import { type Reshaping, reshape } from "../reshape.ts";
import { attributeOf } from "../tree.ts";
import { asksForSamples } from "./entry-parameters.ts";

/** What a buffer asks of a struct in it. */
interface Demand {
  /** It is inside an array or another struct, so its size and alignment count too. */
  isNested: boolean;
  /** The shader may store it, and the script then see every field. */
  isStored: boolean;
}

function demandsOf({ globals }: Module): Map<Type, Demand> {
  const demands = new Map<Type, Demand>();
  const note = (type: Type, isNested: boolean, isStored: boolean): void => {
    const known = demands.get(type);
    demands.set(type, { isNested: isNested || !!known?.isNested, isStored: isStored || !!known?.isStored });
    if (type.element) note(type.element, true, isStored);
    for (const field of type.struct?.fields ?? []) note(field.type, true, isStored);
  };
  for (const { variable } of globals) {
    const { space, type, readOnly } = variable;
    if (space && space !== "private" && space !== "workgroup") note(type, false, !readOnly);
  }
  return demands;
}

/** The fields that are mentioned, that an entry point hands on, or whose value in a constructor does something. */
function neededFields({ globals, functions }: Module): Set<Field> {
  const needed = new Set<Field>();
  for (const { routine } of functions)
    if (routine.isEntry) for (const field of routine.returns.struct?.fields ?? []) needed.add(field);
  eachRoot([...globals, ...functions.flatMap(({ body }) => body)], (root) =>
    eachNode(root, (part) => {
      if (part.kind === "field") needed.add(part.head);
      const fields = part.kind === "construct" && !part.pure && part.type.struct?.fields;
      if (fields) for (const field of fields) needed.add(field);
    }),
  );
  return needed;
}

function keepsLayout(all: Field[], left: Field[], { isNested }: Demand): boolean {
  const [before, after] = [all, left].map(layoutOf);
  const keepsExtent = before.size === after.size && before.align === after.align;
  return (
    left.every((field) => before.offsets.get(field) === after.offsets.get(field)) &&
    (keepsExtent || !isNested)
  );
}

function reshapingOf(
  type: Type,
  needed: Set<Field>,
  demand: Demand | undefined,
  { choose }: Context,
): Reshaping {
  const { fields: all = [], key = "" } = type.struct ?? {};
  let fields = all;
  for (const field of demand?.isStored ? [] : all.toReversed()) {
    if (needed.has(field) || asksForSamples(field) || fields.length === 1) continue;
    const left = fields.filter((other) => other !== field);
    if (!demand || keepsLayout(all, left, demand)) fields = left;
  }
  const [only] = fields;
  const [inner, outer] = [only.type, type].map(extentOf);
  const fits = !demand?.isNested || (inner.size === outer.size && inner.align === outer.align);
  const isPlaced = attributeOf(only, "size") || attributeOf(only, "align") || attributeOf(only, "blend_src");
  return { fields, unwraps: fields.length === 1 && fits && !isPlaced && choose(key, 1) === 1 };
}

/** Drops unused fields where no offset in a buffer moves, and puts a struct's only field in its place. */
export const structFields: Rewrite = {
  name: "struct-fields",
  finish(context) {
    const { shader } = context;
    const [demands, needed] = [demandsOf(shader), neededFields(shader)];
    const changes = new Map<Type, Reshaping>();
    const used = new Set<Type>();
    eachType(shader, (type) => used.add(type));
    for (const type of shader.structs.filter((it) => used.has(it))) {
      const change = reshapingOf(type, needed, demands.get(type), context);
      if (change.unwraps || change.fields !== type.struct?.fields) changes.set(type, change);
    }
    if (changes.size) reshape(shader, changes);
    return changes.size > 0;
  },
};
