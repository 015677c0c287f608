import { join, normalize, relative } from "pathe";
import type { Files } from "../../platform/platform.ts";
import { InputError } from "../../text/input-error.ts";

/** Files in memory, by absolute path. A folder exists while it holds a file. A write waits for `onChange`. */
export function memoryFiles(
  stored: Map<string, Uint8Array>,
  onChange: (path: string, bytes: Uint8Array | undefined) => Promise<void>,
): Files {
  const encode = (contents: Uint8Array | string): Uint8Array =>
    typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
  const pathsIn = (folder: string): string[] =>
    [...stored.keys()].filter((path) => path.startsWith(folder.replace(/\/?$/, "/")));
  const isFolder = (path: string): boolean => pathsIn(path).length > 0;

  const files: Files = {
    async stat(path) {
      const bytes = stored.get(path);
      if (bytes) return { kind: "file", size: bytes.length };
      return isFolder(path) ? { kind: "folder", size: 0 } : undefined;
    },
    async read(path) {
      const bytes = stored.get(path);
      if (!bytes) throw new InputError(`Can't read ${path}: there is no such file.`);
      return bytes;
    },
    async list(folder) {
      const names = new Set(pathsIn(folder).map((path) => relative(folder, path).split("/")[0]));
      return [...names].map((name) => ({ name, isFolder: isFolder(join(folder, name)) }));
    },
    async write(path, contents) {
      await files.checkWritable(path);
      const bytes = encode(contents);
      stored.set(path, bytes);
      await onChange(path, bytes);
    },
    async remove(path) {
      stored.delete(path);
      await onChange(path, undefined);
    },
    inTurn: (_path, work) => work(),
    async checkWritable(path) {
      if (isFolder(path)) throw new InputError(`Can't write ${path}: it is a folder.`);
    },
    realPath: async (path) => normalize(path),
  };
  return files;
}
