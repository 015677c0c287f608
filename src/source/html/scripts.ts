import type { Plugin } from "esbuild";
import type { Element, Nodes, Root } from "hast";
import { resolve } from "pathe";
import { attribute, elementsOf, type Placed, replace, textOf } from "../../embedded/markup/tree.ts";
import { runsOf } from "../../js/analysis/uses/script-runs.ts";
import { InputError } from "../../text/input-error.ts";
import { type Extent, isInside } from "../../text/syntax.ts";
import type { TextFile } from "../../text/text-file.ts";
import { plainGraph } from "../module-graph.ts";
import { type Home, isUntouched, type Written, type WrittenScript } from "../original.ts";
import { refusalOf } from "../outside.ts";
import { readScript, type SourceContext } from "../script.ts";
import type { Assets } from "./assets.ts";
import { asScript, type Code, sliceOf, stitch } from "./code.ts";
import { defineInHandlers } from "./defined-handlers.ts";
import { ImportMap, isImportMap } from "./import-map.ts";
import { asClassic } from "./lift.ts";
import { isRemote, type PageFile, PUBLIC } from "./page-file.ts";

export interface Script extends Placed {
  compiled: Code;
  /** It runs once the markup has been parsed. */
  deferred: boolean;
}

const CLASSIC = /^((text|application)\/(x-)?(java|ecma)script)?$/i;

/** Undefined for an element that holds data, such as a shader, and for one with an empty address, which never runs. */
export function kindOf({ element, inert }: Placed): Code["kind"] | undefined {
  if (element.tagName !== "script" || inert || attribute(element, "src") === "") return undefined;
  const type = attribute(element, "type")?.trim() ?? "";
  if (type.toLowerCase() === "module") return "module";
  return CLASSIC.test(type) && !element.properties.noModule ? "script" : undefined;
}

export function isDeferred(placed: Placed): boolean {
  const { src, defer, async } = placed.element.properties;
  return kindOf(placed) === "module" || (src !== undefined && Boolean(defer || async));
}

/** Whether it is a script that the result goes on loading from elsewhere. */
export function isOutside(placed: Placed, { context }: PageFile): boolean {
  return kindOf(placed) !== undefined && context.outside.has(attribute(placed.element, "src") ?? "");
}

/** Inside an SVG, `<` and `&` in a script are markup. So each runs as the page's own, just after its SVG. */
export function liftScriptsFromSvg(root: Root): void {
  for (const { element: svg, parent, inert } of elementsOf(root)) {
    if (svg.tagName !== "svg") continue;
    const scripts = elementsOf(svg, inert).filter(kindOf);
    for (const { element, parent: home } of scripts) {
      const { href, xLinkHref, ...others } = element.properties;
      element.properties = href || xLinkHref ? { ...others, src: href || xLinkHref } : others;
      replace(home, element);
    }
    replace(parent, svg, svg, ...scripts.map(({ element }) => element));
  }
}

function fileOf(element: Element, page: PageFile): Promise<TextFile> {
  return page.at(element, async () => {
    const address = attribute(element, "src");
    if (address === undefined) {
      return page.inside(textOf(element), (element.children[0] ?? element).position?.start.offset ?? 0, "js");
    }
    const path = await page.find(address);
    if (isRemote(address)) throw new InputError(refusalOf("script", address));
    if (!path) throw new InputError(`Can't pack the script "${address}". Keep a copy of it beside the page.`);
    return page.context.reader.text(path);
  });
}

/** One entry that imports each module in turn, so that what they share is there once. `inputs` gets the files of it. */
function compileModules(
  modules: TextFile[],
  map: ImportMap,
  page: PageFile,
  inputs: string[] = [],
): Promise<Code> {
  const resolver: Plugin = {
    name: "page",
    setup(build) {
      build.onResolve({ filter: /^page-module:/ }, ({ path }) => ({
        path: modules[Number(path.split(":")[1])].path,
      }));
      build.onResolve({ filter: /^[^.]/ }, ({ path }) => {
        const address = map.outsideAddressOf(path);
        return address ? { path: address, external: true } : undefined;
      });
      // As in any other address, a leading slash means the page's folder.
      build.onResolve({ filter: /^\/[^/]/ }, async ({ path, kind }) => {
        for (const root of [".", `./${PUBLIC}`]) {
          const found = await build.resolve(root + path, { kind, resolveDir: page.folder });
          if (found.errors.length === 0) return found;
        }
      });
      build.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, pluginData: isAsking }) => {
        if (isAsking) return undefined;
        const found = await map.fileOf(path);
        const address = map.addressOf(path);
        if (found || !address || !isRemote(address)) return found ? { path: found } : undefined;
        const { errors } = await build.resolve(path, { kind, resolveDir, pluginData: true });
        return errors.length > 0 ? { errors: [{ text: refusalOf("module", address) }] } : undefined;
      });
    },
  };
  const bundler: SourceContext["bundler"] = async (options) => {
    const result = await page.context.bundler({
      ...options,
      plugins: [resolver, ...(options.plugins ?? [])],
    });
    const names = Object.keys(result.metafile?.inputs ?? {}).filter((name) => !name.startsWith("<"));
    inputs.push(...names.map((name) => resolve(options.absWorkingDir ?? "", name)));
    return result;
  };
  const context = { ...page.context, bundler };
  if (modules.length === 1) return readScript(modules[0], context, "module");

  for (const module of modules) context.reader.provide(module);
  const imports = modules.map((_, index) => `import "page-module:${index}";`).join("");
  return readScript({ path: `${page.file.path}.js`, text: imports }, context, "module");
}

/** Less the blanks that kept an inline script in its place. */
const trimmed = (compiled: Code): Code =>
  sliceOf(compiled, compiled.code.length - compiled.code.trimStart().length);

interface Module {
  file: TextFile;
  home: Home;
}

function graphOf({ file }: Module, map: ImportMap, page: PageFile): Promise<TextFile[] | undefined> {
  return plainGraph(file, {
    reader: page.context.reader,
    resolve: (specifier, from) =>
      /^\.{0,2}\//.test(specifier) ? page.find(specifier, from) : map.fileOf(specifier),
    isOutside: (specifier) => map.outsideAddressOf(specifier) !== undefined,
    define: page.context.define,
    inPage: true,
  });
}

/** The page's modules as one, and how each can run without the others. */
async function readModules(modules: Module[], map: ImportMap, page: PageFile): Promise<Code & WrittenScript> {
  const homes = modules.map(({ home }) => home);
  const compiled = trimmed(
    await compileModules(
      modules.map(({ file }) => file),
      map,
      page,
    ),
  );
  const graphs = await Promise.all(modules.map((module) => graphOf(module, map, page)));
  if (graphs.every((graph) => graph !== undefined)) return { ...compiled, homes, asWritten: graphs.flat() };
  if (modules.length === 1) return { ...compiled, homes };

  const apart: WrittenScript[] = [];
  const taken: string[] = [];
  for (const [index, { file, home }] of modules.entries()) {
    const inputs = [file.path];
    const alone = trimmed(await compileModules([file], map, page, inputs));
    // Two translations would each have a copy of what they share.
    if (inputs.some((path) => taken.includes(path))) return { ...compiled, homes };
    taken.push(...inputs);
    apart.push({ ...alone, homes: [home], asWritten: graphs[index] });
  }
  return { ...compiled, homes, alone: apart };
}

/** A module doesn't run at all if one of its imports can't be loaded. */
function ifImported(module: Code, page: PageFile): Code {
  const [first] = page.context.outside.importedBy(module.code);
  return first ? stitch(module.kind, [`if(self.${first.name}){`, module, "\n}"]) : module;
}

/** Beside the author's page, a translation imports its outside modules itself. */
function withImports(script: WrittenScript, page: PageFile): WrittenScript {
  const imports = page.context.outside.imports(script.code);
  if (!imports) return script;
  const alone = script.alone?.map((one) => withImports(one, page));
  return { ...script, code: script.code + imports, kind: "module", alone };
}

async function readClassic(file: TextFile, home: Home, page: PageFile): Promise<Code & WrittenScript> {
  const compiled = trimmed(await readScript(file, page.context, "script"));
  return { ...compiled, homes: [home], asWritten: isUntouched(file, compiled) ? [file] : undefined };
}

function homeOf(element: Element, file: TextFile, elements: Placed[]): Home {
  const { start: tag, end: last } = extentOf(element);
  const isAround = ({ element: svg }: Placed): boolean =>
    svg.tagName === "svg" && isInside({ start: tag, end: last }, extentOf(svg));
  const inSvg = elements.some(isAround);
  if (element.properties.src !== undefined) return { tag, inSvg, path: file.path };
  const texts = element.children.map(extentOf);
  return {
    tag,
    inSvg,
    text: texts.length > 0 ? { start: texts[0].start, end: texts[texts.length - 1].end } : undefined,
  };
}

const extentOf = ({ position }: Nodes): Extent => ({
  start: position?.start.offset ?? 0,
  end: position?.end.offset ?? 0,
});

/** Where the last element of the head ends, or else the first of the body starts. */
function headEndOf(elements: Placed[]): number {
  const within = (name: string): Nodes[] => {
    const found = elements.find(({ element }) => element.tagName === name)?.element;
    return found ? [found, ...found.children].filter(({ position }) => position) : [];
  };
  const last = within("head").findLast((node) => node.type === "element" && node.tagName !== "head");
  const [first] = within("body");
  return last ? extentOf(last).end : first ? extentOf(first).start : 0;
}

/** Whether modules share no file, and one leaves work that a bundle would do at another time, or may throw. */
async function mustStayApart(modules: Module[], map: ImportMap, page: PageFile): Promise<boolean> {
  const taken: string[] = [];
  const scripts: { code: string; isStrict: boolean }[] = [];
  for (const { file } of modules) {
    const inputs = [file.path];
    const alone = await compileModules([file], map, page, inputs);
    if (inputs.some((path) => taken.includes(path))) return false;
    taken.push(...inputs);
    scripts.push({ code: asClassic(alone).code, isStrict: false });
  }
  const setting = { host: page.context.host, ids: [], hasHandlers: false, outside: undefined };
  return runsOf(scripts.slice(0, -1), setting).runs.some(({ leavesWork, throws }) => leavesWork || throws);
}

/** The page's scripts in document order. Where modules become one, the first stands for them all. */
export async function compileScripts(elements: Placed[], page: PageFile, assets: Assets): Promise<Script[]> {
  const maps = elements.map(({ element }) => element).filter(isImportMap);
  const { outside, isFinished } = page.context;
  // The contest's server gave a released entry what it lacks, such as `/socket.io/socket.io.js`.
  for (const { element } of isFinished ? elements.filter(kindOf) : []) {
    const address = attribute(element, "src");
    if (address && (await assets.isMissing(address))) outside.allow(address);
  }
  const scripts: Script[] = [];
  const written: WrittenScript[] = [];
  const open = async ({ element }: Placed): Promise<Module> => {
    const file = await fileOf(element, page);
    return { file, home: homeOf(element, file, elements) };
  };
  const all = elements.filter((placed) => kindOf(placed) === "module" && !isOutside(placed, page));
  const staysApart =
    all.length > 1 &&
    (await page.at(all[0].element, async () =>
      mustStayApart(await Promise.all(all.map(open)), new ImportMap(maps, page), page),
    ));
  const modules = staysApart ? [] : all;
  for (const [index, placed] of elements.entries()) {
    const { element } = placed;
    const kind = kindOf(placed);
    if (!kind || modules.indexOf(placed) > 0) continue;
    const deferred = isDeferred(placed);
    const amid =
      scripts.some((script) => script.element === modules[0]?.element) &&
      index < elements.indexOf(modules[modules.length - 1]);
    if (amid && deferred && !element.properties.async) {
      throw new InputError(
        "The page's modules become one, so put this deferred script before or after them all.",
        page.positionOf(element),
      );
    }
    if (isOutside(placed, page)) {
      outside.used.add(attribute(element, "src")?.trim() ?? "");
      continue;
    }
    const read = await page.at(element, async () => {
      const opened: Module[] = [];
      for (const own of modules.includes(placed) ? modules : [placed]) opened.push(await open(own));
      if (kind === "script") return readClassic(opened[0].file, opened[0].home, page);
      return readModules(opened, new ImportMap(maps, page), page);
    });
    const locate: Code["locate"] = (offset) => page.inPage(read.locate(offset));
    const own = asScript({ code: read.code, kind: read.kind, hot: read.hot, locate }, written.length);
    const compiled = kind === "module" ? ifImported(own, page) : own;
    written.push(withImports(read, page));
    scripts.push({ ...placed, deferred, compiled });
  }
  const place: Written["place"] = (position) => page.inPage(position);
  const edits = await defineInHandlers(elements, page);
  page.context.onWritten?.({ scripts: written, headEnd: headEndOf(elements), edits, place });
  const taken = await assets.takeIn(
    scripts.map(({ compiled }) => compiled),
    elements.map(({ element }) => element),
  );
  return scripts.map((script, index) => ({ ...script, compiled: taken[index] }));
}
