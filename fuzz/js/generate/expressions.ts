import { carried } from "./carriers.ts";
import { passed } from "./passages.ts";
import { type Form, type Scope, THEMES, type Type } from "./scope.ts";

const PLAIN_NUMBERS = [
  "0",
  "1",
  "1",
  "2",
  "2",
  "3",
  "4",
  "5",
  "7",
  "9",
  "10",
  "100",
  "255",
  "0.5",
  "0.1",
  "2.5",
  "(-1)",
  "(-2.5)",
];
const EDGE_NUMBERS = [
  "(-0)",
  "NaN",
  "Infinity",
  "1e21",
  "1e-7",
  "2147483647",
  "2147483648",
  "3e9",
  "1000",
  "0xffffff",
  "(1/3)",
];
const STRINGS = [
  "",
  "a",
  "b",
  "0",
  "1",
  "10",
  " ",
  "x",
  "1,2",
  "red",
  "it's",
  '"',
  "\\",
  "\n",
  "`${",
  "é😀",
  "</script>",
];
const ODDITIES = [
  "undefined",
  "null",
  "[]",
  "[2]",
  "[1,2]",
  "({})",
  '""',
  '"3"',
  "true",
  "false",
  "NaN",
  "(void 0)",
];

/** Every expression that isn't a name, a literal or a call comes in brackets, so they nest in any way. */
export function expression(scope: Scope, type: Type, size = 3): string {
  if (size <= 0) return (scope.random.chance(0.75) && scope.place(type)) || LITERALS[type](scope);
  return scope.write(FORMS[type], operandsOf(scope, type, size));
}

/** Makers of smaller expressions, by type. */
type Operands = Record<Type | "same", () => string> & { type: Type };

function operandsOf(scope: Scope, type: Type, size: number): Operands {
  const of = (wanted: Type) => (): string => expression(scope, wanted, size - 1 - scope.random.below(2));
  return {
    type,
    same: of(type),
    number: of("number"),
    string: of("string"),
    boolean: of("boolean"),
    any: of("any"),
    point: of("point"),
    list: of("list"),
    mapper: of("mapper"),
  };
}

const LITERALS: Record<Type, (scope: Scope) => string> = {
  number: ({ random }) => random.pick(random.chance(0.93) ? PLAIN_NUMBERS : EDGE_NUMBERS),
  string: ({ random }) => JSON.stringify(random.pick(STRINGS)),
  boolean: (scope) => scope.one("true", "false"),
  any: ({ random }) => random.pick(ODDITIES),
  point: (scope) => `({x:${LITERALS.number(scope)},y:${LITERALS.number(scope)}})`,
  list: (scope) =>
    `[${scope.some(1, 8, () => (scope.random.chance(0.9) ? scope.random.below(90) : LITERALS.number(scope)))}]`,
  mapper: (scope) => scope.one("Math.abs", "Math.sin", "(q=>q*2)"),
};

export function call(scope: Scope, gives?: Type): string | undefined {
  const callable = scope.callable(gives);
  return callable?.call(callable.takes.map((type) => expression(scope, type, scope.random.below(3))));
}

/** What an `if` may test: often not a boolean. */
export function condition(scope: Scope, size = 2): string {
  const type = scope.one<Type>(
    "boolean",
    "boolean",
    "boolean",
    "number",
    scope.has("coercion") ? "any" : "number",
  );
  return expression(scope, type, size);
}

/** An expression that changes a variable, or failing that logs. */
export function effect(scope: Scope): string {
  const place = scope.place("number", true);
  if (!place) return `console.log(${expression(scope, "number", 1)})`;
  if (scope.random.chance(0.3)) return scope.one(`${place}++`, `${place}--`, `++${place}`, `--${place}`);
  const operator = scope.one("=", "=", "=", "+=", "+=", "-=", "*=", "/=", "%=", "|=", "^=", "||=", "&&=");
  return `${place} ${operator} ${expression(scope, "number", 2)}`;
}

/** A function of `takes` whose body is one expression. */
export function lambda(scope: Scope, takes: Type[], gives: Type, times = 5): string {
  const inner = scope.callback(gives, times);
  const parameters = takes.map((type) => inner.declare(inner.localName(), type, true));
  const body = expression(inner, gives, inner.depth > 5 ? 0 : 2);
  return scope.random.chance(0.7)
    ? `((${parameters})=>${body})`
    : `(function(${parameters}){return ${body}})`;
}

/** The body of a getter or a `valueOf`: it changes something behind an innocent-looking read. */
export function hiddenEffect(scope: Scope): string {
  const inner = scope.callback("number", 20);
  return `${effect(inner)};return ${expression(inner, "number", 0)}`;
}

/** A demo's table of small whole numbers, with an index that may or may not stay inside it. */
function lookUp(scope: Scope, index: string): string {
  const [factor, range] = [scope.one(1, 1, 5), scope.one(10, 60)];
  const table = scope.some(3, 10, () => scope.random.below(range) * factor);
  return `[${table}][${scope.one(index, `${index}&3`, `Math.floor(Math.random()*${table.length})`)}]`;
}

const COMMON: Form<Operands>[] = [
  [8, "always", (scope, { type }) => expression(scope, type, 0)],
  [7, "always", (scope, { type }) => call(scope, type)],
  [2, "always", (scope, { same }) => `(${condition(scope, 1)}?${same()}:${same()})`],
  [0.7, "always", (scope, { same }) => `(${effect(scope)},${same()})`],
  [0.7, "always", (scope, { same }) => `(${same()}${scope.one("||", "&&", "??")}${same()})`],
  ...THEMES.map((theme): Form<Operands> => [0.7, theme, (scope, { same }) => passed(scope, theme, same())]),
  [0.5, "closures", (scope, { type, number }) => `${lambda(scope, ["number"], type, 1)}(${number()})`],
  [
    0.5,
    "coroutines",
    (scope, { same, type }) => scope.pauses === "await" && type !== "any" && `(await ${same()})`,
  ],
  [
    0.5,
    "dynamic",
    (scope, { type }) => `eval(${JSON.stringify(expression(scope.block({ pauses: undefined }), type, 1))})`,
  ],
];

const NUMBER: Form<Operands>[] = [
  [1, "always", (scope, { number }) => lookUp(scope, number())],
  [1.5, "always", (scope) => `Math.floor(Math.random()*${scope.one(2, 3, 5, 100)})`],
  [
    16,
    "always",
    (scope, { number }) => `(${number()} ${scope.one("+", "+", "-", "-", "*", "*", "/", "%")} ${number()})`,
  ],
  [
    2,
    "always",
    (scope, { number }) =>
      `(${number()} ${scope.one("|", "&", "^", "<<", ">>", ">>>", "**")} ${scope.one("0", "1", "2", number())})`,
  ],
  [
    1,
    "always",
    (scope, { number }) => scope.one(`(${number()}/4|0)`, `Math.floor(${number()}/2)`, `(${number()}%8)`),
  ],
  [1.5, "always", (scope, { number }) => `(${scope.one("-", "-", "~", "+", "~~")}${number()})`],
  [
    3,
    "always",
    (scope, { number }) => `Math.${scope.one("floor", "floor", "round", "trunc", "ceil")}(${number()})`,
  ],
  [3, "always", (scope, { number }) => `Math.${scope.one("sin", "cos", "abs", "sqrt", "sign")}(${number()})`],
  [
    2,
    "always",
    (scope, { number }) =>
      `Math.${scope.one("min", "max", "pow", "hypot", "atan2")}(${number()},${number()})`,
  ],
  [
    2,
    "always",
    (scope) => scope.one("Math.random()", "Math.PI", `Math.floor(Math.random()*${LITERALS.number(scope)})`),
  ],
  [2, "always", (scope) => scope.place("number", true) && `(${effect(scope)})`],
  [
    1,
    "always",
    (scope, { boolean, number }) =>
      scope.one(`(${boolean()}?1:0)`, `(${boolean()}?${number()}:0)`, `(+${boolean()})`, `(${boolean()}*1)`),
  ],
  [
    3,
    "coercion",
    (scope, { any, number }) => `(${any()} ${scope.one("*", "-", "|", "/")} ${scope.one(number, any)()})`,
  ],
  [
    1,
    "coercion",
    (scope, { any }) => `${scope.one("Number", "Math.floor", "Math.abs", "parseInt")}(${any()})`,
  ],
  [2, "strings", (scope, { string }) => string() + scope.one(".length", ".charCodeAt(0)", '.indexOf("1")')],
  [3, "records", (scope, { point }) => `${point()}${scope.one(".x", ".y", '["x"]', "?.y")}`],
  [1, "reflection", (scope, { point }) => `${point()}[${condition(scope, 1)}?"x":"y"]`],
  [
    4,
    "lists",
    (scope, { list, number }) =>
      list() + scope.one(".length", "[0]", `[${scope.place("number") ?? 1}]`, `[${number()}&1]`),
  ],
  [1, "lists", (scope, { list }) => `${list()}.reduce(${lambda(scope, ["number", "number"], "number")},0)`],
  [0.5, "patterns", (_, { list }) => `Math.max(...${list()})`],
  [3, "closures", (scope, { mapper, number }) => scope.affords(20) && `${mapper()}(${number()})`],
  [2, "coroutines", (scope, { number }) => scope.pauses === "yield" && `((yield ${number()})??1)`],
];

const BOOLEAN: Form<Operands>[] = [
  [
    8,
    "always",
    (scope, { number }) =>
      `(${number()} ${scope.one(">", "===", "!==", ">=", "<=")} ${scope.one(0, 0, 1, 2)})`,
  ],
  [
    20,
    "always",
    (scope, { number }) =>
      `(${number()} ${scope.one("<", "<", ">", "<=", ">=", "===", "!==", "==")} ${number()})`,
  ],
  [3, "always", (scope) => `(${scope.one("!", "!", "!!")}${condition(scope, 1)})`],
  [
    4,
    "always",
    (scope, { boolean }) => `(${boolean()} ${scope.one("&&", "||", "&&", "||", "===", "!==")} ${boolean()})`,
  ],
  [
    6,
    "coercion",
    (scope, { any }) => `(${any()} ${scope.one("===", "!==", "==", "!=", "<", ">=")} ${any()})`,
  ],
  [
    2,
    "coercion",
    (scope, { any }) => `(typeof ${any()} === "${scope.one("number", "undefined", "object", "boolean")}")`,
  ],
  [3, "strings", (scope, { string }) => `(${string()} ${scope.one("===", "<", "!==")} ${string()})`],
  [1, "strings", (_, { string }) => `/^[a1/]/.test(${string()})`],
  [1, "records", (_, { point }) => `(${point()}===${point()})`],
  [1, "reflection", (scope, { point }) => `("${scope.one("x", "z")}" in ${point()})`],
  [
    1,
    "lists",
    (scope, { list }) => `${list()}.${scope.one("some", "every")}(${lambda(scope, ["number"], "boolean")})`,
  ],
];

const STRING: Form<Operands>[] = [
  [
    6,
    "always",
    (scope, { string, number }) =>
      scope.one(`(${string()}+${number()})`, `(${number()}+${LITERALS.string(scope)})`),
  ],
  [
    4,
    "always",
    (scope, { number, boolean }) =>
      `\`${scope.one("", "rgb(")}\${${number()}},\${${scope.one(number, boolean)()}})\``,
  ],
  [
    2,
    "always",
    (scope, { string, number }) => `(${number()}+${number()}+${string()}${scope.one("", "+1+2")})`,
  ],
  [
    2,
    "always",
    (scope, { number }) =>
      scope.one(`String(${number()})`, `(${number()}).toFixed(1)`, `(${number()}).toString()`),
  ],
  [
    2,
    "always",
    (scope, { string }) =>
      string() + scope.one(".slice(1)", ".toUpperCase()", '.split("").join("-")', '.split(",").join()'),
  ],
  [
    4,
    "coercion",
    (scope, { any }) =>
      scope.one(`(typeof ${any()})`, `(""+${any()})`, `\`\${${any()}}\``, `String(${any()})`),
  ],
  [
    2,
    "lists",
    (scope, { list }) => scope.one(`${list()}.join(${scope.one("", '","', '""')})`, `("("+${list()})`),
  ],
  [
    3,
    "reflection",
    (scope, { point }) => scope.one(`JSON.stringify(${point()})`, `Object.keys(${point()}).join()`),
  ],
];

const ANY: Form<Operands>[] = [
  [14, "always", (scope, of) => scope.one(of.number, of.number, of.string, of.boolean)()],
  [3, "always", (scope, { any, number }) => scope.one(`(${any()}+${number()})`, `(${number()}+${any()})`)],
  [2, "always", (scope, { any }) => `(${condition(scope, 1)}${scope.one("&&", "||")}${any()})`],
  [1, "always", (scope, { any }) => `((${any()})?.${scope.one("length", "x")})`],
  [1, "lists", (scope, { list }) => list() + scope.one("", "[9]", ".pop()")],
  [3, "coercion", (scope) => `({${scope.one("valueOf", "toString")}(){${hiddenEffect(scope)}}})`],
];

const POINT: Form<Operands>[] = [
  [
    14,
    "always",
    (scope, { number }) => scope.one(`({x:${number()},y:${number()}})`, `({y:${number()},x:${number()}})`),
  ],
  [2, "patterns", (_, { point, number }) => `({...${point()},y:${number()}})`],
  [1, "reflection", (_, { point }) => `Object.assign({},${point()})`],
  [8, "collections", (scope, { point }) => carried(scope, point())],
];

const LIST: Form<Operands>[] = [
  [8, "always", (scope, { number }) => `[${scope.some(0, 4, number)}]`],
  [
    4,
    "always",
    (scope, { list }) =>
      `${list()}.map(${lambda(
        scope,
        scope.some(0, 2, () => "number"),
        "number",
      )})`,
  ],
  [1, "always", (scope, { list }) => `${list()}.filter(${lambda(scope, ["number"], "boolean")})`],
  [
    1,
    "always",
    (scope, { number }) => scope.one(`Array(3).fill(${number()})`, `new Array(2).fill(${number()})`),
  ],
  [1, "always", (scope) => `Array.from({length:3},(_0,_1)=>${lambda(scope, ["number"], "number")}(_1))`],
  [1, "closures", (scope, { list, mapper }) => scope.affords(100) && `${list()}.map(${mapper()})`],
  [2, "patterns", (_, { list, number }) => `[${number()},...${list()}].slice(0,5)`],
];

const FORMS: Record<Type, Form<Operands>[]> = {
  number: [...COMMON, ...NUMBER],
  boolean: [...COMMON, ...BOOLEAN],
  string: [...COMMON, ...STRING],
  any: [...COMMON, ...ANY],
  point: [...COMMON, ...POINT],
  list: [...COMMON, ...LIST],
  mapper: [...COMMON, [15, "always", (scope) => lambda(scope, ["number"], "number", 20)]],
};
