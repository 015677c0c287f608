import { conflict, isPure } from "../analysis/effects.ts";
import { holdsOf, isSettled, isValueUsed, makesObject, soleAssignment } from "../analysis/queries.ts";
import type { Scopes, Variable } from "../analysis/scopes.ts";
import * as V from "../analysis/value.ts";
import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { clone, contains, walk } from "../syntax/walk.ts";
import { isReadInItsBlock } from "./callees.ts";
import { outlivesItsRun } from "./closures.ts";
import { partsOf } from "./open-objects.ts";
import { Routes } from "./routes.ts";

/** Puts the value of a variable that is assigned once in the place of its reads. */
export class ValueMover {
  private readonly draft: Draft;
  private readonly routes: Routes;
  /** Variables whose lists of reads no longer hold. */
  private readonly stale = new Set<T.Binding>();
  /** What moved values read, perhaps in functions whose effects don't show it yet. */
  private unseenReads = 0n;

  constructor(draft: Draft) {
    this.draft = draft;
    this.routes = new Routes(draft);
  }

  /** The value, and what moves it, if that can be done. */
  plan(variable: Variable): { value: T.Expression; move(): void } | undefined {
    const { scopes } = this.draft;
    const { reads, binding } = variable;
    const assignment = soleAssignment(variable, scopes);
    if (
      !assignment ||
      reads.length === 0 ||
      this.stale.has(binding) ||
      reads.some((read) => scopes.isWithin(read, assignment))
    )
      return undefined;
    const { value } = assignment;
    if (
      reads.some((read) => !this.fits(value, read, assignment)) ||
      (reads.length > 1 && !this.isRepeatable(value))
    )
      return undefined;
    if (this.routes.effectOf(value).writes & this.unseenReads) return undefined;
    const isLocal = reads.every((read) => this.reaches(assignment, read));
    if (!isLocal && (isValueUsed(assignment, scopes) || !this.isLasting(assignment, variable)))
      return undefined;
    const move = (): void => {
      if (!isLocal) this.unseenReads |= this.routes.effectOf(value).reads;
      if (reads.length > 1 || !isLocal) {
        walk(value, (node) => {
          if (node.type === "Name") this.stale.add(node.binding);
        });
      }
      this.routes.replace(assignment, make.literal(0, assignment.at));
      for (const read of reads) this.routes.replace(read, reads.length > 1 ? clone(value) : value);
    };
    return { value, move };
  }

  private fits(value: T.Expression, read: T.Name, assignment: T.Assign): boolean {
    const { scopes } = this.draft;
    const parent = scopes.parentOf(read);
    const isCallee =
      (parent?.type === "Call" && parent.callee === read && !parent.isNew) ||
      (parent?.type === "Template" && parent.tag === read);
    const isEval = value.type === "Name" && value.binding.name === "eval";
    if (isCallee && (value.type === "Member" || value.type === "Chain" || isEval)) return false;
    if (
      parent?.type === "Unary" &&
      parent.operator === "typeof" &&
      value.type === "Name" &&
      value.binding.free
    )
      return false;
    const isSimple = value.type === "Literal" || value.type === "Name";
    const staysCheap =
      isSimple ||
      !scopes.isHot(read) ||
      (scopes.ownerOf(read) === scopes.ownerOf(assignment) &&
        scopes.loopOf(read) === scopes.loopOf(assignment));
    const keepsMode =
      scopes.isStrict(read) === scopes.isStrict(assignment) ||
      !contains(value, (node) => /^(?:Function|Store|Delete|Assign|Update)$/.test(node.type));
    return staysCheap && keepsMode && scopes.barrierOf(read) === scopes.barrierOf(assignment);
  }

  /** Whether evaluating it again gives the very same value, and does nothing. */
  private isRepeatable(value: T.Expression): boolean {
    return isPure(this.routes.effectOf(value)) && !contains(value, makesObject);
  }

  /** Whether the value could be evaluated at the read instead, going by what lies between the two. */
  private reaches(assignment: T.Assign, read: T.Name): boolean {
    const effect = this.routes.effectOf(assignment.value);
    // A variable of an outer function may be assigned again on the way, by a second run of this one.
    const reads = effect.reads | this.draft.effects.bitOf(read.binding);
    const route = this.routes.from(assignment, read, { ...effect, reads });
    if (!route) return false;
    return route.repeated ? this.isRepeatable(assignment.value) : !route.conditional || isPure(effect);
  }

  /** Whether the value is the same whenever and wherever its variable can be read. */
  private isLasting(assignment: T.Assign, variable: Variable): boolean {
    const { scopes } = this.draft;
    const { value } = assignment;
    const effect = this.routes.effectOf(value);
    const parts = variable.reads.length === 1 ? visibleParts(value, variable.reads[0], scopes) : [value];
    if (effect.heapReads !== 0 || effect.runs !== 0n || !parts.every((part) => this.isRepeatable(part)))
      return false;
    const contextOf = (node: T.Node): T.Node | undefined =>
      scopes.above(node, (outer) => outer.type === "Function" && outer.form !== "arrow");
    const changesContext = (node: T.Node): boolean =>
      node.type === "Keyword" &&
      (scopes.ownerOf(node) !== variable.owner ||
        variable.reads.some((read) => contextOf(read) !== contextOf(node)));
    const mayChange = (node: T.Node): boolean => {
      if (node.type !== "Name") return false;
      const source = scopes.variable(node.binding);
      return (
        !isSettled(source, scopes) ||
        (source.scope !== undefined && !scopes.isWithin(variable.scope as T.Node, source.scope))
      );
    };
    return (
      !contains(value, changesContext) &&
      (!contains(value, mayChange) || this.outlastsReads(assignment, variable))
    );
  }

  /** Whether all reads come while the rest of the assignment's block runs, and that leaves the value's inputs alone. */
  private outlastsReads(assignment: T.Assign, variable: Variable): boolean {
    const { scopes } = this.draft;
    if (!isReadInItsBlock(variable, scopes) || outlivesItsRun(variable, this.draft)) return false;
    const statement = scopes.parentOf(assignment) as T.Statement;
    const { body } = scopes.parentOf(statement) as T.Block;
    const effect = this.routes.effectOf(assignment.value);
    return body
      .slice(body.indexOf(statement) + 1)
      .every((item) => !conflict(this.routes.effectOf(item), effect));
  }
}

/** What this read lets the program see of a value: a table that is only looked into shows its cells, not itself. */
function visibleParts(value: T.Expression, use: T.Node, scopes: Scopes): T.Expression[] {
  const parent = scopes.parentOf(use);
  if (value.type !== "Array") return [value];
  if (parent?.type === "Assign" && parent.operator === "" && !isValueUsed(parent, scopes))
    return cellsOf(value, parent.target);
  if (parent?.type === "ForEach" && parent.word === "of" && !parent.isAwait && parent.subject === use)
    return value.items.flatMap((item) => cellsOf(item, parent.target));
  const isIndexed =
    parent?.type === "Member" &&
    parent.object === use &&
    parent.use === "read" &&
    V.isOnly(holdsOf(parent.key), V.NUMERIC | V.UNDEFINED);
  return isIndexed ? value.items.flatMap((item) => visibleParts(item, parent, scopes)) : [value];
}

function cellsOf(row: T.Expression, target: T.Target): T.Expression[] {
  const parts = (target.type === "ArrayPattern") === (row.type === "Array") ? partsOf(row) : undefined;
  return parts && /Pattern/.test(target.type) ? [...parts.values()] : [row];
}
