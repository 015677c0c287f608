import type { Expression, Module, Routine, Statement, Variable } from "./tree.ts";
import type { Field, Named } from "./types.ts";
import { eachNode, listsOf } from "./walk.ts";

export interface Conflicts {
  /** Everything that needs a name: locals in the order of the text, then the rest. */
  named: Named[];
  /** Pairs that can't share a name, one after the other. */
  pairs: Named[];
  /** Names that are taken for good. */
  reserved: string[];
}

/** A block that is all of a body is printed with the body's braces, and so has no scope of its own. */
function unwrapped(body: Statement[]): Statement[] {
  return body.length === 1 && body[0].kind === "block" ? body[0].body : body;
}

/** How a language's scopes differ from the plain rule. */
export interface ScopeRules {
  /** Locals that a browser still sees at the first token after this statement. */
  lingering?(statement: Statement): Variable[];
  /** Functions for which this differs may be overloads of one name. */
  signature?(routine: Routine): string;
  /** A local's scope starts after its value, so `var a=a` reads another. */
  declaresLate?: boolean;
  /** A field can't have the name of a type. */
  typesHideFields?: boolean;
}

/**
 * Finds which names have to differ. A local may hide anything that isn't used while it is in scope.
 * The names of types are hidden by nothing.
 */
export function conflictsOf(
  { functions, globals }: Module,
  types: (Named & { fields?: Field[] })[],
  rules: ScopeRules,
): Conflicts {
  const result: Conflicts = { named: [], pairs: [], reserved: [] };
  const apart = (first: Named, second: Named): void => {
    if (!first.kept && !second.kept) result.pairs.push(first, second);
  };
  const add = (named: Named): void => {
    if (named.kept) result.reserved.push(named.source);
    else result.named.push(named);
  };

  /** The locals in scope, with the order of their declaration. */
  const visible: { variable: Variable; serial: number }[] = [];
  /** For each name, the last local that is known not to hide it. */
  const checked = new Map<Named, number>();
  let serial = 0;

  function declare(variable: Variable, scopeStart: number): void {
    for (let index = scopeStart; index < visible.length; index++) apart(variable, visible[index].variable);
    visible.push({ variable, serial: ++serial });
    checked.set(variable, serial);
    add(variable);
  }

  function use(part: Expression): void {
    if (part.kind !== "variable" && part.kind !== "call") return;
    const since = checked.get(part.head) ?? 0;
    for (let index = visible.length - 1; index >= 0 && visible[index].serial > since; index--) {
      apart(part.head, visible[index].variable);
    }
    checked.set(part.head, serial);
  }

  function visit(list: readonly Statement[], scopeStart: number): void {
    for (const [index, statement] of list.entries()) {
      if (statement.kind === "expression" && index > 0) {
        for (const counter of rules.lingering?.(list[index - 1]) ?? []) {
          eachNode(statement.value, (part) => {
            if (part.kind === "variable" || part.kind === "call") apart(part.head, counter);
          });
        }
      }
      // In GLSL before its own value, which is stricter than it asks: not every driver gets `float a=a` right.
      if (statement.kind === "declare") {
        if (rules.declaresLate && statement.value) eachNode(statement.value, use);
        declare(statement.variable, scopeStart);
        if (rules.declaresLate) continue;
      }
      const inner = visible.length;
      if (statement.kind === "loop") visit(statement.start, inner);
      if (statement.value) eachNode(statement.value, use);
      if (statement.kind === "declare") continue;
      if (statement.kind === "loop" && statement.step) eachNode(statement.step, use);
      // A loop's head and body are one scope.
      for (const body of statement.kind === "loop" ? [statement.body] : listsOf(statement)) {
        visit(unwrapped(body), inner);
        // Mesa reads the condition of a `do` in the scope of its body.
        if (statement.kind === "do") eachNode(statement.value, use);
        visible.length = inner;
      }
    }
  }

  for (const { routine, body } of functions) {
    for (const parameter of routine.parameters) declare(parameter, 0);
    visit(body, 0);
    visible.length = 0;
  }

  const signatures = new Map<Named, string>(
    functions.map(({ routine }) => [routine, rules.signature?.(routine) ?? ""]),
  );
  const outermost = [...functions.map(({ routine }) => routine), ...globals.map(({ variable }) => variable)];
  outermost.forEach((named, index) => {
    add(named);
    for (const other of outermost.slice(0, index)) {
      const areOverloads =
        signatures.has(named) && signatures.has(other) && signatures.get(named) !== signatures.get(other);
      if (!areOverloads) apart(named, other);
    }
  });
  for (const type of types) {
    for (const other of result.named) apart(type, other);
    add(type);
  }
  for (const { fields = [] } of types) {
    fields.forEach((field, index) => {
      add(field);
      for (const other of fields.slice(0, index)) apart(field, other);
      if (rules.typesHideFields) for (const type of types) apart(type, field);
    });
  }
  return result;
}
