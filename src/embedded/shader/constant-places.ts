import type { Expression, Module, Statement } from "./tree.ts";
import { eachNode, eachRoot, eachStatement } from "./walk.ts";

/** The expressions in these statements that have to stay as constant as they are. */
export function constantPlaces(list: readonly Statement[], { hasFixedLoops }: Module): Expression[] {
  const places: Expression[] = [];
  eachStatement(list, (statement) => {
    if (statement.kind === "case" && statement.value) places.push(statement.value);
    if (statement.kind !== "loop" || !hasFixedLoops) return;
    for (const part of [statement.start[0].value, statement.value, statement.step])
      if (part) places.push(part);
  });
  eachRoot(list, (root) =>
    eachNode(root, (part) => {
      if (part.kind === "index") places.push(part.operands[1]);
      if (part.constant && part.unsound) places.push(part);
      if (part.kind !== "builtin") return;
      if (part.head.varies) places.push(...part.operands.filter(({ constant }) => constant));
      if ((part.head.inexact && part.head.folded) || part.head.name.endsWith("Offset")) places.push(part);
    }),
  );
  return places;
}
