type Tells = (path: string, test: string, failure: string) => boolean;

/** The differences that a build's assumptions permit, each told from a test's path, its text and how it failed. */
const KINDS: Record<string, Tells> = {
  "a function's name": (path, _, failure) =>
    /fn-name|function-name|namedevaluation|\/name\.js/.test(path) || /^threw name descriptor/.test(failure),
  "a function's length": (_, __, failure) => /^threw length descriptor/.test(failure),
  "a function's text": (path) => /computed-property-name-from-.*function|-than.*A3\.2_T1\.2/.test(path),
  "the dead zone": (path, _, failure) =>
    path.includes("cls-this-uninit") ||
    (failure.includes("ReferenceError") &&
      /before-initialization|tdz|ref-(later|self)|-let\.js|scope-.*-lex-|this-access-restriction|in-extends-expression|null-proto-this/.test(
        path,
      )),
  "patched built-ins": (path, test) =>
    path.includes("array-prototype") || /setPrototypeOf\(Number\.prototype/.test(test),
  "the call stack, through caller": (_, test) => /\.caller\b|foo\.arguments/.test(test),
  "a top-level let that becomes a real global": (path) => path.includes("var-env-global-lex"),
  "a global that only outside code names": (_, test) => /verifyProperty\(this,/.test(test),
};

export function permittedKind(path: string, test: string, failure: string): string | undefined {
  if (failure.startsWith("crash")) return undefined;
  return Object.keys(KINDS).find((kind) => KINDS[kind](path, test, failure));
}
