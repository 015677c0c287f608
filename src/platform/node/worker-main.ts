import { runTask } from "../../build/task.ts";
import { InputError, type Position } from "../../source/input-error.ts";
import { nodeCodecs } from "./codecs.ts";

/** An error loses its class between threads, so bad input travels as data. */
export type Reply = { result: unknown } | { message: string; position: Position | undefined };

export default async function reply(task: Parameters<typeof runTask>[0]): Promise<Reply> {
  try {
    return { result: await runTask(task, nodeCodecs) };
  } catch (error) {
    if (error instanceof InputError) return { message: error.message, position: error.position };
    throw error;
  }
}
