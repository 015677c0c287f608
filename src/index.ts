import { type BuildControls, build as buildOn } from "./compile/build.ts";
import { type CaptureControls, type CaptureOptions, capture as captureOn } from "./compile/capture.ts";
import type { BuildOptions } from "./compile/project.ts";
import { type UnpackOptions, type UnpackResult, unpackFile } from "./compile/unpack-file.ts";
import { type VerifyOptions, type VerifyResult, verifyFile } from "./compile/verify-file.ts";
import type { Footage } from "./platform/film.ts";
import type { Platform } from "./platform/platform.ts";
import type { BuildResult } from "./report/result.ts";
import { nodePlatform } from "./runtimes/node/index.ts";

export { DifferenceError } from "./compile/blame.ts";
export type { BuildEvent } from "./compile/build.ts";
export type { Avoidance } from "./program/avoidance.ts";
export { InputError, type Position } from "./text/input-error.ts";
export type {
  BuildControls,
  BuildOptions,
  BuildResult,
  CaptureControls,
  CaptureOptions,
  Footage,
  Platform,
  UnpackOptions,
  UnpackResult,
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

/** Takes a finished entry's decoders out, and gives its program, formatted. */
export function unpack(options: UnpackOptions, platform: Platform = shared): Promise<UnpackResult> {
  return unpackFile(options, platform);
}

/** Pictures, a film or the sound of a demo on the virtual clock, as bytes. Nothing is written. */
export function capture(
  options: CaptureOptions,
  controls: CaptureControls = {},
  platform: Platform = shared,
): Promise<Footage> {
  return captureOn(options, platform, controls);
}
