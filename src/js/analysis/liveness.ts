import type * as T from "../syntax/tree.ts";
import { isCaptured, type Scopes, type Variable } from "./scopes.ts";
import { type Step, timelineOf } from "./timeline.ts";

/** Whether only its own function touches the variable, in plain sight, so that it has a live range. */
export function hasLiveRange(variable: Variable): boolean {
  return (
    (variable.kind === "slot" || variable.kind === "param") &&
    !variable.binding.shared &&
    !isCaptured(variable)
  );
}

export interface LiveRange {
  /** The variables that are written while this one holds a value that will be read. */
  overlaps: Set<T.Binding>;
  /** The operations that may run other code meanwhile. Undefined stands for one that may do anything. */
  crosses: Set<T.Node | undefined>;
  /** It may be read before the function has written it. */
  fromEntry: boolean;
}

/** When each of a function's own variables holds a value that will still be read. */
export class Liveness {
  readonly ranges = new Map<T.Binding, LiveRange>();
  /** The writes whose values may be read. */
  readonly liveWrites = new Set<T.Node>();
  private readonly steps: Step[];
  private nextMark = 0;

  /** Follows the variables that have live ranges, or else just the given ones. */
  constructor(owner: T.FunctionNode, scopes: Scopes, chosen?: ReadonlySet<T.Binding>) {
    this.steps = timelineOf(owner, (binding) => {
      if (chosen) return chosen.has(binding);
      const variable = scopes.variables.get(binding);
      return variable?.owner === owner && hasLiveRange(variable);
    });
    const reads = new Map<T.Binding, Step[]>();
    for (const step of this.steps) {
      if (!step.binding) continue;
      if (!reads.has(step.binding)) reads.set(step.binding, []);
      if (step.kind === "read") reads.get(step.binding)?.push(step);
    }
    for (const [binding, starts] of reads) {
      const range: LiveRange = { overlaps: new Set(), crosses: new Set(), fromEntry: false };
      this.ranges.set(binding, range);
      walkBack(starts, binding, this.nextMark++, (step) => {
        range.fromEntry ||= step === this.steps[0];
        if (step.kind === "call") range.crosses.add(step.node);
        else if (!isWrite(step)) return;
        else if (step.binding === binding) this.liveWrites.add(step.node as T.Node);
        else range.overlaps.add(step.binding as T.Binding);
      });
    }
  }

  /** For each read, the writes whose value it may get. Undefined stands for what the variable starts as. */
  reachingWrites(): Map<T.Node, (T.Node | undefined)[]> {
    const reaching = new Map<T.Node, (T.Node | undefined)[]>();
    for (const step of this.steps) {
      const { kind, node, binding } = step;
      if (kind !== "read" || !node || !binding) continue;
      const writes = reaching.get(node) ?? [];
      reaching.set(node, writes);
      walkBack([step], binding, this.nextMark++, (earlier) => {
        if (earlier === this.steps[0] || (isWrite(earlier) && earlier.binding === binding))
          writes.push(earlier.node);
      });
    }
    return reaching;
  }

  /** The variable's reads and writes, in groups between which no value passes. */
  webs(binding: T.Binding): T.Node[][] {
    const groups = new Map<T.Node, T.Node[]>();
    const groupOf = (node: T.Node): T.Node[] => {
      if (!groups.has(node)) groups.set(node, [node]);
      return groups.get(node) as T.Node[];
    };
    for (const step of this.steps) {
      if (step.binding !== binding) continue;
      const group = groupOf(step.node as T.Node);
      if (step.kind !== "read") continue;
      walkBack([step], binding, this.nextMark++, (earlier) => {
        const other =
          isWrite(earlier) && earlier.binding === binding ? groupOf(earlier.node as T.Node) : group;
        if (other === group) return;
        for (const node of other) groups.set(node, group);
        group.push(...other);
      });
    }
    return [...new Set(groups.values())];
  }
}

function isWrite({ kind }: Step): boolean {
  return kind === "write" || kind === "update";
}

/** Visits each step from which one of the reads can be reached without a write of the variable in between. */
function walkBack(reads: Step[], binding: T.Binding, mark: number, visit: (step: Step) => void): void {
  const pending = [...reads];
  for (let step = pending.pop(); step; step = pending.pop()) {
    for (const earlier of step.before) {
      if (earlier.mark === mark) continue;
      earlier.mark = mark;
      visit(earlier);
      if (earlier.binding !== binding || !isWrite(earlier)) pending.push(earlier);
    }
  }
}
