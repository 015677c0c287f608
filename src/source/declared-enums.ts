// `tsc` puts in the members of a `const enum` that only a .d.ts declares. esbuild reads no such file.
import type { AnyNode } from "acorn";
import { dirname, join } from "pathe";
import { isHostName } from "../js/analysis/window-names.ts";
import { parse } from "../js/syntax/parse.ts";
import { resolve } from "../js/syntax/resolve.ts";
import { InputError, ignoreInputError } from "../text/input-error.ts";
import { isName, type Parsed } from "../text/syntax.ts";
import type { TextFile } from "../text/text-file.ts";
import { constEnumsOf } from "./const-enums.ts";
import type { Reader } from "./reader.ts";
import type { SourceContext } from "./script.ts";
import { needsTranslation, optionsFor } from "./typescript.ts";

const isDeclarations = (name: string): boolean => /\.d\.[cm]?ts$/i.test(name);

/** Stops at a use of such an enum, which would throw in the result. */
export async function refuseDeclaredEnums(
  { code, kind, nodes, locate }: Parsed,
  files: Map<string, TextFile>,
  { reader, host }: SourceContext,
): Promise<void> {
  const typed = [...files.keys()].find(needsTranslation);
  if (!typed) return;
  const owners = nodes.flatMap((node) => (node.type === "MemberExpression" ? [node.object] : []));
  const refuse = (path: string, name: string, start: number | undefined): void => {
    const position = start === undefined ? undefined : locate(start);
    if (!position || !needsTranslation(position.file)) return;
    throw new InputError(
      `The const enum ${name} is only declared in ${path}, which a build doesn't read. Export it from a .ts file, and import it from there.`,
      position,
    );
  };

  // One that is imported from CommonJS. For a module, the bundler misses the export itself.
  for (const file of files.values()) {
    const path = file.path.replace(/\.(c?)js$/, ".d.$1ts");
    if (path === file.path || !(await reader.has(path).catch(ignoreInputError))) continue;
    for (const { name } of constEnumsOf(await declarations(path, reader))) {
      const use = owners.find((owner) => owner.type === "MemberExpression" && isName(owner.property, name));
      if (!file.text.includes(name)) refuse(path, name, use?.start);
    }
  }

  const { free } = resolve(parse(code, kind).root, kind);
  const assigned = nodes.flatMap((node) => (node.type === "AssignmentExpression" ? [node.left] : []));
  const isUnknown = (node: AnyNode): boolean =>
    node.type === "MemberExpression"
      ? isUnknown(node.object)
      : node.type === "Identifier" &&
        free.has(node.name) &&
        !isHostName(node.name, host) &&
        !assigned.some((target) => isName(target, node.name));
  const unknown = owners.filter(isUnknown);
  if (unknown.length === 0) return;
  const project = (await optionsFor(typed, reader))?.folder;
  for (const path of await declarationsIn(project ?? dirname(typed), reader, project !== undefined))
    for (const { name, isExported, isNested } of constEnumsOf(await declarations(path, reader))) {
      const names = (owner: AnyNode): boolean =>
        owner.type === "MemberExpression" ? isNested && isName(owner.property, name) : isName(owner, name);
      if (isNested || !isExported) refuse(path, name, unknown.find(names)?.start);
    }
}

async function declarationsIn(folder: string, reader: Reader, isDeep: boolean): Promise<string[]> {
  const found: string[] = [];
  for (const { name, isFolder } of (await reader.list(folder, isDeclarations).catch(ignoreInputError)) ??
    []) {
    if (!isFolder && isDeclarations(name)) found.push(join(folder, name));
    if (isFolder && isDeep && name !== "node_modules" && !name.startsWith("."))
      found.push(...(await declarationsIn(join(folder, name), reader, true)));
  }
  return found;
}

async function declarations(path: string, reader: Reader): Promise<TextFile> {
  return (await reader.peek(path).catch(ignoreInputError)) ?? { path, text: "" };
}
