// The themes are written as patterns: code in which `$$` is a name, `@` a number, `~~~` an effect and `#` a key.
import { condition, effect, expression } from "./expressions.ts";
import type { Scope } from "./scope.ts";

/** A key that is known in whole, as one of a few, in part, or not at all. */
function key(scope: Scope): string {
  const bit = `(${expression(scope, "number", 0)}&1)`;
  return scope.one(
    '"speed"',
    '"life"',
    '"slot0"',
    `(${condition(scope, 1)}?"speed":"life")`,
    `["life","slot1"][${bit}]`,
    '("sp"+"eed")',
    `("slot"+${bit})`,
    `\`slot\${${bit}}\``,
    `"speed life".split(" ")[${bit}]`,
    '"LIFE".toLowerCase()',
    bit,
  );
}

/** Picks a pattern and fills it in. Its holes may be inside functions, so what goes there doesn't pause. */
export function fill(scope: Scope, name: string, ...patterns: string[]): string {
  const inner = scope.callback("number", 4);
  return scope.one(...patterns).replace(/\$\$|@|~~~|#/g, (hole) => {
    if (hole === "$$") return name;
    if (hole === "@") return expression(inner, "number", inner.one(0, 0, 1));
    return hole === "#" ? key(inner) : `(${effect(inner)})`;
  });
}

/**
 * Logs some uses of a variable, and leaves one for later code to call. Each is an expression that gives a primitive
 * and doesn't throw.
 */
export function exercise(scope: Scope, name: string, uses: string[]): string {
  const lines = scope.some(2, 4, () => `console.log(${fill(scope, name, ...uses)});`);
  const helper = scope.unique("use");
  lines.push(`const ${helper}=()=>${fill(scope, name, ...uses)};`);
  scope.callables.push({ root: helper, call: () => `${helper}()`, takes: [], gives: "any", cost: 20 });
  return lines.join("\n");
}

/** Declares a variable by one of the patterns, and uses it. */
export function specimen(scope: Scope, stem: string, makers: string[], uses: string[]): string {
  const name = scope.unique(stem);
  return `const ${name}=${fill(scope, name, ...makers)};\n${exercise(scope, name, uses)}`;
}
