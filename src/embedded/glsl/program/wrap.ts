import { InputError } from "../../../text/input-error.ts";
import type { Expression, Variable } from "../../shader/tree.ts";
import { vectorOf } from "../../shader/types.ts";
import { eachCall, eachRoot, someNode, someRoot } from "../../shader/walk.ts";
import { EXPLICIT_DERIVATIVE } from "../front/builtins.ts";
import type { Parsed } from "../front/parse.ts";
import { SERVED_INPUTS } from "../hosts.ts";
import type { Shader } from "../tree.ts";
import type { Needs, Value } from "./bootstrap.ts";

type Input = keyof typeof SERVED_INPUTS;

/** Where each component of an input comes from. A number is fixed. */
const COMPONENTS: Record<Input, (Value | number)[]> = {
  iResolution: ["width", "height", 1],
  iTime: ["time"],
  iGlobalTime: ["time"],
  iTimeDelta: ["delta"],
  iFrameRate: ["delta"],
  iFrame: ["frame"],
  iMouse: ["mouseX", "mouseY", "clickX", "clickY"],
  iDate: ["year", "month", "day", "seconds"],
};

const [INPUTS, COLOUR, OUTPUT] = ["bytekilnInputs", "bytekilnColour", "bytekilnOutput"];

/** The components that the entry can read of each variable, and the variables that any code mentions. */
function readComponents({ functions, globals }: Shader): {
  read: Map<Variable, Set<number>>;
  mentioned: Set<Variable>;
} {
  const read = new Map<Variable, Set<number>>();
  const mentioned = new Set<Variable>();
  const visit = (part: Expression, isReached: boolean): void => {
    const whole = part.kind === "swizzle" ? part.operands[0] : part;
    if (whole.kind !== "variable") {
      for (const operand of part.operands) visit(operand, isReached);
      return;
    }
    mentioned.add(whole.head);
    const components = part.kind === "swizzle" ? part.head : [0, 1, 2, 3];
    if (isReached) read.set(whole.head, new Set([...(read.get(whole.head) ?? []), ...components]));
  };
  const reached = new Set(functions.map(({ routine }) => routine).filter(({ kept }) => kept));
  for (const { routine, body } of functions.toReversed()) {
    if (reached.has(routine)) eachCall(body, ({ head }) => reached.add(head));
    eachRoot(body, (root) => visit(root, reached.has(routine)));
  }
  eachRoot(globals, (root) => visit(root, true));
  return { read, mentioned };
}

export function takesDerivatives({ version, functions }: Shader): boolean {
  const isDerivative = ({ kind, head }: Expression): boolean =>
    kind === "builtin" && EXPLICIT_DERIVATIVE.test(head.name);
  return (
    version === 100 && functions.some(({ body }) => someRoot(body, (root) => someNode(root, isDerivative)))
  );
}

/**
 * What makes Shadertoy code a whole shader. It stands before the code, out of reach of its macros. All that
 * the code reads comes through one uniform, and the rewrites then put that in the inputs' places.
 */
export function wrapper(shader: Shader): { before: string; uniforms: Needs["uniforms"] } {
  const { read, mentioned } = readComponents(shader);
  const inputs = [...mentioned].filter(
    ({ source, storage }) => storage === "given" && Object.hasOwn(COMPONENTS, source),
  );
  const sourcesOf = (input: Variable): (Value | number)[] =>
    COMPONENTS[input.source as Input].map((source, index) => (read.get(input)?.has(index) ? source : 0));
  const values = [...new Set(inputs.flatMap(sourcesOf).filter((source) => typeof source === "string"))];
  const isArray = values.length > 4;
  const spell = (source: Value | number): string => {
    if (typeof source === "number") return `${source}.`;
    return values.length === 1 ? INPUTS : `${INPUTS}[${values.indexOf(source)}]`;
  };
  const settings = inputs.map((input) => {
    const parts = sourcesOf(input).map(spell).join(", ");
    return {
      input,
      value: input.source === "iFrameRate" ? `1. / max(${parts}, .001)` : `${input.type.name}(${parts})`,
    };
  });
  const isModern = shader.version === 300;
  const uniform = isArray
    ? `float ${INPUTS}[${values.length}]`
    : `${vectorOf("float", values.length || 1).name} ${INPUTS}`;
  const parameters = shader.functions
    .find(({ routine }) => routine.kept)
    ?.routine.parameters.map(
      ({ readOnly, direction, type }, index) =>
        `${readOnly ? "const " : ""}${direction} ${type.name} given${index}`,
    );
  const before = [
    isModern && "#version 300 es",
    takesDerivatives(shader) && "#extension GL_OES_standard_derivatives : enable",
    "precision highp float;",
    "precision highp int;",
    values.length > 0 && `uniform ${uniform};`,
    isModern && `out vec4 ${OUTPUT};`,
    // Only 1.00 lets a global start from a uniform, and only there can the author's globals need that.
    ...settings.map(
      ({ input, value }) => `${input.type.name} ${input.source}${isModern ? "" : ` = ${value}`};`,
    ),
    `void mainImage(${parameters?.join(", ")});`,
    "void main() {",
    ...(isModern ? settings.map(({ input, value }) => `  ${input.source} = ${value};`) : []),
    `  vec4 ${COLOUR};`,
    `  mainImage(${COLOUR}, gl_FragCoord.xy);`,
    // Shadertoy ignores alpha.
    `  ${isModern ? OUTPUT : "gl_FragColor"} = vec4(${COLOUR}.rgb, 1);`,
    "}",
  ];
  const uniforms = values.length ? [{ name: INPUTS, values, isArray }] : [];
  return { before: before.filter(Boolean).join("\n"), uniforms };
}

/** What to put into the uniforms of a shader that has a `main` of its own. */
export function ownUniforms({ shader, flat }: Parsed): Needs["uniforms"] {
  const { read } = readComponents(shader);
  return shader.globals.flatMap(({ variable, at }) => {
    const { source, storage, type } = variable;
    if ((storage !== "uniform" && storage !== "input") || !read.has(variable)) return [];
    const sources =
      Object.hasOwn(COMPONENTS, source) && source !== "iFrameRate" ? COMPONENTS[source as Input] : [];
    const values = sources.slice(0, type.rows).map((it) => (typeof it === "number" ? "one" : it));
    if (storage === "uniform" && values.length === type.rows && type === vectorOf("float", type.rows)) {
      return { name: source, values, isArray: false };
    }
    const served = Object.keys(SERVED_INPUTS).filter((name) => name !== "iFrameRate");
    const message = `Nothing supplies \`${source}\`. A shader that is built alone can have these as float or vector uniforms: ${served.join(", ")}. For others, import it from a script.`;
    throw new InputError(message, flat.locate(at));
  });
}
