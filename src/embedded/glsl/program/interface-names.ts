// Which of the names that shaders share with a script can change.

import type { Shader } from "../tree.ts";
import type { ShaderNames } from "./shader-names.ts";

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
  script: ShaderNames,
  outside: string,
): InterfaceNames {
  const isOpen = script.lookedUp !== undefined && !script.reflects;
  const strings = script.strings.filter((text) => !texts.includes(text));
  const words = (list: string[]): string[] => list.flatMap((text) => text.match(/[A-Za-z_]\w*/g) ?? []);
  const elsewhere = new Set(words([outside, ...strings]));
  const nameIn = (text: string): string => /^\w*/.exec(text)?.[0] ?? "";
  const mentions = new Map([...script.literals].map(([at, text]) => [at, nameIn(text)]));
  const lookedUp = new Set(script.lookedUp?.map(nameIn));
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
          : !script.reflects &&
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
