import type { Reporter, TestCase, TestModule, TestSuite } from "vitest/node";
import { SKIP_NOTHING_SETTING, skipsNothing } from "./lacks.ts";

type Task = TestModule | TestSuite | TestCase;

const MOST_NAMED_IN_A_FILE = 5;

/** Ends a run with the tests that could not run, under what they need. */
export class LacksReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    for (const lack of new Set(modules.flatMap(skippedIn).flatMap((task) => lackOf(task) ?? []))) {
      const lines = modules.flatMap((module) => linesFor(module, lack));
      console.log(`Not run without ${lack}:\n${lines.join("\n")}\n`);
    }
    const skipped = modules.flatMap((module) => [...module.children.allTests("skipped")]);
    if (skipsNothing && skipped.length > 0) {
      const names = skipped.map(({ fullName }) => `  ${fullName}`);
      console.error(`${SKIP_NOTHING_SETTING} is set, but these were skipped:\n${names.join("\n")}`);
      process.exitCode = 1;
    }
  }
}

function linesFor(module: TestModule, lack: string): string[] {
  const names = skippedIn(module)
    .filter((task) => lackOf(task) === lack)
    .map((task) => (task.type === "module" ? "all its tests" : task.fullName));
  const rest = names.splice(MOST_NAMED_IN_A_FILE);
  if (rest.length > 0) names.push(`and ${rest.length} more`);
  return names.map((name) => `  ${module.relativeModuleId} > ${name}`);
}

function skippedIn(module: TestModule): Task[] {
  return [module, ...module.children.allSuites(), ...module.children.allTests()].filter(
    (task) => (task.type === "test" ? task.result().state : task.state()) === "skipped",
  );
}

function lackOf(task: Task): string | undefined {
  return task.meta().lacks?.toSorted().join(" and ") || undefined;
}
