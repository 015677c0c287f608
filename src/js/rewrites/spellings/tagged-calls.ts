import { hostNameOf, isInChain, stringOf } from "../../analysis/queries.ts";
import * as V from "../../analysis/value.ts";
import type { Spelling } from "../rewrite.ts";
import { alternatives } from "./options.ts";

const MAKES_A_STRING =
  /^(?:HTMLCanvasElement\.getContext|Document\.createElement|string\.split|array\.join|Window\.(?:atob|btoa))$/;

/** ``f`2d` `` for `f("2d")`, where the callee makes a string of its only argument. */
export const taggedCalls: Spelling = {
  name: "tagged-calls",
  offer(node) {
    if (node.type !== "Call" || node.isNew || node.args.length !== 1 || isInChain(node)) return undefined;
    const text = stringOf(node.args[0]);
    if (
      text === undefined ||
      !/^[\w ,.;:#-]*$/.test(text) ||
      !MAKES_A_STRING.test(hostNameOf(node.callee, V.UNDEFINED) ?? "")
    )
      return undefined;
    return alternatives(node, [
      { type: "Template", at: node.args[0].at, tag: node.callee, texts: [text], parts: [] },
    ]);
  },
};
