import { effectsOf, effectsOfList, rootVariable } from "../../shader/effects.ts";
import { Fault } from "../../shader/fault.ts";
import type { Expression, Loop, Variable } from "../../shader/tree.ts";
import { contains, FLOAT, INT, VOID } from "../../shader/types.ts";
import { eachNode, eachRoot, eachStatement, someNode, someStatement } from "../../shader/walk.ts";
import type { Shader } from "../tree.ts";
import { EXPLICIT_DERIVATIVE } from "./builtins.ts";
import { needs300 } from "./typing.ts";

/** The counter of a loop in the only form that WebGL 1 takes (Appendix A of GLSL ES 1.00). */
function counterOf(loop: Loop): Variable {
  const [start] = loop.start;
  const variable =
    loop.start.length === 1 && start.kind === "declare" && start.value?.constant && start.variable;
  if (!variable || (variable.type !== INT && variable.type !== FLOAT)) {
    throw needs300("A loop that doesn't declare one counter with a constant start", loop.at);
  }
  const counts = (part: Expression | undefined, operators: RegExp): boolean =>
    part !== undefined &&
    operators.test(String(part.head)) &&
    part.operands[0].head === variable &&
    (part.operands[1]?.constant ?? true);
  if (!counts(loop.value, /^([<>]=?|[=!]=)$/)) {
    throw needs300(
      "A loop whose condition doesn't compare its counter with a constant",
      loop.value?.at ?? loop.at,
    );
  }
  if (!counts(loop.step, /^(\+\+|--|[-+]=)$/)) {
    throw needs300("A loop that doesn't step its counter by a constant", loop.step?.at ?? loop.at);
  }
  if (effectsOfList(loop.body).writes.has(variable))
    throw needs300("A loop that writes to its counter", loop.at);
  return variable;
}

function checkAvailable(
  name: string,
  at: number,
  { version, stage, directives }: Shader,
  given: string[],
): void {
  const isDerivative = EXPLICIT_DERIVATIVE.test(name);
  if (stage === "vertex" ? isDerivative : version === 100 && name.endsWith("Lod")) {
    throw new Fault(`A ${stage} shader of this version has no \`${name}\`.`, at);
  }
  const extension = isDerivative
    ? "GL_OES_standard_derivatives"
    : name.endsWith("EXT") && "GL_EXT_shader_texture_lod";
  if (version === 300 || !extension || [...given, ...directives].some((line) => line.includes(extension)))
    return;
  throw needs300(`Without the extension ${extension}, \`${name}\``, at);
}

/** Checks what can't be seen one token at a time: the limits on loops, indices and global initialisers. */
export function checkRules(shader: Shader, givenExtensions: string[]): void {
  const { version, stage, globals, functions } = shader;
  for (const { value, variable, at } of globals) {
    if (!value || value.constant) continue;
    // WebGL 1 lets uniforms and other globals through, for the sake of old shaders.
    const isLegacy = ({ storage, source }: Variable): boolean =>
      version === 100 && (storage === "uniform" || storage === "global" || shader.hostNames.includes(source));
    const isKnown = [...effectsOf(value).reads].every((it) => it.constant || isLegacy(it));
    if (!isKnown || !value.pure || someNode(value, (part) => part.kind === "call")) {
      throw new Fault(`The global \`${variable.source}\` has to start from a constant.`, at);
    }
  }
  for (const { routine, body, at } of functions) {
    if (routine.returns !== VOID && !someStatement(body, ({ kind }) => kind === "return")) {
      throw new Fault(`\`${routine.source}\` never returns its ${routine.returns.name}.`, at);
    }
    const counters = new Set<Variable>();
    eachStatement(body, (statement) => {
      if (statement.kind === "loop" && version === 100) counters.add(counterOf(statement));
      if (statement.kind === "discard" && stage === "vertex") {
        throw new Fault("Only a fragment shader can discard.", statement.at);
      }
    });
    const varies = (part: Expression): boolean =>
      part.kind === "variable" && !part.constant && !counters.has(part.head);
    eachRoot(body, (root) =>
      eachNode(root, ({ kind, head, at, operands: [object, index] }) => {
        if (kind === "builtin") checkAvailable(head.name, at, shader, givenExtensions);
        if (kind !== "index") return;
        if (version === 300 && contains(object.type, "sampler") && !index.constant) {
          throw new Fault("An array of samplers needs a constant index.", index.at);
        }
        if (
          stage === "fragment" &&
          object.kind === "variable" &&
          object.head.storage === "output" &&
          !index.constant
        ) {
          throw new Fault("An output needs a constant index.", index.at);
        }
        const free = version === 300 || (stage === "vertex" && rootVariable(object)?.storage === "uniform");
        if (!free && someNode(index, varies)) {
          throw needs300("An index that isn't made of constants and loop counters", index.at);
        }
      }),
    );
  }
}
