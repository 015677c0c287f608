import { tidied } from "../../program/marks.ts";
import { type Idea, type Literal, spelt } from "./literals.ts";
import type { LocatedNudge } from "./nudgeable.ts";

/** The shares that are offered. A constant gets the smallest that reaches its best neighbour. */
export const TOLERANCES = [0.01, 0.02, 0.05];

/** Each constant that has a cheaper neighbour, in the order of the nudges, which is the most promising first. */
export function looseConstants(literals: Literal[], nudges: LocatedNudge[]): Idea[] {
  const ideas = new Map<Literal, Idea>();
  for (const { from, to, position } of nudges) {
    const literal = literals.find(
      ({ isOpen, value, place, column }) =>
        isOpen &&
        value === Math.abs(from) &&
        place.path === position.file &&
        place.line === position.line &&
        column >= position.column,
    );
    if (!literal || ideas.has(literal)) continue;
    const { text, isInShader } = literal;
    const share = TOLERANCES.find((tolerance) => tidied(Math.abs(to / from - 1)) <= tolerance);
    if (!share) continue;
    // Around the old value, neither the saving nor the new picture would show until a search had found it.
    const tried = spelt(literal, Math.abs(to));
    const replacement = isInShader ? `${tried} /* @about ${share} */` : `about(${tried}, ${share})`;
    const message = `Write ${replacement} for ${text}.`;
    ideas.set(literal, { kind: "about", literal, tried, replacement, others: [], message });
  }
  return [...ideas.values()];
}
