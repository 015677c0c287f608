import { readFileSync } from "node:fs";
import type { Decisions } from "../../src/search/contract.ts";

/**
 * A case in `src/embedded/glsl/rewrites/fixtures`: `## title`, options, a shader, and after `-->` what the rewrite makes of it.
 * Without an arrow the rewrite must leave it alone. The options are `version 100`, `with REWRITE` and `choose KEY N`.
 */
export interface Fixture {
  title: string;
  input: string;
  expected: string;
  fires: boolean;
  helpers: string[];
  decisions: Decisions;
}

/** The shaders write to `o`, and may read `x`, which runs from 0 to 1 across the picture, and three uniforms. */
function complete(code: string, isOld: boolean): string {
  const start = isOld ? "#define o gl_FragColor\n" : "#version 300 es\n";
  const names = { u: "uniform float u;", v: "uniform vec3 v;", n: "uniform int n;" };
  const uniforms = Object.entries(names).filter(([name]) => new RegExp(`\\b${name}\\b`).test(code));
  const interfaces = [`${isOld ? "varying" : "in"} float x;`, isOld ? "" : "out vec4 o;"];
  return `${start}precision highp float;${interfaces.join("")}${uniforms.map(([, line]) => line).join("")}\n${code}`;
}

export function fixturesOf(rewrite: string): Fixture[] {
  const text = readFileSync(
    new URL(`../../src/embedded/glsl/rewrites/fixtures/${rewrite}.txt`, import.meta.url),
    "utf8",
  );
  return text
    .split(/^## /m)
    .slice(1)
    .map((section) => {
      const [title, ...lines] = section.split("\n");
      const options = lines
        .filter((line) => /^(version|with|choose) /.test(line))
        .map((line) => line.split(" "));
      const code = lines.slice(options.length).join("\n");
      const named = (word: string): string[][] => options.filter(([first]) => first === word);
      const [input, expected] = code
        .split("-->\n")
        .map((part) => complete(part, named("version").length > 0));
      return {
        title,
        input,
        expected: expected ?? input,
        fires: expected !== undefined,
        helpers: named("with").map(([, name]) => name),
        decisions: Object.fromEntries(
          named("choose").map(([, key, value]) => [`glsl-${key}`, Number(value)]),
        ),
      };
    });
}
