import { type BuildControls, type BuildEvent, build } from "../compile/build.ts";
import type { BuildOptions } from "../compile/project.ts";
import type { Platform } from "../platform/platform.ts";
import type { BuildResult } from "../report/result.ts";
import { openProgressLine } from "./progress.ts";
import { Status } from "./status.ts";

/**
 * A build with someone at the terminal. It shows its progress, and Ctrl-C ends the phase in hand and aborts
 * `interrupt`. Pressed again in the same phase, it ends the process.
 */
export async function attendedBuild(
  given: BuildOptions,
  platform: Platform,
  controls: BuildControls,
  interrupt = new AbortController(),
): Promise<BuildResult> {
  const line = await openProgressLine();
  const stopVerifying = new AbortController();
  let phase: BuildEvent["phase"] | undefined;
  const onInterrupt = (): void => {
    const stop = phase === "verify" || phase === "blame" ? stopVerifying : interrupt;
    if (stop.signal.aborted) process.exit(Status.interrupted);
    stop.abort();
    interrupt.abort();
  };
  process.on("SIGINT", onInterrupt);
  try {
    return await build(given, platform, {
      ...controls,
      stopSearch: interrupt.signal,
      stopVerifying: stopVerifying.signal,
      onLarge(path) {
        line.showLarge(path);
        // A busy thread calls no listener. With none, Ctrl-C ends the process at once, and nothing is written yet.
        if (process.listenerCount("SIGINT") === 1) process.off("SIGINT", onInterrupt);
      },
      onEvent(event) {
        if (!process.listeners("SIGINT").includes(onInterrupt)) process.on("SIGINT", onInterrupt);
        phase = event.phase;
        line.show(event);
        controls.onEvent?.(event);
      },
    });
  } finally {
    line.clear();
    process.off("SIGINT", onInterrupt);
  }
}
