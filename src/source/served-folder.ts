import { dirname, join, relative } from "pathe";
import type { Files } from "../platform/platform.ts";
import { PUBLIC } from "./html/page-file.ts";

const isWithin = (folder: string, path: string): boolean =>
  !/^(\.\.(\/|$)|\/|\w:)/.test(relative(folder, path));

/** The author's files as a server would give them to a page at its root, where a browser drops a leading `../`. */
export class ServedFolder {
  private readonly folder: string;
  private readonly project: string;
  private readonly files: Files;

  /** `folder` is the page's. Nothing outside it and `project` is served. Both are real paths. */
  constructor(folder: string, project: string, files: Files) {
    this.folder = folder;
    this.project = isWithin(project, folder) ? project : folder;
    this.files = files;
  }

  /** The addresses under which the page may ask for a file, the surest first. */
  addressesOf(path: string): string[] {
    const name = relative(this.folder, path);
    const isPublic = name.startsWith(`${PUBLIC}/`);
    return [name.replace(/^(\.\.\/)+/, ""), ...(isPublic ? [name.slice(PUBLIC.length + 1)] : [])];
  }

  /** These files by address. Of two with one address, the one that a server would find first has it. */
  async placed(paths: string[]): Promise<Map<string, string>> {
    const placed = new Map<string, string>();
    const depthOf = (path: string): number => relative(this.folder, path).split("../").length;
    for (const path of paths.toSorted((one, other) => depthOf(one) - depthOf(other))) {
      const [own, ...others] = this.addressesOf(path);
      if (!placed.has(own)) placed.set(own, path);
      for (const other of others)
        if (!(await this.files.stat(join(this.folder, other)))) placed.set(other, path);
    }
    return placed;
  }

  /** The file for an address. Never a hidden one, nor one that a link leads out to. */
  async find(address: string): Promise<string | undefined> {
    if (address.split(/[/\\]/).some((step) => step.startsWith(".")) || /[\0:]/.test(address))
      return undefined;
    const roots = [this.folder, join(this.folder, PUBLIC)];
    for (let root = this.folder; root !== this.project; roots.push(root)) root = dirname(root);
    for (const root of roots) {
      const path = join(root, address);
      if ((await this.files.stat(path))?.kind !== "file") continue;
      const real = await this.files.realPath(path);
      const isOwn = isWithin(this.project, real) && !/(^|\/)\./.test(relative(this.project, real));
      if (isOwn) return path;
    }
    return undefined;
  }

  async read(address: string): Promise<Uint8Array | undefined> {
    const path = await this.find(address);
    return path ? this.files.read(path) : undefined;
  }
}
