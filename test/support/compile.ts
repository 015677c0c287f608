import { join } from "pathe";
import { readInputs } from "../../src/compile/inputs.ts";
import { Job } from "../../src/compile/job.ts";
import type { Options } from "../../src/compile/options.ts";
import type { Task } from "../../src/compile/task.ts";
import type { Platform } from "../../src/platform/platform.ts";
import type { Optimised } from "../../src/program/optimised.ts";
import type { Source } from "../../src/program/program.ts";
import { nodePlatform } from "../../src/runtimes/node/index.ts";
import { replyTo } from "../../src/runtimes/reply.ts";
import { resultOf } from "../../src/runtimes/result-of.ts";
import { type Contents, folderWith } from "./folder.ts";

const base = nodePlatform();

/** Does the workers' tasks on this thread. */
export const oneThread: Platform = {
  ...base,
  workers: () => ({ run: async (task) => resultOf(await replyTo(task as Task, base.codecs)) }),
};

export async function jobFor(entry: string, options: Options): Promise<{ job: Job; source: Source }> {
  const { project, source } = await readInputs({ entry, ...options }, oneThread);
  return { source, job: new Job(source, project.target, project.options, oneThread) };
}

/** Packs the first of these files with no search. */
export async function compile(
  contents: Contents,
  options: Options = {},
): Promise<{ job: Job; source: Source; optimised: Optimised; entry: string }> {
  const entry = join(folderWith(contents), Object.keys(contents)[0]);
  const { job, source } = await jobFor(entry, options);
  return { job, source, entry, optimised: await job.optimise({ effort: "replay" }) };
}
