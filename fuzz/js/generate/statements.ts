import { ADDITIONS } from "./additions.ts";
import { BUILT_INS } from "./built-ins.ts";
import { COLLECTIONS } from "./collections.ts";
import { DECLARATIONS } from "./declarations.ts";
import { DOM } from "./dom.ts";
import { call, condition, effect, expression } from "./expressions.ts";
import { FUNCTIONS } from "./functions.ts";
import { HOSTED } from "./hosted.ts";
import { ITERATORS } from "./iterators.ts";
import { LOOPS } from "./loops.ts";
import { OBJECTS } from "./objects.ts";
import { PROMISES } from "./promises.ts";
import type { Form, Scope, Type } from "./scope.ts";

const MAX_DEPTH = 4;

/** Statements, one a line. `last` is written while the block's names are in reach. */
export function statements(scope: Scope, most: number, last: () => string = () => ""): string {
  const forms = [
    ...SIMPLE,
    ...DECLARATIONS,
    ...(scope.depth < MAX_DEPTH ? [...NESTED, ...LOOPS, ...FUNCTIONS, ...HOSTED, ...COLLECTIONS] : []),
    ...(scope.depth < 2 && scope.repeats < 5
      ? [...OBJECTS, ...PROMISES, ...ITERATORS, ...BUILT_INS, ...ADDITIONS, ...DOM]
      : []),
  ];
  const lines = scope.some(Math.ceil(most / 3), most, () => {
    scope.meter.cost += scope.repeats;
    return scope.write(forms, undefined);
  });
  return [...lines, scope.random.chance(0.5) ? logState(scope) : "", last(), ...scope.hoisted]
    .filter(Boolean)
    .join("\n");
}

export function block(scope: Scope, change: Partial<Scope> = {}): string {
  const inner = scope.block(change);
  if (scope.random.chance(0.25)) return `{${inner.write(SIMPLE, undefined)}}`;
  return `{\n${statements(inner, 3)}\n}`;
}

/** Shows some recent variables, so that a wrong value in one is noticed. */
export function logState(scope: Scope, most = 3): string {
  const shown = scope.places.filter(({ type }) => type !== "mapper" && type !== "point").slice(-8);
  return `console.log(${scope.random
    .shuffled(shown)
    .slice(0, most)
    .map(({ text, type }) => (type === "list" ? `${text}.join()` : text))});`;
}

export function someType(scope: Scope): Type {
  const extra = {
    strings: "string",
    coercion: "any",
    records: "point",
    lists: "list",
    closures: "mapper",
  } as const;
  const open = (Object.keys(extra) as (keyof typeof extra)[]).filter((feature) => scope.has(feature));
  return scope.one<Type>(
    "number",
    "number",
    "number",
    "number",
    "boolean",
    ...open.map((feature) => extra[feature]),
  );
}

function assignment(scope: Scope): string | undefined {
  const type = someType(scope);
  const place = scope.place(type, true);
  // Cut short, so that a string doubled in a loop stays small.
  return place && `${place} = ${expression(scope, type)}${type === "string" ? ".slice(0,12)" : ""};`;
}

function listChange(scope: Scope): string | undefined {
  const list = scope.place("list");
  const value = expression(scope, "number", 2);
  const changes = [
    `if(${list}.length<6)${list}.push(${value});`,
    `${list}[${scope.random.below(2)}]${scope.one("=", "+=")}${value};`,
  ];
  return list && scope.one(...changes, `${list}.reverse();`);
}

/** Each of these may throw a TypeError. */
function risk(scope: Scope): string {
  const value = expression(scope, "any", 1);
  return scope.one(
    `(${value}).x;`,
    `console.log((${value}).x.y);`,
    `{const {x:${scope.unique("v")}}=${value};}`,
    `[...(${value})];`,
    `(${condition(scope, 1)}?1n:1)*2;`,
    `(${condition(scope, 1)}?Symbol():1)+"";`,
    `"x" in ${value};`,
  );
}

function swap(scope: Scope): string | undefined {
  const [first, second] = [scope.place("number", true), scope.place("number", true)];
  return first && `[${first},${second}]=[${second},${scope.one(first, expression(scope, "number", 1))}];`;
}

function stringGrowth(scope: Scope): string | undefined {
  const place = scope.place(scope.one("string", "any"), true);
  return place && `${place} += ${scope.one('"a"', "1", expression(scope, "number", 1))};`;
}

const SIMPLE: Form[] = [
  [8, "always", (scope) => `${effect(scope)};`],
  [3, "always", assignment],
  [
    6,
    "always",
    (scope) =>
      `console.log(${scope.some(1, 2, () => expression(scope, someType(scope).replace("mapper", "number") as Type))});`,
  ],
  [6, "always", (scope) => call(scope)?.concat(";")],
  [1, "always", (scope) => `${condition(scope)} ${scope.one("&&", "||")} (${effect(scope)});`],
  [
    1.5,
    "always",
    (scope) => scope.returns && `if(${condition(scope)})return ${expression(scope, scope.returns, 2)};`,
  ],
  [4, "jumps", (scope) => scope.jumps.length > 0 && `if(${condition(scope)})${scope.one(...scope.jumps)};`],
  [
    5,
    "exceptions",
    (scope) => scope.caught && `if(${condition(scope)})throw ${expression(scope, "number", 1)};`,
  ],
  [3, "exceptions", (scope) => scope.caught && risk(scope)],
  [8, "coroutines", (scope) => scope.pauses && `${scope.pauses} ${expression(scope, "number", 1)};`],
  [2, "lists", listChange],
  [1, "patterns", swap],
  [1, "strings", stringGrowth],
  [
    4,
    "host",
    (scope) =>
      scope.sees("c") &&
      `c.${scope.one("fillRect", "rect", "clearRect")}(${scope.some(4, 4, () => expression(scope, "number", 1))});`,
  ],
  [
    2,
    "host",
    (scope) =>
      scope.sees("c") &&
      scope.one(
        `c.fillStyle=${expression(scope, "string", 2)};`,
        "c.beginPath();",
        "c.fill();",
        `c.fillText(${expression(scope, "any", 1)},1,2);`,
      ),
  ],
];

function switchStatement(scope: Scope): string {
  const jumps = [...scope.jumps, "break"];
  const labels = scope.random.shuffled([
    "case 0",
    "case 1",
    "case 2",
    `case ${expression(scope, "number", 1)}`,
    "default",
  ]);
  const cases = labels
    .slice(scope.random.below(4))
    .map((label) => `${label}:${block(scope, { jumps })}${scope.one("break;", "break;", "")}`);
  return `switch(${expression(scope, "number", 2)}${scope.one("", "&3")}){\n${cases.join("\n")}\n}`;
}

function tryStatement(scope: Scope): string {
  const error = scope.unique("error");
  const handler = scope.one(
    `catch(${error}){console.log(${error});${effect(scope)}}`,
    `catch${block(scope)}`,
  );
  return `try${block(scope, { caught: true })}${handler}${scope.random.chance(0.3) ? `finally${block(scope)}` : ""}`;
}

function labelled(scope: Scope): string {
  const label = scope.unique("label");
  return `${label}:${block(scope, { jumps: [...scope.jumps, `break ${label}`] })}`;
}

function withStatement(scope: Scope): string | false {
  const name = scope.place("number", true)?.split(".")[0];
  const isNumber = scope.places.some(({ text, type }) => text === name && type === "number");
  return (
    !scope.strict && `with(${isNumber ? `${condition(scope, 1)}?{${name}:7}:{}` : "Math"})${block(scope)}`
  );
}

const NESTED: Form[] = [
  [4, "always", (scope) => `if(${condition(scope)})${block(scope)}`],
  [
    4,
    "always",
    (scope) =>
      `if(${condition(scope)})${block(scope)}else${scope.one("", ` if(${condition(scope)})`)}${block(scope)}`,
  ],
  [0.5, "always", (scope) => block(scope)],
  [1.5, "jumps", switchStatement],
  [1, "jumps", labelled],
  [4, "exceptions", tryStatement],
  [1.5, "dynamic", withStatement],
];
