import { type BuildControls, build as buildOn } from "./build/build.ts";
import { type CaptureControls, type CaptureOptions, capture as captureOn } from "./build/capture.ts";
import type { BuildOptions } from "./build/project.ts";
import type { BuildResult } from "./build/result.ts";
import { type VerifyOptions, type VerifyResult, verifyFile } from "./build/verify-file.ts";
import { nodePlatform } from "./platform/node/index.ts";
import type { Platform } from "./platform/platform.ts";
import type { Footage } from "./verify/film.ts";

export type { Avoidance } from "./build/avoidance.ts";
export { DifferenceError } from "./build/blame.ts";
export type { BuildEvent } from "./build/build.ts";
export { InputError, type Position } from "./source/input-error.ts";
export type {
  BuildControls,
  BuildOptions,
  BuildResult,
  CaptureControls,
  CaptureOptions,
  Footage,
  Platform,
  VerifyOptions,
  VerifyResult,
};
export { nodePlatform };

/** Its threads stay warm between builds, and don't keep the process alive. */
const shared = nodePlatform();

/**
 * Compiles an entry, verifies the result and writes it, also when it is over budget. Rejects, having
 * written nothing, with an `InputError` or a `DifferenceError`.
 */
export function build(
  options: BuildOptions,
  controls: BuildControls = {},
  platform: Platform = shared,
): Promise<BuildResult> {
  return buildOn(options, platform, controls);
}

/** Replays a finished file beside its source in real browsers. */
export function verify(options: VerifyOptions, platform: Platform = shared): Promise<VerifyResult> {
  return verifyFile(options, platform);
}

/** Pictures, a film or the sound of a demo on the virtual clock, as bytes. Nothing is written. */
export function capture(
  options: CaptureOptions,
  controls: CaptureControls = {},
  platform: Platform = shared,
): Promise<Footage> {
  return captureOn(options, platform, controls);
}
