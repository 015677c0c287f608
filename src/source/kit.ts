import type { PluginBuild } from "esbuild";
import { dirname, join, normalize } from "pathe";
import type { HostValue } from "../program/host.ts";
import { KIT_FOLDER, kitFileName } from "../program/kit-paths.ts";
import type { Target } from "../targets/target.ts";
import { kitFiles } from "./generated/kit.ts";

/** The part of a target that the kit's stage is chosen by. */
export type KitHost = Pick<Target, "name" | "globals" | "runs">;

export function kitFileText(path: string): string | undefined {
  const name = kitFileName(path);
  return name !== undefined && Object.hasOwn(kitFiles, name) ? kitFiles[name] : undefined;
}

/** Resolves `bytekiln/kit`, and the kit's own imports, with the target's host in place of `host.ts`. */
export function resolveKit(build: PluginBuild, folder: string, host: KitHost): void {
  const found = (path: string) => ({ path, sideEffects: false });
  build.onResolve({ filter: /^bytekiln\/kit(\/|$)/ }, ({ path }) =>
    found(join(folder, KIT_FOLDER, path.slice("bytekiln/kit/".length) || "index.ts")),
  );
  build.onResolve({ filter: /^\./ }, ({ path, importer }) => {
    if (!kitFileName(normalize(importer))) return undefined;
    const wanted = join(dirname(importer), path);
    return found(kitFileName(wanted) === "host.ts" ? join(folder, KIT_FOLDER, hostFile(host)) : wanted);
  });
}

/** What the kit's host files call the target's globals, whose letters a shim may change. */
export function hostNames(host: KitHost): Record<string, string> {
  return {
    BYTEKILN_CANVAS: globalHolding(host, "canvas") ?? "undefined",
    BYTEKILN_CONTEXT: globalHolding(host, "context2d") ?? globalHolding(host, "webgl") ?? "undefined",
  };
}

function globalHolding({ globals }: KitHost, value: HostValue): string | undefined {
  return Object.keys(globals).find((name) => globals[name] === value);
}

function hostFile(host: KitHost): string {
  if (host.runs === "frame") return "hosts/dwitter.ts";
  if (!globalHolding(host, "canvas")) return "hosts/page.ts";
  if (globalHolding(host, "context2d"))
    return host.name === "js1k-2013" ? "hosts/unsized.ts" : "hosts/canvas.ts";
  return globalHolding(host, "webgl") ? "hosts/webgl.ts" : "hosts/page.ts";
}
