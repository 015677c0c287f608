import { runTask, type Task } from "../compile/task.ts";
import type { Codecs } from "../platform/codecs.ts";
import type { DecodeTask } from "../source/finished/open.ts";
import { InputError } from "../text/input-error.ts";
import type { Reply } from "./result-of.ts";

/** A worker's side of a task. */
export async function replyTo(task: Task | DecodeTask, codecs: Codecs): Promise<Reply> {
  try {
    if (task.step !== "decode") return { result: runTask(task, codecs) };
    // Loaded on demand, since few builds need its engine.
    const { runDecoder } = await import("../source/finished/sandbox/run-decoder.ts");
    return { result: await runDecoder(task.order, codecs) };
  } catch (error) {
    if (error instanceof InputError) return { message: error.message, position: error.position };
    throw error;
  }
}
