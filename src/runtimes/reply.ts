import { runTask, type Task } from "../compile/task.ts";
import type { Codecs } from "../platform/codecs.ts";
import { InputError } from "../text/input-error.ts";
import type { Reply } from "./result-of.ts";

/** A worker's side of a task. */
export async function replyTo(task: Task, codecs: Codecs): Promise<Reply> {
  try {
    return { result: await runTask(task, codecs) };
  } catch (error) {
    if (error instanceof InputError) return { message: error.message, position: error.position };
    throw error;
  }
}
