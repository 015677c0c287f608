// esbuild would read these itself, but not for an entry or a page's script, and not where there is no disk.
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { dirname, isAbsolute, join, resolve } from "pathe";
import { z } from "zod";
import { InputError, ignoreInputError } from "../text/input-error.ts";
import { refuseHopelessNesting } from "../text/nesting.ts";
import { decodeFile, positionIn, type TextFile } from "../text/text-file.ts";
import type { Reader } from "./reader.ts";

const flag = z.boolean().nullish();
const word = z.string().nullish();
const words = z.array(z.string()).nullish();

/** Only what decides how a file is translated, or which files a config is for. `null` takes back what was inherited. */
const configSchema = z.object({
  extends: z.union([z.string(), z.array(z.string())]).nullish(),
  references: z.array(z.object({ path: z.string() })).nullish(),
  files: words,
  include: words,
  exclude: words,
  compilerOptions: z
    .object({
      target: word,
      useDefineForClassFields: flag,
      experimentalDecorators: flag,
      emitDecoratorMetadata: flag,
      verbatimModuleSyntax: flag,
      isolatedModules: flag,
      preserveValueImports: flag,
      importsNotUsedAsValues: word,
      alwaysStrict: flag,
      moduleDetection: word,
      jsx: word,
      jsxFactory: word,
      jsxFragmentFactory: word,
      jsxImportSource: word,
      reactNamespace: word,
      baseUrl: word,
      paths: z.record(z.string(), z.array(z.string())).nullish(),
    })
    .nullish(),
});

type Written = z.infer<typeof configSchema>;

/** `baseUrl` is absolute. `pathsFolder` is that of the config which gave `paths`, and `folder` this one's. */
export type CompilerOptions = NonNullable<Written["compilerOptions"]> & {
  pathsFolder?: string;
  folder?: string;
};

/** A config with all that it extends. Its patterns are absolute. */
interface Config extends Pick<Written, "files" | "include" | "exclude"> {
  options: CompilerOptions;
  references: string[];
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: TypeScript's own placeholder.
const CONFIG_DIR = "${configDir}";

const opened = new WeakMap<Reader, Tsconfigs>();

/** The options of the config that is in charge of a file. Undefined if there is none, as for a package's files. */
export function compilerOptionsOf(path: string, reader: Reader): Promise<CompilerOptions | undefined> {
  const configs = opened.get(reader) ?? new Tsconfigs(reader);
  opened.set(reader, configs);
  return configs.optionsOf(path);
}

class Tsconfigs {
  private readonly reader: Reader;
  private readonly texts = new Map<string, Promise<TextFile>>();
  private readonly nearest = new Map<string, Promise<string | undefined>>();

  constructor(reader: Reader) {
    this.reader = reader;
  }

  async optionsOf(file: string): Promise<CompilerOptions | undefined> {
    if (file.includes("/node_modules/")) return undefined;
    const folder = dirname(file);
    const names = /\.[cm]?tsx?$/i.test(file) ? ["tsconfig.json"] : ["tsconfig.json", "jsconfig.json"];
    const key = join(folder, names.join());
    const places = foldersFrom(folder).flatMap((above) => names.map((name) => join(above, name)));
    if (!this.nearest.has(key)) this.nearest.set(key, this.firstFile(places));
    const path = await this.nearest.get(key);
    if (!path) return undefined;
    return ((await this.including(file, path, new Set())) ?? (await this.read(path))).options;
  }

  /** A config may only list others, as Vite's does. Then one of those has the file. */
  private async including(file: string, path: string, seen: Set<string>): Promise<Config | undefined> {
    if (seen.has(path)) return undefined;
    seen.add(path);
    const config = await this.read(path);
    for (const reference of config.references) {
      const other = await this.firstFile([reference, join(reference, "tsconfig.json")]);
      const found = other && (await this.including(file, other, seen));
      if (found) return found;
    }
    const { files, include = files ? [] : [dirname(path)], exclude } = config;
    const matches = (pattern: string): boolean => globOf(pattern).test(file);
    return files?.some(matches) || (include?.some(matches) && !exclude?.some(matches)) ? config : undefined;
  }

  /** `children` are the configs that led here by `extends`. */
  private async read(path: string, children: string[] = []): Promise<Config> {
    const file = await this.text(path);
    const { extends: bases, references, compilerOptions, ...lists } = parseConfig(file);
    const folder = dirname(path);
    const expanded = (name: string): string => name.replace(CONFIG_DIR, () => dirname(children[0] ?? path));
    const absolute = (name: string): string => resolve(folder, expanded(name));

    let config: Config = { options: {}, references: [] };
    for (const name of [bases ?? []].flat()) {
      const found = await this.findBase(name, folder);
      const position = positionIn(file, Math.max(0, file.text.indexOf(name)));
      if (!found) throw new InputError(`Can't find "${name}", which this config extends.`, position);
      if ([...children, path].includes(found)) throw new InputError("This config extends itself.", position);
      const base = await this.read(found, [...children, path]);
      config = { ...config, ...base, options: { ...config.options, ...base.options } };
    }
    const options = { ...config.options, ...compilerOptions, folder };
    const { baseUrl, paths } = compilerOptions ?? {};
    if (typeof baseUrl === "string") options.baseUrl = absolute(baseUrl);
    if (paths) {
      options.paths = Object.fromEntries(
        Object.entries(paths).map(([key, list]) => [key, list.map(expanded)]),
      );
      options.pathsFolder = folder;
    }
    for (const key of ["files", "include", "exclude"] as const)
      if (key in lists) config[key] = lists[key]?.map(absolute);
    return { ...config, options, references: references?.map((other) => absolute(other.path)) ?? [] };
  }

  private async findBase(name: string, folder: string): Promise<string | undefined> {
    const asFile = (path: string): string[] => [path, `${path}.json`];
    if (/^\.\.?[/\\]/.test(name) || isAbsolute(name)) return this.firstFile(asFile(resolve(folder, name)));
    const [, packageName, rest] = /^((?:@[^/]+\/)?[^/]*)(.*)$/s.exec(name) ?? [];
    for (const above of foldersFrom(folder)) {
      const root = join(above, "node_modules", packageName);
      const manifest = await this.firstFile([join(root, "package.json")]);
      const { exports, tsconfig } = Object(manifest && parse((await this.text(manifest)).text));
      const named = exportedJson(exports?.[`.${rest}`] ?? (rest ? undefined : [exports, tsconfig]));
      const path = join(root, named ?? rest);
      const found = await this.firstFile([...asFile(path), join(path, "tsconfig.json")]);
      if (found) return found;
    }
    return undefined;
  }

  private async firstFile(paths: string[]): Promise<string | undefined> {
    // The studio may not look outside its project.
    for (const path of paths) if (await this.reader.has(path).catch(ignoreInputError)) return path;
    return undefined;
  }

  /** The reader lists it, so that it is watched. But it is no part of the program, whose size the reader counts. */
  private text(path: string): Promise<TextFile> {
    const text =
      this.texts.get(path) ??
      this.reader.bytes(path).then((bytes) => {
        this.reader.total -= bytes.length;
        return decodeFile(path, bytes);
      });
    this.texts.set(path, text);
    return text;
  }
}

function parseConfig(file: TextFile): Written {
  refuseHopelessNesting(file);
  const errors: ParseError[] = [];
  const json: unknown = parse(file.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) {
    const [{ error, offset }] = errors;
    throw new InputError(`This is not JSON: ${printParseErrorCode(error)}.`, positionIn(file, offset));
  }
  const checked = configSchema.safeParse(json ?? {});
  if (checked.success) return checked.data;
  const [{ path, message }] = checked.error.issues;
  const offset = Math.max(
    0,
    file.text.indexOf(`"${String(path.findLast((key) => typeof key === "string"))}"`),
  );
  throw new InputError(`${path.join(".") || "The config"}: ${message}`, positionIn(file, offset));
}

/** The first JSON file among the conditions of a package's `exports`. */
function exportedJson(target: unknown): string | undefined {
  if (typeof target === "string") return target.endsWith(".json") ? target : undefined;
  const conditions = Object.entries(Object(target)).filter(([key]) => !key.startsWith("."));
  return conditions.map(([, inner]) => exportedJson(inner)).find(Boolean);
}

function foldersFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(dirname(folder))];
}

/** A pattern of `include` or `exclude`. One that names a folder means all that is in it. */
function globOf(pattern: string): RegExp {
  const wildcards: Record<string, string> = { "/**": "(?:/[^/]+)*", "*": "[^/]*", "?": "[^/]" };
  const source = pattern.replace(/\/\*\*(?=\/|$)|[^\w/]/g, (part) => wildcards[part] ?? `\\${part}`);
  return new RegExp(`^${source}(?:/|$)`, "i");
}
