import { InputError } from "../../../text/input-error.ts";
import { positionIn, type TextFile } from "../../../text/text-file.ts";
import { Fault } from "../../shader/fault.ts";
import { link } from "../../shader/link.ts";
import { WGSL } from "../dialect.ts";
import { resourcesOf } from "../resources.ts";
import type { Shader } from "../tree.ts";
import { ModuleParser } from "./parse-module.ts";
import { tokenise } from "./tokens.ts";

const MAX_LENGTH = 1_000_000;

/**
 * Parses and types a module. Whatever is wrong with the text comes out as a `Fault`. `overridden` has the names and
 * numbers of all the overrides that pipelines set, if those are known. The others become constants.
 */
export function parseModule(text: string, overridden?: ReadonlySet<string>): Shader {
  if (text.length > MAX_LENGTH) throw new Fault("A shader may have at most 1,000,000 characters.", 0);
  const shader: Shader = {
    dialect: WGSL,
    directives: [],
    hasFixedLoops: false,
    lowestPrecisions: {},
    mixedPrecisions: new Set(),
    structs: [],
    globals: [],
    functions: [],
    sites: new Map(),
    resources: new Map(),
    aliases: new Map(),
    spelling: { let: 0, infer: 0, zero: 0, while: 0, brackets: 0 },
    dereferences: false,
    hasFixedOverrides: false,
  };
  new ModuleParser(tokenise(text), shader, overridden).parse();
  link(shader);
  const resources = [...resourcesOf(shader)];
  for (const variable of resources.flatMap(([, all]) => all)) variable.stays = true;
  shader.resources = new Map(resources.map(([entry, all]) => [entry, all.map(({ key }) => key)]));
  return shader;
}

/** Runs a step of the parser on a file, with faults as located `InputError`s. */
export function inFile<Result>(file: TextFile, read: (text: string) => Result): Result {
  try {
    return read(file.text);
  } catch (error) {
    throw error instanceof Fault ? new InputError(error.message, positionIn(file, error.at)) : error;
  }
}
