import { INDEX } from "../analysis/keys.ts";
import { isSettled, isValueUsed, soleAssignment, usesArguments } from "../analysis/queries.ts";
import type { Thing } from "../analysis/thing.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { contains, rewriteExpressions } from "../syntax/walk.ts";
import { nameHolding } from "./edits.ts";
import { isThis } from "./objects.ts";
import { isWhollyPrivate } from "./properties.ts";
import type { Rewrite } from "./rewrite.ts";
import { dependsOnStrictness } from "./strictness.ts";

/**
 * Where a class has one instance, or an object with methods is made once, `this` can only be that object.
 * It becomes the object's variable, and the class an object literal, which `open-objects` can take apart.
 */
export const oneInstance: Rewrite = {
  name: "one-instance",
  apply(draft) {
    const { scopes, root, script } = draft;
    if (script.host.runs !== "once") return;
    for (const binding of [...root.body.slots]) {
      const variable = scopes.variable(binding);
      const assignment = isSettled(variable, scopes) ? soleAssignment(variable, scopes) : undefined;
      const value =
        assignment && !isValueUsed(assignment, scopes) && !scopes.barrierOf(assignment)
          ? assignment.value
          : undefined;
      const literal = value?.type === "Call" && value.isNew ? value.callee : value;
      if (
        !assignment ||
        !value ||
        !literal ||
        !(literal?.type === "Object" ? literal === value : literal?.type === "Class" && literal !== value)
      )
        continue;
      if (!contains(literal, isThis)) continue;
      draft.flow();
      const [thing] = value.holds?.things ?? [];
      if (
        !thing ||
        value.holds?.things.length !== 1 ||
        !isWhollyPrivate(value.holds) ||
        !hasOnlyThis(literal, thing, draft)
      )
        continue;
      if (value.type === "Call" && !isPlainClass(literal as T.ClassNode, thing, draft)) continue;
      rewriteExpressions(literal, (node) =>
        isThis(node) && isOwnThis(node, literal, draft)
          ? nameHolding(binding, value.holds, node.at)
          : undefined,
      );
      if (value.type === "Call")
        scopes.replace(assignment, asLiteral(literal as T.ClassNode, value, thing, binding));
      draft.changed();
      draft.reanalyse();
      return;
    }
  },
};

function isOwnThis(node: T.Node, literal: T.Node, { scopes }: Draft): boolean {
  const method = scopes.above(node, (outer) => outer.type === "Function" && outer.form !== "arrow") as T.Node;
  const property = scopes.parentOf(method);
  return property !== undefined && scopes.parentOf(property) === literal;
}

function hasOnlyThis(literal: T.Node, thing: Thing, draft: Draft): boolean {
  const isOwn = (node: T.Node): node is T.Keyword => isThis(node) && isOwnThis(node, literal, draft);
  const isOther = (node: T.Node): boolean =>
    isOwn(node) && (node.holds?.kinds !== 0 || node.holds.things.some((other) => other !== thing));
  return contains(literal, isOwn) && !contains(literal, isOther);
}

function isPlainClass(node: T.ClassNode, instance: Thing, draft: Draft): boolean {
  const isPlain = ({ isStatic, kind, key, value }: T.Property): boolean =>
    !isStatic &&
    key.type === "Literal" &&
    /^(?:constructor|method|field)$/.test(kind) &&
    !usesArguments(value as T.FunctionNode);
  const isSpecial = (inner: T.Node): boolean => inner.type === "Keyword" && inner.word !== "this";
  // Fields are set before the constructor's defaults are evaluated, and would be after.
  const hasEarlyFields =
    node.members.some(({ kind }) => kind === "field") &&
    node.members.some(
      ({ kind, value }) =>
        kind === "constructor" && (value as T.FunctionNode).params.some((param) => param.type !== "Store"),
    );
  const returnsObject = node.members.some(
    ({ kind, value }) =>
      kind === "constructor" &&
      contains(value, (inner) => inner.type === "Exit" && inner.value !== undefined),
  );
  const isNamed = [...instance.fields.keys()].every((key) => key !== INDEX && !(key in {}));
  if (
    node.parent ||
    node.self ||
    returnsObject ||
    !isNamed ||
    hasEarlyFields ||
    !node.members.every(isPlain) ||
    contains(node, isSpecial)
  )
    return false;
  return draft.scopes.isStrict(draft.root) || !dependsOnStrictness(node, draft);
}

function asLiteral(
  node: T.ClassNode,
  { args, at }: T.Call,
  instance: Thing,
  binding: T.Binding,
): T.Expression {
  const arrowOf = ({ value }: T.Property): T.FunctionNode => ({
    ...(value as T.FunctionNode),
    form: "arrow",
  });
  const methods = node.members.filter(({ kind }) => kind === "method");
  const others = [...instance.fields.keys()].filter(
    (key) => !methods.some((method) => V.constantOf(method.key.holds ?? V.NOTHING)?.value === key),
  );
  const blanks = others.map(
    (key): T.Property => ({
      type: "Property",
      at,
      kind: "value",
      key: make.literal(key, at),
      value: make.literal(undefined, at),
      isStatic: false,
    }),
  );
  const fields = node.members
    .filter(({ kind }) => kind === "field")
    .map((field) =>
      make.statement(
        make.assign(
          make.member(make.name(binding, field.at), field.key, "write"),
          make.call(arrowOf(field), [], field.at),
        ),
      ),
    );
  const made = node.members.find(({ kind }) => kind === "constructor");
  const start = made ? arrowOf(made) : make.func("arrow", [], make.block([], at), at);
  const setUp = { ...start, body: { ...start.body, body: [...fields, ...start.body.body] } };
  return make.sequence([
    make.assign(make.store(binding, at), { type: "Object", at, members: [...methods, ...blanks] }),
    make.call(setUp, args, at),
  ]);
}
