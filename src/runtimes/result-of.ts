import { InputError, type Position } from "../text/input-error.ts";

/** An error loses its class between threads, so bad input travels as data. */
export type Reply = { result: unknown } | { message: string; position: Position | undefined };

export function resultOf(reply: Reply): unknown {
  if ("result" in reply) return reply.result;
  throw new InputError(reply.message, reply.position);
}
