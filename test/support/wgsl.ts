import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import type { Routine, Variable } from "../../src/embedded/shader/tree.ts";
import type { Field, Type } from "../../src/embedded/shader/types.ts";
import { parseModule } from "../../src/embedded/wgsl/front/parse.ts";
import { entryPointsOf } from "../../src/embedded/wgsl/interface.ts";
import { extentOf, layoutOf } from "../../src/embedded/wgsl/memory-layout.ts";
import { resourcesOf } from "../../src/embedded/wgsl/resources.ts";
import { attributeOf, isOverride, stageOf } from "../../src/embedded/wgsl/tree.ts";
import { nameOf, withBase } from "../../src/embedded/wgsl/types.ts";
import type { Session } from "../../src/verify/session.ts";
import { pageSite } from "./sites.ts";
import type { Binding, Comparison, Entry, Pair } from "./wgsl-page.ts";

export type { Comparison, Pair };

const [pageScript] = buildSync({
  entryPoints: [fileURLToPath(new URL("wgsl-page.ts", import.meta.url))],
  bundle: true,
  write: false,
  globalName: "page",
}).outputFiles;

/** The length that an array without one gets. */
const ELEMENTS = 64;

/** Runs each pair on the session's WebGPU. */
export function compareModules(session: Session, pairs: Pair[]): Promise<Comparison[]> {
  const site = pageSite(`<meta charset=utf-8><script>${pageScript.text}</script>`);
  return session.visit(site, { harness: false, setup: { webgpu: true }, patience: 600 }, async ({ page }) => {
    await page.waitForFunction("window.page");
    return (await page.evaluate(`page.compare(${JSON.stringify(pairs)})`)) as Comparison[];
  });
}

/** What is wrong, if the result doesn't compile or gives other numbers. */
export function faultOf({ sourceError, resultError, differing }: Comparison): string | undefined {
  if (sourceError !== undefined) return `the source does not run: ${sourceError}`;
  if (resultError !== undefined) return `the result does not run: ${resultError}`;
  return differing ? `${(differing * 100).toPrecision(2)}% of the numbers differ` : undefined;
}

function wordsOf(type: Type): string {
  const { element, struct, base, rows } = type;
  const { size, align } = extentOf(type);
  if (element)
    return wordsOf(element)
      .padEnd(size / (rows || 1) / 4, "f")
      .repeat(rows || ELEMENTS);
  if (!struct) return (base === "float" ? "f" : "i").repeat(Math.ceil(size / 4));
  const { offsets } = layoutOf(struct.fields);
  const words = struct.fields.reduce(
    (all, field) => all.padEnd((offsets.get(field) ?? 0) / 4, "f") + wordsOf(field.type),
    "",
  );
  return words.padEnd(Math.max(size, align) / 4, "f");
}

function bindingOf(variable: Variable): Binding {
  const { space, type } = variable;
  const [group, binding] = ["group", "binding"].map((name) => Number(attributeOf(variable, name)?.[0]));
  return { group, binding, kind: space ?? type.name, words: space ? wordsOf(type) : "" };
}

function entryOf(routine: Routine, resources: Variable[], renamed: string): Omit<Entry, "constants"> {
  const flat = (all: Field[]): Field[] => all.flatMap((it) => it.type.struct?.fields ?? it);
  const locationOf = (field: Field): number => Number(attributeOf(field, "location")?.[0]);
  const results = flat([{ ...routine, type: routine.returns, attributes: routine.returnAttributes }]);
  const [inputs, outputs] = [flat(routine.parameters), results].map((all) =>
    all.filter((it) => locationOf(it) >= 0),
  );
  const declared = (field: Field): string => {
    const interpolation = attributeOf(field, "interpolate");
    const way = interpolation ? `@interpolate(${interpolation})` : "";
    return `@location(${locationOf(field)})${way} v${locationOf(field)}:${nameOf(field.type)}`;
  };
  const formatOf = ({ base }: Type): string => (base === "int" ? "sint" : base === "uint" ? "uint" : "float");
  const stage = stageOf(routine) ?? "compute";
  const entry = { name: routine.source, renamed, stage, bindings: resources.map(bindingOf) };
  if (stage === "vertex") {
    const sum = outputs.map(
      (it) =>
        `+dot(vec4f(1,2,3,4).${"xyzw".slice(0, Math.max(it.type.rows, 2))},vec${Math.max(it.type.rows, 2)}f(${nameOf(withBase(it.type, "float"))}(v${locationOf(it)})))`,
    );
    return {
      ...entry,
      partner: `@fragment fn f(${outputs.map(declared)})->@location(0)vec4f{return vec4f(1${sum.join("")});}`,
      attributes: inputs.map((it) => ({
        location: locationOf(it),
        format: `${formatOf(it.type)}32x4` as GPUVertexFormat,
      })),
      targets: ["rgba32float"],
      writesDepth: false,
    };
  }
  const values = inputs.map(
    ({ type }, index) => `${nameOf(type)}((p*.4+${0.5 + index / 8}).${"xyyx".slice(0, type.rows)})`,
  );
  const targets: Entry["targets"] = Array(Math.max(-1, ...outputs.map(locationOf)) + 1).fill(null);
  for (const it of outputs)
    targets[locationOf(it)] =
      `${["r", "rg", "rg", "rgba"][it.type.rows - 1]}${outputs.length > 2 ? 16 : 32}${formatOf(it.type)}` as GPUTextureFormat;
  return {
    ...entry,
    partner: `struct O{@builtin(position)p:vec4f,${inputs.map(declared)}}
      @vertex fn f(@builtin(vertex_index)i:u32)->O{let p=vec2f(vec2(i/2,i%2))*4-1;return O(vec4f(p,.5,1),${values});}`,
    attributes: [],
    targets,
    writesDepth: !targets.length || results.some((it) => attributeOf(it, "builtin")?.[0] === "frag_depth"),
  };
}

/** A module and what became of it. `rename` gives what an entry point is called in the result. */
export function modulePair(source: string, result: string, rename = (name: string): string => name): Pair {
  const shader = parseModule(source);
  const resources = resourcesOf(shader);
  const entries = entryPointsOf(shader).map((it) =>
    entryOf(it, resources.get(it.key) ?? [], rename(it.source)),
  );
  const unset = shader.globals.filter(({ variable, value }) => isOverride(variable) && !value);
  const constants = Object.fromEntries(
    unset.map(({ variable }) => [attributeOf(variable, "id")?.[0] ?? variable.source, 4]),
  );
  return { source, result, entries: entries.map((entry) => ({ ...entry, constants })) };
}
