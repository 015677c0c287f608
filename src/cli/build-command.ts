import { once } from "node:events";
import type { BuildControls, BuildEvent } from "../compile/build.ts";
import { type BuildOptions, openProject } from "../compile/project.ts";
import type { Platform } from "../platform/platform.ts";
import { Watcher } from "../runtimes/node/watcher.ts";
import { attendedBuild } from "./attended-build.ts";
import { reportFailure } from "./failure.ts";
import { Status } from "./status.ts";
import { summary } from "./summary.ts";
import { printNotices } from "./terminal.ts";

export async function buildCommand(given: BuildOptions, platform: Platform): Promise<number> {
  const { watch, json = false } = (await openProject(given, platform.files)).options;
  const interrupt = new AbortController();
  const buildOnce = (controls: BuildControls) => buildAndReport(given, platform, json, interrupt, controls);
  if (!watch) return buildOnce({});

  // The builds and the waits listen in turn. With no listener between them, a Ctrl-C would be lost or fatal.
  process.on("SIGINT", () => {});
  const watcher = new Watcher();
  let status: number = Status.fits;
  while (true) {
    const changed = watcher.nextChange();
    // The file that the last build missed may come while this one reads its inputs.
    watcher.wantsNewFiles = status === Status.badInput;
    status = await buildOnce({
      signal: changed,
      onInputs: (paths, awaited) => watcher.follow(paths, awaited),
      onEvent() {
        watcher.wantsNewFiles = false;
      },
    });
    watcher.wantsNewFiles = status === Status.badInput;
    if (!changed.aborted && !interrupt.signal.aborted) {
      console.error("Watching for changes. Ctrl-C stops.");
      // Waiting for Ctrl-C ends in a rejection when a change comes first.
      await once(process, "SIGINT", { signal: changed }).then(
        () => interrupt.abort(),
        () => {},
      );
    }
    if (interrupt.signal.aborted) {
      watcher.close();
      return status;
    }
  }
}

async function buildAndReport(
  given: BuildOptions,
  platform: Platform,
  json: boolean,
  interrupt: AbortController,
  controls: BuildControls,
): Promise<number> {
  let hasBegun = false;
  const onEvent = (event: BuildEvent): void => {
    hasBegun = true;
    controls.onEvent?.(event);
  };
  try {
    const result = await attendedBuild(given, platform, { ...controls, onEvent }, interrupt);
    printNotices(result.notices);
    console.log(json ? JSON.stringify(result) : summary(result));
    return result.bytes > result.budget ? Status.overBudget : Status.fits;
  } catch (error) {
    // A terminal's Ctrl-C also ends the bundler's process, which is no fault to report.
    const abandoned = controls.signal?.aborted || (interrupt.signal.aborted && !hasBegun);
    return abandoned ? Status.interrupted : reportFailure(error, json);
  }
}
