import { tidied } from "../../program/marks.ts";
import type { LocatedAdjustment } from "./adjustable.ts";
import { type Idea, type Literal, spelt } from "./literals.ts";

/** The shares that are offered. A constant gets the smallest that reaches its best neighbour. */
export const TOLERANCES = [0.01, 0.02, 0.05];

/** How far a constant may move when it is rounded outright. A tolerance that wide would let the search go as far again. */
export const ROUNDING_REACH = 0.2;

/**
 * Each constant that has a cheaper neighbour, in the order of the adjustments, which is the most promising first.
 * Unless a script `mayImport` the kit, the advice is the neighbour itself.
 */
export function looseConstants(
  literals: Literal[],
  adjustments: LocatedAdjustment[],
  mayImport: boolean,
): Idea[] {
  return ideasFrom(literals, adjustments, (literal, tried, shift) => {
    const share = TOLERANCES.find((tolerance) => shift <= tolerance);
    if (!share) return undefined;
    if (!mayImport && !literal.isInShader) return rounding(literal, tried, shift);
    // Around the old value, neither the saving nor the new picture would show until a search had found it.
    const replacement = literal.isInShader ? `${tried} /* @about ${share} */` : `about(${tried}, ${share})`;
    return { kind: "about", replacement, message: `Write ${replacement} for ${literal.text}.` };
  });
}

/** For a tidy source, whose constants have no cheaper neighbour within a tolerance. */
export function roundedConstants(literals: Literal[], adjustments: LocatedAdjustment[]): Idea[] {
  return ideasFrom(literals, adjustments, rounding);
}

function rounding({ text }: Literal, tried: string, shift: number): Pick<Idea, "kind" | "message"> {
  const share = shift < 0.01 ? "under 1" : Math.round(100 * shift);
  return { kind: "round", message: `Write ${tried} for ${text}, which is ${share}% away.` };
}

/** One for each literal at most. `shift` is the share of itself by which it would move. */
function ideasFrom(
  literals: Literal[],
  adjustments: LocatedAdjustment[],
  describe: (
    literal: Literal,
    tried: string,
    shift: number,
  ) => Pick<Idea, "kind" | "message" | "replacement"> | undefined,
): Idea[] {
  const ideas = new Map<Literal, Idea>();
  for (const { from, to, position } of adjustments) {
    const literal = literals.find(
      ({ value, place, column }) =>
        value === Math.abs(from) &&
        place.path === position.file &&
        place.line === position.line &&
        column >= position.column,
    );
    if (!literal?.isOpen || ideas.has(literal)) continue;
    const tried = spelt(literal, Math.abs(to));
    const idea = describe(literal, tried, tidied(Math.abs(to / from - 1)));
    if (idea) ideas.set(literal, { ...idea, literal, tried, others: [] });
  }
  return [...ideas.values()];
}
