import type { Host } from "../../program/host.ts";
import type { Exposure } from "../analysis/exposure.ts";
import type { Scopes } from "../analysis/scopes.ts";
import type { Surroundings } from "../analysis/surroundings.ts";
import { isHostName } from "../analysis/window-names.ts";
import type * as T from "../syntax/tree.ts";

interface Setting {
  host: Host;
  surroundings: Surroundings;
  exposure: Exposure;
}

/** The names of the globals that the program makes by assigning them, and that it can't read any sooner. */
export function implicitGlobals(scopes: Scopes, { host, surroundings, exposure }: Setting): Set<string> {
  // Reading one too early throws, which a program might catch.
  if (host.runs !== "once" || surroundings.hasOutsideCode || exposure.handlesErrors) return new Set();
  const free = [...scopes.variables.values()].filter(({ binding }) => binding.free);
  const names = new Set(free.flatMap(({ binding, writes }) => (writes.length > 0 ? binding.name : [])));
  for (const { binding, writes, reads } of free) {
    const isAsked = reads.some((read) => (scopes.parentOf(read) as T.Unary).operator === "typeof");
    if (isAsked || isHostName(binding.name, host) || writes.some((store) => scopes.isStrict(store)))
      names.delete(binding.name);
  }
  return names;
}
