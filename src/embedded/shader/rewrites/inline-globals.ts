import {
  effectsOf,
  effectsOfList,
  isLocal,
  mentions,
  overlap,
  substituteInList,
  usesIn,
} from "../effects.ts";
import { isTrivial, mayRepeat, worthCopying } from "../moving.ts";
import { keepsPrecision } from "../precision.ts";
import type { Declaration, Expression, Module, Statement, Variable } from "../tree.ts";
import { isAbstract } from "../types.ts";
import { eachRoot, someNode, someRoot } from "../walk.ts";
import { replaceEverywhere } from "./inline-variables.ts";
import type { Context, Rewrite } from "./rewrite.ts";

/** It means the same in any function, at any time. */
export function isFixed(value: Expression): boolean {
  const { reads, derivative } = effectsOf(value);
  const isOutside = [...reads].every((variable) => variable.readOnly && !isLocal(variable));
  return value.pure && isOutside && !derivative && !someNode(value, ({ kind }) => kind === "call");
}

function bodies({ functions }: Module): Statement[] {
  return functions.flatMap(({ body }) => body);
}

function isWritten(variable: Variable, list: Statement[]): boolean {
  return someRoot(list, (root) => !root.pure && effectsOf(root).writes.has(variable));
}

/** The entry's first mention of the variable, if that sets it to a fixed value. */
function firstSetting(
  variable: Variable,
  shader: Module,
): { entry: Statement[]; setter: Statement; value: Expression } | undefined {
  const entries = shader.functions.filter(({ routine }) => routine.isEntry);
  const entry = entries.length === 1 ? entries[0].body : [];
  const setter = entry.find((statement) => mentions([statement], variable));
  if (setter?.kind !== "expression" || setter.value.head !== "=" || mentions(shader.globals, variable))
    return undefined;
  const [target, value] = setter.value.operands;
  return target.head === variable && isFixed(value) ? { entry, setter, value } : undefined;
}

function inline(global: Declaration, { shader, choose, setting }: Context): boolean {
  const { variable } = global;
  const first = firstSetting(variable, shader);
  const value = first?.value ?? global.value;
  const code = bodies(shader).filter((statement) => statement !== first?.setter);
  if (!value || isWritten(variable, code) || !keepsPrecision(variable, value, shader)) return false;
  // A global's value may be made of others, which have to go first.
  if (!isFixed(value)) return false;
  const all = [...shader.globals, ...code];
  let copies = 0;
  eachRoot(all, (root) => {
    if (effectsOf(root).reads.has(variable)) copies += usesIn(root, variable).count;
  });
  if (
    !(copies || first) ||
    !mayRepeat(
      value,
      copies,
      shader.functions.some(({ routine }) => routine.hot),
    )
  )
    return false;
  const isWorthIt =
    isTrivial(value) && !value.constant ? true : worthCopying(value, copies, setting("copies", 2, 5) * 2 + 1);
  if (!choose(variable.key, +isWorthIt) || !replaceEverywhere(variable, value, all)) return false;
  first?.entry.splice(first.entry.indexOf(first.setter), 1);
  return true;
}

function makeLocal(global: Declaration, { shader, choose }: Context): boolean {
  const { variable, value } = global;
  const [user, ...others] = shader.functions.filter(({ body }) => mentions(body, variable));
  if (!user?.routine.isEntry || others.length || mentions(shader.globals, variable)) return false;
  if (isAbstract(variable.type)) return false;
  if (value && !value.constant && overlap(effectsOf(value).reads, effectsOfList(bodies(shader)).writes))
    return false;
  if (!choose(`${variable.key}/local`, 1)) return false;
  const local: Variable = { ...variable, storage: "local" };
  substituteInList(user.body, new Map([[variable, local]]));
  user.body.unshift({ ...global, variable: local });
  return true;
}

/** Replaces a global that has one value throughout by that value, and makes one that only the entry uses a local. */
export const inlineGlobals: Rewrite = {
  name: "inline-globals",
  program(context) {
    const { globals } = context.shader;
    const count = globals.length;
    for (const global of globals.filter(({ variable }) => variable.storage === "global" && !variable.stays)) {
      if (inline(global, context) || makeLocal(global, context)) globals.splice(globals.indexOf(global), 1);
    }
    return globals.length < count;
  },
};
