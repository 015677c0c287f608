// Lines for the author on a result that passed.
import type { Site } from "../platform/site.ts";
import type { Replay } from "../replay/protocol.ts";
import { quote } from "./quote.ts";

/** What the result does that its contest forbids. */
export function breaches({ forbids = [] }: Site, replays: Replay[]): string[] {
  const errors = replays.flatMap(({ utterances, firstError, missing, outside }) => [
    ...(firstError === undefined ? [] : [`the uncaught error ${quote(firstError)}`]),
    ...utterances.flatMap(({ channel, text }) =>
      /^console\.(error|assert)$/.test(channel) ? `${channel} with ${quote(text)}` : [],
    ),
    ...[...missing, ...outside].map((address) => `a failed request for ${quote(address)}`),
  ]);
  const clears = replays.some(({ effects }) =>
    effects.some(({ channel }) => channel === "localStorage.clear"),
  );
  return [
    forbids.includes("console errors") &&
      errors.length > 0 &&
      `The contest's rules allow no errors in the console, and the game has ${errors[0]}.`,
    forbids.includes("localStorage.clear") &&
      clears &&
      "The contest's rules forbid localStorage.clear(), which would wipe the other games' saves. Remove your own keys instead.",
  ].filter((line) => line !== false);
}

export function partialDrawing(replays: Replay[]): string[] {
  const least = Math.min(
    1,
    ...replays.flatMap(({ course }) => course.gauges?.map((gauge) => gauge?.looked ?? 1) ?? []),
  );
  if (least === 1) return [];
  const share = least < 0.01 ? "under 1%" : `${Math.floor(100 * least)}%`;
  return [
    `A shader is too slow to draw whole here, so ${share} of its pixels were compared in a picture. --verify-time allows more.`,
  ];
}

export function unseenFrames(count: number): string[] {
  const line = `In ${count} frames the result makes other calls than the source, and there was no time to see what came of them. --verify-time allows more.`;
  return count > 0 ? [line] : [];
}
