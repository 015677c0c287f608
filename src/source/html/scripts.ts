import type { Plugin } from "esbuild";
import type { Element } from "hast";
import { InputError } from "../input-error.ts";
import { readScript, type SourceContext } from "../script.ts";
import type { TextFile } from "../text-file.ts";
import type { Assets } from "./assets.ts";
import { type Code, sliceOf } from "./code.ts";
import { withAssets } from "./code-assets.ts";
import type { PageFile } from "./page-file.ts";
import { attribute, type Placed, textOf } from "./tree.ts";

export interface Script extends Placed {
  compiled: Code;
  /** It runs once the markup has been parsed. */
  deferred: boolean;
}

const CLASSIC = /^((text|application)\/(x-)?(java|ecma)script)?$/i;

/** Undefined for an element that holds data, such as a shader. */
export function kindOf({ element, inert }: Placed): Code["kind"] | undefined {
  if (element.tagName !== "script" || inert) return undefined;
  const type = attribute(element, "type")?.trim() ?? "";
  if (type.toLowerCase() === "module") return "module";
  return CLASSIC.test(type) && !element.properties.noModule ? "script" : undefined;
}

function fileOf(element: Element, page: PageFile): Promise<TextFile> {
  return page.at(element, async () => {
    const address = attribute(element, "src");
    if (address === undefined) {
      return page.inside(textOf(element), (element.children[0] ?? element).position?.start.offset ?? 0, "js");
    }
    const path = page.pathOf(address);
    if (!path) throw new InputError(`Can't pack the script "${address}". Keep a copy of it beside the page.`);
    return page.context.reader.text(path);
  });
}

/** One entry that imports each module in turn, so that what they share is there once. */
function compileModules(modules: TextFile[], page: PageFile): Promise<Code> {
  const { context } = page;
  if (modules.length === 1) return readScript(modules[0], context, "module");
  for (const module of modules) context.reader.provide(module);
  const byNumber: Plugin = {
    name: "page",
    setup(build) {
      build.onResolve({ filter: /^page-module:/ }, ({ path }) => ({
        path: modules[Number(path.split(":")[1])].path,
      }));
    },
  };
  const bundler: SourceContext["bundler"] = (options) =>
    context.bundler({ ...options, plugins: [byNumber, ...(options.plugins ?? [])] });
  const imports = modules.map((_, index) => `import "page-module:${index}";`).join("");
  return readScript({ path: `${page.file.path}.js`, text: imports }, { ...context, bundler }, "module");
}

/** The page's scripts in document order. The first module stands for them all. */
export async function compileScripts(elements: Placed[], page: PageFile, assets: Assets): Promise<Script[]> {
  const modules = elements.filter((placed) => kindOf(placed) === "module");
  const scripts: Script[] = [];
  for (const [index, placed] of elements.entries()) {
    const { element } = placed;
    const kind = kindOf(placed);
    if (!kind || modules.indexOf(placed) > 0) continue;
    const { src, defer, async } = element.properties;
    const deferred = kind === "module" || (src !== undefined && Boolean(defer || async));
    const amid =
      scripts.some((script) => script.element === modules[0]?.element) &&
      index < elements.indexOf(modules[modules.length - 1]);
    if (amid && deferred && !async) {
      throw new InputError(
        "The page's modules become one, so put this deferred script before or after them all.",
        page.positionOf(element),
      );
    }
    const compiled = await page.at(element, async () => {
      if (kind === "script")
        return withAssets(await readScript(await fileOf(element, page), page.context, kind), assets);
      const files: TextFile[] = [];
      for (const module of modules) files.push(await fileOf(module.element, page));
      return withAssets(await compileModules(files, page), assets);
    });
    const locate: Code["locate"] = (offset) => page.inPage(compiled.locate(offset));
    // Less the blanks that kept an inline script in its place.
    const blanks = compiled.code.length - compiled.code.trimStart().length;
    scripts.push({ ...placed, deferred, compiled: sliceOf({ ...compiled, locate }, blanks) });
  }
  return scripts;
}
