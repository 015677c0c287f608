import type { Reporter, TestCase, TestModule, TestSuite } from "vitest/node";
import { SKIP_NOTHING_SETTING, skipsNothing } from "./lacks.ts";

/** Ends a run with the tests that could not run, under what they need. */
export class LacksReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    const linesByLack = new Map<string, string[]>();
    for (const module of modules) {
      for (const task of [module, ...module.children.allSuites(), ...module.children.allTests()]) {
        const lack = task.meta().lacks?.join(" and ");
        if (!lack || !isSkipped(task)) continue;
        const name = task.type === "module" ? "all its tests" : task.fullName;
        linesByLack.set(lack, [...(linesByLack.get(lack) ?? []), `  ${module.relativeModuleId} > ${name}`]);
      }
    }
    for (const [lack, lines] of linesByLack) console.log(`Not run without ${lack}:\n${lines.join("\n")}\n`);
    const skipped = modules.flatMap((module) => [...module.children.allTests("skipped")]);
    if (skipsNothing && skipped.length > 0) {
      const names = skipped.map(({ fullName }) => `  ${fullName}`);
      console.error(`${SKIP_NOTHING_SETTING} is set, but these were skipped:\n${names.join("\n")}`);
      process.exitCode = 1;
    }
  }
}

function isSkipped(task: TestModule | TestSuite | TestCase): boolean {
  return (task.type === "test" ? task.result().state : task.state()) === "skipped";
}
