import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { dirname, resolve } from "pathe";
import { resolveCopies } from "../source/outside.ts";
import { InputError } from "../text/input-error.ts";
import { refuseHopelessNesting } from "../text/nesting.ts";
import { positionIn, type TextFile } from "../text/text-file.ts";
import { complaint, configSchema, type Options, PATH_OPTIONS } from "./options.ts";

export const CONFIG_NAME = "bytekiln.json";

/** Reads a config, which may have comments and trailing commas. Its paths come back absolute. */
export function parseConfig(file: TextFile): Options & { entry: string } {
  const tree = parseJson(file);
  const checked = configSchema.safeParse(getNodeValue(tree));
  if (!checked.success) {
    const { path, isKey, message } = complaint(checked.error, Object.keys(configSchema.shape));
    const value = findNodeAtLocation(tree, path);
    throw new InputError(message, positionIn(file, ((isKey ? value?.parent : value) ?? tree).offset));
  }
  const config = checked.data;
  for (const key of ["entry", ...PATH_OPTIONS] as const) {
    const path = config[key];
    if (path) config[key] = resolve(dirname(file.path), path);
  }
  config.assets &&= config.assets.map((path) => resolve(dirname(file.path), path));
  config.external &&= resolveCopies(config.external, dirname(file.path));
  return config;
}

function parseJson(file: TextFile): Node {
  refuseHopelessNesting(file);
  const errors: ParseError[] = [];
  const tree = parseTree(file.text, errors, { allowTrailingComma: true });
  if (!tree || errors.length > 0) {
    const words = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new InputError(`This is not valid JSON: ${words}.`, positionIn(file, errors[0].offset));
  }
  const seen = new Set<string>();
  for (const { children, offset } of tree.type === "object" ? (tree.children ?? []) : []) {
    const key: string = children?.[0].value;
    if (seen.has(key)) throw new InputError(`"${key}" is given twice.`, positionIn(file, offset));
    seen.add(key);
  }
  return tree;
}
