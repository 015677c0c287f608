import type { Element } from "hast";
import { attribute, textOf } from "../../embedded/markup/tree.ts";
import { InputError } from "../../text/input-error.ts";
import type { PageFile } from "./page-file.ts";

export function isImportMap(element: Element): boolean {
  return element.tagName === "script" && attribute(element, "type")?.trim().toLowerCase() === "importmap";
}

function entriesOf(map: Element, page: PageFile): [string, string][] {
  try {
    const { imports = {}, scopes = {} } = JSON.parse(textOf(map));
    if (Object.keys(scopes).length > 0) throw new Error("its scopes are not supported");
    return Object.entries(imports).map(([name, address]) => [name, String(address)]);
  } catch (error) {
    throw new InputError(`Can't use this import map: ${(error as Error).message}.`, page.positionOf(map));
  }
}

/** Resolves the names that the page's import maps give. One on the network that may not stay outside is left to npm's copy. */
export class ImportMap {
  private readonly entries: [name: string, address: string][];
  private readonly page: PageFile;

  constructor(maps: Element[], page: PageFile) {
    this.page = page;
    this.entries = maps
      .flatMap((map) => entriesOf(map, page))
      .sort(([one], [other]) => other.length - one.length);
  }

  /** What outside modules may need of it, for their own imports. */
  get outsideEntries(): [name: string, address: string][] {
    return this.entries.filter(([, address]) => this.page.context.outside.has(address));
  }

  addressOf(specifier: string): string | undefined {
    const entry = this.entries.find(([name]) =>
      name.endsWith("/") ? specifier.startsWith(name) : specifier === name,
    );
    return entry && entry[1] + specifier.slice(entry[0].length);
  }

  async fileOf(specifier: string): Promise<string | undefined> {
    const address = this.addressOf(specifier);
    return address && this.page.find(address);
  }

  /** The address of the module, if it stays outside. */
  outsideAddressOf(specifier: string): string | undefined {
    const address = this.addressOf(specifier) ?? specifier;
    return this.page.context.outside.has(address) ? address : undefined;
  }
}
