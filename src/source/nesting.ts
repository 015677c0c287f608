import { type TokenType, tokenizer, tokTypes } from "acorn";
import { InputError, type Position } from "./input-error.ts";
import { positionIn, type TextFile } from "./text-file.ts";

/** The deepest syntax tree that later stages, which recurse, are given. */
export const MAX_DEPTH = 1000;

/** Tokens count for more than tree levels do, so only a run far past the limit is refused on sight. */
const HOPELESS_RUN = 20 * MAX_DEPTH;

const OPENERS = [tokTypes.parenL, tokTypes.bracketL, tokTypes.braceL, tokTypes.dollarBraceL];
const CLOSERS = [tokTypes.parenR, tokTypes.bracketR, tokTypes.braceR];

export function tooDeep(position: Position | undefined): InputError {
  return new InputError(
    `The code is nested too deeply: the limit is ${MAX_DEPTH} levels, and each link of an a+b+c or else-if chain is one.`,
    position,
  );
}

/** Refuses, from its tokens alone, a file so deep that the bundler would run out of memory on it. */
export function refuseHopelessNesting(file: TextFile): void {
  if (file.text.length < 2 * MAX_DEPTH) return;
  /** Tokens in the unfinished expressions and statements around this point, then the same at each open bracket. */
  let run = 0;
  const outerRuns: number[] = [];
  let previous = { type: tokTypes.semi, end: 0 };
  for (const token of tokens(file.text)) {
    const { type, start } = token;
    const newLine = file.text.slice(previous.end, start).includes("\n");
    if (endsRun(previous.type, type, newLine)) run = outerRuns.at(-1) ?? 0;
    // The bundler's time grows with the cube of the depth of scopes.
    run += type === tokTypes.arrow ? HOPELESS_RUN / MAX_DEPTH : 1;
    if (OPENERS.includes(type)) outerRuns.push(run);
    if (CLOSERS.includes(type)) run = outerRuns.pop() ?? 0;
    if (outerRuns.length > MAX_DEPTH || run > HOPELESS_RUN) throw tooDeep(positionIn(file, start));
    previous = token;
  }
}

function endsRun(previous: TokenType, next: TokenType, newLine: boolean): boolean {
  if (next === tokTypes._else) return false;
  if (previous === tokTypes.semi || previous === tokTypes.comma || next === tokTypes._case) return true;
  const startsStatement = next === tokTypes.name || next === tokTypes.privateId || next.keyword !== undefined;
  const wantsMore = "beforeExpr" in previous && previous.beforeExpr;
  return startsStatement && (previous === tokTypes.braceR || (newLine && !wantsMore));
}

/** Stops where the text isn't JavaScript's tokens: the parser proper reports that. */
function* tokens(text: string): Generator<{ type: TokenType; start: number; end: number }> {
  try {
    yield* tokenizer(text, { ecmaVersion: "latest" });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
}
