// Where a script gives WebGL a shader or a name, and what it may learn of them.
import { failureReports } from "../../../js/analysis/strings/failures.ts";
import type { Sink } from "../../../js/analysis/strings/shape.ts";
import { argumentSinks } from "../../../js/analysis/strings/sinks.ts";
import type { MemberUses, Use } from "../../../js/analysis/uses/members.ts";
import type { Cause } from "../../../program/obstacles.ts";

const CONTEXTS = ["WebGLRenderingContext", "WebGL2RenderingContext"];

export type Role = "source" | "uniform" | "attribute" | "varying" | "output";

/** The methods that take a string, with its place among the arguments. */
const TAKERS: [key: string, index: number, role: Role][] = [
  ["shaderSource", 1, "source"],
  ["getUniformLocation", 1, "uniform"],
  ["getAttribLocation", 1, "attribute"],
  ["bindAttribLocation", 2, "attribute"],
];

/** Through these a script can come by names that it never spells out, or give names in other ways. */
const REFLECTION: [keys: string, role: Role][] = [
  ["getActiveUniform getActiveUniforms getUniformIndices", "uniform"],
  ["getActiveAttrib", "attribute"],
  ["transformFeedbackVaryings getFragDataLocation", "varying"],
  ["getFragDataLocation", "output"],
];

export const DIAGNOSTICS = [
  "getShaderParameter",
  "getProgramParameter",
  "getShaderInfoLog",
  "getProgramInfoLog",
];

export function usesOf(uses: MemberUses, key: string): Use[] {
  return [...new Set(CONTEXTS.flatMap((type) => uses.of(type, [key])))];
}

export function webGlSinks(uses: MemberUses): Sink[] {
  return TAKERS.flatMap(([key, index, role]) => argumentSinks(uses, CONTEXTS, key, index, { role }));
}

/** The kinds of string that WebGL may be given, or give, where no sink shows it. */
export function unseenRoles(uses: MemberUses): Set<Role> {
  const unseen = TAKERS.filter(
    ([key, index, role]) =>
      usesOf(uses, key).length > argumentSinks(uses, CONTEXTS, key, index, { role }).length,
  );
  const asked = REFLECTION.filter(([keys]) => keys.split(" ").some((key) => usesOf(uses, key).length > 0));
  return new Set([...unseen.map(([, , role]) => role), ...asked.map(([, role]) => role)]);
}

/** The offset of a place where the script reads a shader back, other than to say why it has failed. */
export function readsBackAt(uses: MemberUses): number | undefined {
  const isReport = failureReports(uses, DIAGNOSTICS);
  const reading = usesOf(uses, "getShaderSource").find(
    ({ key, call }) => uses.mayName(key, "getShaderSource") && !(call && isReport(call)),
  );
  return reading && (reading.call?.at ?? -1);
}

/** Whether no library can have been given the context, to make shaders or look names up by itself. */
export function isContextPrivate(uses: MemberUses): boolean {
  const isFollowed = usesOf(uses, "shaderSource").every(({ isForeign }) => !isForeign);
  return isFollowed && CONTEXTS.every((type) => !uses.flow.hosts.get(type)?.escaped);
}

/** The place where the script asks WebGL for the names of this role, if it does. */
export function askingFor(role: string, uses: MemberUses): Cause | undefined {
  const keys = REFLECTION.flatMap(([own, its]) => (its === role ? own.split(" ") : []));
  const causes = keys.flatMap((key) =>
    usesOf(uses, key).flatMap(({ call }): Cause[] => (call ? [{ at: call.at, how: "asked", by: key }] : [])),
  );
  return causes[0];
}
