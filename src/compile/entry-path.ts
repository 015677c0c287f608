import { normalize, resolve } from "pathe";
import type { Files } from "../platform/platform.ts";
import { InputError } from "../text/input-error.ts";

/** An entry's absolute path. `resolve` drops the first slash of a Windows network path, which then leads nowhere. */
export async function entryPath(given: string, files: Files): Promise<string> {
  const path = resolve(given);
  if (await files.stat(path)) return path;
  // The current folder may be on the network too.
  const remote = [normalize(given), await files.realPath(given)].find((name) => name.startsWith("//"));
  if (!remote) return path;
  throw new InputError(`Can't build from the network path ${remote}. Copy the project to a local disk.`);
}
