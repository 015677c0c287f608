import { NO_ACT } from "../analysis/act.ts";
import { holdsOf, isInChain, keyName } from "../analysis/queries.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { contains, walk } from "../syntax/walk.ts";

/**
 * Offers to put the whole program inside `with (object)`, and to drop `object.` before the members that it is known
 * to have. No free name may be a member, and nothing may be hot: every global gets slower to reach.
 */
export function offerWith(
  object: T.Binding,
  members: ReadonlySet<string>,
  isKnown: (key: string) => boolean,
  preferred: (uses: number) => boolean,
  draft: Draft,
): void {
  const { root, scopes, script } = draft;
  const isInTheWay = (node: T.Node): boolean =>
    (node.type === "Function" &&
      (node.hot === true || node.portable === true || node.verbatim !== undefined)) ||
    ((node.type === "Name" || node.type === "Store") &&
      node.binding.named &&
      !draft.captured.has(node.binding.name) &&
      (members.has(node.binding.name) || node.binding.name in {}));
  const isScoped = (item: T.Statement): boolean => item.type === "Declare" && item.kind !== "var";
  if (
    root.useStrict ||
    script.exposure.hasEval ||
    script.exposure.anyGlobal ||
    root.body.body.some(isScoped) ||
    contains(root, isInTheWay)
  )
    return;
  // A member that the program adds could have the name of one of its variables.
  const things = scopes.variable(object).reads.flatMap((read) => read.holds?.things ?? []);
  const addsMember = (node: T.Node): boolean =>
    node.type === "Member" &&
    node.use === "write" &&
    !members.has(keyName(node) ?? "") &&
    holdsOf(node.object).things.some(({ hostName }) => things.some((thing) => thing.hostName === hostName));
  if (contains(root, addsMember)) return;
  const uses: T.Member[] = [];
  walk(root, (node) => {
    if (
      node.type !== "Member" ||
      node.object.type !== "Name" ||
      node.object.binding !== object ||
      isInChain(node)
    )
      return;
    const key = keyName(node) ?? "";
    const isOwnWith = (barrier: T.Node | undefined): boolean => !barrier || draft.ownWiths.has(barrier);
    if (
      isKnown(key) &&
      !draft.captured.has(key) &&
      isOwnWith(scopes.barrierOf(node)) &&
      scopes.parentOf(node)?.type !== "Delete"
    )
      uses.push(node);
  });
  if (uses.length < 3 || !draft.offer(uses[0], preferred(uses.length))) return;
  const bindings = new Map<string, T.Binding>();
  for (const use of uses) {
    const name = keyName(use) as string;
    const binding = bindings.get(name) ?? { ...make.binding(name, use.at), free: true, named: true };
    bindings.set(name, binding);
    scopes.replace(use, {
      type: use.use === "write" ? "Store" : "Name",
      at: use.key.at,
      binding,
      holds: use.holds,
      act: use.act ?? NO_ACT,
    });
  }
  for (const name of members) draft.captured.add(name);
  const body = make.block(root.body.body, root.body.at);
  draft.ownWiths.add(body);
  root.body.body = [
    { type: "With", at: uses[0].at, object: { ...make.name(object, uses[0].at), act: NO_ACT }, body },
  ];
}
