import type { Host } from "../../program/host.ts";
import { Effects } from "../analysis/effects.ts";
import type { Exposure } from "../analysis/pins.ts";
import type { Scopes, Variable } from "../analysis/scopes.ts";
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
  if (host.runs !== "once" || surroundings.hasOutsideCode) return new Set();
  const free = [...scopes.variables.values()].filter(({ binding }) => binding.free);
  const names = new Set(free.flatMap(({ binding, writes }) => (writes.length > 0 ? binding.name : [])));
  // Reading one too early throws, which a program might catch.
  const early = exposure.handlesErrors && names.size > 0 ? assignedFirst(scopes) : undefined;
  for (const variable of free) {
    const { binding, writes, reads } = variable;
    const isAsked = reads.some((read) => (scopes.parentOf(read) as T.Unary).operator === "typeof");
    const mayBeCaught =
      early && (binding.shared || (!early.has(binding) && isReadUnderGuard(variable, scopes)));
    if (
      isAsked ||
      mayBeCaught ||
      isHostName(binding.name, host) ||
      writes.some((store) => scopes.isStrict(store))
    )
      names.delete(binding.name);
  }
  return names;
}

function isReadUnderGuard({ reads, writes }: Variable, scopes: Scopes): boolean {
  const updates = writes.filter((store) => (scopes.parentOf(store) as T.Assign).operator);
  return [...reads, ...updates].some(({ act }) => act?.exits !== false);
}

/** The variables that a statement of the top level assigns before anything can have read them. */
function assignedFirst(scopes: Scopes): Set<T.Binding> {
  const effects = new Effects(scopes);
  const first = new Set<T.Binding>();
  let read = 0n;
  for (const item of scopes.functions[0].body.body) {
    const steps = item.type === "Expression" && item.value.type === "Sequence" ? item.value.items : [item];
    for (const step of steps) {
      read |= effects.of(step).reads;
      let node = step.type === "Expression" ? step.value : step;
      for (; node.type === "Assign" && !node.operator; node = node.value)
        if (node.target.type === "Store" && !(read & effects.bitOf(node.target.binding)))
          first.add(node.target.binding);
    }
  }
  return first;
}
