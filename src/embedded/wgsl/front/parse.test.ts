import { expect, test } from "vitest";
import { InputError } from "../../../text/input-error.ts";
import { rewriteNamesOf } from "../../shader/dialect.ts";
import { ShaderSubject } from "../../shader/subject.ts";
import { WGSL } from "../dialect.ts";
import { inFile, parseModule } from "./parse.ts";
import { tokenise } from "./tokens.ts";

/** With no rewrite, and the author's names. */
function printed(text: string): string {
  const disable = rewriteNamesOf(WGSL).filter((name) => name !== "wgsl-literals");
  return new ShaderSubject([{ label: "", shader: parseModule(text) }], { renamable: [], disable }).print();
}

const START = "fn f(x:f32,n:u32,v:vec3f){";

test.each([
  ["array<vec2<f32>,3>", "<<>>"],
  ["a<b>(c)", "<>"],
  ["f(a<b, c>d)", "<>"],
  ["var a:array<i32,1<<2>=b", "<>"],
  ["a<b||c>d", ""],
  ["(a<b)>c", ""],
  ["a<b;c>d", ""],
  ["a<=b>c", ""],
  ["1<b>c", ""],
  ["array<i32,select(1,2,a>b)>", "<>"],
])("finds the template lists of %s", (text, brackets) => {
  const found = tokenise(text).filter(({ kind }) => kind === "open" || kind === "close");
  expect(found.map((token) => token.text).join("")).toBe(brackets);
});

test.each([
  ["let a: f32 = 2; let b: u32 = 2; let c: i32 = 2i;", "var a=2.;var b=2u;var c=2;"],
  ["let a = x * 2.0f + 7 / 2; let b = n + 2u;", "var a=x*2+3;var b=n+2;"],
  ["let a = x * (1.0 / 3.0); let b = x * (1.0f / 3.0);", "var a=x*(1./3);var b=x*(1f/3);"],
  [
    "let a = select(0u, 1, x > 1); let b = select(0.0, 1.0, x > 1); let c = 1u << n;",
    "var a=select(0u,1,x>1);var b=select(0.,1,x>1);var c=1u<<n;",
  ],
  ["let a = 0x1.8p1 + x; let b = 0xffu; let c = x * 1000000.0;", "var a=3+x;var b=255u;var c=x*1e6;"],
  [
    "let a = ~1u & n; let b = (n & 1) + (n >> 2); let c = n < (n >> 1);",
    "var a=~1u&n;var b=(n&1)+(n>>2);var c=n<(n>>1);",
  ],
  ["let a = vec2((x < v.x), x > 1); let b = x--x;", "var a=vec2((x<v.x),x>1);var b=x- -x;"],
  ["let a = array<vec2<u32>, 2>(vec2(1, 2), vec2(3))[n];", "var a=array(vec2u(1,2),vec2u(3))[n];"],
  ["var a = v; var i = n; let p = &a; (*p)[i] = 1; /* a /* b */ c */", "var a=v;var i=n;a[i]=1;"],
  [
    "var a: array<f32, 2>; var i = n; let p = &a[i]; i++; *p = 1;",
    "var a:array<f32,2>;var i=n;var p=i;i++;a[p]=1;",
  ],
  [
    "var i = 0; loop { if x > 1 { continue; } continuing { i++; break if i > 3; } }",
    "var i=0;for(;;){if x>1{i++;if i>3{break;}continue;}i++;if i>3{break;}}",
  ],
  [
    "switch n { case 1, 2: { break; } case 3, default, { return; } }",
    "switch n{case 1,2{}case 3,default{return;}}",
  ],
])("keeps the types of %s", (body, expected) => {
  expect(printed(`${START}${body}}`)).toBe(`${START}${expected}}`);
});

test("declarations may come in any order, and defaults go", () => {
  const text = `requires pointer_composite_access; enable f16;
    @compute @workgroup_size(N, 1, 1) @diagnostic(off, derivative_uniformity) fn main() { _ = &data; let h = 2h * half(); }
    @group(0) @binding(N - 4) var<storage, read> data: Data; alias Data = array<Word>; alias Word = u32;
    @must_use fn half() -> f16 { return 0.5; } const N = 4; const_assert N > 1;`;
  expect(printed(text)).toBe(
    "enable f16;diagnostic(off,derivative_uniformity);@group(0)@binding(0)var<storage>data:array<u32>;" +
      "fn half()->f16{return.5;}@compute@workgroup_size(4)fn main(){_=&data;var h=2*half();}",
  );
});

test.each([
  ["let a = x + n;", "`+` can't take f32 and u32", 11],
  ["let a = y;", "`y` is not declared", 9],
  ["let a = 1; a = 2;", "Expected a `var`", 12],
  ["let a: u32 = -1;", "-1 doesn't fit in u32", 14],
  ["let a = n & 1 | 2;", "Expected `;`, but found `|`", 15],
  ["let a = vec2(x < v.x, x > 1);", "put the comparison in brackets", 16],
  ["let a = v.w;", "vec3f has no `w`", 11],
  ["let a = v[3];", "out of bounds", 11],
  ["let a = cross(v, v.xy);", "Expected vec3f, but this is vec2f", 20],
  ["let set = 1;", "`set` is reserved", 5],
  ["const a = x;", "has to be a constant", 11],
  ["f(x, n, v);", "depends on itself", 1],
  ["break;", "outside a loop", 1],
  ["/* a /* b */", "never closed", 1],
  [`let a = ${"(".repeat(5000)}1${")".repeat(5000)};`, "nested more than 256", 263],
  [`let a = x${"+x".repeat(5000)};`, "nested more than 256", 520],
])("locates fault %#", (body, message, column) => {
  const read = (): unknown => inFile({ path: "a.wgsl", text: `${START}\n${body}\n}` }, parseModule);
  expect(read).toThrow(InputError);
  expect(read).toThrow(message);
  expect(read).toThrow(expect.objectContaining({ position: expect.objectContaining({ line: 2, column }) }));
});
