import type { Site } from "../platform/site.ts";
import type { Target } from "../targets/target.ts";
import { InputError } from "../text/input-error.ts";

/** A finished file in its host. Another tool's zip may be no zip, have no page at its root, or list its folders. */
export function builtSite(target: Target, file: Uint8Array, name: string): Site {
  const refuse = (reason: string): never => {
    throw new InputError(`${name} is not a ${target.name} entry: ${reason}.`);
  };
  let site: Site;
  try {
    site = target.hostFile(file);
  } catch (error) {
    return refuse((error as Error).message);
  }
  if (!site.files["index.html"]) refuse("it has no index.html at its root");
  const files = Object.entries(site.files).filter(([path]) => !path.endsWith("/"));
  return { ...site, files: Object.fromEntries(files) };
}
