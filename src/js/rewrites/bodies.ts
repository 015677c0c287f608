import { alwaysExits, containsOwn, hasOwnScope } from "../analysis/queries.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { asExpressions } from "./edits.ts";

export function isReturn(node: T.Node): node is T.Exit {
  return node.type === "Exit" && node.word === "return";
}

/** The two ways on from an `if`, each with the statements after it if it can reach them. At most one can. */
function waysOn({ yes, no }: T.If, rest: T.Statement[]): [T.Statement[], T.Statement[]] | undefined {
  if (hasOwnScope(yes) || hasOwnScope(no)) return undefined;
  const [yesExits, noExits] = [alwaysExits(yes.body), alwaysExits(no.body)];
  if (!yesExits && !noExits && rest.length > 0) return undefined;
  return [yesExits ? yes.body : [...yes.body, ...rest], noExits ? no.body : [...no.body, ...rest]];
}

/** One expression for statements that end a function: it does what they do, and gives what they return. */
export function asValue(body: T.Statement[], at: number): T.Expression | undefined {
  const index = body.findIndex((item) => containsOwn(item, isReturn));
  const steps = asExpressions(make.block(index < 0 ? body : body.slice(0, index), at));
  const last = body[index];
  if (!steps) return undefined;
  if (!last || isReturn(last)) return make.sequence([...steps, last?.value ?? make.literal(undefined, at)]);
  const ways = last.type === "If" && waysOn(last, body.slice(index + 1));
  if (!ways) return undefined;
  const [yes, no] = ways.map((way) => asValue(way, at));
  return yes && no && make.sequence([...steps, make.conditional(last.test, yes, no, last.at)]);
}

/** Statements that end a function, rearranged to need no `return`. `deliver` gives what stands in the place of one. */
export function withoutReturns(
  body: T.Statement[],
  deliver: (value: T.Expression | undefined) => T.Statement[],
): T.Statement[] | undefined {
  const index = body.findIndex((item) => containsOwn(item, isReturn));
  if (index < 0) return alwaysExits(body) ? body : [...body, ...deliver(undefined)];
  const last = body[index];
  if (isReturn(last)) return [...body.slice(0, index), ...deliver(last.value)];
  const ways = last.type === "If" && waysOn(last, body.slice(index + 1));
  if (!ways) return undefined;
  const [yes, no] = ways.map((way) => withoutReturns(way, deliver));
  return yes && no && [...body.slice(0, index), make.ifElse(last.test, yes, no, last.at)];
}
