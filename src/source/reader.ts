import { basename, dirname } from "pathe";
import { type Cache, type Files, type FolderEntry, MORE_MEMORY } from "../platform/platform.ts";
import { kitFileName } from "../program/kit-paths.ts";
import { InputError } from "../text/input-error.ts";
import { decodeFile, type TextFile } from "../text/text-file.ts";
import { kitFileText } from "./kit.ts";

/** All the files of one program together. */
export const MAX_SOURCE_BYTES = 4 * 2 ** 20;

/** Analysing more characters than this can take minutes. */
export const LARGE_SOURCE = 400 * 2 ** 10;

/** In bytes, for the syntax trees of dense code. */
const MEMORY_PER_CHARACTER = 250;

/** A folder in which a new file would change the build. */
export interface AwaitedFiles {
  folder: string;
  isWanted(name: string): boolean;
}

/** Reads the files of one program, each once, and remembers which. */
export class Reader {
  /** Every file that was asked for, also one that turned out to be missing or faulty. */
  readonly paths = new Set<string>();
  /** Their size together, in bytes. */
  total = 0;
  /** Those that were read as text. */
  readonly texts = new Map<string, TextFile>();
  /** Where files were looked for. */
  readonly awaited: AwaitedFiles[] = [];
  private readonly listings = new Map<string, Promise<FolderEntry[]>>();
  private readonly provided = new Set<string>();
  private readonly found = new Set<string>();
  private readonly contents = new Map<string, Promise<Uint8Array>>();
  private readonly files: Files;
  private onLarge: ((path: string) => void) | undefined;

  /** `onLarge` is told once, of the file that takes the texts past `LARGE_SOURCE`. */
  constructor(files: Files, onLarge?: (path: string) => void) {
    this.files = files;
    this.onLarge = onLarge;
  }

  get cache(): Cache | undefined {
    return this.files.cache;
  }

  bytes(path: string): Promise<Uint8Array> {
    let bytes = this.contents.get(path);
    if (!bytes) {
      bytes = this.read(path);
      this.contents.set(path, bytes);
    }
    return bytes;
  }

  async text(path: string): Promise<TextFile> {
    const file = this.texts.get(path) ?? decodeFile(path, await this.bytes(path));
    if (!this.provided.has(path)) this.texts.set(path, file);
    this.checkLength(path);
    return file;
  }

  private checkLength(path: string): void {
    const length = [...this.texts.values()].reduce((sum, { text }) => sum + text.length, 0);
    if (length > LARGE_SOURCE) {
      this.onLarge?.(path);
      this.onLarge = undefined;
    }
    // Running out on the main thread would end the process with no word of why.
    if (length * MEMORY_PER_CHARACTER <= (this.files.memory ?? Infinity)) return;
    throw new InputError(`With ${path}, the source would run out of memory. Allow ${MORE_MEMORY}`);
  }

  /** A file that is only looked into, and is no part of the program. */
  async peek(path: string): Promise<TextFile | undefined> {
    const found = await this.files.stat(path);
    if (found?.kind !== "file" || found.size > MAX_SOURCE_BYTES) return undefined;
    return decodeFile(path, await this.files.read(path));
  }

  /** The files that have been read from the disk. */
  loaded(): string[] {
    return [...this.found];
  }

  async has(path: string): Promise<boolean> {
    if (kitFileName(path)) return kitFileText(path) !== undefined;
    return (await this.kindOf(path)) === "file";
  }

  /** In a zip, several spellings of a name may lead to one file. */
  async isSameFile(one: string, other: string): Promise<boolean> {
    if (one === other || kitFileName(one) || !(await this.has(one))) return one === other;
    return (await this.files.read(one)) === (await this.files.read(other));
  }

  async sizeOf(path: string): Promise<number> {
    return (await this.files.stat(path))?.size ?? 0;
  }

  /** Nothing, if it is no folder. `isWanted` tells which names the caller is after. */
  list(folder: string, isWanted: AwaitedFiles["isWanted"]): Promise<FolderEntry[]> {
    this.awaited.push({ folder, isWanted });
    const listing =
      this.listings.get(folder) ??
      this.kindOf(folder).then((kind) => (kind === "folder" ? this.files.list(folder) : []));
    this.listings.set(folder, listing);
    return listing;
  }

  /** Stands in for a file that need not be on disk, such as a script inside a page. */
  provide({ path, text }: TextFile): void {
    if (this.contents.has(path)) return;
    this.provided.add(path);
    this.contents.set(path, Promise.resolve(new TextEncoder().encode(text)));
  }

  /** Has a file that was read hold something else, for the result and for what that is compared with. */
  amend(path: string, bytes: Uint8Array): void {
    this.contents.set(path, Promise.resolve(bytes));
  }

  private async kindOf(path: string): Promise<string | undefined> {
    const found = await this.files.stat(path);
    if (!found) this.awaited.push({ folder: dirname(path), isWanted: (name) => name === basename(path) });
    return found?.kind;
  }

  private async read(path: string): Promise<Uint8Array> {
    if (kitFileName(path)) return readKitFile(path);
    this.paths.add(path);
    const found = await this.files.stat(path);
    if (!found) throw new InputError(`Can't read ${path}: there is no such file.`);
    if (found.kind !== "file") throw new InputError(`Can't read ${path}: it is not a file.`);
    this.total += found.size;
    if (this.total > MAX_SOURCE_BYTES) {
      throw new InputError(`${path} takes the source past the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MB.`);
    }
    const bytes = await this.files.read(path);
    this.found.add(path);
    return bytes;
  }
}

function readKitFile(path: string): Uint8Array {
  const text = kitFileText(path);
  if (text === undefined) throw new InputError(`The kit has no file ${kitFileName(path)}.`);
  return new TextEncoder().encode(text);
}
