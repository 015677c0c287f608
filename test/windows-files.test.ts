import { readFileSync } from "node:fs";
import { join } from "pathe";
import { describe, expect, test } from "vitest";
import { build } from "../src/compile/build.ts";
import { oneThread } from "./support/compile.ts";
import { type Contents, folderWith } from "./support/folder.ts";

const SHADER = `#include "tint.glsl"
#define HALF \\
  0.5
void mainImage(out vec4 colour, in vec2 place) { // A comment.
  colour = vec4(TINT * HALF, place.x);
}`;

const PROJECTS: Record<string, Record<string, string>> = {
  modules: {
    "bytekiln.json": '{\n// A comment.\n"entry": "main.ts",\n}',
    "main.ts":
      'import { lines } from "./lib/lines.ts";\nimport poem from "./poem.txt";\nconsole.log(lines, poem);\n',
    "lib/lines.ts": "export const lines: string = `one\ntwo`;\n",
    "poem.txt": "three\nfour\n",
  },
  shader: {
    "bytekiln.json": '{\n"entry": "main.glsl", "target": "js1024-shader"\n}',
    "main.glsl": SHADER,
    "tint.glsl": "#define TINT vec3(1.0, 0.5, 0.25)\n",
  },
  page: {
    "bytekiln.json": '{\n"entry": "index.html", "target": "js13k", "packer": "deflate"\n}',
    "index.html":
      '<!doctype html>\n<link rel="stylesheet" href="style.css">\n<pre>\né\nb</pre>\n<script src="main.js"></script>\n',
    "style.css": "pre {\n  color: red;\n}\n",
    "main.js": "console.log(`a\nb`);\n",
  },
};

async function built(contents: Contents): Promise<Uint8Array> {
  const entry = folderWith(contents);
  await build({ entry, out: join(entry, "result"), frozen: true, verify: false }, oneThread);
  return readFileSync(join(entry, "result"));
}

describe.each(Object.entries(PROJECTS))("%s", (_kind, files) => {
  const names = Object.keys(files);

  test("CRLF, byte order marks and upper-case extensions give the same bytes", async () => {
    const shout = (text: string): string =>
      text.replace(/\.(ts|js|txt|glsl|html|css)\b(?=$|")/g, (end) => end.toUpperCase());
    const saved = names.map((name) => [shout(name), `\ufeff${shout(files[name]).replaceAll("\n", "\r\n")}`]);
    expect(await built(Object.fromEntries(saved))).toEqual(await built(files));
  });

  test.each(names)("%s in another encoding gets a message that says so", async (name) => {
    const wide = Buffer.from(`\ufeff${files[name]}`, "utf16le");
    const position = { file: expect.stringContaining(name) };
    await expect(built({ ...files, [name]: wide })).rejects.toMatchObject({
      message: expect.stringContaining("UTF-16"),
      position,
    });
    const western = Buffer.from(`${files[name]}\n/* é */`, "latin1");
    await expect(built({ ...files, [name]: western })).rejects.toMatchObject({
      message: expect.stringContaining("not UTF-8"),
      position,
    });
  });
});
