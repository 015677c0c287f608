import { LANGUAGE } from "../host/language.ts";
import { MODELLED, words } from "../host/written.ts";
import type { Model, Models } from "../solver/solver.ts";

/** One model for several members, of one type or of several. */
export function forKeys(types: string, keys: string, model: Model): Models {
  return Object.fromEntries(
    words(types).flatMap((type) => words(keys).map((key) => [`${type}.${key}`, model])),
  );
}

/** All the members of one of the language's types that wait for a model. */
export function keysWithModels(type: string): string {
  return Object.keys(LANGUAGE[type])
    .filter((key) => LANGUAGE[type][key] === MODELLED)
    .join(" ");
}
