import { containsOwn } from "../analysis/queries.ts";
import type { Thing } from "../analysis/thing.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { contains } from "../syntax/walk.ts";
import { isReturn } from "./bodies.ts";
import { canLoseThis, holdersOfFunctions, isThis, replaceThis } from "./objects.ts";
import { isWhollyPrivate } from "./properties.ts";
import type { Rewrite } from "./rewrite.ts";

/** Turns a constructor or class that only fills in a private record, and is only used with `new`, into a function that returns one. */
export const constructors: Rewrite = {
  name: "constructors",
  apply(draft) {
    const { scopes, root } = draft;
    if (
      !contains(
        root,
        (node) =>
          node.type === "Call" &&
          node.isNew &&
          node.callee.holds?.things.some(({ instance }) => instance) === true,
      )
    )
      return;
    draft.flow();
    const edits: (() => void)[] = [];
    for (const [thing, holders] of holdersOfFunctions(root)) {
      const node = thing.classNode ?? thing.code?.node;
      if (!node || !makesPlainRecords(thing) || !isConvertible(node, draft)) continue;
      const definition = scopes.parentOf(node);
      const isDefinition = (holder: T.Node): boolean =>
        holder === node ||
        (holder === definition && definition.type === "Assign" && definition.target.type === "Store");
      const uses = holders.filter((holder) => !isDefinition(holder));
      const calls = (definition?.type === "Call" ? [node] : uses).map(
        (use) => scopes.parentOf(use) as T.Call,
      );
      const isSoleCallee = (call: T.Call): boolean =>
        call.type === "Call" &&
        call.isNew &&
        call.callee.holds?.things.length === 1 &&
        call.callee.holds.things[0] === thing &&
        call.callee.holds.kinds === 0;
      if (
        !calls.every(isSoleCallee) ||
        !uses.every((use) => calls.some(({ callee }) => callee === use)) ||
        definition?.type === "Declare"
      )
        continue;
      if (!draft.offer(node, calls.length === 1 || node.type === "Class")) continue;
      edits.push(() => {
        for (const call of calls) call.isNew = false;
        scopes.replace(node, asFactory(node));
      });
    }
    for (const edit of edits) edit();
    if (edits.length > 0) draft.reanalyse();
  },
};

function makesPlainRecords({ instance, fields, escaped }: Thing): boolean {
  if (!instance || escaped || fields.size > 1 || !isWhollyPrivate(instance.value)) return false;
  const isEmpty = (prototype: Thing): boolean =>
    [...prototype.fields].every(([key, field]) =>
      key === "constructor" ? !field.isRead : !field.definite && V.isNothing(field.cell.value),
    );
  return instance.prototypes.value.things.every(isEmpty);
}

function isConvertible(node: T.FunctionNode | T.ClassNode, draft: Draft): boolean {
  const place = draft.scopes.parentOf(node) as T.Node;
  if (node.self || node.verbatim !== undefined) return false;
  const isSimple = (code: T.FunctionNode): boolean =>
    canLoseThis(code, place, draft) && !code.params.some((param) => contains(param, isThis));
  if (node.type === "Function") return isSimple(node) && !containsOwn(node, isReturn);
  const hasFields = node.members.some(({ kind }) => kind === "field");
  const isPlain = ({ kind, isStatic, key, value }: T.Property): boolean => {
    const code = value as T.FunctionNode;
    if (kind === "field")
      return !isStatic && key.type === "Literal" && key.value !== "__proto__" && isSimple(code);
    // Fields are set before the constructor's defaults are evaluated, and would be after.
    return (
      kind === "constructor" &&
      isSimple(code) &&
      !containsOwn(code, isReturn) &&
      (!hasFields || code.params.every(({ type }) => type === "Store"))
    );
  };
  return !node.parent && node.members.every(isPlain);
}

function asFactory(node: T.FunctionNode | T.ClassNode): T.FunctionNode {
  const { at } = node;
  const self = make.binding("self", at);
  const members = node.type === "Class" ? node.members : [];
  const made = node.type === "Class" ? members.find(({ kind }) => kind === "constructor")?.value : node;
  const factory: T.FunctionNode = {
    ...(made?.type === "Function" ? made : make.func("arrow", [], make.block([], at), at)),
    form: "arrow",
  };
  replaceThis(factory, self);
  const fields = members
    .filter(({ kind }) => kind === "field")
    .map(({ key, value }) => {
      replaceThis(value as T.FunctionNode, self);
      const initial = make.call({ ...(value as T.FunctionNode), form: "arrow" }, [], key.at);
      return make.statement(make.assign(make.member(make.name(self, key.at), key, "write"), initial));
    });
  const start = make.statement(make.assign(make.store(self, at), { type: "Object", at, members: [] }));
  factory.body.slots.push(self);
  factory.body.body = [start, ...fields, ...factory.body.body, make.returns(make.name(self, at), at)];
  return factory;
}
