import type { Task } from "../../compile/task.ts";
import { replyTo } from "../reply.ts";
import type { Reply } from "../result-of.ts";
import { nodeCodecs } from "./codecs.ts";

export default function reply(task: Task): Promise<Reply> {
  return replyTo(task, nodeCodecs);
}
