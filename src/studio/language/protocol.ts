// What the editor asks of TypeScript, which runs in a worker.
import type { HostValue } from "../../program/host.ts";

/** A question about one file of a project. */
export interface Question {
  path: string;
  /** The project's texts by path. */
  files: Record<string, string>;
  target: { name: string; globals: Record<string, HostValue>; hasShim: boolean } | undefined;
}

export interface Suggestion {
  name: string;
  /** TypeScript's word for what it is. */
  kind: string;
  /** Lower comes first. */
  rank: number;
  /** It is in the kit, and not yet imported. */
  isFromKit: boolean;
}

export interface Explanation {
  signature: string;
  about: string;
}

export interface LanguageCalls {
  suggest(question: Question, offset: number): Suggestion[];
  explainSuggestion(question: Question, offset: number, suggestion: Suggestion): Explanation | undefined;
  explain(question: Question, offset: number): (Explanation & { start: number; end: number }) | undefined;
  /** Faults of type, which don't stop a build. */
  complain(question: Question): { start: number; end: number; message: string }[];
}
