// Whether a browser can run a module, and all that it imports, as the author wrote them.
import type { AnyNode } from "acorn";
import { dirname, join } from "pathe";
import { NOTATIONS } from "../embedded/notations.ts";
import { ignoreInputError } from "../text/input-error.ts";
import { isName, type Parsed, parseAs, plainText } from "../text/syntax.ts";
import type { TextFile } from "../text/text-file.ts";
import { mayUseConstants } from "./define.ts";
import { extensionOf } from "./esbuild.ts";
import type { SourceContext } from "./script.ts";

export interface GraphHost extends Pick<SourceContext, "define"> {
  reader: Pick<SourceContext["reader"], "has" | "text">;
  /** Whether a specifier leads to a module that stays outside. */
  isOutside?(specifier: string): boolean;
  /** The file that a browser would get for a specifier in a module of this folder. */
  resolve(specifier: string, from: string): Promise<string | undefined>;
  /** The author's own page runs the module. Without one it has no address, and what it imports may be a sloppy script. */
  inPage: boolean;
}

export const isJavaScript = (path: string): boolean => /^\.m?js$/.test(extensionOf(path));

/** Finds only what a plain relative path names. */
export async function resolveRelative(specifier: string, from: string): Promise<string | undefined> {
  return /^\.\.?\/[^%?#]+$/.test(specifier) ? join(from, specifier) : undefined;
}

/** The specifier that a node imports, if it is written out. */
function specifierOf(node: AnyNode): string | undefined {
  return "source" in node && node.source ? plainText(node.source) : undefined;
}

const isModuleSyntax = ({ type }: AnyNode): boolean => /^(Import|Export).*Declaration$/.test(type);

/** What only a bundler gives a meaning, or a fixed moment. */
function needsBundler({ nodes }: Parsed, inPage: boolean): boolean {
  const isAsked = nodes.some(
    (node) =>
      node.type === "UnaryExpression" &&
      node.operator === "typeof" &&
      isName(node.argument, "require", "module", "exports"),
  );
  return nodes.some((node) => {
    if (node.type === "TaggedTemplateExpression")
      return isName(node.tag, ...NOTATIONS.flatMap(({ tag }) => tag ?? []));
    if (node.type === "CallExpression") return !isAsked && isName(node.callee, "require");
    if (node.type === "MetaProperty") return !inPage && isName(node.meta, "import");
    // The module would arrive on the real clock, in another frame of each replay.
    if (node.type === "ImportExpression") return !inPage || specifierOf(node) !== undefined;
    if (node.type === "VariableDeclarator") return node.init?.type === "MetaProperty";
    if (node.type !== "MemberExpression") return false;
    if (node.object.type === "MetaProperty") return isName(node.property, "env", "glob");
    if (isName(node.object, "process")) return isName(node.property, "env");
    const exportsOld =
      isName(node.object, "exports") || (isName(node.object, "module") && isName(node.property, "exports"));
    return exportsOld && !isAsked && !nodes.some(isModuleSyntax);
  });
}

function isJsonImport(node: AnyNode): boolean {
  return "attributes" in node && node.attributes.some(({ value }) => value.value === "json");
}

/** The files of the graph, or undefined if any of them needs a translation. */
export async function plainGraph(entry: TextFile, host: GraphHost): Promise<TextFile[] | undefined> {
  const files = new Map([[entry.path, entry]]);
  const scripts = new Set<string>();
  const bound = new Set<string>();
  for (const { path, text } of files.values()) {
    const parsed = isJavaScript(path) ? parseModule(text) : undefined;
    if (!parsed || needsBundler(parsed, host.inPage) || mayUseConstants(parsed, host.define))
      return undefined;
    if (!parsed.nodes.some(isModuleSyntax) && path !== entry.path) scripts.add(path);
    for (const node of parsed.nodes) {
      const specifier = specifierOf(node);
      if (specifier === undefined || host.isOutside?.(specifier)) continue;
      if (/[?&](raw|url|inline)\b/.test(specifier)) return undefined;
      const found = await host.resolve(specifier, dirname(path));
      if (!found || !(await host.reader.has(found))) return undefined;
      if (host.inPage && isJsonImport(node) && extensionOf(found) === ".json") continue;
      if (!isJavaScript(found)) return undefined;
      if (!host.inPage || node.type !== "ImportDeclaration" || node.specifiers.length > 0) bound.add(found);
      if (!files.has(found)) files.set(found, await host.reader.text(found));
    }
  }
  // What has no `export` and yet gives something is CommonJS.
  return [...scripts].some((path) => bound.has(path)) ? undefined : [...files.values()];
}

function parseModule(text: string): Parsed | undefined {
  try {
    return parseAs(text, ["module"], () => undefined);
  } catch (error) {
    return ignoreInputError(error);
  }
}
