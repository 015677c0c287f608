// Has a build read an unpacked entry as if it were on disk.
import type { Plugin } from "esbuild";
import { join, relative, resolve } from "pathe";
import type { Files, Platform } from "../../platform/platform.ts";
import { foldCase } from "../../text/fold-case.ts";

/**
 * Files by absolute path. One that is not found is looked for in other letter cases, as on its author's Windows or macOS.
 * It is also looked for without a repeated folder, since a page in a zip's folder `game` may load `/game/main.js`.
 */
export function lookUp(held: Map<string, Uint8Array>, path: string): Uint8Array | undefined {
  const inAnyCase = (wanted: string): Uint8Array | undefined =>
    [...held].find(([other]) => foldCase(other) === foldCase(wanted))?.[1];
  return held.get(path) ?? inAnyCase(path) ?? inAnyCase(path.replace(/(\.zip(\/[^/]+))\2\//i, "$1/"));
}

/** The disk with these files laid over it. With `isSealed` they are all there is, so that a zip can name none of the user's. */
export function overlay(platform: Platform, held: Map<string, Uint8Array>, isSealed: boolean): Platform {
  const disk = platform.files;
  const find = (path: string): Uint8Array | undefined => (isSealed ? lookUp(held, path) : held.get(path));
  const below = (folder: string): string[] =>
    [...held.keys()].flatMap((path) =>
      foldCase(path).startsWith(foldCase(join(folder, "/"))) ? [path.slice(join(folder, "/").length)] : [],
    );
  const files: Files = {
    ...disk,
    async stat(path) {
      const bytes = find(path);
      if (bytes) return { kind: "file", size: bytes.length };
      if (!isSealed) return disk.stat(path);
      return below(path).length > 0 ? { kind: "folder", size: 0 } : undefined;
    },
    read: async (path) => find(path) ?? (isSealed ? new Uint8Array() : disk.read(path)),
    async list(folder) {
      if (!isSealed) return disk.list(folder);
      const steps = below(folder).map((path) => path.split("/"));
      return [
        ...new Map(steps.map(([name, inner]) => [name, { name, isFolder: inner !== undefined }])).values(),
      ];
    },
    realPath: async (path) => (isSealed ? path : disk.realPath(path)),
  };
  const resolver: Plugin = {
    name: "zip",
    setup(build) {
      build.onResolve({ filter: /^/ }, ({ path: address, resolveDir }) => {
        const [path] = resolve(resolveDir, address).split(/[?#]/);
        return find(path) ? { path } : { errors: [{ text: `The zip has no ${relative(resolveDir, path)}` }] };
      });
    },
  };
  const bundler: Platform["bundler"] = (options) =>
    platform.bundler({ ...options, plugins: [...(options.plugins ?? []), resolver] });
  // `comptime` is for authors' own code, and its realm is no match for a stranger's.
  const evaluate = (): Promise<string> =>
    Promise.reject(new Error("no code of a finished entry is run at build time"));
  return { ...platform, files, evaluate, bundler: isSealed ? bundler : platform.bundler };
}
