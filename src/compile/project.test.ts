import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "pathe";
import { expect, test } from "vitest";
import { folderWith } from "../../test/support/folder.ts";
import { nodeFiles } from "../runtimes/node/files.ts";
import { findTarget } from "../targets/index.ts";
import { InputError } from "../text/input-error.ts";
import { configJsonSchema, type Options } from "./options.ts";
import { checkOutputs } from "./outputs.ts";
import { openProject } from "./project.ts";

const open = (config: string, flags: Options = {}) =>
  openProject({ entry: folderWith({ "bytekiln.json": config }), ...flags }, nodeFiles);

async function refusal(attempt: Promise<unknown>): Promise<string> {
  const error = await attempt.catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  const { position, message } = error as InputError;
  return position ? `${position.line}:${position.column} ${message}` : message;
}

test.each([
  ["\\\\server\\share\\a.js", "/server/share/a.js"],
  ["a.js", "//server/share/a.js"],
])("the entry %s on a Windows network share is refused as that", async (entry, real) => {
  const files = { ...nodeFiles, stat: async () => undefined, realPath: async () => real };
  expect(await refusal(openProject({ entry }, files))).toContain("network path //server/share/a.js");
});

test("flags win over the config, whose paths are its own folder's", async () => {
  const folder = folderWith({
    "bytekiln.json":
      '\ufeff{ // a comment\r\n"entry": "src\\\\a.ts", "target": "js1k", "seed": 1, "page": "p.html", }',
  });
  const project = await openProject({ entry: folder, seed: 2, target: undefined }, nodeFiles);
  expect(project).toMatchObject({
    entry: join(folder, "src/a.ts"),
    target: { name: "js1k" },
    lockPath: join(folder, "bytekiln.lock"),
    options: { seed: 2, page: join(folder, "p.html") },
  });
});

test("a lone file has no lock, and is built into out/", async () => {
  const project = await openProject({ entry: "/demos/star.ts" }, nodeFiles);
  expect(project).toMatchObject({
    out: "/demos/out/star.js",
    lockPath: undefined,
    target: { name: "js1024" },
  });
});

test("--no-lock overrides a frozen config, but not --frozen", async () => {
  const config = '{"entry":"a.ts","frozen":true}';
  expect((await open(config, { lock: false })).options.frozen).toBe(false);
  expect(await refusal(open(config, { lock: false, frozen: true }))).toContain("rules out");
});

test.each([
  ['{"entry":"a",\n "budgte":1}', '2:2 Unknown key "budgte". Did you mean "budget"?'],
  ['{"entyr":"a"}', '1:2 Unknown key "entyr". Did you mean "entry"?'],
  ['{"entry":"a","emit-min":"m"}', 'Did you mean "emitMin"?'],
  ['{"entry":"a","no-verify":true}', 'Did you mean "verify"?'],
  ['{"entry":"a","target":"js1042"}', '1:23 Unknown target "js1042". Did you mean "js1024"?'],
  ['{"entry":"a","browsers":["safari"]}', '1:26 Unknown browser "safari". Choose from: chromium, firefox.'],
  ['{"entry":"a","budget":"1024"}', "1:23 Expected a whole number"],
  ['{"entry":"a","keep":["a b"]}', '1:22 "a b" is not a variable\'s name'],
  ['{"entry":"a","mangleProps":"("}', "Expected a regular expression"],
  ['{"entry":"a","seed":1,"seed":2}', '1:23 "seed" is given twice'],
  ['{"entry":"a","target":"js1k","packer":"plian"}', 'Did you mean "plain"?'],
  ['{"entry":"a","globals":{"k":"canvas"}}', "describes a shim"],
  ["{}", '1:1 Expected "entry"'],
  ["[]", "1:1"],
  ["", "1:1 This is not valid JSON"],
  ['{"entry":"a"\n"seed":1}', "2:1 This is not valid JSON: comma expected"],
  ["[".repeat(50_000), "nested too deeply"],
])("a bad config is refused at its place (%#)", async (config, expected) => {
  expect(await refusal(open(config))).toContain(expected);
});

test("no output may be an input, by any path, or another output", async () => {
  const folder = folderWith({ "bytekiln.json": '{"entry":"a.js"}', "a.js": "" });
  symlinkSync(folder, join(folder, "link"));
  const check = async (flags: Options) =>
    checkOutputs(
      await openProject({ entry: folder, ...flags }, nodeFiles),
      [join(folder, "a.js")],
      nodeFiles,
    );
  for (const name of ["a.js", "link/a.js", "bytekiln.json", "bytekiln.lock"]) {
    expect(await refusal(check({ emitMin: join(folder, name) }))).toContain("one of the inputs");
  }
  expect(await refusal(check({ out: join(folder, "b"), page: join(folder, "link/b") }))).toContain(
    "two outputs",
  );
  expect(await refusal(check({ out: folder }))).toContain("it is a folder");
  expect(await refusal(check({ out: join(folder, "a.js/b/c.js") }))).toContain("Can't write");
  await check({ out: join(folder, "new/deep/b.js") });
  expect(readdirSync(folder)).toEqual(["a.js", "bytekiln.json", "link"]);
});

test("the published JSON Schema is current: `npm run schema` writes it", () => {
  expect(JSON.parse(readFileSync("bytekiln.schema.json", "utf8"))).toEqual(configJsonSchema());
});

test.each(readdirSync("types").filter((file) => file !== "glsl.d.ts"))(
  "types/%s declares only what the target gives",
  (file) => {
    const declared = readFileSync(join("types", file), "utf8").matchAll(
      /^declare (?:const|function) (\w+)/gm,
    );
    const target = findTarget(file.replace(".d.ts", ""));
    const given = [...Object.keys(target?.globals ?? {}), ...(target?.runs === "frame" ? ["t"] : [])];
    expect(given).toEqual(expect.arrayContaining(Array.from(declared, ([, name]) => name)));
  },
);
