import type { Element, ElementContent, RootContent } from "hast";
import type { Needs } from "../../packers/packer.ts";
import { dataAddress } from "../../packers/page/data-address.ts";
import { fitsInPage } from "../../packers/pasted/literal.ts";
import { translate } from "../esbuild.ts";
import { type Code, stitch } from "./code.ts";
import { asClassic, canMerge, merged } from "./merge.ts";
import type { PageFile } from "./page-file.ts";
import type { Script } from "./scripts.ts";
import { elementWith, replace } from "./tree.ts";

/** What the element holds in which the program runs. No parsed text has half a surrogate pair. */
export const SLOT = "\ud800";

/** Attributes that say how to load a script, and mean nothing once it is in the page. */
const OF_LOADING = new Set([
  "src",
  "type",
  "defer",
  "async",
  "charSet",
  "crossOrigin",
  "integrity",
  "language",
]);

function ownAttributes({ properties }: Element): Element["properties"] {
  return Object.fromEntries(Object.entries(properties).filter(([name]) => !OF_LOADING.has(name)));
}

/** A script element that needs no file. Only one with an address can be deferred or have a load handler. */
function scriptElement(code: string, properties: Element["properties"]): Element {
  if (fitsInPage(code) && !properties.defer && !properties.onLoad)
    return elementWith("script", code, properties);
  return elementWith("script", "", {
    ...properties,
    src: dataAddress("text/javascript", new TextEncoder().encode(code)),
  });
}

/** Scripts that run as one. */
interface Run {
  compiled: Code;
  scripts: Script[];
}

const isPadding = (node: RootContent): boolean =>
  node.type === "comment" || (node.type === "text" && node.value.trim() === "");

/** Whether nothing but padding stands between two scripts. */
function adjoin(earlier: Script, later: Script): boolean {
  const children: unknown[] = earlier.parent.children;
  const between = earlier.parent.children.slice(
    children.indexOf(earlier.element) + 1,
    children.indexOf(later.element),
  );
  return earlier.parent === later.parent && between.every(isPadding);
}

const hasAttributes = ({ element }: Script): boolean => Object.keys(ownAttributes(element)).length > 0;

function runsOf(scripts: Script[], follows: typeof adjoin = adjoin): Run[] {
  const runs: Run[] = [];
  for (const script of scripts) {
    const run = runs.at(-1);
    const last = run?.scripts.at(-1);
    if (
      run &&
      last &&
      follows(last, script) &&
      ![last, script].some(hasAttributes) &&
      canMerge(run.compiled, script.compiled)
    ) {
      run.compiled = merged(run.compiled, script.compiled);
      run.scripts.push(script);
    } else {
      runs.push({ compiled: script.compiled, scripts: [script] });
    }
  }
  return runs;
}

async function minified({ code }: Code, keepsNames: boolean, page: PageFile): Promise<string> {
  const options = { stdin: { contents: code }, minifyIdentifiers: !keepsNames, tsconfigRaw: {} };
  return (await translate(page.context.bundler, page.folder, new Map(), options)).code.trimEnd();
}

export const standIn = (): Element => elementWith("script", "");

export interface Placing {
  /** An empty script stands wherever one has gone. */
  keepsPlaces: boolean;
  /** Deferred scripts stay so. Otherwise nothing can tell that they run at the end of the body. */
  keepsTimes: boolean;
}

const isModule = ({ scripts }: Run): boolean => scripts.every(({ compiled }) => compiled.kind === "module");

/** The element for a run that is not the program. */
async function otherScript(
  run: Run,
  waits: boolean,
  keepsNames: boolean,
  page: PageFile,
): Promise<[Element, string]> {
  const staysModule = waits && run.compiled.kind === "module";
  const code = await minified(staysModule ? run.compiled : asClassic(run.compiled), keepsNames, page);
  const timing = staysModule ? { type: "module" } : { defer: waits };
  return [scriptElement(code, { ...ownAttributes(run.scripts[0].element), ...timing }), code];
}

/**
 * Merges scripts that can run as one. The longest run becomes the program and leaves `SLOT` in its place. The
 * others stay in the markup, minified.
 */
export async function placeScripts(
  scripts: Script[],
  body: Element,
  { keepsPlaces, keepsTimes }: Placing,
  page: PageFile,
): Promise<{ program: Code; others: string[]; deferred: Needs["deferred"] }> {
  const early = scripts.filter(({ deferred }) => !deferred);
  const late = scripts.filter(({ deferred }) => deferred);
  const moved = (): Script[] =>
    late.map((script) => {
      replace(script.parent, script.element);
      body.children.push(script.element);
      return { ...script, parent: body };
    });
  const runs = keepsTimes ? [...runsOf(early), ...runsOf(late, () => true)] : runsOf([...early, ...moved()]);
  const waits = (run: Run): boolean => keepsTimes && run.scripts[0].deferred;
  const [main] = runs
    .filter((run) => !hasAttributes(run.scripts[0]))
    .sort((one, other) => other.compiled.code.length - one.compiled.code.length);
  const slot: ElementContent = elementWith("script", SLOT);
  if (!main) body.children.push(slot);

  const keepsNames = scripts.some(({ compiled }) => /\.name\b/.test(compiled.code));
  const others: string[] = [];
  for (const run of runs) {
    const [first, ...rest] = run.scripts;
    for (const { parent, element } of rest) replace(parent, element, ...(keepsPlaces ? [standIn()] : []));
    const [element, code] = run === main ? [slot, ""] : await otherScript(run, waits(run), keepsNames, page);
    if (code) others.push(code);
    replace(first.parent, first.element, element);
  }
  const program = main?.compiled ?? stitch("script", []);
  // What other code names becomes a global, but another script's names are never a module's.
  const isPrivate = others.length > 0 && page.context.keep.length === 0;
  const deferred = main && waits(main) ? (isModule(main) ? "module" : "script") : undefined;
  return { program: isPrivate ? asClassic(program) : program, others, deferred };
}
