import type { Site } from "../src/platform/site.ts";
import type { Verifier } from "../src/platform/verdict.ts";
import type { Target } from "../src/targets/target.ts";
import type { Candidate } from "./rivals.ts";
import { type Row, ratio } from "./section.ts";
import { hostScript } from "./stage.ts";

/** A source in its host, for results to be held against. */
export interface Trial {
  verifier: Verifier;
  target: Target;
  source: Site;
  stage(site: Site): Site;
}

export async function passes({ verifier, target, source, stage }: Trial, script: string): Promise<boolean> {
  const { verified } = await verifier.verify(stage(source), stage(hostScript(target, script)), ["chromium"]);
  return verified.length > 0;
}

/** The smallest candidate that Chromium passes, or else the smallest, named as broken. */
export async function rivalOf(trial: Trial, candidates: Candidate[]): Promise<Candidate> {
  const sorted = candidates.toSorted((first, second) => first.bytes - second.bytes);
  const distinct = sorted.filter(({ script }, index) => script !== sorted[index - 1]?.script);
  for (const candidate of distinct) {
    if (await passes(trial, candidate.script)) return candidate;
  }
  return { ...sorted[0], name: `${sorted[0].name} (broken)` };
}

/** Ours gets a ratio only if both browsers pass it. */
export async function compare(
  trial: Trial,
  ours: { file: Uint8Array; packer: string },
  rivals: Candidate[],
): Promise<Row> {
  const { verifier, target, source, stage } = trial;
  const bytes = target.measure(ours.file);
  const verdict = await verifier.verify(stage(source), stage(target.hostFile(ours.file)));
  for (const line of [...verdict.notes, verdict.difference?.message]) if (line) console.error(line);

  const rival = await rivalOf(trial, rivals);
  const smallest = Math.min(...rivals.map((candidate) => candidate.bytes));
  return {
    ours: bytes,
    rival: rival.bytes,
    ratio: verdict.verified.length === 2 ? ratio(bytes, rival.bytes) : undefined,
    verified: verdict.difference ? "DIFFERS" : verdict.verified.join(", ") || "no",
    packer: ours.packer,
    "rival's tools": rival.name,
    "smaller but broken": rival.bytes > smallest ? smallest : undefined,
  };
}
