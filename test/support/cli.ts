import type { ChildProcess, ChildProcessWithoutNullStreams } from "node:child_process";
import { resolve } from "node:path";
import spawn from "cross-spawn";
import { onTestFinished } from "vitest";
import { needsPosix } from "./posix.ts";

/** `npm test` builds it first. */
export const CLI = resolve("dist/cli.js");

/** A slow machine gets such lines where a fast one has none. */
const PROGRESS = /^\[\d+ s\] .*\n/gm;

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcess;
  /** What it has printed so far. */
  printed: Finished;
  finished: Promise<Finished>;
}

export function start(
  folder: string,
  command: string,
  words: string[],
  env: NodeJS.ProcessEnv = {},
): Running {
  // On Windows, npm and the commands of packages are scripts, which Node's own `spawn` can't start.
  const child = spawn(command, words, {
    cwd: folder,
    env: { ...process.env, ...env },
  }) as ChildProcessWithoutNullStreams;
  const kill = child.kill.bind(child);
  child.kill = (signal) => {
    if (signal === "SIGINT") needsPosix();
    return kill(signal);
  };
  onTestFinished(() => void child.kill());
  const printed: Finished = { status: null, stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      printed[stream] += text.replace(PROGRESS, "");
    });
  }
  const finished = new Promise<Finished>((done, fail) =>
    child.on("error", fail).on("close", (status) => done({ ...printed, status })),
  );
  return { child, printed, finished };
}

/** Starts the built command in a folder. The words are split at spaces. */
export function startCli(folder: string, words: string, env?: NodeJS.ProcessEnv): Running {
  return start(folder, process.execPath, [CLI, ...words.split(" ")], env);
}

export function bytekiln(folder: string, words: string, env?: NodeJS.ProcessEnv): Promise<Finished> {
  return startCli(folder, words, env).finished;
}
