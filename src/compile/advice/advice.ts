import type { Optimised } from "../../program/optimised.ts";
import type { Source } from "../../program/program.ts";
import { heatMap } from "../../report/heat-map.ts";
import type { Advice, HeatMap, Place } from "../../report/heat-types.ts";
import { InputError } from "../../text/input-error.ts";
import { positionIn } from "../../text/text-file.ts";
import { fragileHints } from "../hints.ts";
import type { Job } from "../job.ts";
import { adjustableConstants } from "./adjustable.ts";
import { type Idea, literalsOf } from "./literals.ts";
import { looseConstants, ROUNDING_REACH, roundedConstants, TOLERANCES } from "./loose-constants.ts";
import { nearRepeats } from "./near-repeats.ts";
import { needsSloppyScript } from "./sloppy.ts";

export interface Advised {
  job: Job;
  source: Source;
  optimised: Optimised;
  /** The same job, for the source with this text in one file's place. */
  jobWith(path: string, text: string): Promise<Job>;
}

export interface AdviceControls {
  /** `advise` rejects with its reason once the build in hand is done. */
  signal?: AbortSignal;
  /** Told all the advice so far, each time that it grows. */
  onAdvice?(advice: Advice[]): void;
}

/** Of each kind of edit. Each takes a build. */
const MOST_TRIED = 12;
/** With fewer tolerances to offer than these, coarser changes are tried too. */
const FEW = 4;
const MOST_PLACES = 5;

/** Changes that make the file smaller, largest saving first. Each edit is measured by itself, with no new search. */
export async function advise(advised: Advised, { signal, onAdvice }: AdviceControls = {}): Promise<Advice[]> {
  const { job, source, optimised } = advised;
  if (!job.settings.rewrite) return [];
  const map = heatMap(source, optimised);
  const literals = literalsOf(map);
  const adjustments = await adjustableConstants(source, job, optimised, Math.max(...TOLERANCES));
  const near = looseConstants(literals, adjustments, !needsSloppyScript(source));
  const further = near.length < FEW ? await adjustableConstants(source, job, optimised, ROUNDING_REACH) : [];
  const rounded = roundedConstants(literals, further).filter(
    (idea) => !near.some(({ literal }) => literal === idea.literal),
  );
  const loose = [...near, ...rounded].slice(0, MOST_TRIED);
  const repeats = nearRepeats(literals).filter(
    ({ literal, tried }) => !loose.some((idea) => idea.literal === literal && idea.tried === tried),
  );
  const kinds = [repeats, loose];
  const ideas = Array.from({ length: MOST_TRIED }, (_, rank) =>
    kinds.flatMap((kind) => kind[rank] ?? []),
  ).flat();

  let advice: Advice[] = [];
  const add = (found: Advice): void => {
    signal?.throwIfAborted();
    if (found.saves <= 0) return;
    advice = [...advice, found].sort((first, second) => second.saves - first.saves);
    onAdvice?.(advice);
  };
  signal?.throwIfAborted();
  for (const idea of ideas) {
    const { kind, message, literal, others, tried, replacement = tried } = idea;
    const saves = map.size - (await sizeWith(idea, map, advised));
    add({ kind, message, saves, places: [literal.place, ...others], replacement });
  }
  for (const { allow, saves } of await fragileHints(job, optimised)) {
    signal?.throwIfAborted();
    const allowed = await job.replay(optimised, { allow: [...job.settings.allow, ...allow.split(",")] });
    const message = `Allow ${allow.replaceAll(",", " and ")}. That depends on today's browsers.`;
    add({ kind: "fragile", message, saves, allow, places: cheapened(map, heatMap(source, allowed)) });
  }
  signal?.throwIfAborted();
  return advice;
}

async function sizeWith(
  { literal, tried }: Idea,
  map: HeatMap,
  { optimised, jobWith }: Advised,
): Promise<number> {
  const { path, start, end } = literal.place;
  const text = map.files.find((file) => file.path === path)?.text ?? "";
  try {
    const job = await jobWith(path, text.slice(0, start) + tried + text.slice(end));
    return job.target.measure((await job.replay(optimised, {})).packed.file);
  } catch (error) {
    // Not every number may change: a shader's `#version`, or an index past the end.
    if (error instanceof InputError) return Infinity;
    throw error;
  }
}

/** The tokens whose cost falls most from one map of a source to another. */
function cheapened(before: HeatMap, after: HeatMap): Place[] {
  return before.files
    .flatMap((file) => {
      const later = after.files.find(({ path }) => path === file.path)?.tokens ?? [];
      const costs = new Map(later.map(({ start, cost }) => [start, cost]));
      return file.tokens.map(({ start, end, cost }) => ({
        file,
        start,
        end,
        fall: cost - (costs.get(start) ?? 0),
      }));
    })
    .filter(({ fall }) => fall >= 1)
    .sort((first, second) => second.fall - first.fall)
    .slice(0, MOST_PLACES)
    .map(({ file, start, end }) => ({ path: file.path, line: positionIn(file, start).line, start, end }));
}
