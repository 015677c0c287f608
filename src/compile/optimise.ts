import type { OptimiseContext, Optimised, OptimiseSettings } from "../program/optimised.ts";
import type { Program } from "../program/program.ts";
import { runChains } from "../search/chains.ts";
import type { Target } from "../targets/target.ts";
import { InputError } from "../text/input-error.ts";
import { LONG_TEXT, planFor } from "./effort.ts";
import {
  type Candidate,
  type Order,
  type Outcome,
  runTask,
  type Setup,
  type Step,
  type Task,
} from "./task.ts";

type Runner = <Name extends Step>(step: Name, order: Order<Name>) => Promise<Outcome<Name>>;

/** Finds the smallest file for a program: lets the packers compete, searches, and packs the best. */
export async function optimise(
  program: Program,
  target: Target,
  settings: OptimiseSettings,
  context: OptimiseContext,
): Promise<Optimised> {
  const { seed } = settings;
  const setup = setupFor(program, target, settings);
  // Once the search is called off, the workers may still be busy with their legs.
  const run = (async (step: Step, order: Order<Step>): Promise<unknown> => {
    const task = { setup, step, order } as Task;
    return context.signal?.aborted ? runTask(task, context.codecs) : context.workers.run(task);
  }) as Runner;

  const starts = await openCandidates(target, settings, program.code.length > 2 * LONG_TEXT, run);
  const [first] = starts.toSorted((one, other) => one.size - other.size);
  const plan = planFor(settings, first.length, first.openingWork, settings.starts.length > 0);
  const nameOf = (id: string): string => target.packers.find((packer) => packer.id === id)?.name ?? id;
  const ranked = await runChains(starts, plan, {
    runLeg: ({ solution }, leg, stream) => run("search", { from: solution, leg, seeds: [seed, stream] }),
    signal: context.signal,
    onProgress: ({ size, kind, solution }, done) =>
      context.onProgress?.({ best: size, packer: nameOf(kind), solution, done }),
  });

  const isLastResort = ({ kind }: Candidate): boolean =>
    target.packers.some(({ id, onlyIfNeeded }) => id === kind && onlyIfNeeded);
  const fitting = ranked.filter((state) => !isLastResort(state) && state.size <= target.budget);
  for (const { solution, isUnconfirmed } of [...fitting, ...ranked]) {
    const finished = await run("finish", { solution, isUnconfirmed });
    if (!finished) continue;
    const { minified, ...result } = finished;
    const bytes = target.measure(result.packed.file);
    const stages = [
      { name: "minified", bytes: minified },
      { name: "rewritten", bytes: new TextEncoder().encode(result.text).length },
      { name: "packed", bytes: first.isUnconfirmed ? bytes : first.size },
      { name: "searched", bytes },
    ];
    return { ...result, stages, solution };
  }
  throw new Error("No packer could finish a text that it had scored");
}

export function setupFor(program: Program, target: Target, settings: OptimiseSettings): Setup {
  const { rewrite, keep, mangleProps, allow, disable } = settings;
  const { globals, runs, library } = target;
  const data = Object.entries(program).filter(([, value]) => typeof value !== "function");
  return {
    program: Object.fromEntries(data) as Program,
    target: target.name,
    host: { globals, runs, library },
    settings: { rewrite, keep, mangleProps, allow, disable },
  };
}

/** The earlier results as they stand today, and then the best decisions so far under every other packer. */
async function openCandidates(
  target: Target,
  settings: OptimiseSettings,
  isLong: boolean,
  run: Runner,
): Promise<Candidate[]> {
  const ids = target.packers
    .filter(({ name }) => !settings.packer || name === settings.packer)
    .filter(({ fragile }) => !fragile || settings.allow.includes(fragile))
    .map(({ id }) => id);
  /** A lock may name a packer that now has to be allowed. Its tuning suits the others of the same name. */
  const heirsOf = (id: string): string[] => {
    if (ids.includes(id)) return [id];
    const name = target.packers.find((packer) => packer.id === id)?.name;
    return target.packers
      .filter((heir) => heir.name === name && ids.includes(heir.id))
      .map((heir) => heir.id);
  };
  const usable = (groups: Candidate[][]): Candidate[] =>
    groups.flat().filter(({ size }) => Number.isFinite(size));
  const resumed = usable(
    await Promise.all(
      settings.starts
        .filter(({ packer }) => heirsOf(packer).length > 0)
        .map(({ decisions, tuning, packer }) =>
          run("open", { decisions, tuning, packers: heirsOf(packer), ifSuited: false }),
        ),
    ),
  );
  if (resumed.length > 0 && settings.effort === "replay") return resumed;

  const decisions = settings.starts[0]?.decisions ?? {};
  const isQuick = settings.effort === "quick" && settings.seconds === undefined;
  // A full search also tries a packer's own first tuning, as the lock's may be a hasty one.
  const others = ids.filter((id) => !isQuick || !resumed.some(({ kind }) => kind === id));
  const openOthers = async (ifSuited: boolean): Promise<Candidate[]> => {
    // Each thread has to rewrite the program first, which only pays if a search follows.
    const threads = isQuick && isLong ? [0] : [0, 1];
    const halves = threads.map((thread) => others.filter((_, index) => index % threads.length === thread));
    return usable(
      await Promise.all(halves.map((packers) => run("open", { decisions, packers, ifSuited, isQuick }))),
    );
  };
  let candidates = [...resumed, ...(await openOthers(true))];
  if (candidates.length === 0) candidates = await openOthers(false);
  if (candidates.length > 0) return candidates;
  throw new InputError(
    settings.packer
      ? `The ${settings.packer} packer can't carry this program for ${target.name}. Leave out --packer to use one that can.`
      : `No packer of ${target.name} can carry this program.`,
  );
}
