// The usual kinds of place where the browser reads a string.
import { heldBy, type MemberUses, type Use } from "../uses/members.ts";
import type { Sink } from "./shape.ts";

type Reading = Pick<Sink, "role" | "path" | "isJoined">;

/** The argument at this place, in each call of the method. An object that can't be followed may be of the type. */
export function argumentSinks(
  uses: MemberUses,
  type: string | string[],
  key: string,
  index: number,
  reading: Reading,
): Sink[] {
  return usesOf(uses, type, key).flatMap((use) => {
    const { call } = use;
    const args = call?.type === "Call" ? call.args.slice(0, index + 1) : [];
    if (call?.type !== "Call" || !args[index] || args.some(({ type }) => type === "Spread")) return [];
    const mayBeOwn =
      heldBy(call.callee).things.some(({ kind }) => kind !== "host") ||
      (use.isForeign && uses.flow.isOwnKey(key));
    return { ...reading, node: args[index], isUnsure: mayBeOwn || use.key.exact?.length !== 1 };
  });
}

function usesOf(uses: MemberUses, types: string | string[], key: string): Use[] {
  return [...new Set([types].flat().flatMap((type) => uses.visible(type, [key])))];
}
