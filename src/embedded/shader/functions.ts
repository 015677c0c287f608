import type { Optimised } from "../../program/optimised.ts";
import type { Module } from "./tree.ts";

/** A shader's functions, with the offsets in the program's code that `origin` gives. */
export function functionsOf({ functions }: Module, origin: (at: number) => number): Optimised["functions"] {
  return functions.map(({ routine, at, end }) => ({
    name: routine.source,
    start: origin(at),
    end: origin(end - 1) + 1,
  }));
}
