import { Scopes } from "../analysis/scopes.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { rewriteStatements, storesOf } from "../syntax/walk.ts";

/** A `var` that repeats a parameter only assigns it. Rewrites may then take a parameter for declared just once. */
export function dropRedeclarations(root: T.FunctionNode): void {
  const scopes = new Scopes(root);
  undeclare(root, (binding) => !binding.named && scopes.variable(binding).kind === "param");
}

/** Leaves of each `var` of such a variable only its assignment. */
function undeclare(root: T.FunctionNode, isChosen: (binding: T.Binding) => boolean): void {
  const declaresOne = (item: T.Statement): boolean =>
    (item.type === "Declare" || item.type === "ForEach") &&
    item.kind === "var" &&
    storesOf(item.target).some(({ binding }) => isChosen(binding));
  rewriteStatements(root, (statement) => {
    const others: T.Statement[] = [];
    const keepOthers = ({ target }: T.Declare | T.ForEach): void => {
      for (const store of storesOf(target))
        if (!isChosen(store.binding)) others.push(make.declare("var", { ...store }));
    };
    const assign = (item: T.Declare): T.ExpressionStatement[] => {
      keepOthers(item);
      return item.value ? [make.statement(make.assign(item.target, item.value))] : [];
    };
    const lower = (item: T.Statement): T.Statement[] => {
      if (item.type === "Labelled" && item.body.type !== "Declare") lower(item.body);
      if (item.type === "For" && item.init.some(declaresOne))
        item.init = (item.init as T.Declare[]).flatMap(assign);
      if (item.type === "ForEach" && declaresOne(item)) {
        keepOthers(item);
        item.kind = undefined;
      }
      return item.type === "Declare" && declaresOne(item) ? assign(item) : [item];
    };
    const lowered = lower(statement);
    return [...others, ...lowered];
  });
}
