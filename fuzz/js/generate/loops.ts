import { condition, expression, lambda } from "./expressions.ts";
import type { Form, Scope, Type } from "./scope.ts";
import { block, logState, statements } from "./statements.ts";

const ROUNDS = 4;

/** The scope of a loop's head, with the variable that the loop sets, which the body may not. */
function loopScope(scope: Scope, type: Type, name?: string): [Scope, string] {
  const head = scope.block({
    repeats: scope.repeats * ROUNDS,
    depth: scope.depth,
    jumps: [...scope.jumps, "break", "continue"],
  });
  return [head, head.declare(name ?? head.localName(), type, false)];
}

function counted(scope: Scope): string {
  const keyword = scope.one("let", "let", "let", "var", scope.strict || !scope.has("globals") ? "let" : "");
  const [head, counter] = loopScope(scope, "number", keyword === "let" ? undefined : scope.unique("k"));
  const outer = head.place("number");
  const count = scope.one(0, 1, 2, 3, 3, ROUNDS);
  const bound = scope.one<number | string>(
    count,
    count,
    count,
    2.5,
    outer === counter ? 2 : `Math.min(3,${outer ?? 2})`,
  );
  const range = scope.one(
    `=0;${counter}<${bound};${counter}++`,
    `=0;${counter}<${bound};${counter}++`,
    `=0;${counter}<${count + 1};${counter}++`,
    `=0;${counter}<${bound};++${counter}`,
    `=1;${counter}<=${bound};${counter}+=1`,
    `=${count};${counter}--;`,
    `=${count};${counter}>0;${counter}--`,
    `=${count}-1;${counter}>=0;${counter}--`,
    `=-1;${counter}<1;${counter}+=0.5`,
  );
  const label = scope.has("jumps") && scope.random.chance(0.3) ? scope.unique("label") : "";
  if (label) head.jumps.push(`break ${label}`, `continue ${label}`);
  // A step of its own takes the counter past what the test has said of it.
  const skips = range.includes("<") && scope.random.chance(0.15);
  const skip = skips && `if(${condition(head, 1)})${counter}+=2;console.log(${counter});`;
  const rest = scope.random.chance(0.2) && head.affords(ROUNDS * 2) ? counted(head) : block(head);
  const body = skip ? `{${skip}${rest}}` : rest;
  if (keyword !== "let") scope.declare(counter, "number", false);
  return `${label && `${label}:`}for(${keyword} ${counter}${range})${body}`;
}

function whileLoop(scope: Scope): string {
  const [head, counter] = loopScope(scope, "number", scope.unique("k"));
  const test = scope.one(`${counter}++<3`, `++${counter}<4&&${condition(head, 1)}`);
  const forms = [
    () => `while(${test})${block(head)}`,
    () => `do${block(head)}while(${test});`,
    () => `while(true){if(++${counter}>3)break;${block(head)}}`,
  ];
  scope.declare(counter, "number", false);
  return `let ${counter}=0;${scope.one(...forms)()}`;
}

function forOf(scope: Scope): string {
  const [head, item] = loopScope(scope, "number", scope.unique("item"));
  const list = expression(scope, "list", 1);
  return `for(${scope.one("const", "let")} ${item} of ${list})${block(head)}`;
}

function forIn(scope: Scope): string {
  const [head, key] = loopScope(scope, "string", scope.unique("key"));
  return `for(const ${key} in ${expression(scope, scope.one("point", "list"), 1)})${block(head)}`;
}

function forEach(scope: Scope): string {
  const list = expression(scope, "list", 1);
  const inner = scope.callback("any", ROUNDS);
  const parameters = scope.some(0, 2, () => inner.declare(inner.localName(), "number", true));
  return `${list}.forEach((${parameters})=>{\n${statements(inner, 3)}\n});`;
}

/** Each closure has to keep the variables of its own round. */
function closuresOfRounds(scope: Scope): string {
  const closures = scope.unique("closures");
  const [head, counter] = loopScope(scope, "number");
  const inner = head.block();
  const body = statements(inner, 3, () => `${closures}.push(${lambda(inner, [], "number", 2)});`);
  return `const ${closures}=[];for(let ${counter}=0;${counter}<3;${counter}++){\n${body}\n}\nconsole.log(${closures}.map(f=>f()).join());`;
}

/** A demo's list of records, filled by one loop and moved by another. */
function particles(scope: Scope): string {
  const list = scope.unique("particles");
  const [filling, counter] = loopScope(scope, "number");
  const made = `{x:${expression(filling, "number", 2)},y:${expression(filling, "number", 1)},life:${counter}}`;
  const [moving, particle] = loopScope(scope, "point", scope.unique("particle"));
  moving.declare(particle, "number", true, `${particle}.life`);
  const body = block(moving);
  const second = scope.one(
    `for(const ${particle} of ${list})${body}`,
    `for(let index=0;index<${list}.length;index++){const ${particle}=${list}[index];${body}}`,
  );
  return `const ${list}=[];for(let ${counter}=0;${counter}<3;${counter}++)${list}.push(${made});\n${second}\n${list}.forEach(${particle}=>{${logState(moving)}});`;
}

const ifAffordable =
  (write: (scope: Scope) => string) =>
  (scope: Scope): string | false =>
    scope.affords(ROUNDS * 4) && write(scope);

export const LOOPS: Form[] = [
  [7, "always", ifAffordable(counted)],
  [1.5, "always", ifAffordable(whileLoop)],
  [2, "lists", ifAffordable(forOf)],
  [2, "lists", ifAffordable(forEach)],
  [1, "reflection", ifAffordable(forIn)],
  [1.5, "closures", ifAffordable(closuresOfRounds)],
  [1.5, "records", ifAffordable(particles)],
];
