// What the buttons make of a revision's best file.
import { basename } from "pathe";
import { DifferenceError } from "../../compile/blame.ts";
import { capture } from "../../compile/capture.ts";
import { check } from "../../compile/check.ts";
import { refuseLeftOutFiles } from "../../compile/left-out-files.ts";
import type { Workers } from "../../platform/platform.ts";
import type { BrowserName, Verdict } from "../../platform/verdict.ts";
import type { Optimised } from "../../program/optimised.ts";
import { accountOf } from "../../report/account.ts";
import { withValues } from "../../tolerances/edit.ts";
import type { Capture, CaptureFormat, Download, Verification } from "../backend.ts";
import type { Revision } from "./revision.ts";

export interface Delivery {
  revision: Revision;
  best: Optimised;
  /** For the builds that find what is to blame for a difference. */
  workers: Workers;
  /** Ends any browser that was started. */
  signal: AbortSignal;
}

export async function downloadBest(delivery: Delivery): Promise<Download> {
  await checkIn([], delivery);
  return { name: basename(delivery.revision.inputs.project.out), bytes: delivery.best.packed.file };
}

export async function verifyBest(delivery: Delivery): Promise<Verification> {
  const { project, source } = delivery.revision.inputs;
  const verdict = await checkIn(project.options.browsers, delivery);
  const { verified, notes } = verdict;
  return { verified, notes, ...accountOf(withValues(source, delivery.best.values ?? {}), verdict) };
}

export async function captureBest(
  format: CaptureFormat,
  { revision, best, signal }: Delivery,
  onPercent: (percent: number) => void,
): Promise<Capture> {
  const { out, target } = revision.inputs.project;
  const given = { ...revision.given, format, built: best.packed.file };
  let told = 0;
  const onProgress = (done: number): void => {
    const percent = Math.floor(100 * done);
    if (percent > told) onPercent(percent);
    told = percent;
  };
  const { files, notices } = await capture(given, revision.platform, { signal, onProgress });
  return { name: `${basename(out, target.extension)}.${format}`, bytes: files[0].bytes, notices };
}

function checkIn(
  browsers: BrowserName[] | undefined,
  { revision, best, workers, signal }: Delivery,
): Promise<Verdict> {
  const { project, source } = revision.inputs;
  const { input, verifyTime: seconds } = project.options;
  return check(revision.job(workers), source, best, revision.platform, {
    browsers,
    input,
    seconds,
    signal,
    onVerdict: ({ missing = [] }) => refuseLeftOutFiles(project, source, missing, revision.platform.files),
    onPhase: () => {},
  }).catch((error) => {
    const avoidWith = error instanceof DifferenceError && error.avoidWith;
    throw avoidWith ? new Error(`${error.message}\nBuild with ${avoidWith} to avoid it.`) : error;
  });
}
