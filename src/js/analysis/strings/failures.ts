// The code that runs only to tell why a text has failed to compile.
import type * as T from "../../syntax/tree.ts";
import { contains, walk } from "../../syntax/walk.ts";
import { keyName } from "../queries.ts";
import type { MemberUses } from "../uses/members.ts";
import { isOnlyReported, logs } from "../uses/text-edits.ts";

/** Whether an operation only makes a message, for the console or an error, on a condition that reads one of these members. */
export function failureReports(uses: MemberUses, diagnostics: string[]): (site: T.Node) => boolean {
  const { parents } = uses;
  const asks = (node: T.Node): boolean => diagnostics.includes(keyName(node) ?? "");
  const answers = new Set<T.Binding>();
  walk(uses.root, (node) => {
    const isStored = (node.type === "Declare" || node.type === "Assign") && node.target.type === "Store";
    if (isStored && node.value && node.value.type !== "Function" && contains(node.value, asks))
      answers.add((node.target as T.Store).binding);
  });
  const dependsOnAnswer = (test: T.Node): boolean =>
    contains(test, (node) => asks(node) || (node.type === "Name" && answers.has(node.binding)));
  const isGuarded = (node: T.Node): boolean => {
    const parent = parents.get(node);
    if (!parent) return false;
    const test =
      parent.type === "Logical"
        ? parent.left
        : parent.type === "If" || parent.type === "Conditional"
          ? parent.test
          : node;
    const earlier =
      parent.type === "Block" ? parent.body.slice(0, parent.body.indexOf(node as T.Statement)) : [];
    const leaves = (item: T.Statement): boolean =>
      item.type === "If" &&
      item.yes.body.at(-1)?.type === "Exit" &&
      item.yes.body.length === 1 &&
      isReturn(item.yes.body[0]) &&
      dependsOnAnswer(item.test);
    return (test !== node && dependsOnAnswer(test)) || earlier.some(leaves) || isGuarded(parent);
  };
  const isMessage = (site: T.Node): boolean =>
    (site.type === "Exit" && site.word === "throw") ||
    (site.type === "Call" && logs(site)) ||
    isOnlyReported(site, uses, true);
  return (site) => diagnostics.length > 0 && isMessage(site) && isGuarded(site);
}

const isReturn = (item: T.Statement): boolean => item.type === "Exit" && item.word === "return";
