import { parseShader } from "../../src/embedded/glsl/front/parse.ts";
import { tokenise } from "../../src/embedded/glsl/front/tokens.ts";
import { ShaderSubject } from "../../src/embedded/shader/subject.ts";
import type { Session } from "../../src/verify/session.ts";
import { compareShaders, faultOf, fragmentPair, type Pair } from "../../test/support/shaders.ts";
import { checkDamaged, damage, type Finding, findingOf, scramble } from "../shaders.ts";
import { generateShader } from "./generate.ts";

function scrambled(source: string, seed: number, renamable: string[] = []): Pair {
  const subject = new ShaderSubject(
    [{ label: "", shader: parseShader({ name: "source", text: source }).shader }],
    { renamable },
  );
  const result = scramble(subject, seed);
  // Our own checker knows WebGL's rules too, and is quicker to say what is wrong.
  parseShader({ name: "result", text: result });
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
      findings.push(findingOf(seed, source, error));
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

export function fuzzParser(seed: number): Finding | undefined {
  const tokens = tokenise(generateShader(seed >> 4)).map(
    ({ text, startsLine, spaced }) => (startsLine ? "\n" : spaced ? " " : "") + text,
  );
  const source = damage(tokens, STRAYS, seed);
  return checkDamaged(
    seed,
    source,
    () => parseShader({ name: "mutated", text: source }),
    () => scrambled(source, seed),
  );
}
