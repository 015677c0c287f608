import { hostNameOf, isInChain, keyName, soleAssignment, stringOf } from "../../analysis/queries.ts";
import * as V from "../../analysis/value.ts";
import type { Draft } from "../../draft.ts";
import * as make from "../../syntax/make.ts";
import type * as T from "../../syntax/tree.ts";
import { eachBlock } from "../../syntax/walk.ts";
import { assignmentIn } from "../edits.ts";
import type { Rewrite } from "../rewrite.ts";
import { isSide, SIDES } from "./sides.ts";

/** What may be done with a canvas without seeing the attributes that a clone has beside its size. */
const BLIND_KEYS = [...SIDES, "getContext", "toDataURL"];
const BLIND_CALLS = /^CanvasRenderingContext2D\.(?:drawImage|createPattern)$/;

/** `a.cloneNode()` for a new canvas that is given the size of the host's, and is only drawn on and from. */
export const canvasClones: Rewrite = {
  name: "canvas-clones",
  apply(draft) {
    const model = draft.hostGlobal("canvas");
    const { uses, surroundings } = draft.script;
    // A context leads back to its canvas, and takes its direction and language from it.
    const isSeen = (): boolean =>
      uses.of(undefined, ["canvas"]).length > 0 ||
      uses.of("Element", ["dir", "lang", "setAttribute", "cloneNode"]).length > 0;
    if (!model || surroundings.hasOutsideCode || surroundings.ownKeys.has("cloneNode")) return;
    eachBlock(draft.root, (block) => {
      for (let index = block.body.length - 3; index >= 0; index--) {
        const [made, ...sizings] = block.body.slice(index, index + 3).map(assignmentIn);
        if (made?.target.type !== "Store" || !isNewCanvas(made.value)) continue;
        const { binding } = made.target;
        const isCopied = (side: string): boolean =>
          sizings.some((one) => one && isSide(one.target, binding, side) && isSide(one.value, model, side));
        if (!SIDES.every(isCopied) || !isBlind(binding, draft) || isSeen() || !draft.offer(made, true))
          continue;
        const { at, holds, act } = made.value;
        const clone = make.member(make.name(model, at), make.literal("cloneNode", at), "call");
        made.value = { ...make.call(clone, [], at), holds, act };
        block.body.splice(index + 1, 2);
      }
    });
  },
};

function isNewCanvas(node: T.Expression): boolean {
  return (
    node.type === "Call" &&
    hostNameOf(node.callee) === "Document.createElement" &&
    node.callee.type === "Member" &&
    node.callee.object.type === "Name" &&
    !isInChain(node) &&
    node.args.length === 1 &&
    stringOf(node.args[0]) === "canvas"
  );
}

function isBlind(canvas: T.Binding, { scopes }: Draft): boolean {
  const variable = scopes.variable(canvas);
  const made = soleAssignment(variable, scopes);
  const isBlindUse = (read: T.Name): boolean => {
    const parent = scopes.parentOf(read);
    if (parent?.type === "Member")
      return parent.object === read && BLIND_KEYS.includes(keyName(parent) ?? "");
    return parent?.type === "Call" && BLIND_CALLS.test(hostNameOf(parent.callee, V.NULLISH) ?? "");
  };
  return made !== undefined && !scopes.barrierOf(made) && variable.reads.every(isBlindUse);
}
