import { type TokenType, tokenizer, tokTypes } from "acorn";
import { InputError, type Position } from "./input-error.ts";
import { positionIn, type TextFile } from "./text-file.ts";

/** The deepest syntax tree that later stages, which recurse, are given. */
export const MAX_DEPTH = 1000;

/** The parser takes ten calls for each open bracket or arrow function, and a main thread's stack holds some 470 of those. */
export const MAX_BRACKETS = 400;

/** Tokens count for more than tree levels do, so only a run far past the limit is refused on sight. */
const HOPELESS_RUN = 20 * MAX_DEPTH;

const OPENERS = [tokTypes.parenL, tokTypes.bracketL, tokTypes.braceL, tokTypes.dollarBraceL];
const CLOSERS = [tokTypes.parenR, tokTypes.bracketR, tokTypes.braceR];

export function tooDeep(position: Position | undefined): InputError {
  return new InputError(
    `The code is nested too deeply: the limit is ${MAX_BRACKETS} brackets and arrows, and ${MAX_DEPTH} levels in all, where each link of an a+b+c or else-if chain is one.`,
    position,
  );
}

/** Refuses, from its tokens alone, a file that would use up the parser's stack or the bundler's memory. */
export function refuseHopelessNesting(file: TextFile): void {
  if (file.text.length < MAX_BRACKETS) return;
  /** Tokens in the unfinished expressions and statements around this point, and the brackets and arrows among them. */
  let run = 0;
  let depth = 0;
  const outer: { run: number; depth: number }[] = [];
  let previous = { type: tokTypes.semi, end: 0 };
  for (const token of tokens(file.text)) {
    const { type, start } = token;
    const newLine = file.text.slice(previous.end, start).includes("\n");
    if (endsRun(previous.type, type, newLine)) ({ run, depth } = outer.at(-1) ?? { run: 0, depth: 0 });
    run++;
    const opens = OPENERS.includes(type);
    const isArrowsBody = type === tokTypes.braceL && previous.type === tokTypes.arrow;
    if (type === tokTypes.arrow || (opens && !isArrowsBody)) depth++;
    if (opens) outer.push({ run, depth });
    if (CLOSERS.includes(type)) {
      const closed = outer.pop() ?? { run: 0, depth: 1 };
      run = closed.run;
      depth = closed.depth - 1;
    }
    if (depth > MAX_BRACKETS || run > HOPELESS_RUN) throw tooDeep(positionIn(file, start));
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
