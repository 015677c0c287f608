import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { deflate } from "../../packers/deflate/deflate.ts";
import { minifyShader } from "./minify.ts";

function packedSize(name: string): number {
  const text = readFileSync(new URL(`../../../test/shaders/${name}.glsl`, import.meta.url), "utf8");
  return deflate(new TextEncoder().encode(minifyShader({ name, text }).text)).length;
}

test("a tidy ray marcher packs no larger than one that was inlined and duplicated by hand", () => {
  expect(packedSize("marcher")).toBeLessThanOrEqual(packedSize("marcher-by-hand"));
});

test("code with a `main` of its own and no precision is still Shadertoy code", () => {
  const text = "void main() { float level = sin(iTime); gl_FragColor = vec4(level); }";
  expect(minifyShader({ name: "a.glsl", text }, { effort: "quick" }).text).toBe(
    "void main(){gl_FragColor=vec4(sin(iTime));}",
  );
});
