import { expect, test } from "vitest";
import { Draft } from "../../src/js/draft.ts";
import { slots } from "../../src/js/rewrites/slots.ts";
import * as make from "../../src/js/syntax/make.ts";
import type * as T from "../../src/js/syntax/tree.ts";
import { clone } from "../../src/js/syntax/walk.ts";
import { Supervisor } from "./invariants.ts";
import { forced, scriptFor } from "./recipe.ts";

const CODE = "let n=1;console.log(n);onclick=event=>console.log(event)";

/** What the supervisor says of this edit of the program's block, once `n` is a slot. */
function verdictOn(edit: (block: T.Block) => unknown, saysSo = true): string | undefined {
  const supervisor = new Supervisor();
  const script = scriptFor({ code: CODE, kind: "script", hot: [] }, forced([slots.name]));
  const draft = new Draft(script.root, { ...script, supervise: supervisor.supervise }, {});
  draft.run(slots);
  draft.run({
    name: "faulty",
    apply() {
      edit(draft.root.body);
      if (saysSo) draft.changed();
    },
  });
  return supervisor.broken;
}

function handlerBody({ body }: T.Block): T.Statement[] {
  return (((body[2] as T.ExpressionStatement).value as T.Assign).value as T.FunctionNode).body.body;
}

test("a sound rewrite passes", () => {
  expect(verdictOn(({ body }) => body.push(clone(body[1])))).toBeUndefined();
});

test("a change that isn't reported is noticed", () => {
  expect(verdictOn(({ body }) => body.pop(), false)).toBe("faulty changed the tree without saying so");
});

test.each<[string, (block: T.Block) => unknown]>([
  ["left one Expression in two places", ({ body }) => body.push(body[1])],
  ["declared event twice", ({ body }) => body.push(clone(body[2]))],
  ["declared n twice", ({ body, slots }) => body.push(make.declare("var", make.store(slots[0], 0)))],
  ["left n undeclared", (block) => block.slots.pop()],
  ["used event outside its scope", (block) => block.body.push(...handlerBody(block).splice(0))],
  ["may read n before it is assigned", ({ body }) => body.reverse()],
])("a rewrite that %s is noticed", (fault, edit) => {
  expect(verdictOn(edit)).toBe(`faulty ${fault}`);
});
