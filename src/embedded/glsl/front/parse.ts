import { InputError } from "../../../text/input-error.ts";
import { Fault } from "../../shader/fault.ts";
import type { Precision, Type } from "../../shader/types.ts";
import { GLSL } from "../dialect.ts";
import type { Shader, Stage, Version } from "../tree.ts";
import { builtinVariables, givenVariable } from "./builtins.ts";
import { Cursor } from "./cursor.ts";
import { FlatText, type ShaderFile } from "./flat-text.ts";
import { linkShader } from "./link.ts";
import { ExpressionParser } from "./parse-expression.ts";
import { TopLevelParser } from "./parse-top-level.ts";
import { type Includer, preprocess } from "./preprocess.ts";
import { checkRules } from "./rules.ts";
import type { Token } from "./tokens.ts";

const ENTRIES = {
  main: ["void main()"],
  mainImage: ["void mainImage(out vec4, in vec2)"],
  mainSound: ["vec2 mainSound(in int, in float)", "vec2 mainSound(in float)"],
};

/** A page that supplies `main`, a default precision and some uniforms, and calls the shader's `mainImage`. */
export interface Host {
  version: Version;
  precision: Precision;
  inputs: Record<string, Type>;
  /** What it calls, if not `mainImage`. */
  entry?: keyof typeof ENTRIES;
  /** Whether it enables the extension that 1.00 needs for derivatives. */
  derivatives?: boolean;
}

export interface ParseOptions {
  include?: Includer;
  host?: Host;
  /** A better message than "not declared" for a name, if there is one. */
  explainUndeclared?(name: string): string | undefined;
}

export interface Parsed {
  shader: Shader;
  /** The text as a browser can take it. Every `at` in the shader is an offset in it. */
  flat: FlatText;
}

export const VERTEX_WORDS = new Set([
  "gl_Position",
  "gl_PointSize",
  "gl_VertexID",
  "gl_InstanceID",
  "attribute",
]);

function stageOf(file: ShaderFile, tokens: Token[]): Stage {
  const isVertex =
    /\.(vert|vs)(\.glsl)?$/i.test(file.name) || tokens.some(({ text }) => VERTEX_WORDS.has(text));
  return isVertex ? "vertex" : "fragment";
}

/** Preprocesses, parses and checks. Whatever is wrong with the text comes out as a located InputError. */
export function parseShader(file: ShaderFile, options: ParseOptions = {}): Parsed {
  return located((flat) => ({ shader: parse(file, flat, options), flat }));
}

/** What the parser would be given. */
export function expandedTokens(file: ShaderFile, include?: Includer): Token[] {
  return located((flat) => preprocess(file, 300, flat, include)).tokens;
}

export function hasFunction(tokens: Token[], name: string): boolean {
  return tokens.some(({ text }, index) => text === name && tokens[index + 1]?.text === "(");
}

function located<Result>(work: (flat: FlatText) => Result): Result {
  const flat = new FlatText();
  try {
    return work(flat);
  } catch (error) {
    throw error instanceof Fault ? new InputError(error.message, flat.locate(error.at)) : error;
  }
}

function parse(file: ShaderFile, flat: FlatText, { include, host, explainUndeclared }: ParseOptions): Shader {
  const { tokens, version, directives } = preprocess(file, host?.version ?? 100, flat, include);
  const stage = stageOf(file, tokens);
  const givenPrecisions: Record<string, Precision> = {
    sampler2D: "lowp",
    samplerCube: "lowp",
    ...(stage === "vertex" ? { float: "highp", int: "highp" } : { int: "mediump" }),
    ...(host && { float: host.precision }),
    ...(host?.precision === "highp" && { int: "highp" }),
  };
  const inputs = Object.entries(host?.inputs ?? {});
  const shader: Shader = {
    dialect: GLSL,
    hasFixedLoops: version === 100,
    version,
    stage,
    directives,
    givenPrecisions,
    lowestPrecisions: {},
    mixedPrecisions: new Set(),
    hostNames: inputs.map(([name]) => name),
    structs: [],
    blocks: [],
    globals: [],
    invariants: [],
    functions: [],
    sites: new Map(),
  };
  const cursor = new Cursor(tokens, version, givenPrecisions);
  const hosted = inputs.map(([name, type]) => givenVariable(name, type, true));
  for (const variable of [...builtinVariables(stage, version), ...hosted]) {
    cursor.declare({ text: variable.source, at: 0 }, { variable });
  }
  new TopLevelParser(
    cursor,
    new ExpressionParser(cursor, explainUndeclared ?? (() => undefined)),
    shader,
  ).parse();
  const name = host ? (host.entry ?? "mainImage") : "main";
  const entry = shader.functions.find(({ routine: { source, returns, parameters } }) => {
    const list = parameters.map((it) => `${it.direction?.replace("inout", "out")} ${it.type.name}`);
    return source === name && ENTRIES[name].includes(`${returns.name} ${name}(${list.join(", ")})`);
  });
  if (!entry) throw new Fault(`The shader has no \`${ENTRIES[name][0]}\`.`, cursor.peek().at);
  entry.routine.kept = entry.routine.isEntry = true;
  linkShader(shader);
  checkRules(shader, host?.derivatives ? ["GL_OES_standard_derivatives"] : []);
  return shader;
}
