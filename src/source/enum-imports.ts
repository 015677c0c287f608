// `tsc` drops an import that only brings `const enum`s, so that its module doesn't run. esbuild keeps it.
import type { Identifier, Literal, Program as Tree } from "acorn";
import type { Metafile, Plugin } from "esbuild";
import { normalize, resolve } from "pathe";
import { parse } from "../js/syntax/parse.ts";
import { resolve as resolveNames } from "../js/syntax/resolve.ts";
import { parseAs } from "../text/syntax.ts";
import type { TextFile } from "../text/text-file.ts";
import { constEnumsOf } from "./const-enums.ts";
import type { SourceContext } from "./script.ts";
import { needsTranslation, optionsFor, settingsOf, translateAlone } from "./typescript.ts";

/** For an importer and a specifier, a module of only the enums that it takes. */
export type EnumImports = Map<string, string>;

const NAMESPACE = "const-enums";

const keyOf = (importer: string, specifier: string): string => JSON.stringify([importer, specifier]);
const nameOf = (node: Identifier | Literal): string =>
  node.type === "Identifier" ? node.name : `${node.value}`;

export function enumsOnly(imports: EnumImports): Plugin {
  return {
    name: NAMESPACE,
    setup(build) {
      if (imports.size === 0) return;
      build.onResolve({ filter: /./, namespace: "file" }, ({ path, importer, kind }) => {
        const contents = kind === "import-statement" && imports.get(keyOf(normalize(importer), path));
        // With its text for a path, a module is made once, and its name tells nothing of the disk.
        return contents ? { path: contents, namespace: NAMESPACE } : undefined;
      });
      build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({ contents: path, loader: "ts" }));
    },
  };
}

export async function findEnumImports(
  inputs: Metafile["inputs"],
  folder: string,
  files: Map<string, TextFile>,
  { reader, bundler }: SourceContext,
): Promise<EnumImports> {
  const found: EnumImports = new Map();
  const typed = [...files.values()].filter(({ path }) => needsTranslation(path));
  const enums = new Map(typed.map((file) => [file, constEnumsOf(file).filter(({ isNested }) => !isNested)]));
  if (![...enums.values()].flat().some(({ isExported }) => isExported)) return found;

  const targets = new Map<string, TextFile | undefined>();
  for (const [name, { imports }] of Object.entries(inputs))
    for (const { path, original } of imports)
      targets.set(keyOf(resolve(folder, name), original ?? path), files.get(resolve(folder, path)));
  // Translated by itself, a file keeps only the imports that it uses as values.
  const trees = new Map<TextFile, Tree>();
  for (const file of typed) {
    const tsconfigRaw = settingsOf(await optionsFor(file.path, reader));
    const { code, locate } = await translateAlone(file, bundler, { tsconfigRaw });
    trees.set(file, parseAs(code, ["module", "script"], locate).tree);
  }

  /** Follows exports to the file that declares the enum, and gives its name there. */
  function originOf(
    file: TextFile | undefined,
    name: string,
    seen: TextFile[],
  ): [TextFile, string] | undefined {
    if (!file || seen.includes(file)) return undefined;
    if (enums.get(file)?.some((own) => own.isExported && own.name === name)) return [file, name];
    const body = trees.get(file)?.body ?? [];
    const from = (source: Literal, inner: string) =>
      originOf(targets.get(keyOf(file.path, nameOf(source))), inner, [...seen, file]);
    for (const node of body) {
      if (node.type !== "ExportNamedDeclaration") continue;
      const specifier = node.specifiers.find(({ exported }) => nameOf(exported) === name);
      if (specifier) return node.source ? from(node.source, nameOf(specifier.local)) : undefined;
    }
    return body
      .map((node) =>
        node.type === "ExportAllDeclaration" && !node.exported ? from(node.source, name) : undefined,
      )
      .find(Boolean);
  }

  /** Undefined unless all are enums that need nothing else of their files. */
  async function moduleOf(target: TextFile | undefined, names: string[]): Promise<string | undefined> {
    const origins = names.flatMap((name) => {
      const origin = originOf(target, name, []);
      return origin ? [{ file: origin[0], clause: `${origin[1]} as ${name}` }] : [];
    });
    if (origins.length < names.length) return undefined;
    const declared = [...new Set(origins.map(({ file }) => file))].map((file) => enums.get(file) ?? []);
    const distinct = declared.flatMap((own) => [...new Set(own.map(({ name }) => name))]);
    if (new Set(distinct).size < distinct.length) return undefined;
    const texts = declared.flat().map(({ text }) => text);
    const text = `${texts.join("\n")}\nexport { ${origins.map(({ clause }) => clause)} }`;
    const { code } = await translateAlone(
      { path: `${folder}/enums.ts`, text: texts.join("\n") },
      bundler,
      {},
    );
    return resolveNames(parse(code, "module").root, "module").free.size === 0 ? text : undefined;
  }

  for (const [file, { body }] of trees) {
    const options = await optionsFor(file.path, reader);
    const keepsImports = options?.importsNotUsedAsValues?.toLowerCase() ?? "remove";
    if (options?.isolatedModules || options?.verbatimModuleSyntax || keepsImports !== "remove") continue;
    // "*" stands for any use of a module but the import of a name.
    const taken = new Map<string, string[]>();
    for (const node of body) {
      if (!("source" in node) || !node.source) continue;
      const specifiers = node.type === "ImportDeclaration" ? node.specifiers : [];
      const names = specifiers.map((one) => (one.type === "ImportSpecifier" ? nameOf(one.imported) : "*"));
      const key = keyOf(file.path, nameOf(node.source));
      taken.set(key, [...(taken.get(key) ?? []), ...(names.length > 0 ? names : ["*"])]);
    }
    for (const [key, names] of taken) {
      const text = await moduleOf(targets.get(key), [...new Set(names)]);
      if (text) found.set(key, text);
    }
  }
  return found;
}
