import { access, constants, readdir, readFile, realpath, stat, unlink } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { getHeapStatistics } from "node:v8";
import { basename, dirname, join, normalize } from "pathe";
import type { Files } from "../../platform/platform.ts";
import { InputError } from "../../text/input-error.ts";
import { nodeCache } from "./cache.ts";
import { whenFree } from "./held-files.ts";
import { inTurn } from "./in-turn.ts";
import { writeWhole } from "./write-whole.ts";

/** Puts the system's complaint in words. */
export function cannot(verb: string, path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const reason = [...getSystemErrorMap().values()].find(([code]) => code === error.code)?.[1];
    throw reason ? new InputError(`Can't ${verb} ${path}: ${reason}.`) : error;
  };
}

export const nodeFiles: Files = {
  memory: getHeapStatistics().heap_size_limit,
  cache: nodeCache,
  stat: (path) =>
    stat(path).then(
      (found) => ({
        kind: found.isFile() ? "file" : found.isDirectory() ? "folder" : "other",
        size: found.size,
      }),
      (error) =>
        error.code === "ENOENT" || error.code === "ENOTDIR" ? undefined : cannot("open", path)(error),
    ),

  read: (path) => whenFree(() => readFile(path)).catch(cannot("read", path)),

  async list(folder) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(cannot("read", folder));
    return entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
  },

  write: (path, contents) => writeWhole(path, contents).catch(cannot("write", path)),

  remove: (path) => whenFree(() => unlink(path)).catch(cannot("remove", path)),

  inTurn: (path, work) => inTurn(path, work).catch(cannot("write", path)),

  async checkWritable(path) {
    const found = await nodeFiles.stat(path);
    if (found && found.kind !== "file") {
      throw new InputError(
        `Can't write ${path}: it is ${found.kind === "folder" ? "a folder" : "not a file"}.`,
      );
    }
    if (found) await access(path, constants.W_OK).catch(cannot("write", path));
    let folder = dirname(path);
    while (folder !== dirname(folder) && !(await nodeFiles.stat(folder))) folder = dirname(folder);
    if ((await nodeFiles.stat(folder))?.kind !== "folder")
      throw new InputError(`Can't write ${path}: ${folder} is not a folder.`);
    // Only asked, not tried: a trial file would stay if the build were killed.
    await access(folder, constants.W_OK).catch(cannot("write", path));
  },

  realPath: (path) =>
    realpath(path).then(normalize, async () =>
      path === dirname(path) ? path : join(await nodeFiles.realPath(dirname(path)), basename(path)),
    ),
};
