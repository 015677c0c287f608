// Reads what a drop or a file input holds.
import type { Contents } from "../backend.ts";
import { isForeign, MOST, TOO_MANY } from "../file-kinds.ts";

type Named = [path: string, file: File];

async function under(entry: FileSystemEntry, found: Named[]): Promise<void> {
  if (found.length > MOST.files) throw new Error(TOO_MANY);
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    found.push([
      path,
      await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle)),
    ]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A reader gives a folder's entries in batches.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (entries.length === 0) return;
    for (const inner of entries)
      if (!isLeftOut(inner.fullPath.slice(1) + (inner.isDirectory ? "/" : ""))) await under(inner, found);
  }
}

/** The first step of a path is the folder that was given. */
const isLeftOut = (path: string): boolean => path.includes("/") && isForeign(path.replace(/^[^/]*\//, ""));

async function read(found: Named[]): Promise<Contents> {
  if (found.length > MOST.files || found.reduce((sum, [, { size }]) => sum + size, 0) > MOST.bytes)
    throw new Error(TOO_MANY);
  const contents: Contents = {};
  for (const [path, file] of found) contents[path] = new Uint8Array(await file.arrayBuffer());
  return contents;
}

export function chosenFiles(files: Iterable<File>): Promise<Contents> {
  const named = [...files].map((file): Named => [file.webkitRelativePath || file.name, file]);
  return read(named.filter(([path]) => !isLeftOut(path)));
}

/** To be called during the event, after which the browser empties the transfer. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<Contents> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return chosenFiles(files);
  const found: Named[] = [];
  for (const entry of entries) await under(entry, found);
  return read(found);
}
