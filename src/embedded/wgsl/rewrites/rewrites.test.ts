import { expect, test } from "vitest";
import type { Decisions } from "../../../search/contract.ts";
import { rewriteNamesOf } from "../../shader/dialect.ts";
import { ShaderSubject } from "../../shader/subject.ts";
import { WGSL } from "../dialect.ts";
import { parseModule } from "../front/parse.ts";
import { minifyModule } from "../minify.ts";

/** With the author's names, and operands where they stand. */
function rewritten(text: string, only?: string, decisions: Decisions = {}): string {
  const isOff = (name: string): boolean =>
    /names|operand-order/.test(name) ||
    (only !== undefined && ![only, "literals"].includes(name.slice("wgsl-".length)));
  const disable = rewriteNamesOf(WGSL).filter(isOff);
  return new ShaderSubject(
    [{ label: "", shader: parseModule(text) }],
    { renamable: [], disable },
    decisions,
  ).print();
}

const OUT = "@group(0)@binding(0)var<storage,read_write>o:array<f32>;";
const main = (body: string): string =>
  `@compute@workgroup_size(1)fn m(@builtin(local_invocation_index)n:u32){${body}}`;
const uniform = (fields: string, type = "S"): string =>
  `struct S{${fields}}@group(0)@binding(1)var<uniform>u:${type};`;

test.each([
  ["switches", "switch n{case 1,2{o[0]=1;}default{o[1]=1;}}", "if n==1||n==2{o[0]=1;}else{o[1]=1;}"],
  ["switches", "switch n{default{if n>1{break;}o[1]=1;}}", undefined],
  ["jumps", "if n>1{return;}o[0]=1;", "if n<=1{o[0]=1;}"],
  [
    "jumps",
    "for(var i=0;i<2;i++){if n>1{break;}if n>2{continue;}o[i]=1;}",
    "for(var i=0;i<2&&n<=1;i++){if n<=2{o[i]=1;}}",
  ],
  ["jumps", "for(var i=0;i<2;i++){if n>1{return;}o[i]=1;}", undefined],
  ["localise", "var a=0.;if n>1{a=o[1];o[0]=a;}", "if n>1{var a=o[1];o[0]=a;}"],
  ["localise", "var a=0.;for(var i=0;i<2;i++){o[i]=a;a=o[3];}", undefined],
  ["branches", "if n>1{o[0]=1;}else{o[0]=2;}", "o[0]=select(2.,1,n>1);"],
  ["identities", "o[0-n]=(mat2x2f(o[0],0,0,1)*-1)[0].x;", undefined],
  ["inline-variables", "var a=0u;o[n/a]=1;", undefined],
  ["inline-variables", "var a=40u;o[n>>a]=1;", undefined],
  ["inline-variables", "var a=1.;o[n]=smoothstep(1,a,o[0]);", undefined],
  ["inline-variables", "var a=o[0];storageBarrier();o[1]=a;", undefined],
  ["float-counters", "for(var i=0;i<9;i++){o[n]+=f32(i);}", "for(var i=0.;i<9;i+=1){o[n]+=f32(i);}"],
])("%s on %s", (name, body, expected) => {
  expect(rewritten(OUT + main(body), name)).toBe(OUT + main(expected ?? body));
});

test.each([
  [
    "at the end, and in padding",
    "a:vec3f,b:f32,c:vec4f,d:f32",
    "S",
    "u.a.x+u.c.x",
    uniform("a:vec3f,c:vec4f"),
  ],
  ["not before one that would move", "a:f32,b:f32,c:f32", "S", "u.a+u.c", uniform("a:f32,b:f32,c:f32")],
  [
    "not where an array's stride would change",
    "a:vec4f,b:vec4f",
    "array<S,2>",
    "u[1].a.x",
    uniform("a:vec4f,b:vec4f", "array<S,2>"),
  ],
  ["with the struct, if one is left", "a:f32,b:f32", "S", "u.a", "@group(0)@binding(1)var<uniform>u:f32;"],
])("unused fields go %s", (_, fields, type, value, expected) => {
  expect(rewritten(uniform(fields, type) + OUT + main(`o[n]=${value};`))).toContain(expected);
});

test("a struct that is stored keeps the fields that only the script reads", () => {
  const text = `struct S{a:vec3f,b:f32}@group(0)@binding(0)var<storage,read_write>s:array<S>;${main("s[n]=S(s[0].a,2);")}`;
  expect(rewritten(text)).toBe(text);
});

test("an entry point's structs give way to what it uses", () => {
  const text = `struct In { @builtin(position) at: vec4f, @location(0) idle: f32, @builtin(sample_index) sample: u32 }
    struct Out { @location(0) colour: vec4f }
    @fragment fn m(given: In) -> Out { var out: Out; out.colour = given.at; return out; }`;
  expect(rewritten(text)).toBe(
    "@fragment fn m(@builtin(position)at:vec4f,@builtin(sample_index)sample:u32)->@location(0)vec4f{return at;}",
  );
});

test("a binding stays in the automatic layout when its last use goes, and one that never had a use goes", () => {
  const others = "@group(0)@binding(1)var t:texture_2d<f32>;";
  const text = `${OUT}${others}@group(0)@binding(2)var idle:sampler;${main("if false{o[0]=textureLoad(t,vec2(0),0).x;}")}`;
  expect(rewritten(text)).toBe(`${OUT}${others}@compute@workgroup_size(1)fn m(){_=&o;_=t;}`);
});

test("the search picks aliases and spellings", () => {
  const body = "var a=vec4f(o[0]);var b=vec4f(0);b+=vec4f(o[1])+vec4f(o[2])+vec4f(1);o[n]=dot(a,b);";
  expect(rewritten(OUT + main(body), "aliases", { "wgsl-aliases:vec4f": 1 })).toBe(
    `alias Alias=vec4f;${OUT}${main(body.replaceAll("vec4f", "Alias"))}`,
  );
  const decisions = { "wgsl-spellings.let": 1, "wgsl-spellings.infer": 1, "wgsl-spellings.zero": 2 };
  expect(rewritten(OUT + main(body), "spellings", decisions)).toBe(
    OUT + main("let a=vec4(o[0]);var b:vec4f;b+=vec4(o[1])+vec4(o[2])+vec4(1);o[n]=dot(a,b);"),
  );
});

test("a constant that moves into its entry point stays one where that matters", () => {
  const decisions = {
    "wgsl-inline-globals:a": 0,
    "wgsl-inline-globals:b": 0,
    "wgsl-inline-variables:a": 0,
    "wgsl-inline-variables:b": 0,
  };
  const text = rewritten(`${OUT}const a=2f;const b=3f;${main("o[n]=sin(a)*b;")}`, undefined, decisions);
  expect(text).toBe(OUT + main("var b=3.;const a=2f;o[n]=sin(a)*b;"));
});

test("no built-in is brought in from behind a name that stays", () => {
  const text = `${OUT}override length=1.;override select=2.;${main("if n>1{o[0]=distance(o[1],length);}else{o[0]=select;}")}`;
  expect(minifyModule({ path: "", text }, { effort: "quick" })).toMatch(/if.*distance/);
});
