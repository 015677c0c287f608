import type { Decisions } from "../search/contract.ts";
import { Draft, type Question } from "./draft.ts";
import { rewriteNames, type Stage, stages } from "./rewrites/index.ts";
import type { Rewrite } from "./rewrites/rewrite.ts";
import type { Script } from "./script.ts";
import { isRegular, STYLE } from "./style.ts";
import type { FunctionNode } from "./syntax/tree.ts";
import { clone, sizeOf } from "./syntax/walk.ts";

/** The tree after a stage, kept so that a later choice can be tried without redoing the earlier stages. */
interface Checkpoint {
  root: FunctionNode;
  propertyGroups: Draft["propertyGroups"];
  longKeys: Draft["longKeys"];
  questions: Map<string, Question>;
  used: Set<string>;
  /** The decisions that the stage looked at. */
  consulted: [string, string | number | undefined][];
}

export interface Rewritten {
  draft: Draft;
  checkpoints: Checkpoint[];
  /** In visits to a node. */
  work: number;
}

const MOST_ROUNDS = 12;
const CLONE_WALKS = 4;
/** The first stage that the style bears on. Dead code has gone by then. */
const STYLED_STAGE = 2;

/** Runs every stage of rewrites, starting from the last checkpoint of `earlier` that these decisions leave as it is. */
export function rewrite(script: Script, decisions: Decisions, earlier: Checkpoint[] = []): Rewritten {
  const stale = earlier.findIndex(({ consulted }) =>
    consulted.some(([key, value]) => decisions[key] !== value),
  );
  const checkpoints = earlier.slice(0, Math.min(stale < 0 ? earlier.length : stale, stages.length - 1));
  const resumedAt = checkpoints.length;
  const start = checkpoints.at(-1);
  const draft = new Draft(clone(start?.root ?? script.root), script, decisions);
  draft.propertyGroups = start?.propertyGroups ?? [];
  draft.longKeys = [...(start?.longKeys ?? [])];
  draft.walks += CLONE_WALKS;
  for (const stage of stages.slice(checkpoints.length)) {
    if (checkpoints.length === Math.max(STYLED_STAGE, resumedAt))
      draft.isRegular = isRegular(decisions, checkpoints[STYLED_STAGE - 1].root);
    const before = draft.changes + draft.analyses;
    runStage(stage, draft);
    const questions = new Map(draft.questions);
    const keys = new Set([...questions].flatMap(([key, { rewrite: name }]) => [key, name]));
    if (checkpoints.length === STYLED_STAGE) keys.add(STYLE);
    const isLast = checkpoints.length === stages.length - 1;
    const kept = draft.changes + draft.analyses === before ? checkpoints.at(-1)?.root : undefined;
    if (!isLast && !kept) draft.walks += CLONE_WALKS;
    checkpoints.push({
      root: isLast ? draft.root : (kept ?? clone(draft.root)),
      propertyGroups: draft.propertyGroups,
      longKeys: [...draft.longKeys],
      questions,
      used: new Set(draft.used),
      consulted: [...keys].map((key) => [key, decisions[key]]),
    });
    draft.questions.clear();
    draft.used.clear();
  }
  return { draft, checkpoints, work: draft.walks * sizeOf(draft.root) };
}

function runStage({ rewrites, tidying = [], repeats, analyses }: Stage, draft: Draft): void {
  // Plain minifying needs no analysis.
  if (rewriteNames.every((name) => draft.script.settings.disable.includes(name))) return;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const before = draft.changes;
    if (analyses === "before") draft.flow();
    for (const one of rewrites) draft.run(one);
    if (draft.changes === before && !(repeats && round === 0)) return;
    if (analyses === "after") draft.flow();
    tidy(tidying, draft);
    if (!repeats || draft.changes === before) return;
  }
}

/** Runs the rewrites in turn, until each has found nothing since the last change. */
function tidy(rewrites: Rewrite[], draft: Draft): void {
  const { length } = rewrites;
  for (let turn = 0, quiet = 0; quiet < length && turn < MOST_ROUNDS * length; turn++) {
    const before = draft.changes;
    draft.run(rewrites[turn % length]);
    quiet = draft.changes === before ? quiet + 1 : 0;
  }
}
