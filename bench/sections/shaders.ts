import { minifyShader } from "../../src/embedded/glsl/minify.ts";
import { BROWSER_NAMES } from "../../src/platform/verdict.ts";
import { openSession } from "../../src/verify/session.ts";
import { type Comparison, compareShaders, faultOf, fragmentPair } from "../../test/support/shaders.ts";
import { openShaderMinifier, zopfliSize } from "../rivals.ts";
import { measuredTogether, type Row, ratio, type Section, type Tools } from "../section.ts";
import { otherShaders, type ShaderEntry, shaderCorpus, shaderText, uniformsFor } from "../shaders.ts";

const SIZE = 64;
const SEEDS = 4;
/** A picture with fewer colours proves too little. */
const VARIED = 50;

interface Made {
  entry: ShaderEntry;
  text: string;
  /** Ours at quick and at normal effort, and Shader Minifier's. */
  results: string[];
  seconds: { ours: number; theirs: number };
}

/** Processor time, since the rival's runtime and our compiler both use further threads. */
function measured(work: () => string): [result: string, seconds: number] {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return [result, Number(((user + system) / 1e6).toFixed(3))];
}

/** All the shaders are made first, so that each browser starts only once. */
async function measureAll(entries: ShaderEntry[], { verifier }: Tools): Promise<Row[]> {
  // An open browser would take time from both sides.
  await verifier.close();
  const rival = await openShaderMinifier();
  const ours = (text: string, effort: "quick" | "normal"): string =>
    minifyShader({ name: "shader", text }, { keepInterface: true, effort }).text;
  // Neither side pays for starting up.
  const first = await shaderText(entries[0]);
  rival(first);
  ours(first, "quick");
  const made: Made[] = [];
  for (const entry of entries) {
    const text = await shaderText(entry);
    const [theirs, theirSeconds] = measured(() => rival(text));
    const [quick, seconds] = measured(() => ours(text, "quick"));
    made.push({
      entry,
      text,
      results: [quick, ours(text, "normal"), theirs],
      seconds: { ours: seconds, theirs: theirSeconds },
    });
  }
  const pairs = made.flatMap(({ text, results }) =>
    results.map((result) => ({ ...fragmentPair(text, result), uniforms: uniformsFor(text, SIZE) })),
  );
  const drawn: Comparison[][] = [];
  for (const browser of BROWSER_NAMES) {
    const session = await openSession(browser);
    drawn.push(await compareShaders(session, pairs, SIZE, SEEDS).finally(() => session.close()));
  }
  return Promise.all(
    made.map((one, index) =>
      rowOf(
        one,
        drawn.map((all) => all.slice(index * 3, index * 3 + 3)),
      ),
    ),
  );
}

async function rowOf({ results, seconds }: Made, drawn: Comparison[][]): Promise<Row> {
  const [quick, normal, theirs] = await Promise.all(results.map(zopfliSize));
  const holds = (...indices: number[]): boolean =>
    drawn.every((browser) => indices.every((index) => !faultOf(browser[index])));
  const isVaried = drawn.every(([{ colours }]) => colours >= VARIED);
  const counts = holds(0, 1) && isVaried;
  return {
    "Shader Minifier": theirs,
    quick,
    normal,
    "quick size ratio": counts ? ratio(quick, theirs) : undefined,
    "normal size ratio": counts ? ratio(normal, theirs) : undefined,
    "rival's seconds": seconds.theirs,
    "quick seconds": seconds.ours,
    "time ratio": ratio(seconds.ours, seconds.theirs),
    verified: !holds(0, 1) ? "NO" : isVaried ? BROWSER_NAMES.join() : "flat picture",
    "rival's picture": holds(2) ? "same" : "differs",
  };
}

function shaderSection(name: string, title: string, list: () => ShaderEntry[]): Section {
  return { name, title, measurements: () => measuredTogether(list(), measureAll) };
}

export const shaderSections: Section[] = [
  shaderSection(
    "shaders-corpus",
    "`bytekiln glsl --keep-interface` against Shader Minifier, in bytes after Zopfli",
    () => shaderCorpus,
  ),
  shaderSection("shaders-others", "The same for every eighth other shader of those two packages", () =>
    otherShaders(8),
  ),
];
