import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { parseShader } from "../../src/embedded/glsl/front/parse.ts";
import type { Session } from "../../src/verify/session.ts";
import type { Comparison, Job, Pair } from "./shader-page.ts";
import { pageSite } from "./sites.ts";

export type { Comparison, Pair };

const [pageScript] = buildSync({
  entryPoints: [fileURLToPath(new URL("shader-page.ts", import.meta.url))],
  bundle: true,
  write: false,
  globalName: "page",
}).outputFiles;

/** Draws each pair in the session's browser. */
export async function compareShaders(
  session: Session,
  pairs: Pair[],
  size = 32,
  seeds = 2,
): Promise<Comparison[]> {
  const job: Job = { pairs, size, seeds };
  const data = JSON.stringify(job).replaceAll("<", "\\u003c");
  // One line a pair, since the harness cuts long ones short.
  const script = `${pageScript.text}for(const it of page.compare(${data}))console.log(JSON.stringify(it))`;
  const site = pageSite(`<meta charset=utf-8><script>${script}</script>`);
  const { logs, firstError } = await session.replay(site, { frames: 0, patience: 600 });
  if (logs.length !== pairs.length) throw new Error(`The shaders were not drawn: ${firstError}`);
  return logs.map((line) => JSON.parse(line));
}

/** A vertex shader that covers the canvas and gives every varying of this fragment shader a gradient. */
function vertexShaderFor(fragment: string): string {
  const { version, globals } = parseShader({ name: "fragment.glsl", text: fragment }).shader;
  const varyings = globals.map(({ variable }) => variable).filter(({ storage }) => storage === "input");
  const [start, input, output] =
    version === 300 ? ["#version 300 es\n", "in", "out"] : ["", "attribute", "varying"];
  const declarations = varyings.map(({ type, source }) => `${output} ${type.name} ${source};`);
  const gradients = varyings.map(({ type, source }) => `${source}=${type.name}((corner_*.5+.5).xyyx);`);
  return `${start}${input} vec2 corner_;${declarations.join("")}void main(){${gradients.join("")}gl_Position=vec4(corner_,0,1);}`;
}

/** A fragment shader and what became of it. `renamed` goes from the source's names to the result's. */
export function fragmentPair(source: string, result: string, renamed: Record<string, string> = {}): Pair {
  const vertex = vertexShaderFor(source);
  const sourceNames = Object.fromEntries(Object.entries(renamed).map(([from, to]) => [to, from]));
  return { source: { vertex, fragment: source }, result: { vertex, fragment: result, sourceNames } };
}

/** What is wrong, if the result doesn't compile or draws another picture. */
export function faultOf({ sourceError, resultError, difference }: Comparison): string | undefined {
  if (sourceError !== undefined) return `the source does not compile: ${sourceError}`;
  if (resultError !== undefined) return `the result does not compile: ${resultError}`;
  return difference > 2 ? `pixels differ by up to ${difference} of 255` : undefined;
}
