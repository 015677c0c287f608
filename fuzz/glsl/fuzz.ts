import { parseShader } from "../../src/embedded/glsl/front/parse.ts";
import { tokenise } from "../../src/embedded/glsl/front/tokens.ts";
import { ShaderSubject } from "../../src/embedded/shader/subject.ts";
import { answersOf } from "../../src/embedded/shader/trials.ts";
import { Random } from "../../src/search/random.ts";
import { InputError } from "../../src/text/input-error.ts";
import type { Session } from "../../src/verify/session.ts";
import { compareShaders, faultOf, fragmentPair, type Pair } from "../../test/support/shaders.ts";
import { generateShader } from "./generate.ts";

export interface Finding {
  seed: number;
  fault: string;
  source: string;
  result?: string;
}

/**
 * The shader after a random walk through the search's moves, which reaches forms that no score would keep.
 * One walk in four takes no step, and so tests the defaults.
 */
function scrambled(source: string, seed: number, renamable: string[] = []): Pair {
  const random = new Random(seed, 6);
  const subject = new ShaderSubject(
    [{ label: "", shader: parseShader({ name: "source", text: source }).shader }],
    { renamable },
  );
  const steps = random.below(4);
  for (let step = 0; step < steps; step++) {
    const trials = subject.trials().filter(() => random.chance(0.25));
    subject.load(Object.assign(subject.save(), ...trials.map(answersOf)));
  }
  for (let step = 0; step < steps * 20; step++) subject.nudge(random);
  const result = subject.print();
  // Our own checker knows WebGL's rules too, and is quicker to say what is wrong.
  parseShader({ name: "result", text: result });
  subject.load(subject.save());
  if (subject.print() !== result) throw new Error("Saved decisions give another text");
  return fragmentPair(
    source,
    result,
    Object.fromEntries(renamable.map((name) => [name, subject.nameOf(name)])),
  );
}

/** Draws generated shaders beside what the rewrites make of them. `flat` counts those that showed too little. */
export async function fuzzRewrites(
  session: Session,
  seeds: number[],
): Promise<{ findings: Finding[]; flat: number }> {
  const findings: Finding[] = [];
  const drawn = seeds.flatMap((seed) => {
    const source = generateShader(seed);
    try {
      return { seed, pair: scrambled(source, seed, ["time", "tint", "count", "picture"]) };
    } catch (error) {
      findings.push({
        seed,
        source,
        fault:
          error instanceof InputError
            ? `${error.message} ${JSON.stringify(error.position)}`
            : `${(error as Error).stack}`,
      });
      return [];
    }
  });
  const comparisons = await compareShaders(
    session,
    drawn.map(({ pair }) => pair),
    16,
    1,
  );
  drawn.forEach(({ seed, pair }, index) => {
    const fault = faultOf(comparisons[index]);
    if (fault) findings.push({ seed, fault, source: pair.source.fragment, result: pair.result.fragment });
  });
  return { findings, flat: comparisons.filter(({ colours }) => colours < 8).length };
}

const STRAYS = [
  "#",
  "\n#if ",
  "\n#define a a a\n",
  "\n#endif\n",
  '\n#include "x"\n',
  "/*",
  "[]",
  "struct",
  "void",
  "1e999",
  "0x",
  "\\",
  "é",
  "\0",
  "uniform",
  "layout(",
  "case",
  ".length()",
  "[9]",
];

function mutatedShader(seed: number): string {
  const random = new Random(seed, 7);
  const tokens = tokenise(generateShader(seed >> 4)).map(
    ({ text, startsLine, spaced }) => (startsLine ? "\n" : spaced ? " " : "") + text,
  );
  for (let count = 1 + random.below(2); count > 0; count--) {
    const inserted = random.pick([[], [random.pick(tokens)], [random.pick(tokens)], [random.pick(STRAYS)]]);
    tokens.splice(random.below(tokens.length), random.pick([0, 1, 1, 1, 3, 10_000]), ...inserted);
  }
  return tokens.join("");
}

/** A damaged shader has to give a located error, or else a tree that survives being rewritten and read again. */
export function fuzzParser(seed: number): Finding | undefined {
  const source = mutatedShader(seed);
  try {
    parseShader({ name: "mutated", text: source });
  } catch (error) {
    return error instanceof InputError && error.position
      ? undefined
      : { seed, source, fault: `${(error as Error).stack}` };
  }
  try {
    scrambled(source, seed);
    return undefined;
  } catch (error) {
    return { seed, source, fault: `${(error as Error).stack}` };
  }
}
