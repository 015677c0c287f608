import { expect, test } from "vitest";
import { usesIn } from "../../../js/script.ts";
import { parseShader } from "../front/parse.ts";
import { interfaceNames } from "./interface-names.ts";
import { type ShaderNames, shaderNamesOf } from "./shader-names.ts";

const TEXTS = [
  "attribute vec4 corner; varying vec2 place; void main() { place = corner.xy; gl_Position = corner; }",
  "precision highp float; uniform float time, list[2]; varying vec2 place; void main() { gl_FragColor = vec4(place, time, list[1]); }",
];
const shaders = TEXTS.map((text) => parseShader({ name: "", text }).shader);
const namesIn = (code: string): ShaderNames =>
  shaderNamesOf(usesIn({ code, kind: "script", hot: [] }, { globals: { g: "webgl" }, runs: "once" }));

test.each([
  ['g.getUniformLocation(p, "time"); g.getUniformLocation(p, `list[1]`)', "corner place time list"],
  ['const at = (name) => g.getUniformLocation(p, name); at("time"); at("list")', "corner place time list"],
  [
    'const NAME = "time"; function at(p, name) { return g.getUniformLocation(p, name) } at(p, NAME)',
    "corner place time",
  ],
  ['g.getUniformLocation(p, "time"); console.log("the time and place")', "corner"],
  ['g.getUniformLocation(p, "time"); g.getUniformLocation(p, "li" + st)', "place"],
  ['const at = (name) => console.log(name) + g.getUniformLocation(p, name); at("time")', "place"],
  ['const at = (name) => g.getUniformLocation(p, name); at("time"); keys.map(at)', "place"],
  ['let name = "time"; name = other; g.getUniformLocation(p, name)', "place"],
  ['g.getUniformLocation(p, "time"); const { getUniformLocation } = g', ""],
  ['g.getUniformLocation(p, "time"); g.getActiveUniform(p, 0)', ""],
  ['unknown.getUniformLocation(p, early ? "time" : "list"); o.time = 1', "corner place time list"],
  ['g.getUniformLocation(p, "time"); const unused = () => g.getActiveUniform(p, 0)', "corner place time"],
  ['g.getUniformLocation(p, "time"); g.getUniformLocation(p, "list"); f("list")', "corner place time"],
  ['g.getUniformLocation(p, "ti" + "me"); g.getUniformLocation(p, "list")', "corner place list"],
  ["for (const key in { time: 1 }) g.getUniformLocation(p, key)", "corner place"],
  ["Object.keys({ time: 1 }).forEach((key) => g.getUniformLocation(p, key))", "corner place"],
  ['const at = (name) => (o[name] = g.getUniformLocation(p, name)); at("time")', "place"],
  ['g.getUniformLocation(p, "time"); g["getActive" + kind](p, 0)', ""],
  ['g.getUniformLocation(p, "time"); setTimeout("g.getUniformLocation(p, n)")', ""],
  ['g.getUniformLocation(p, "time"); g.shaderSource(h, atob("AAAA"))', ""],
  ['g.getUniformLocation(p, "time"); g.shaderSource(h, String.fromCharCode(...codes))', ""],
])("%s lets these be renamed: %s", (code, names) => {
  expect(interfaceNames(shaders, TEXTS, namesIn(code), "").renamable.join(" ")).toBe(names);
});

test("a partner in a plain string keeps the names that it uses, and its own are not taken", () => {
  const code = 'g.getUniformLocation(p, "time"); s = "uniform float e; varying vec2 place; void main() {}"';
  const { renamable, reserved } = interfaceNames(shaders.slice(1), TEXTS.slice(1), namesIn(code), "");
  expect([renamable, reserved]).toEqual([["time"], ["e"]]);
});

test("attributes are renamed only if the script asks where each of them is", () => {
  const texts = [
    "attribute vec4 corner, shift; void main() { gl_Position = corner + shift; }",
    "void main() {}",
  ];
  const stages = texts.map((text) => parseShader({ name: "", text }).shader);
  const renamed = (code: string): string[] => interfaceNames(stages, texts, namesIn(code), "").renamable;
  expect(renamed('g.getAttribLocation(p, "corner")')).toEqual([]);
  expect(renamed('g.getAttribLocation(p, "corner"); g.getAttribLocation(p, "shift")')).toEqual([
    "corner",
    "shift",
  ]);
});

test("a partner that can't be seen keeps them all", () => {
  expect(
    interfaceNames(shaders.slice(1), TEXTS.slice(1), namesIn('g.getUniformLocation(p, "time")'), "")
      .renamable,
  ).toEqual([]);
});
