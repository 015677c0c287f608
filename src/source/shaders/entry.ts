import { basename } from "pathe";
import type { ShaderFile } from "../../embedded/glsl/front/flat-text.ts";
import { type Host, needsHost, type Parsed, parseShader } from "../../embedded/glsl/front/parse.ts";
import type { Includer } from "../../embedded/glsl/front/preprocess.ts";
import { explainUndeclared, JS1024_HOST, parseHosted, SERVED_INPUTS } from "../../embedded/glsl/hosts.ts";
import {
  bootstrap,
  drawingModule,
  type Needs,
  VERTEX_SHADERS,
} from "../../embedded/glsl/program/bootstrap.ts";
import { glsl } from "../../embedded/glsl/program/language.ts";
import { ownUniforms, takesDerivatives, wrapper } from "../../embedded/glsl/program/wrap.ts";
import type { Version } from "../../embedded/glsl/tree.ts";
import type { Translated } from "../../program/program.ts";
import { InputError } from "../../text/input-error.ts";
import { withMacros } from "../define.ts";
import type { SourceContext } from "../script.ts";
import { includerFor, readShaderFile } from "./includes.ts";
import { embed } from "./tags.ts";

const SHADER_TARGET = "js1024-shader";

const BOTH_VERSIONS: Version[] = [300, 100];

/** The versions that each target's bootstrap can run, the one with the smaller bootstrap first. */
const VERSIONS: Record<string, Version[] | undefined> = {
  "js1k-webgl": [100],
  html: BOTH_VERSIONS,
  intro: BOTH_VERSIONS,
  brotli: BOTH_VERSIONS,
  "brotli-cmd": BOTH_VERSIONS,
  js13k: BOTH_VERSIONS,
};

interface Whole {
  file: ShaderFile;
  parsed: Parsed;
  uniforms: Needs["uniforms"];
}

function withMain(file: ShaderFile, include: Includer, versions: Version[]): Whole {
  // The first is tried again last, so that a fault is told in its terms.
  const hosts = [...versions, versions[0]].map(
    (version): Host => ({ version, precision: "highp", inputs: SERVED_INPUTS, derivatives: true }),
  );
  const parsed = parseHosted(file, hosts, { include });
  const { before, uniforms } = wrapper(parsed.shader);
  const { flat } = parsed;
  // The wrapper has its own first line.
  const code = flat.text.replace(/^#\s*version.*/, (line) => " ".repeat(line.length));
  const extensions = parsed.shader.directives.filter((line) => line.startsWith("#extension"));
  if (extensions.length)
    throw new InputError(
      `${file.name} needs \`${extensions[0]}\`, which the bootstrap doesn't enable. Give it a \`main\`, and import it from a script.`,
    );
  const locate: ShaderFile["locate"] = (offset) => {
    const at = offset - before.length - 1;
    return at >= 0 && at <= code.length ? flat.locate(at) : undefined;
  };
  return { file: { name: file.name, text: `${before}\n${code}\n`, locate }, parsed, uniforms };
}

function asItIs(file: ShaderFile, include: Includer): Whole {
  const parsed = parseShader(file, { include, explainUndeclared });
  return { file, parsed, uniforms: ownUniforms(parsed) };
}

function refuse300({ shader, flat }: Parsed, target: string): void {
  if (shader.version === 100) return;
  throw new InputError(`\`#version 300 es\` needs WebGL 2, and ${target} has only WebGL 1.`, flat.locate(0));
}

async function needsOf({ file, parsed, uniforms }: Whole, { reader, target }: SourceContext): Promise<Needs> {
  const { version } = parsed.shader;
  const vertex = { name: file.name, text: VERTEX_SHADERS[version], locate: () => undefined };
  return {
    version,
    hasContext: target === "js1k-webgl",
    derivatives: takesDerivatives(parsed.shader),
    fragment: await embed(file, basename(file.name), reader),
    vertex: await embed(vertex, "vertex", reader),
    uniforms,
  };
}

/** Reads a shader that is the whole entry: as the contest's shader, or inside a script that draws it. */
export async function readShaderEntry(path: string, context: SourceContext): Promise<Translated> {
  const { reader, target } = context;
  const given = withMacros(await readShaderFile(path, reader), context.define);
  const include = await includerFor(given, reader);
  if (target === SHADER_TARGET) {
    const parsed = parseHosted(given, [JS1024_HOST], { include });
    refuse300(parsed, target);
    const { flat } = parsed;
    const embedded = [{ language: glsl.name, label: basename(path), text: flat.text, at: -1 }];
    return {
      code: flat.text,
      kind: "script",
      hot: [],
      embedded,
      isAlone: true,
      locate: (offset) => flat.locate(offset),
    };
  }
  const versions = VERSIONS[target];
  if (!versions) {
    const targets = [...Object.keys(VERSIONS), SHADER_TARGET].join(", ");
    throw new InputError(
      `${path} is a shader, which ${target} does not take. Use --target with one of ${targets}.`,
    );
  }
  const whole = needsHost(given, include) ? withMain(given, include, versions) : asItIs(given, include);
  if (whole.parsed.shader.stage === "vertex")
    throw new InputError(`${path} is a vertex shader. Import it from a script.`);
  if (!versions.includes(300)) refuse300(whole.parsed, target);
  return { code: bootstrap(await needsOf(whole, context)), kind: "module", hot: [], locate: () => undefined };
}

/** The module that an imported file stands for: a whole shader gives its text, and Shadertoy code gives `draw`. */
export async function importShader(path: string, context: SourceContext): Promise<string> {
  const given = await readShaderFile(path, context.reader);
  return moduleFor(given, context).catch((error) => {
    // A script's `DEBUG` need not be the one that a shader tests for, so it gets the constants only if it needs them.
    const defined = withMacros(given, context.define);
    if (defined === given || !(error instanceof InputError)) throw error;
    return moduleFor(defined, context);
  });
}

async function moduleFor(given: ShaderFile, context: SourceContext): Promise<string> {
  const { reader, target } = context;
  const path = given.name;
  const include = await includerFor(given, reader);
  if (!needsHost(given, include))
    return `export default ${JSON.stringify(await embed(given, basename(path), reader))}`;
  const versions = VERSIONS[target] ?? BOTH_VERSIONS;
  const whole = withMain(given, include, versions);
  if (!versions.includes(300)) refuse300(whole.parsed, target);
  return drawingModule(await needsOf(whole, context));
}
