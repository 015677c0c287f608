// The code in a page's attributes, such as `onclick="game.start(2)"`. It stays as it is, but is analysed with the program.

import * as make from "../syntax/make.ts";
import { scriptIfValid } from "../syntax/parse.ts";
import type * as T from "../syntax/tree.ts";
import { contains, rewriteExpressions, walk } from "../syntax/walk.ts";

/** No position of the program's, so that nothing is blamed on one. */
const NOWHERE = -1;

/** What declares nothing and makes no object, so that a rewrite finds every object's birth in the program. */
const PLAIN =
  /^(?:Block|Expression|If|Exit|Literal|Name|Store|Member|Call|Keyword|Assign|Update|Unary|Binary|Logical|Conditional|Sequence|Chain)$/;

function isIntricate(node: T.Node): boolean {
  if (node.type === "Name" || node.type === "Store") return /^(?:eval|arguments)$/.test(node.binding.name);
  if (node.type === "Template") return node.tag !== undefined;
  if (node.type === "Member") return node.key.type !== "Literal";
  return node.type === "Keyword" ? node.word !== "this" : !PLAIN.test(node.type);
}

/** The function that a browser makes of the code. Undefined if it has to count as code that we can't see. */
export function readHandler(code: string): T.FunctionNode | undefined {
  const root = scriptIfValid(code);
  if (!root || contains(root.body, isIntricate)) return undefined;
  const event = make.binding("event", NOWHERE);
  const handler = make.func("function", [make.store(event, NOWHERE)], root.body, NOWHERE);
  rewriteExpressions(handler, (node) =>
    node.type === "Name" && node.binding.name === "undefined" ? make.literal(undefined, NOWHERE) : undefined,
  );
  walk(handler, (node) => {
    node.at = NOWHERE;
    if ((node.type === "Name" || node.type === "Store") && node.binding.name === "event")
      node.binding = event;
  });
  return { ...handler, useStrict: root.useStrict, verbatim: code };
}

/** Where a handler names something outside itself. */
export function outerNamesIn({ body }: T.FunctionNode): (T.Name | T.Store)[] {
  const names: (T.Name | T.Store)[] = [];
  walk(body, (node) => {
    if ((node.type === "Name" || node.type === "Store") && node.binding.name !== "event") names.push(node);
  });
  return names;
}
