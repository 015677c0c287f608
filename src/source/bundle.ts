import type { AnyNode } from "acorn";
import type { BuildOptions, OnLoadResult, Plugin, TsconfigRaw } from "esbuild";
import { dirname, normalize, resolve } from "pathe";
import { kitFileName } from "../program/kit-paths.ts";
import { InputError } from "../text/input-error.ts";
import { refuseHopelessNesting } from "../text/nesting.ts";
import { isAwaiting, isName, isString, outsideFunctions, type Parsed, parseAs } from "../text/syntax.ts";
import type { TextFile } from "../text/text-file.ts";
import { type EnumImports, enumsOnly, findEnumImports } from "./enum-imports.ts";
import { extensionOf, LOADERS, translate } from "./esbuild.ts";
import { importFile, refuseViteFeatures, USE_VITE } from "./file-imports.ts";
import { IMPORTERS } from "./formats.ts";
import { isRemote } from "./html/page-file.ts";
import { hostNames, resolveKit } from "./kit.ts";
import { refusalOf } from "./outside.ts";
import type { SourceContext } from "./script.ts";
import {
  inputOf,
  needsTranslation,
  optionsFor,
  resolvePaths,
  settingsOf,
  translateAlone,
} from "./typescript.ts";

const ENTRY = "bytekiln:entry";
const EXTENSIONS = [".tsx", ".ts", ".jsx", ".js", ".mjs", ".cjs", ".json"];
const STRICT = /^(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/|#!.*\n)*(["'])use strict\1/;

/** What Vite gives a build for a relative base. */
const ENVIRONMENT = { DEV: false, PROD: true, SSR: false, MODE: "production", BASE_URL: "./" };

const OPTIONS: BuildOptions = {
  bundle: true,
  platform: "browser",
  resolveExtensions: [...EXTENSIONS, ...EXTENSIONS.map((extension) => extension.toUpperCase())],
  supported: { "import-meta": false },
  define: {
    "process.env.NODE_ENV": '"production"',
    "import.meta.url": "document.baseURI",
    "import.meta.hot": "undefined",
    "import.meta.env": JSON.stringify(ENVIRONMENT),
    ...Object.fromEntries(
      Object.entries(ENVIRONMENT).map(([name, value]) => [`import.meta.env.${name}`, JSON.stringify(value)]),
    ),
  },
};

export interface Bundle extends Parsed {
  /** Where it is a sloppy script that holds strict files too: the paths of the others. */
  sloppyFiles?: Set<string>;
}

/** Joins a module and what it imports. Each text that goes in is put in `files`. */
export async function bundle(
  entry: TextFile,
  files: Map<string, TextFile>,
  context: SourceContext,
): Promise<Bundle> {
  const folder = dirname(entry.path);
  const tsconfigRaw = settingsOf(await optionsFor(entry.path, context.reader));
  let enumImports: EnumImports = new Map();
  const run = async (format: "esm" | "iife", treeShaking: boolean, strict: boolean) => {
    const { code, locate, inputs } = await translate(context.bundler, folder, files, {
      ...OPTIONS,
      define: { ...OPTIONS.define, ...context.define, ...hostNames(context.host) },
      tsconfigRaw,
      format,
      treeShaking,
      banner: strict ? { js: '"use strict";' } : {},
      // Imported for its effects, the entry loses its exports.
      stdin: { contents: `import "${ENTRY}"`, resolveDir: folder },
      plugins: [enumsOnly(enumImports), readThrough(entry, files, context, tsconfigRaw)],
    });
    const parsed = parseAs(code, [format === "esm" ? "module" : "script"], locate);
    return { ...context.outside.withoutImports(parsed), inputs };
  };

  const keeps = context.keep.length > 0;
  const entryIsStrict = STRICT.test(entry.text);
  const attempt = () =>
    run("esm", !keeps, entryIsStrict).catch((error: Error) => {
      if (keeps || !error.message.includes('"esm" output format')) throw error;
      return run("iife", true, false);
    });
  let first = await attempt();
  enumImports = await findEnumImports(first.inputs, folder, files, context);
  if (enumImports.size > 0) first = await attempt();
  await refuseViteFeatures(first, context);

  const modules: TextFile[] = [];
  const sloppyFiles = new Set<string>();
  for (const [name, { format }] of Object.entries(first.inputs)) {
    const file = files.get(resolve(folder, name));
    if (file && format === "esm") modules.push(file);
    else if (file && LOADERS[extensionOf(file.path)] === "js" && !STRICT.test(file.text))
      sloppyFiles.add(file.path);
  }
  const mixed = modules.length > 0 || entryIsStrict ? { sloppyFiles } : {};
  if (first.kind === "script") return { ...first, ...mixed };

  const shake = !keeps && !first.nodes.some(runsString);
  // Inside a module, a CommonJS file or a plain script would turn strict.
  if (sloppyFiles.size > 0 && !keeps && !outsideFunctions(first.tree).some(isAwaiting))
    return { ...(await run("iife", shake, false)), ...mixed };
  const strict = entryIsStrict || modules.some((file) => STRICT.test(file.text));
  return shake === !keeps && strict === entryIsStrict ? first : run("esm", shake, strict);
}

/** Has the bundler take its files from the reader, which checks and records them. */
function readThrough(
  entry: TextFile,
  files: Map<string, TextFile>,
  context: SourceContext,
  shared: TsconfigRaw,
): Plugin {
  const load = async (path: string, query: string): Promise<OnLoadResult> => {
    const asFile = path === entry.path ? undefined : await importFile(path, query, context);
    if (asFile !== undefined) return { contents: asFile, loader: "js" };
    const extension = extensionOf(path);
    const importer = IMPORTERS[extension];
    if (importer) return { contents: await importer(path, context), loader: "js" };
    const loader = LOADERS[extension] ?? (path === entry.path ? "js" : undefined);
    if (!loader) {
      const known = Object.keys({ ...LOADERS, ...IMPORTERS }).join(" ");
      throw new InputError(
        `Can't import ${path}. These kinds of file can be imported: ${known}, images, sounds and fonts. Add ?raw for any file's text, or ?url for its address. ${USE_VITE}`,
      );
    }
    const file = files.get(path) ?? (await context.reader.text(path));
    if (!files.has(path) && loader !== "text") refuseHopelessNesting(file);
    files.set(path, file);
    const follows = needsTranslation(path) && !kitFileName(path);
    const tsconfigRaw = follows ? settingsOf(await optionsFor(path, context.reader)) : shared;
    if (JSON.stringify(tsconfigRaw) === JSON.stringify(shared)) {
      // The bundler drops a file of nothing but declarations, unless it holds a comment that looks like a licence.
      const pin = path === entry.path && context.keep.length > 0 ? "\n;/*!*/" : "";
      return { contents: inputOf(file) + pin, loader };
    }
    // A bundle has one config, the entry's. The white space keeps the comments that mark a call as pure.
    const alone = { tsconfigRaw, sourcemap: "both", minifyWhitespace: false } as const;
    return { contents: (await translateAlone(file, context.bundler, alone)).code, loader: "js" };
  };
  return {
    name: "bytekiln",
    setup(build) {
      build.onResolve({ filter: new RegExp(`^${ENTRY}$`) }, () => ({ path: entry.path }));
      resolveKit(build, dirname(entry.path), context.host);
      build.onResolve({ filter: /^(https?:)?\// }, ({ path, kind }) => {
        if (context.outside.has(path)) return { external: true };
        if (!isRemote(path)) return undefined;
        return kind === "dynamic-import"
          ? { external: true }
          : { errors: [{ text: refusalOf("module", path) }] };
      });
      resolvePaths(build, context.reader);
      build.onLoad({ filter: /./, namespace: "file" }, ({ path, suffix }) =>
        // Returned rather than thrown, an error is given the place of the import.
        load(normalize(path), suffix).catch((error: Error) => ({
          errors: [{ text: error.message, detail: error }],
        })),
      );
    },
  };
}

/** Code in a string can name a declaration that looks unused. */
export function runsString(node: AnyNode): boolean {
  if (node.type !== "CallExpression" && node.type !== "NewExpression") return false;
  const callee = node.callee.type === "MemberExpression" ? node.callee.property : node.callee;
  if (isName(callee, "eval", "Function")) return true;
  const [first] = node.arguments;
  const text = isString(first) || first?.type === "TemplateLiteral" || first?.type === "BinaryExpression";
  return text && isName(callee, "setTimeout", "setInterval");
}
