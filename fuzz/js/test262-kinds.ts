/** The differences that a build's assumptions permit, each told from a test's path, its text and how it failed. */
const KINDS: Record<string, (path: string, test: string, failure: string) => boolean> = {
  "a function's name": (path) => /fn-name|\/name\.js/.test(path),
};

export function permittedKind(path: string, test: string, failure: string): string | undefined {
  if (failure.startsWith("crash")) return undefined;
  return Object.keys(KINDS).find((kind) => KINDS[kind](path, test, failure));
}
