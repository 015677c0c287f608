import { describe, expect, test } from "vitest";
import { InputError } from "../../../text/input-error.ts";
import { FlatText } from "./flat-text.ts";
import { parseShader } from "./parse.ts";
import { type Includer, preprocess } from "./preprocess.ts";

function includer(files: Record<string, string>): Includer {
  return (name) => (name in files ? { name, text: files[name] } : undefined);
}

function expanded(text: string, files: Record<string, string> = {}): string {
  const { tokens } = preprocess({ name: "main.glsl", text }, 100, new FlatText(), includer(files));
  return tokens.map((token) => token.text).join(" ");
}

function faultOf(text: string, files: Record<string, string> = {}): string {
  try {
    parseShader({ name: "main.glsl", text }, { include: includer(files) });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { file, line, column } = error.position ?? {};
    return `${file}:${line}:${column}: ${error.message}`;
  }
  return "no fault";
}

describe("the preprocessor", () => {
  test.each([
    ["keeps signs apart", "#define N -1.\n2.-N", "2. - - 1."],
    ["takes arguments across lines", "#define F(a,b) b a\nF((1,2),\n3)", "3 ( 1 , 2 )"],
    ["leaves a function-like macro without arguments", "#define F(a) a\nF + F(1)", "F + 1"],
    ["tells a space before the bracket", "#define F (a)\nF(1)", "( a ) ( 1 )"],
    ["stops at a macro's own name", "#define a b a\n#define b a\n#define F(x) x\nF(a)", "a a"],
    ["finds arguments after an expansion", "#define F(a) a a\n#define G F\nG(1)", "1 1"],
    ["expands a macro in its own argument", "#define F(a) [a]\nF(F(1))", "[ [ 1 ] ]"],
    ["joins continued lines", "#define F 1 \\\r\n 2\nF // three \\\n 4", "1 2"],
    [
      "follows conditions",
      "#define A 2\n#if A*2==3\n1\n#elif defined(A)&&!defined B||C\n2\n#else\n3\n#endif",
      "2",
    ],
    [
      "skips anything in a dead group",
      "#if 0\n#what 'é\n#if (\n#endif\n#error no\n#endif\n__VERSION__ __LINE__",
      "100 7",
    ],
    ["follows a condition among arguments", "#define F(a) [a]\nF(1\n#ifdef F\n2\n#endif\n)", "[ 1 2 ]"],
    ["counts lines anew", "__LINE__\n#line 20 3\n__LINE__ __FILE__", "1 20 3"],
    ["forgets", "#define A 1\nA\n#undef A\nA\n#ifdef GL_ES\nes\n#endif", "1 A es"],
  ])("%s", (_, text, tokens) => {
    expect(expanded(text)).toBe(tokens);
  });

  test("includes a file once if it has a guard or asks for that", () => {
    const files = { a: '#ifndef A\n#define A\n#include "b"\na\n#endif', b: '#pragma once\n#include "a"\nb' };
    expect(expanded('#include "a"\n#include <b>\n#include "a"\nend', files)).toBe("b a end");
  });

  test("writes out a text that a browser can take", () => {
    const text = '\n  // first\n#version 300 es\n#include "a"\nvoid main(){}';
    const { flat } = parseShader({ name: "main.glsl", text }, { include: includer({ a: "int a;" }) });
    expect(flat.text).toBe("#version 300 es\nint a;\n\nvoid main(){}");
    expect(flat.locate(flat.text.indexOf("a;"))).toMatchObject({ file: "a", line: 1, column: 5 });
    expect(flat.locate(flat.text.indexOf("main"))).toMatchObject({ file: "main.glsl", line: 5, column: 6 });
  });
});

describe("a fault has its place", () => {
  const old = (code: string): string => `precision highp float;uniform float u;\nvoid main(){\n${code}\n}`;
  const modern = (code: string): string =>
    `#version 300 es\nprecision highp float;struct S{int a;};void f(){}void main(){\n${code}\n}`;

  test.each([
    [old("float a = 1;"), "3:11: The value of `a` has to be float, not int."],
    [old("float a = 1. + 2;"), "3:14: `+` can't take float and int."],
    [old("vec2 a = b;"), "3:10: `b` is not declared."],
    [old("vec2 a; a.z = 1.;"), "3:11: vec2 has no `.z`."],
    [old("u = 1.;"), "3:3: `u` is read-only."],
    [old("sin(1);"), "3:1: There is no `sin(int)`."],
    [old("vec3(1., 2.);"), "3:1: Can't make vec3 from (float, float)."],
    [old("float a\nfloat b;"), "4:1: Expected `;`, but found `float`."],
    [old("/* open"), "3:1: This comment is never closed."],
    [old("int a = 5 % 2;"), "3:11: The operator `%` needs GLSL ES 3.00"],
    [old("tanh(u);"), "3:1: `tanh(float)` needs GLSL ES 3.00"],
    [old("uint a;"), "3:1: The type `uint` needs GLSL ES 3.00"],
    [old("while (u < 1.) {}"), "3:1: A `while` loop needs GLSL ES 3.00"],
    [old("for (float i = 0.; i < u; i++) {}"), "3:22: A loop whose condition doesn't compare its counter"],
    [old("vec4 a; a[int(u)];"), "3:11: An index that isn't made of constants and loop counters needs"],
    [old("fwidth(u);"), "3:1: Without the extension GL_OES_standard_derivatives"],
    [modern("S a, b; true ? a : b;"), "3:14: WebGL doesn't allow `?:` on S."],
    [modern("f(), f();"), "3:4: WebGL 2 doesn't allow `,` on void."],
    [modern("int a[2]; a[2];"), "3:13: The index 2 is outside int[2]."],
    [modern("main();"), "3:1: `main` calls itself"],
    ["void main(){ float a; }", "1:20: float has no precision yet"],
    [
      `struct A{struct{struct{struct{struct{int a;}a;}a;}a;}a;};`,
      "1:56: WebGL allows structs to nest only 4 deep.",
    ],
    [
      Array.from({ length: 4000 }, (_, index) => `int a${index};\n`).join(""),
      "3001:5: A shader may declare at most",
    ],
    ["int a;", "1:6: The shader has no `void main()`."],
    ["#version 330\n", "1:2: WebGL has `#version 100` and `#version 300 es`, not `330`."],
    ["#if 1\n", "1:2: This `#if` has no `#endif`."],
    [
      "\n#ifdef GL_OES_standard_derivatives\nint a;\n#endif",
      "2:8: Whether `GL_OES_standard_derivatives` is defined",
    ],
    [old(`${"(".repeat(100_000)}`), "3:256: This is nested more than 256 deep."],
    [old(`u${"+u".repeat(100_000)};`), "3:512: This expression is more than 256 operations deep"],
  ])("%#", (text, fault) => {
    expect(faultOf(text)).toContain(`main.glsl:${fault}`);
  });

  test("inside an include, and after one", () => {
    const files = { "a.glsl": "int a;\n int b = 1.;", "b.glsl": "int a;\n\n\n" };
    expect(faultOf('#include "a.glsl"', files)).toContain("a.glsl:2:10:");
    expect(faultOf('#include "b.glsl"\nint a;', files)).toContain("main.glsl:2:5: `a` is already declared");
    expect(faultOf('\n#include "c.glsl"')).toBe('main.glsl:2:10: Can\'t find "c.glsl" to include.');
  });

  test("for an include cycle", () => {
    const fault = faultOf('#include "a"', { a: '#include "b"', b: '\n#include "a"' });
    expect(fault).toBe("b:2:10: These files include each other: a -> b -> a.");
  });

  test("for macros and includes that run away", () => {
    const doubling = Array.from(
      { length: 40 },
      (_, level) => `#define m${level + 1} m${level} m${level}\n`,
    ).join("");
    expect(faultOf(`${doubling}int a = m40;`)).toContain("main.glsl:41:9: The macro `m40` runs away");
    expect(faultOf(`#define m0\n${doubling}m40`)).toContain("main.glsl:42:1: The macro `m40` runs away");
    expect(faultOf(`#define F(a) a a a\n${"F(".repeat(30)}1${")".repeat(30)}`)).toContain(
      "main.glsl:2:1: The macro `F` runs away",
    );
    const files = Object.fromEntries(
      Array.from({ length: 40 }, (_, level) => [level, `#include "${level + 1}"\n`.repeat(2)]),
    );
    expect(faultOf('#include "0"', { ...files, 40: "" })).toContain("Includes make this longer");
  });
});
