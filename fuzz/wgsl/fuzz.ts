import { ShaderSubject } from "../../src/embedded/shader/subject.ts";
import { inFile, parseModule } from "../../src/embedded/wgsl/front/parse.ts";
import { tokenise } from "../../src/embedded/wgsl/front/tokens.ts";
import { entryPointsOf, expose } from "../../src/embedded/wgsl/interface.ts";
import type { Shader } from "../../src/embedded/wgsl/tree.ts";
import type { Session } from "../../src/verify/session.ts";
import { compareModules, faultOf, modulePair, type Pair } from "../../test/support/wgsl.ts";
import { checkDamaged, damage, type Finding, findingOf, scramble } from "../shaders.ts";
import { generateModule } from "./generate.ts";

function parse(path: string, text: string): Shader {
  return inFile({ path, text }, parseModule);
}

export function scrambled(source: string, seed: number): { result: string; rename(name: string): string } {
  const shader = parse("source", source);
  const entries = entryPointsOf(shader);
  expose(entries);
  const subject = new ShaderSubject([{ label: "", shader }], { renamable: entries.map((it) => it.source) });
  const result = scramble(subject, seed);
  parse("result", result);
  return { result, rename: (name) => subject.nameOf(name) };
}

/** Runs generated modules beside what the rewrites make of them. `flat` counts those that showed too little. */
export async function fuzzRewrites(
  session: Session,
  seeds: number[],
): Promise<{ findings: Finding[]; flat: number }> {
  const findings: Finding[] = [];
  const made = seeds.flatMap((seed): { seed: number; pair: Pair }[] => {
    const source = generateModule(seed);
    try {
      const { result, rename } = scrambled(source, seed);
      return [{ seed, pair: modulePair(source, result, rename) }];
    } catch (error) {
      findings.push(findingOf(seed, source, error));
      return [];
    }
  });
  const comparisons = await compareModules(
    session,
    made.map(({ pair }) => pair),
  );
  made.forEach(({ seed, pair: { source, result } }, index) => {
    const fault = faultOf(comparisons[index]);
    if (fault) findings.push({ seed, fault, source, result });
  });
  return { findings, flat: comparisons.filter(({ distinct }) => distinct < 8).length };
}

const STRAYS =
  "/* < > >> & * @ _ -- [9] () 1e999 0x 1h 4294967296 é \0 ptr array struct override discard continuing .xyzw".split(
    " ",
  );

export function fuzzParser(seed: number): Finding | undefined {
  const tokens = tokenise(generateModule(seed >> 4)).map(({ text }) => ` ${text}`);
  const source = damage(tokens, STRAYS, seed);
  return checkDamaged(
    seed,
    source,
    () => parse("mutated", source),
    () => scrambled(source, seed),
  );
}
