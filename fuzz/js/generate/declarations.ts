import { condition, expression, hiddenEffect } from "./expressions.ts";
import type { Form, Scope } from "./scope.ts";
import { someType } from "./statements.ts";

function variable(scope: Scope): string {
  const type = someType(scope);
  const value = expression(scope, type, scope.random.below(4));
  const keyword = scope.one("const", "const", "let", "let", "var");
  const name = keyword === "var" ? scope.unique("v") : scope.localName();
  return `${keyword} ${scope.declare(name, type, keyword !== "const")} = ${value};`;
}

/** A `let` is undefined again on each round of a loop, and a `var` is not. */
function maybeAssigned(scope: Scope): string {
  const [test, value] = [condition(scope), expression(scope, "number", 2)];
  const name = scope.declare(scope.unique("v"), "any", true);
  return scope.one(`let ${name}; if(${test})${name}=${value};`, `if(${test}){var ${name}=${value};}`);
}

function assignedOnBothBranches(scope: Scope): string {
  const [test, first, second] = [condition(scope), expression(scope, "number"), expression(scope, "number")];
  const name = scope.declare(scope.localName(), "number", true);
  return `let ${name}; if(${test})${name}=${first};else ${name}=${second};`;
}

function implicitGlobal(scope: Scope): string | false {
  if (scope.strict) return false;
  const value = expression(scope, "number");
  const name = scope.declare(scope.unique("g"), "number", true);
  return `${scope.one("", "", "", "window.", "self.")}${name} = ${value};`;
}

function record(scope: Scope): string {
  const keys = scope.random.shuffled(["speed", "count", "width", "life", "length"]).slice(0, 3);
  const members = keys.map((key) => `${key}:${expression(scope, "number", 1)}`);
  const name = scope.unique("record");
  const extra = scope.one("", "", "getter", "method", "nested");
  if (extra === "getter")
    members.push(`get next(){${hiddenEffect(scope)}}`, `set next(value){this.${keys[0]}=value}`);
  if (extra === "method") members.push(`grow(by){return this.${keys[0]}+=by}`);
  if (extra === "nested") members.push(`at:${expression(scope, "point", 1)}`);

  for (const key of extra === "getter" ? [...keys, "next"] : keys)
    scope.declare(name, "number", true, `${name}.${key}`);
  if (extra === "nested") scope.declare(name, "point", true, `${name}.at`);
  if (extra === "method") {
    scope.callables.push({
      root: name,
      call: ([by]) => `${name}.grow(${by})`,
      takes: ["number"],
      gives: "number",
      cost: 1,
    });
  }
  return `const ${name} = {${members}};`;
}

function tuple(scope: Scope): string {
  const values = scope.some(2, 3, () => expression(scope, "number", 1));
  const name = scope.localName();
  for (const index of values.keys()) scope.declare(name, "number", true, `${name}[${index}]`);
  return `const ${name} = [${values}];`;
}

function pattern(scope: Scope): string {
  const ofPoint = scope.random.chance(0.5);
  const [value, fallback] = [
    expression(scope, ofPoint ? "point" : "list", 2),
    expression(scope, "number", 1),
  ];
  const [first, second] = scope.some(2, 2, () => scope.declare(scope.localName(), "number", true));
  if (ofPoint) return `let {x:${first},${scope.one("y", "z")}:${second}=${fallback}} = ${value};`;
  return `let [${first}=0,${scope.one("", ",")}${second}=${fallback}] = ${value};`;
}

function mathAlias(scope: Scope): string {
  const [name, member] = [scope.unique("alias"), scope.one("sin", "floor", "abs")];
  scope.callables.push({
    root: name,
    call: ([value]) => `${name}(${value})`,
    takes: ["number"],
    gives: "number",
    cost: 1,
  });
  return scope.one(`const ${name} = Math.${member};`, `const {${member}:${name}} = Math;`);
}

export const DECLARATIONS: Form[] = [
  [16, "always", variable],
  [1, "always", maybeAssigned],
  [1, "always", assignedOnBothBranches],
  [0.5, "always", mathAlias],
  [6, "globals", implicitGlobal],
  [3, "records", record],
  [1, "lists", tuple],
  [3, "patterns", pattern],
];
