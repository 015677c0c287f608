import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as make from "../syntax/make.ts";
import { parse } from "../syntax/parse.ts";
import { resolve } from "../syntax/resolve.ts";
import { type Expression, type FunctionNode, isLogical } from "../syntax/tree.ts";
import { rewriteExpressions } from "../syntax/walk.ts";
import { print, printWithOrigins } from "./index.ts";
import { numberSpellings, QUOTES, quoteText } from "./literals.ts";

const SEED = { seed: 1024, numRuns: 1500 };

function treeOf(code: string): FunctionNode {
  const { root } = parse(code, "script");
  resolve(root, "script");
  return root;
}

const minify = (code: string): string => print(treeOf(code));
const evaluate = (code: string): unknown => new Function(`return ${code}`)();

/** The operands of a run of one logical operator, however it is bracketed. */
function operandsOf(node: Expression, operator: string): Expression[] {
  if (node.type !== "Logical" || node.operator !== operator) return [node];
  return [...operandsOf(node.left, operator), ...operandsOf(node.right, operator)];
}

/** One form for each expression that the printer may write in another on purpose. */
function normalised(node: Expression): Expression | undefined {
  const number = (value: number): Expression => make.literal(value, 0);
  if (node.type === "Literal" && typeof node.value === "boolean")
    return make.unary("!", number(Number(!node.value)));
  if (node.type === "Literal" && node.value === undefined) return make.unary("void", number(0));
  if (node.type === "Literal" && node.value === Infinity) return make.binary("/", number(1), number(0), 0);
  if (node.type === "Sequence") return make.sequence(node.items);
  if (node.type === "Logical") {
    return operandsOf(node, node.operator).reduce((left, right) =>
      make.logical(node.operator, left, right, 0),
    );
  }
  if (node.type !== "Assign" || node.target.type !== "Store" || !node.operator || isLogical(node.operator))
    return undefined;
  return make.assign(
    node.target,
    make.binary(node.operator, make.name(node.target.binding, 0), node.value, 0),
  );
}

/** The tree, less positions and the few differences that the printer makes on purpose. */
function shapeOf(code: string): string {
  const root = treeOf(code);
  rewriteExpressions(root, normalised);
  return JSON.stringify(root, (key, given) => {
    let value = given;
    if (key === "at" || key === "direct") return undefined;
    if (key === "body" && value[0]?.type === "Block" && value.length === 1) value = value[0].body;
    if (key === "label") return value && true;
    if (key === "key" && value.type === "Literal") return String(value.value);
    if (key === "body" && Array.isArray(value)) {
      return value
        .flatMap((item) =>
          item.type === "Expression" && item.value.type === "Sequence"
            ? item.value.items.map((inner: Expression) => ({ type: "Expression", value: inner }))
            : [item],
        )
        .filter((item) => !(item.type === "Expression" && typeof item.value.value === "string"));
    }
    if (typeof value === "object" && value && !Array.isArray(value))
      return Object.fromEntries(
        Object.entries(value).sort(([first], [second]) => first.localeCompare(second)),
      );
    return typeof value === "bigint" ? `${value}n` : value;
  });
}

test("every script of test262's parser tests reads back as the same tree", () => {
  const folder = join(
    dirname(createRequire(import.meta.url).resolve("test262-parser-tests/package.json")),
    "pass",
  );
  const scripts = readdirSync(folder)
    .filter((name) => !name.includes(".module."))
    .map((name) => readFileSync(join(folder, name), "utf8"));
  expect(scripts.length).toBeGreaterThan(1800);

  expect(scripts.filter((code) => shapeOf(minify(code)) !== shapeOf(code))).toEqual([]);
});

const BINARY = "+ - * / % ** | & ^ << >> >>> < > <= == !== in instanceof && || ?? ,".split(" ");
const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const inner = tie("expression").map((text) => `(${text})`);
  const fill = (...shapes: string[]): fc.Arbitrary<string> =>
    fc
      .tuple(fc.constantFrom(...shapes), inner, inner, inner)
      .map(([shape, ...parts]) => shape.replace(/#(\d)/g, (_, index) => parts[index]));
  return {
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(
        "x",
        "y",
        "1",
        "1.5",
        "1e21",
        "2n",
        "'s'",
        "/script/",
        "/r/g",
        "{}",
        "[,]",
        "this",
        "x++",
        "--y",
        "function(){}",
        "class{}",
        "let",
        "async",
      ),
      fill(...BINARY.map((operator) => `#0 ${operator} #1`)),
      fill(
        "-#0",
        "+#0",
        "!#0",
        "typeof #0",
        "#0?#1:#2",
        "x=#0",
        "({x}=#0)",
        "[x=#0,...y]=#1",
        "x=>#0",
        "async x=>await #0",
        "[...#0]",
        "{[#0]:#1}",
      ),
      fill(
        "#0.p",
        "#0[#1]",
        "#0?.p",
        "#0?.p.q",
        "#0?.(#1)",
        "#0(#1)",
        "new #0",
        "new #0(#1)",
        "#0`a${#1}`",
        "`${#0}`",
        "(0,#0.p)()",
        "function*(){yield #0}",
      ),
    ),
  };
});

test("random expressions read back as the same tree, wherever they stand", () => {
  const places = fc.constantFrom(
    "(@);",
    "for((@);;);",
    "for(var v=(@);;);",
    "for(x of(@));",
    "if(x)if(y)(@);else;else(@)",
    "if(x){if(y)(@)}else(@)",
    "with(@)l:(@)",
  );
  fc.assert(
    fc.property(expression, places, (text, place) => {
      const code = place.replaceAll("@", () => text);
      const printed = minify(code);
      expect(shapeOf(printed)).toBe(shapeOf(code));
      expect(printed).not.toMatch(/<\/script|<!--/i);
    }),
    SEED,
  );
});

test("any string reads back, and can be pasted into a page", () => {
  const pieces = fc.oneof(
    fc.constantFrom(
      "</ScRiPt",
      "<!--",
      "${",
      "\0",
      "1",
      "\r",
      "\n",
      "\\",
      ...QUOTES,
      "\ud800",
      "\udc00",
      "😀",
    ),
    fc.string({ unit: "binary", maxLength: 2 }),
  );
  fc.assert(
    fc.property(fc.array(pieces), fc.constantFrom(...QUOTES), (parts, quote) => {
      const written = quoteText(parts.join(""), quote, true);
      expect(evaluate(written)).toBe(parts.join(""));
      expect(written.isWellFormed() && !/<\/script|<!--|[\0\r]/i.test(written)).toBe(true);
    }),
    SEED,
  );
});

test("every spelling of a number reads back", () => {
  fc.assert(
    fc.property(
      fc.oneof(fc.double({ min: 0, max: Number.MAX_VALUE, noNaN: true }), fc.maxSafeNat()),
      (value) => {
        for (const spelling of numberSpellings(value)) expect(evaluate(spelling)).toBe(value);
      },
    ),
    SEED,
  );
});

test.each([
  ["a + ++b; a - -b; a++ + b", "a+ ++b;a- -b;a+++b"],
  ["0 < /script>/; 0 < !--z", "0< /script>/;0<! --z"],
  ["(1).toFixed(); 1.5.toFixed(); 1000.0.toFixed()", "1..toFixed();1.5.toFixed();1e3.toFixed()"],
  ["var a = 1; var b = 2; while (a) { a--; b++ }", "var a=1,b=2;for(;a;)a--,b++"],
  ["x = { 'a': a, 'b c': 1, '2': 3, ['__proto__']: 4 }", 'x={a,"b c":1,2:3,["__proto__"]:4}'],
])("prints %s with nothing to spare", (code, expected) => {
  expect(minify(code)).toBe(expected);
});

test("each character knows where in the source it came from", () => {
  const code = "alpha( 'text' ,\n  beta.gamma )";
  const { text, origins } = printWithOrigins(treeOf(code));
  expect(origins.length).toBe(text.length);
  for (const word of ["alpha", "beta", "gamma"])
    expect(origins[text.indexOf(word) + 1]).toBe(code.indexOf(word));
});
