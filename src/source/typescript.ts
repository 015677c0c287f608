// Has esbuild translate a file as `tsc` would under its config.
import type { AnyNode } from "acorn";
import type { PluginBuild, TsconfigRaw } from "esbuild";
import jsTokens from "js-tokens";
import { basename, dirname, normalize, resolve } from "pathe";
import type { Bundler } from "../platform/platform.ts";
import { InputError, ignoreInputError } from "../text/input-error.ts";
import { isName, type Parsed } from "../text/syntax.ts";
import type { TextFile } from "../text/text-file.ts";
import { extensionOf, LOADERS, type Translation, translate } from "./esbuild.ts";
import type { Reader } from "./reader.ts";
import { type CompilerOptions, compilerOptionsOf } from "./tsconfig.ts";

/** The targets that have no class fields, so that `tsc` makes assignments of them. */
const BEFORE_FIELDS = /^es(?:[356]|201\d|202[01])$/i;

/** Whether a file has syntax that no browser runs. */
export function needsTranslation(path: string): boolean {
  return /^(?:tsx?|jsx)$/.test(LOADERS[extensionOf(path)] ?? "");
}

/** Equal for two configs that translate alike. Strictness is not among them, since it can't differ within a bundle. */
export function settingsOf(options: CompilerOptions = {}): TsconfigRaw {
  const { reactNamespace: library } = options;
  const jsx = options.jsx?.toLowerCase();
  const unused = options.importsNotUsedAsValues?.toLowerCase();
  return {
    compilerOptions: {
      useDefineForClassFields: options.useDefineForClassFields ?? !BEFORE_FIELDS.test(options.target ?? ""),
      experimentalDecorators: options.experimentalDecorators ?? false,
      verbatimModuleSyntax: options.verbatimModuleSyntax ?? false,
      preserveValueImports: options.preserveValueImports ?? false,
      importsNotUsedAsValues: unused === "preserve" || unused === "error" ? "preserve" : "remove",
      jsx: jsx === "react-jsx" || jsx === "react-jsxdev" ? jsx : "react",
      jsxFactory: options.jsxFactory ?? `${library ?? "React"}.createElement`,
      jsxFragmentFactory: options.jsxFragmentFactory ?? `${library ?? "React"}.Fragment`,
      jsxImportSource: options.jsxImportSource ?? "react",
    },
  };
}

/** JavaScript needs no config, so a faulty one is left for a file that does to report. */
export function optionsFor(path: string, reader: Reader): Promise<CompilerOptions | undefined> {
  const options = compilerOptionsOf(path, reader);
  return needsTranslation(path) ? options : options.catch(ignoreInputError);
}

/** `tsc` puts in the members of a `declare const enum`, and esbuild only those of one without the `declare`. */
export function inputOf({ path, text }: TextFile): string {
  const keyword = /declare(?=\s+const\s+enum\s)/y;
  if (!needsTranslation(path) || !text.includes("declare")) return text;
  let result = "";
  for (const { value } of jsTokens(text, { jsx: extensionOf(path).endsWith("x") })) {
    keyword.lastIndex = result.length;
    result += keyword.test(text) && value === "declare" ? " ".repeat(value.length) : value;
  }
  return result;
}

/** One file by itself, with its imports left as they are. */
export function translateAlone(
  file: TextFile,
  bundler: Bundler,
  options: Parameters<typeof translate>[3],
): Promise<Translation> {
  return translate(bundler, dirname(file.path), new Map([[file.path, file]]), {
    stdin: {
      contents: inputOf(file).replace(/^#!.*/, ""),
      sourcefile: basename(file.path),
      loader: LOADERS[extensionOf(file.path)],
    },
    ...options,
  });
}

/** `tsc` makes metadata from types, which esbuild doesn't know. It shows only to a program with a `Reflect.metadata`. */
export async function refuseMetadata({ nodes, locate }: Parsed, reader: Reader): Promise<void> {
  const namesIt = (node: AnyNode): boolean =>
    node.type === "MemberExpression" &&
    isName(node.object, "Reflect") &&
    isName(node.property, "metadata", "getMetadata");
  if (!nodes.some(namesIt)) return;
  for (const node of nodes) {
    if (node.type !== "CallExpression" || !isName(node.callee, "__decorateClass")) continue;
    const position = locate(node.arguments[0].start + 1);
    if (position && (await optionsFor(position.file, reader))?.emitDecoratorMetadata)
      throw new InputError(
        "emitDecoratorMetadata needs the types. Run tsc first, and build what it writes.",
        position,
      );
  }
}

/** Resolves imports by the `paths` and `baseUrl` of the importer's config. What they don't find is left to others. */
export function resolvePaths(build: PluginBuild, reader: Reader): void {
  build.onResolve({ filter: /^[^.]/, namespace: "file" }, async ({ path, importer, kind, resolveDir }) => {
    const options = importer ? await optionsFor(normalize(importer), reader) : undefined;
    for (const place of options ? placesOf(path, options) : []) {
      const found = await build.resolve(place, { kind, resolveDir });
      if (found.errors.length === 0) return found;
    }
    return undefined;
  });
}

/** An exact key comes first, and then the pattern with the longest start. */
function placesOf(name: string, { paths, baseUrl, pathsFolder = "" }: CompilerOptions): string[] {
  const matches = Object.entries(paths ?? {}).flatMap(([key, targets]) => {
    const [start, end] = key.split("*");
    if (end === undefined) return key === name ? [{ rank: name.length + 1, targets }] : [];
    const rest = name.slice(start.length);
    if (!name.startsWith(start) || !rest.endsWith(end)) return [];
    const star = rest.slice(0, rest.length - end.length);
    return [{ rank: start.length, targets: targets.map((target) => target.replace("*", () => star)) }];
  });
  const targets = matches.sort((one, other) => other.rank - one.rank)[0]?.targets ?? [];
  return [...targets, ...(baseUrl ? [name] : [])]
    .filter((target) => !/\.d\.[cm]?ts$/.test(target))
    .map((target) => resolve(baseUrl ?? pathsFolder, target));
}
