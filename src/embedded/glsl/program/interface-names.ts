// Which of the names that shaders share with a script can change. Identifiers are matched by spelling alone:
// two variables that share one only make the answer more careful.

import type { AnyNode } from "acorn";
import { isName } from "../../../text/syntax.ts";
import type { Shader } from "../tree.ts";
import { stringValue } from "./script-uses.ts";

/** The position of the name among the arguments of each method that takes one. */
const LOOKUPS: Record<string, number> = {
  getUniformLocation: 1,
  getAttribLocation: 1,
  bindAttribLocation: 2,
};
/** Through these a script can come by names that it never spells out. */
const REFLECTION =
  /^(getActive(Uniform|Attrib)|getUniformIndices|transformFeedbackVaryings|getFragDataLocation|getShaderSource)/;

/** The literals that can reach these arguments, if those go nowhere else and nothing else can reach them. */
function literalsBehind(values: (AnyNode | undefined)[], nodes: AnyNode[], depth = 0): AnyNode[] | undefined {
  const literals: AnyNode[] = [];
  for (const value of values) {
    const behind = stringValue(value) === undefined ? sourcesOf(value, values, nodes) : undefined;
    const found = behind
      ? depth < 4 && literalsBehind(behind, nodes, depth + 1)
      : value && stringValue(value) !== undefined && [value];
    if (!found) return undefined;
    literals.push(...found);
  }
  return literals;
}

/** The values of a constant or a parameter, if `uses` are all the places that read it. */
function sourcesOf(
  value: AnyNode | undefined,
  uses: (AnyNode | undefined)[],
  nodes: AnyNode[],
): (AnyNode | undefined)[] | undefined {
  if (value?.type !== "Identifier") return undefined;
  const others = (name: string, within: AnyNode, allowed: (AnyNode | undefined)[]): AnyNode[] =>
    nodes.filter(
      (node) =>
        isName(node, name) && within.start <= node.start && node.end <= within.end && !allowed.includes(node),
    );
  const owner = nodes.findLast(
    (node) =>
      "params" in node &&
      node.start <= value.start &&
      value.end <= node.end &&
      node.params.some((it) => isName(it, value.name)),
  );
  const declared = others(value.name, owner ?? nodes[0], uses);
  if (declared.length !== 1) return undefined;
  const declarators = nodes.filter((node) => node.type === "VariableDeclarator");
  if (!owner || !("params" in owner)) {
    const start = declarators.find(({ id }) => id === declared[0])?.init;
    return start ? [start] : undefined;
  }
  const name =
    owner.type === "FunctionDeclaration" ? owner.id : declarators.find(({ init }) => init === owner)?.id;
  if (name?.type !== "Identifier" || others("arguments", owner, []).length) return undefined;
  if (owner.type === "FunctionExpression" && owner.id) return undefined;
  const calls = nodes
    .filter((node) => node.type === "CallExpression")
    .filter(({ callee }) => isName(callee, name.name));
  const isOnlyCalled = !others(name.name, nodes[0], [name, ...calls.map(({ callee }) => callee)]).length;
  if (!isOnlyCalled || calls.some((call) => call.arguments.some(({ type }) => type === "SpreadElement")))
    return undefined;
  return calls.map((call) => call.arguments[owner.params.findIndex((it) => isName(it, value.name))]);
}

export interface InterfaceNames {
  /** Those that can change in the shaders and in the script together. */
  renamable: string[];
  /** Short words that mean something to WebGL already, and so can't be new names. */
  reserved: string[];
  /** The name that each literal that goes to WebGL starts with, by the literal's offset. */
  mentions: Map<number, string>;
}

/**
 * Finds the uniforms, attributes, varyings and outputs whose every mention in the script is in plain sight.
 * `texts` are the shaders' own, and `outside` is any other text that could hold a shader or a name.
 */
export function interfaceNames(
  shaders: Shader[],
  texts: string[],
  nodes: AnyNode[],
  outside: string,
): InterfaceNames {
  const calls = nodes.flatMap((node) => {
    const method =
      node.type === "CallExpression" && node.callee.type === "MemberExpression"
        ? node.callee.property
        : undefined;
    if (
      node.type !== "CallExpression" ||
      method?.type !== "Identifier" ||
      !Object.hasOwn(LOOKUPS, method.name)
    )
      return [];
    return {
      method,
      value: node.arguments.some(({ type }) => type === "SpreadElement")
        ? undefined
        : node.arguments[LOOKUPS[method.name]],
    };
  });
  const literals = literalsBehind(
    calls.map(({ value }) => value),
    nodes,
  );
  const isHidden = (node: AnyNode): boolean => {
    const word = node.type === "Identifier" ? node.name : (stringValue(node) ?? "");
    return (
      REFLECTION.test(word) || (Object.hasOwn(LOOKUPS, word) && !calls.some(({ method }) => method === node))
    );
  };
  const isOpen =
    literals !== undefined && !nodes.some(isHidden) && !/getUniformLocation|AttribLocation/.test(outside);

  const whole = new Set(
    nodes.flatMap((node) => (node.type === "TemplateLiteral" && !node.expressions.length ? node.quasis : [])),
  );
  const strings = nodes.flatMap((node) => {
    if (node.type === "TemplateElement") return whole.has(node) ? [] : (node.value.cooked ?? "");
    const text = stringValue(node);
    return text === undefined || texts.includes(text) || literals?.includes(node) ? [] : text;
  });
  const words = (list: string[]): string[] => list.flatMap((text) => text.match(/[A-Za-z_]\w*/g) ?? []);
  const elsewhere = new Set(words([outside, ...strings]));
  const mentions = new Map(
    (literals ?? []).map((node) => [node.start, /^\w*/.exec(stringValue(node) ?? "")?.[0] ?? ""]),
  );
  const lookedUp = new Set(mentions.values());
  // A partner that is fetched or put together at run time can't be seen.
  const hasBothStages = new Set(shaders.map(({ stage }) => stage)).size === 2;
  const foreign = [outside, ...strings].filter((text) => /\b(uniform|attribute|varying|gl_\w+)\b/.test(text));

  const verdicts = new Map<string, boolean>();
  for (const { stage, globals } of shaders) {
    const variables = globals.map(({ variable }) => variable).filter(({ qualifiers }) => qualifiers);
    const attributes = variables.filter(({ storage }) => stage === "vertex" && storage === "input");
    // The location of an attribute that nothing looks up may follow from the names of them all.
    const areAttributesFree =
      attributes.length === 1 || attributes.every(({ source }) => lookedUp.has(source));
    for (const variable of variables) {
      const { source, storage } = variable;
      const isAttribute = attributes.includes(variable);
      const isAccountedFor =
        storage === "uniform" || isAttribute
          ? isOpen && (isAttribute ? areAttributesFree : lookedUp.has(source))
          : !nodes.some(isHidden) &&
            !lookedUp.has(source) &&
            (hasBothStages || (stage === "fragment" && storage === "output"));
      const seesPartner = hasBothStages || foreign.some((text) => /\bmain\b/.test(text));
      verdicts.set(
        source,
        (verdicts.get(source) ?? true) && isAccountedFor && seesPartner && !elsewhere.has(source),
      );
    }
  }
  const renamable = [...verdicts].flatMap(([name, verdict]) => (verdict ? name : []));
  const reserved = [...words(foreign), ...lookedUp].filter(
    (word) => word.length <= 2 && !renamable.includes(word),
  );
  return { renamable, reserved: [...new Set(reserved)], mentions };
}
