import { existsSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type RunnerTask, type RunnerTestCase, type RunnerTestSuite, TestRunner } from "vitest";
import { LAUNCH_LOG_SETTING, type LaunchRecord } from "../../src/verify/browsers/log.ts";
import { tryToRemove } from "../../src/verify/browsers/watchdog.ts";
import { lacksOfError, lacksOfLaunch, missingBrowsers, skipsNothing } from "./lacks.ts";

/**
 * Turns the failure of a test that lacked something into a skip, so that no test has to say what it needs. The log of
 * launches tells which browsers a test wanted, also in the commands that it starts.
 */
export default class LacksRunner extends TestRunner {
  private readonly log = join(tmpdir(), `bytekiln-launches-${crypto.randomUUID()}`);
  private readonly missing = missingBrowsers();

  constructor(config: ConstructorParameters<typeof TestRunner>[0]) {
    super(config);
    process.env[LAUNCH_LOG_SETTING] = this.log;
  }

  override onBeforeRunSuite(suite: RunnerTestSuite): Promise<void> {
    // So far only the file's loading and the hooks of outer suites have run.
    this.settle(suite.suite ?? suite.file);
    return super.onBeforeRunSuite(suite);
  }

  override onBeforeRunTask(test: RunnerTestCase): Promise<void> {
    this.settle(test.suite ?? test.file);
    return super.onBeforeRunTask(test);
  }

  override onAfterRunTask(test: RunnerTestCase): void {
    this.settle(test);
    super.onAfterRunTask(test);
  }

  override onAfterRunSuite(suite: RunnerTestSuite): Promise<void> {
    this.settle(suite);
    return super.onAfterRunSuite(suite);
  }

  /** Puts the launches since the last look down to this task, and skips it if it failed for a lack. */
  private settle(task: RunnerTask): void {
    const { file, result } = task;
    for (const launch of this.takeLaunches()) {
      // A browser that did start may serve later tests too.
      const { meta } = launch.failure ? task : file;
      meta.lacks = [...(meta.lacks ?? []), ...lacksOfLaunch(launch, this.missing)];
    }
    if (skipsNothing || !result?.errors?.length) return;
    const lacks = [...new Set([...result.errors.flatMap(lacksOfError), ...lacksAround(task)])];
    if (lacks.length === 0) return;
    task.mode = "skip";
    task.meta.lacks = lacks;
    task.result = { ...result, state: "skip", errors: undefined, note: `needs ${lacks.join(" and ")}` };
  }

  private takeLaunches(): LaunchRecord[] {
    if (!existsSync(this.log)) return [];
    const lines = readFileSync(this.log, "utf8").split("\n").slice(0, -1);
    tryToRemove(this.log);
    return lines.map((line) => JSON.parse(line));
  }
}

function lacksAround(task: RunnerTask): string[] {
  const outer = task === task.file ? [] : lacksAround(task.suite ?? task.file);
  return [...(task.meta.lacks ?? []), ...outer];
}
