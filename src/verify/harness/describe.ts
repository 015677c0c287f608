import { hashWords } from "./encoding.ts";

const DEEPEST = 5;

/**
 * A value as text. It runs no code of the program, and leaves out what a build is free to change: the names
 * and text of functions and classes, and the messages of errors.
 */
export function describe(value: unknown, parents: object[] = []): string {
  if (typeof value === "string") return parents.length > 0 ? JSON.stringify(value) : value;
  if (typeof value === "function") return "[function]";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (parents.length >= DEEPEST || parents.includes(value)) return "...";

  const inner = (item: unknown) => describe(item, [...parents, value]);
  if (value instanceof Error) return value.name;
  if (value instanceof RegExp) return String(value);
  if (value instanceof Date) return `Date(${value.getTime()})`;
  if (Array.isArray(value)) return `[${Array.from(value, inner).join(", ")}]`;

  const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (value instanceof Map || value instanceof Set) return `${tag} ${inner([...value])}`;
  if (ArrayBuffer.isView(value)) {
    return `${tag} ${hashWords(new Uint8Array(value.buffer, value.byteOffset, value.byteLength))}`;
  }
  if (tag !== "Object" && tag !== "Arguments") return `[${tag}]`;
  const members = Object.entries(Object.getOwnPropertyDescriptors(value))
    .filter(([, member]) => member.enumerable)
    .map(([key, member]) => `${key}: ${"value" in member ? inner(member.value) : "[accessor]"}`);
  return `{${members.join(", ")}}`;
}
