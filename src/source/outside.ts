// Scripts and modules that a result goes on loading from elsewhere.
import type { AnyNode, CallExpression } from "acorn";
import { resolve } from "pathe";
import { applyEdits, type Edit } from "../text/edit.ts";
import { isInside, isName, type Parsed, plainText } from "../text/syntax.ts";
import { isRemote } from "./html/page-file.ts";
import { renaming } from "./tidy.ts";

/**
 * Where js13k hosts the engines of its WebXR category. Its server passes on `/YEAR/webxr/` (`index.ts` of
 * js13kGames/games), and entries of 2019 to 2024 were given `/webxr-src/`.
 */
const HOSTED =
  /^(?:(?:https?:)?\/\/(?:www\.|play\.)?js13kgames\.com)?\/(?:20\d\d\/webxr|webxr-src)\/(?:[\w-][\w.-]*\/)*[\w-][\w.-]*(?:\?.*)?$/i;

/** As a word of other code, it tells the analysis that this may use any global and all that it can reach from one. */
export const UNSEEN_CODE = "eval";

/** A value of `--external`: an address, and after `=` the path of a copy. An `=` in the query belongs to the address. */
export function splitExternal(text: string): { address: string; copy?: string } {
  const [, address, copy] =
    /^([^?=]*(?:\?[^&=]*(?:=[^&=]*)?(?:&[^&=]*(?:=[^&=]*)?)*)?)=(.+)$/s.exec(text) ?? [];
  return address && !/[?&][^=]*$/.test(address) ? { address, copy } : { address: text };
}

/** The values of `--external`, with the paths of their copies starting from this folder. */
export function resolveCopies(external: string[], folder = "."): string[] {
  return external
    .map(splitExternal)
    .map(({ address, copy }) => (copy ? `${address}=${resolve(folder, copy)}` : address));
}

/** What follows `allowed` in the address: nothing for the same file, and a path if it is a folder. Either may lack its scheme. */
export function pathUnder(allowed: string, address: string): string | undefined {
  const [start, whole] = [allowed, address].map((one) => one.trim().replace(/^https?:/i, ""));
  const isUnder = start.endsWith("/") ? whole.startsWith(start) : whole === start;
  return isUnder ? whole.slice(start.length) : undefined;
}

export const refusalOf = (what: string, address: string): string =>
  `Can't pack the ${what} "${address}". Keep a copy of it in the project, or leave it outside with --external ${address}`;

export class Outside {
  /** The addresses that the entry was found to load. */
  readonly used = new Set<string>();
  /** For each outside module that is imported, the global that holds its namespace. */
  readonly imported = new Map<string, string>();
  private readonly allowed: string[];
  private readonly isJs13k: boolean;
  private readonly allowsAll: boolean;

  constructor(external: string[], target: string, allowsAll = false) {
    this.allowed = external.map((text) => splitExternal(text).address);
    this.isJs13k = target === "js13k";
    this.allowsAll = allowsAll;
  }

  has(address: string): boolean {
    return (
      (this.isJs13k && HOSTED.test(address.trim())) ||
      (this.allowsAll && isRemote(address)) ||
      this.allowed.some((one) => pathUnder(one, address) !== undefined)
    );
  }

  allow(address: string): void {
    this.allowed.push(address);
  }

  /** The outside modules that this code uses, or that any does. */
  importedBy(code?: string): { address: string; name: string }[] {
    return [...this.imported].flatMap(([address, name]) =>
      code?.includes(name) === false ? [] : { address, name },
    );
  }

  /** A module that hands the others their imports, or the statements that do so within `code`. */
  imports(code?: string): string {
    const used = this.importedBy(code);
    const importing = (address: string, name: string): string =>
      `import*as ${name} from${JSON.stringify(address)};`;
    if (code !== undefined) return used.map(({ address, name }) => `\n;${importing(address, name)}`).join("");
    return used
      .map(({ address, name }) => `${importing(address, `m${name}`)}self.${name}=m${name}`)
      .join(";");
  }

  /** A bundle without its imports. It takes each name from the module's namespace as it is used, so bindings stay live. */
  withoutImports(parsed: Parsed): Parsed {
    const meanings = new Map<string, string>();
    const edits: Edit[] = [];
    for (const node of parsed.nodes) {
      const required = requiredBy(node);
      if (required && this.has(required) && !edits.some((edit) => isInside(node, edit)))
        edits.push({ start: node.start, end: node.end, text: this.globalFor(required) });
      if (node.type !== "ImportDeclaration") continue;
      const namespace = this.globalFor(String(node.source.value));
      // The name is there for `imports` to find, even if nothing else uses it.
      edits.push({
        start: node.start,
        end: node.end,
        text: node.specifiers.length > 0 ? ";" : `;${namespace};`,
      });
      for (const specifier of node.specifiers) {
        const key = specifier.type === "ImportSpecifier" ? specifier.imported : undefined;
        const name = key ? (key.type === "Identifier" ? key.name : key.value) : "default";
        const isWhole = specifier.type === "ImportNamespaceSpecifier";
        meanings.set(specifier.local.name, isWhole ? namespace : `(0,${namespace}[${JSON.stringify(name)}])`);
      }
    }
    const bare = applyEdits(parsed, edits);
    // The bundler gives no inner variable a name that the top level has.
    return meanings.size > 0
      ? applyEdits(
          bare,
          renaming(bare, ({ name }) => meanings.get(name)),
        )
      : bare;
  }

  private globalFor(address: string): string {
    const name = this.imported.get(address) ?? `$_${this.imported.size}`;
    this.imported.set(address, name);
    this.used.add(address);
    return name;
  }
}

const isCallOf = (node: AnyNode | undefined, name: string): node is CallExpression =>
  node?.type === "CallExpression" && isName(node.callee, name);

/** In a bundle that is no module, an import is `__require(address)`, with or without `__toESM` around it. */
function requiredBy(node: AnyNode): string | undefined {
  const call = isCallOf(node, "__toESM") ? node.arguments[0] : node;
  return isCallOf(call, "__require") && call.arguments[0] ? plainText(call.arguments[0]) : undefined;
}
