import { kitFileName } from "../program/kit-paths.ts";
import type { FunctionCost } from "../report/function-costs.ts";
import type { Reach } from "../report/reach.ts";
import type { BuildResult } from "../report/result.ts";
import { reachSentence, verdictSentences } from "../report/verdict-sentences.ts";
import { changeLines } from "./changes.ts";
import { paint, printable, shortPath } from "./terminal.ts";

const FUNCTIONS_SHOWN = 10;
const UNREACHED_SHOWN = 5;
const OBSTACLES_SHOWN = 5;
const BAR_WIDTH = 24;
/** A result is slow if it misses 60 frames a second, and takes this many times as long as its source. */
const SLOW = { milliseconds: 17, ratio: 3 };

/** The report after a build. Its last lines are the ones that matter most. */
export function summary(result: BuildResult): string {
  const { out, bytes, budget, unit, target, packer, hints, page, report } = result;
  const margin =
    bytes > budget
      ? paint(["red", "bold"], `${bytes - budget} over`)
      : paint(["green", "bold"], `${budget - bytes} to spare`);
  return [
    ...table(
      "Size by stage",
      result.stages.map(({ name, bytes }) => [bytes, name]),
    ),
    ...table("Packed cost by function", costRows(result)),
    ...apartLines(result),
    ...obstacleLines(result),
    ...changeLines(result),
    ...verdictLines(result),
    ...slownessLines(result),
    ...hints.map(
      ({ allow, saves }) => `--allow ${allow} would save ${saves} ${unit}, but depends on today's browsers.`,
    ),
    ...(bytes > budget ? [waysUnder(result)] : []),
    ...givenLines(result),
    ...(page ? [`Open ${shortPath(page)} to see it run.`] : []),
    ...(report ? [`Open ${shortPath(report)} to see what each token costs.`] : []),
    `${paint("bold", shortPath(out))}: ${bytes} of ${budget} ${unit}, ${margin} (${target}, ${packer})`,
  ].join("\n");
}

function givenLines({ given, kept, bytes, unit }: BuildResult): string[] {
  const saved =
    given !== undefined && given > bytes ? [`${given - bytes} ${unit} smaller than the ${given} given.`] : [];
  return [...(kept ? [paint("yellow", printable(kept))] : []), ...saved];
}

function apartLines({ apart = [] }: BuildResult): string[] {
  if (apart.length === 0) return [];
  const lines = apart.map(({ file, line, reason, length }) =>
    printable(`  ${pathOf(file)}:${line} (${length} characters): ${reason}`),
  );
  return [paint("bold", "Scripts that stay apart from the program"), ...lines, ""];
}

function obstacleLines({ obstacles, unit }: BuildResult): string[] {
  if (obstacles.length === 0) return [];
  const lines = obstacles
    .slice(0, OBSTACLES_SHOWN)
    .map(({ file, line, message, cost }) =>
      printable(`  ${pathOf(file)}:${line} ${message}: about ${cost} ${unit}`),
    );
  return [paint("bold", "What blocks the optimiser"), ...lines, ""];
}

function waysUnder({ changes, notices }: BuildResult): string {
  const look = "`bytekiln dev` shows what each token costs, and advises changes";
  const hasFitted =
    changes.some(({ by }) => by === "fit") || notices.some((line) => line.startsWith("--fit"));
  return hasFitted ? `${look}.` : `${look}; --fit adjusts numbers and code where that hardly shows.`;
}

export function verdictLines(
  result: Pick<BuildResult, "verified" | "timings" | "reach" | "thrown"> & Partial<BuildResult>,
): string[] {
  const { verified, timings, reach, packer, kept } = result;
  if (verified.length === 0) return ["Not verified."];
  const times = timings.map(({ browser, frames, sourceFrame, resultFrame, unpack }) => {
    const facts = [
      `${frames} frames compared`,
      sourceFrame > 0 &&
        `a frame takes ${resultFrame.toFixed(1)} ms against the source's ${sourceFrame.toFixed(1)}`,
      // It is the difference of two starts. That is only noise if nothing is packed, and noise may hide it.
      packer !== "plain" && !kept && unpack >= 1 && `unpacking takes ${Math.round(unpack)} ms`,
    ];
    return paint("dim", `  ${browser}: ${facts.filter(Boolean).join(", ")}`);
  });
  return [
    ...verdictSentences(verified, result, shortPath).map(printable),
    ...times,
    ...(reach ? reachLines(reach) : []),
  ];
}

/** The search weighs only bytes, and globals, repeated work and `with` all cost time. */
function slownessLines({ timings }: BuildResult): string[] {
  const ratios = timings
    .filter(({ sourceFrame, resultFrame }) => sourceFrame > 0 && resultFrame > SLOW.milliseconds)
    .map(({ sourceFrame, resultFrame }) => resultFrame / sourceFrame);
  const worst = Math.max(0, ...ratios);
  if (worst < SLOW.ratio) return [];
  const advice = "/** @hot */ before the busiest function trades bytes for speed.";
  return [
    paint("yellow", `A frame takes about ${Math.round(worst)} times as long as the source's. ${advice}`),
  ];
}

function reachLines(reach: Reach): string[] {
  const { tokens, unreached } = reach;
  if (unreached.length === 0) return [reachSentence(reach)];
  const parts = unreached.slice(0, UNREACHED_SHOWN).map(({ file, line, endLine, text, tokens: count }) => {
    const place = `${shortPath(file)}:${line}${endLine > line ? `-${endLine}` : ""}`;
    return printable(`${((100 * count) / tokens).toFixed(1).padStart(7)}%  ${place}  ${text.slice(0, 60)}`);
  });
  return [
    `${reachSentence(reach)} A script of "input" may reach the rest, of which the largest parts are:`,
    ...parts.map((part) => paint("dim", part)),
  ];
}

type Row = [size: number, label: string];

function costRows({ functions, overhead }: BuildResult): Row[] {
  const rest = functions.slice(FUNCTIONS_SHOWN);
  const rows: Row[] = [
    ...functions.slice(0, FUNCTIONS_SHOWN).map((entry): Row => [entry.cost, label(entry)]),
    [rest.reduce((sum, { cost }) => sum + cost, 0), `${rest.length} more`],
    [overhead, "(decoder and container)"],
  ];
  return rows.filter(([size]) => size > 0);
}

/** The kit's text comes from the compiler, so its path would lead nowhere. */
function pathOf(file: string): string {
  const inKit = kitFileName(file);
  return inKit ? `bytekiln/kit/${inKit}` : shortPath(file);
}

function label({ name, file, line }: FunctionCost): string {
  const path = file && pathOf(file);
  const place = path ? `  ${paint("dim", printable(`${path}:${line}`))}` : "";
  return (printable(name) || "(top level)") + place;
}

function table(title: string, rows: Row[]): string[] {
  if (rows.length === 0) return [];
  const largest = Math.max(1, ...rows.map(([size]) => size));
  const lines = rows.map(([size, text]) => {
    const bar = "▇".repeat(Math.ceil((size / largest) * BAR_WIDTH)).padEnd(BAR_WIDTH);
    return `${size.toFixed(0).padStart(8)} ${paint("cyan", bar)} ${text}`;
  });
  return [paint("bold", title), ...lines, ""];
}
