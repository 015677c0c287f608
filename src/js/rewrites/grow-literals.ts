import { NO_ACT } from "../analysis/act.ts";
import { conflict } from "../analysis/effects.ts";
import { keyName, mentions } from "../analysis/queries.ts";
import type { Draft } from "../draft.ts";
import type * as T from "../syntax/tree.ts";
import { eachBlock } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";

/** How many statements on to look for the next property. */
const REACH = 12;

/** Moves `object.key = value` into the literal that made the object, if nothing can have seen the object in between. */
export const growLiterals: Rewrite = {
  name: "grow-literals",
  apply(draft) {
    eachBlock(draft.root, (block) => {
      for (let index = 0; index < block.body.length; index++) {
        const made = madeObject(block.body[index]);
        const next = made ? nextProperty(made, block.body, index, draft) : undefined;
        if (!made || next === undefined) continue;
        const { target, value, at } = (block.body[next] as T.ExpressionStatement).value as T.Assign;
        const key = (target as T.Member).key;
        made.literal.members.push({
          type: "Property",
          at,
          kind: "value",
          key,
          value,
          isStatic: false,
          holds: made.literal.holds,
          act: NO_ACT,
        });
        block.body[next] = block.body[index];
        block.body.splice(index--, 1);
        draft.changed();
      }
    });
  },
};

interface Made {
  binding: T.Binding;
  literal: T.ObjectLiteral;
}

function madeObject(item: T.Statement): Made | undefined {
  const step = item.type === "Expression" ? item.value : undefined;
  if (
    step?.type !== "Assign" ||
    step.operator !== "" ||
    step.target.type !== "Store" ||
    step.value.type !== "Object"
  )
    return undefined;
  const { binding } = step.target;
  const isPlain = step.value.members.every(
    (member) =>
      member.type === "Property" && member.key.type === "Literal" && /^(?:value|method)$/.test(member.kind),
  );
  return isPlain && !binding.shared && !binding.free ? { binding, literal: step.value } : undefined;
}

/** The index of the statement that gives the object a new property, if the literal can be moved down to it. */
function nextProperty(
  { binding, literal }: Made,
  body: T.Statement[],
  start: number,
  { effects }: Draft,
): number | undefined {
  const end =
    body.slice(start + 1, start + 1 + REACH).findIndex((item) => mentions(item, binding)) + start + 1;
  const item = body[end];
  const step = end > start && item.type === "Expression" ? item.value : undefined;
  if (step?.type !== "Assign" || step.operator !== "" || step.target.type !== "Member") return undefined;
  const { object } = step.target;
  const key = keyName(step.target);
  const isNew =
    key !== undefined &&
    !(key in {}) &&
    literal.members.every(
      (member) =>
        member.type === "Property" && member.key.type === "Literal" && String(member.key.value) !== key,
    );
  if (object.type !== "Name" || object.binding !== binding || !isNew) return undefined;
  // A literal would give a function its key for a name.
  if ("verbatim" in step.value && step.value.verbatim !== undefined) return undefined;
  const value = effects.of(step.value);
  if (value.exits || (value.reads | value.writes) & effects.bitOf(binding)) return undefined;
  const moving = effects.of(body[start]);
  return body.slice(start + 1, end).some((between) => conflict(effects.of(between), moving))
    ? undefined
    : end;
}
