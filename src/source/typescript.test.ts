// Each project is translated by `tsc` and by us, and both results are run.
import { createContext, runInContext } from "node:vm";
import { basename, dirname, join } from "pathe";
import ts from "typescript-api";
import { describe, expect, test, vi } from "vitest";
import { compile } from "../../test/support/compile.ts";
import { folderWith } from "../../test/support/folder.ts";
import { openBundler } from "../runtimes/browser/bundler.ts";
import { memoryFiles } from "../runtimes/browser/files.ts";
import { nodePlatform } from "../runtimes/node/index.ts";
import { InputError } from "../text/input-error.ts";
import { loadSource } from "./load.ts";

// The same bundler, which in Node needs no starting.
vi.mock("esbuild-wasm", async () => ({ build: (await import("esbuild")).build, initialize: async () => {} }));

type Project = Record<string, string>;

const config = (compilerOptions: object, more: object = {}): string =>
  JSON.stringify({ compilerOptions, ...more });

/** Runs scripts in one realm, and gives what they log, with the name of any error last. */
function logsOf(...scripts: string[]): string[] {
  const logs: string[] = [];
  const realm = createContext({ log: (...values: unknown[]) => logs.push(values.map(String).join(" ")) });
  runInContext("self = this", realm);
  try {
    for (const script of scripts) runInContext(script, realm);
  } catch (error) {
    logs.push((error as Error).name);
  }
  return logs;
}

/** A script that runs what `tsc` writes for a file and its imports. `configs` names any that is not the nearest. */
function byTsc(entry: string, configs: Record<string, string> = {}): string {
  const modules: Record<string, string> = {};
  const emit = (path: string): string => {
    const found = configs[path] ?? ts.findConfigFile(dirname(path), ts.sys.fileExists);
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} };
    const own = found ? ts.getParsedCommandLineOfConfigFile(found, undefined, host)?.options : undefined;
    const options = { ...(own ?? { alwaysStrict: false }), noLib: true, types: [] };
    const program = ts.createProgram([path], { ...options, module: ts.ModuleKind.ESNext });
    let text = "";
    program.emit(program.getSourceFile(path), (_name, written) => {
      text = written;
    });
    if (!ts.isExternalModule(ts.createSourceFile(path, text, ts.ScriptTarget.Latest))) return text;
    const compilerOptions = {
      module: ts.ModuleKind.CommonJS,
      target: ts.ScriptTarget.ESNext,
      verbatimModuleSyntax: true,
    };
    const { outputText } = ts.transpileModule(text, { compilerOptions, fileName: "emitted.js" });
    modules[path] = "";
    modules[path] = outputText.replace(/require\("(.*?)"\)/g, (_call, name: string) => {
      const other = ts.resolveModuleName(name, path, options, ts.sys).resolvedModule?.resolvedFileName;
      if (!other) throw new Error(`tsc can't resolve ${name}`);
      if (!(other in modules)) emit(other);
      return `require(${JSON.stringify(other)})`;
    });
    return "";
  };
  const script = emit(entry);
  const linked = `{ const texts = ${JSON.stringify(modules)}, made = {};
    const require = (path) => (made[path] || Function("exports", "require", texts[path])(made[path] = {}, require), made[path]);
    require(${JSON.stringify(entry)}) }`;
  return entry in modules ? linked : script;
}

const FIELDS = `class Thing { constructor() { this.setUp() } setUp() {} }
  class Ship extends Thing { lives!: number; setUp() { this.lives = 3 } }
  log(new Ship().lives);`;
const GUN =
  "class Gun { constructor(public spec: { ammo: number }) {} left = this.spec.ammo } log(new Gun({ ammo: 6 }).left);";
const DECORATED = `function mark(...args: unknown[]): any { log(args.length, typeof args[1]) }
  @mark class Ship { @mark fly() {} @mark static fleet = 1 } new Ship().fly();`;
const ELEMENT = 'log(<p size="2">a<>b</></p>);';
const FACTORY =
  "(type: unknown, props: object, ...inside: unknown[]) => `${type}(${JSON.stringify(props)}${inside})`";
const THIS = "log(typeof (function (this: unknown) { return this })());";
const OLD = config({ target: "ES2020" });

/** The first file is the entry. */
const PROJECTS: [string, Project, string[]][] = [
  ["fields before ES2022", { "a.ts": FIELDS + GUN, "tsconfig.json": OLD }, ["3", "6"]],
  ["fields of a module", { "a.ts": `export {}; ${FIELDS}${GUN}`, "tsconfig.json": OLD }, ["3", "6"]],
  [
    "fields of an import",
    { "a.ts": 'import "./b"', "b.ts": `export {}; ${FIELDS}`, "tsconfig.json": OLD },
    ["3"],
  ],
  ["fields from ES2022", { "a.ts": FIELDS, "tsconfig.json": config({ target: "es2022" }) }, ["undefined"]],
  ["fields with no target", { "a.ts": FIELDS, "tsconfig.json": "" }, ["undefined"]],
  ["fields with no config", { "a.ts": FIELDS }, ["undefined"]],
  [
    "fields by their own option",
    { "a.ts": FIELDS, "tsconfig.json": config({ target: "esnext", useDefineForClassFields: false }) },
    ["3"],
  ],
  [
    "a config in a folder above, with comments, CRLF and a byte order mark",
    {
      "src/a.ts": FIELDS,
      "tsconfig.json": '\ufeff// Old\r\n{ "compilerOptions": { /* too */ "target": "es6", }, }',
    },
    ["3"],
  ],
  [
    "a config for each folder",
    {
      "a.ts": `import { Way } from "./new/b"; import "./old/c"; ${FIELDS} log(Way.Down)`,
      "tsconfig.json": OLD,
      "new/b.ts": `export enum Way { Up, Down } ${FIELDS}`,
      "new/tsconfig.json": config({ target: "esnext" }),
      "old/c.ts": `export {}; ${FIELDS}${DECORATED.replaceAll("Ship", "Boat")}`,
      "old/tsconfig.json": config({ experimentalDecorators: true }, { extends: "../tsconfig" }),
    },
    ["undefined", "3", "3 string", "3 string", "1 undefined", "3", "1"],
  ],
  [
    "a list of configs to extend, the last of which counts",
    {
      "a.ts": FIELDS,
      "tsconfig.json": config({}, { extends: ["./new.json", "./shared/old"] }),
      "new.json": config({ target: "esnext" }),
      "shared/old.json": config({}, { extends: "./older.json" }),
      "shared/older.json": OLD,
    },
    ["3"],
  ],
  [
    "an option that null takes back",
    { "a.ts": FIELDS, "tsconfig.json": config({ target: null }, { extends: "./old.json" }), "old.json": OLD },
    ["undefined"],
  ],
  ...[
    ["@bases/old", "{}", "tsconfig.json"],
    ["@bases/old/web", "{}", "web.json"],
    ["@bases/old", '{"tsconfig":"./base.json"}', "base.json"],
    ["@bases/old/web", '{"exports":{"./web":{"default":"./dist/w.json"}}}', "dist/w.json"],
  ].map(([name, manifest, file]): [string, Project, string[]] => [
    `a package's ${file}`,
    {
      "game/a.ts": FIELDS,
      "game/tsconfig.json": config({}, { extends: name }),
      "node_modules/@bases/old/package.json": manifest,
      [`node_modules/@bases/old/${file}`]: OLD,
    },
    ["3"],
  ]),
  [
    "experimental decorators",
    { "a.ts": DECORATED, "tsconfig.json": config({ experimentalDecorators: true }) },
    ["3 string", "3 string", "1 undefined"],
  ],
  [
    "standard decorators",
    { "a.ts": DECORATED, "tsconfig.json": config({ target: "es2022" }) },
    ["2 object", "2 object", "2 object"],
  ],
  [
    "a JSX factory",
    {
      "a.tsx": `const h = ${FACTORY}, Group = "group"; ${ELEMENT}`,
      "tsconfig.json": config({ jsx: "react", jsxFactory: "h", jsxFragmentFactory: "Group" }),
    },
    ['p({"size":"2"}a,group(nullb))'],
  ],
  [
    "a JSX runtime, by paths",
    {
      "a.tsx": ELEMENT,
      "ui/jsx-runtime.ts": `export const jsx = ${FACTORY}, jsxs = jsx, Fragment = "group"`,
      "tsconfig.json": config({ jsx: "react-jsx", jsxImportSource: "ui", paths: { "ui/*": ["./ui/*"] } }),
    },
    ['p({"size":"2","children":["a","group({\\"children\\":\\"b\\"})"]})'],
  ],
  [
    "paths, from the config that gives them",
    {
      "a.ts": 'import "@/one"; import "@/deep/two"; import "@/deep/exact"; import "own/four"',
      "tsconfig.json": config({}, { extends: "./base/paths.json" }),
      "base/paths.json": config({
        paths: {
          "@/*": ["./absent/*", "./lib/*"],
          "@/deep/*": ["../deep/*"],
          "@/deep/exact": ["./three.ts"],
          "own/*": ["${configDir}/*"],
        },
      }),
      "base/lib/one.ts": "export {}; log(1)",
      "deep/two/index.ts": "export {}; log(2)",
      "base/three.ts": "export {}; log(3)",
      "four.ts": "export {}; log(4)",
    },
    ["1", "2", "3", "4"],
  ],
  [
    "a baseUrl",
    {
      "a.ts": 'import "lib/b"',
      "src/lib/b.ts": "export {}; log(1)",
      "tsconfig.json": config({ baseUrl: "src" }),
    },
    ["1"],
  ],
  ...[true, false].map((verbatimModuleSyntax): [string, Project, string[]] => [
    `an unused import, with verbatimModuleSyntax ${verbatimModuleSyntax}`,
    {
      "a.ts": 'import { type Size } from "./b"; log(2 as Size)',
      "b.ts": "export type Size = number; log(1)",
      "tsconfig.json": config({ verbatimModuleSyntax }),
    },
    verbatimModuleSyntax ? ["1", "2"] : ["2"],
  ]),
  ["a strict script", { "a.ts": THIS, "tsconfig.json": config({ strict: true }) }, ["undefined"]],
  ["a script under any config", { "a.ts": THIS, "tsconfig.json": "{}" }, ["undefined"]],
  ["a sloppy script", { "a.ts": THIS, "tsconfig.json": config({ alwaysStrict: false }) }, ["object"]],
  [
    "a script that is made a module",
    {
      "a.ts": "var own = 1; log('own' in globalThis)",
      "tsconfig.json": config({ moduleDetection: "force" }),
    },
    ["false"],
  ],
  [
    "enums and namespaces",
    {
      "a.ts": `import { Way, Shapes } from "./b"; const enum Bit { A = 1 << 2, B = A | 1 } enum Mixed { A = "ab".length, B = 5 }
        enum Mixed { C = 9 } namespace Game { export let score = 1; export function add() { score++ } }
        namespace Game.Deep { export const twice = () => score * 2 } import twice = Game.Deep.twice;
        Game.add(); log(Way.Down, Bit.B, Mixed[2], Mixed.C, Game.score, twice(), Shapes.sides)`,
      "b.ts":
        "export const enum Way { Up = 3, Down } export namespace Shapes { export const sides = Way.Up }",
      "tsconfig.json": OLD,
    },
    ["4 5 A 9 2 4 3"],
  ],
  [
    "a const enum that is only declared",
    { "a.ts": "log(Key.Up, Key.Right); declare const enum Key { Up = 38, Right }", "tsconfig.json": OLD },
    ["38 39"],
  ],
  [
    "the name of a class that mentions itself",
    {
      "a.ts":
        "export {}; class Ship { static first = new Ship() } log(Ship.name, Ship.first instanceof Ship)",
      "tsconfig.json": OLD,
    },
    ["Ship true"],
  ],
  [
    "the names of classes that two modules declare",
    {
      "a.ts": `import * as b from "./b"; class Ship { static own = Ship } class Boat {}
        log(Ship.name, Boat.name, b.Ship.name, b.Boat.name, Ship.own === Ship)`,
      "b.ts": "export class Ship {} export class Boat {}",
    },
    ["Ship Boat Ship Boat true"],
  ],
  [
    "the names of functions that two modules declare",
    {
      "a.ts": `import * as b from "./b"; import { dive as other } from "./b";
        log(fly.name, fly(2), hop.name); function fly(n: number): number { return n && fly(n - 1) + 1 }
        async function* hop() {} function dive() { return other() + 1 } const swim = () => 1, walk = function () {};
        let rest; rest = () => rest = () => 0; const again = function fly(n: number): unknown { return n ? fly(0) : fly.name };
        function inner(walk = () => 0) { class swim {} function hop() {} return [walk.name, swim.name, hop.name] }
        log(dive.name, dive(), swim.name, walk.name, rest.name, rest().name, again(1), inner());
        log(b.fly.name, b.hop.name, b.swim.name, b.walk.name, b.rest.name)`,
      "b.ts": `export function fly() {} export function hop() {} export function dive() { return 1 }
        export const swim = () => 0, walk = () => 0, rest = () => 0`,
    },
    ["fly 2 hop", "dive 2 swim walk rest rest fly walk,swim,hop", "fly hop swim walk rest"],
  ],
  [
    "an import of only const enums",
    {
      "a.ts": `import { Way } from "./b"; import { Key as K } from "./all"; import { Plain } from "./d";
        import { Bit, n } from "./e"; log(Way.Down, K.Up, Plain.A, Bit.B, n)`,
      "b.ts": 'log("b"); const enum Base { N = 3 } export const enum Way { Up = Base.N, /* } */ Down }',
      "all.ts": 'log("all"); export * from "./c"',
      "c.ts": 'log("c"); export const enum Key { Up = "}" }',
      "d.ts": 'log("d"); export enum Plain { A }',
      "e.ts": 'log("e"); export const enum Bit { B = 2 } export const n = 1',
    },
    ["d", "e", "4 } 0 2 1"],
  ],
  [
    "an import of a const enum under isolatedModules",
    {
      "a.ts": 'import { Way } from "./b"; log(Way.Up)',
      "b.ts": 'log("b"); export const enum Way { Up }',
      "tsconfig.json": config({ isolatedModules: true }),
    },
    ["b", "0"],
  ],
];

const platform = nodePlatform();
const asScript = ({ kind, code }: { kind: string; code: string }): string =>
  kind === "module" ? `(function(){"use strict";${code}\n})()` : code;

describe.each(PROJECTS)("%s", (_name, project, logs) => {
  const [first] = Object.keys(project);

  test("runs as under tsc, translated and optimised", async () => {
    const { entry, source, optimised } = await compile(project);
    expect(logsOf(byTsc(entry))).toEqual(logs);
    expect(logsOf(asScript(source))).toEqual(logs);
    expect(logsOf(optimised.text)).toEqual(logs);
  });

  test("runs alike from the static studio's files", async () => {
    const named = Object.entries(project).map(([name, text]) => [`/absent/${name}`, Buffer.from(text)]);
    const files = memoryFiles(new Map(named), async () => {});
    const bundler = await openBundler(files, new URL("file:///unused.wasm"));
    expect(logsOf(asScript(await loadSource(`/absent/${first}`, { ...platform, files, bundler })))).toEqual(
      logs,
    );
  });
});

test("a config that only lists others leaves a file to the one that includes it", async () => {
  const { entry, source } = await compile({
    "src/game/a.ts": FIELDS,
    "tsconfig.json":
      '{ "files": [], "references": [{ "path": "./tsconfig.node.json" }, { "path": "./tsconfig.app.json" }] }',
    "tsconfig.node.json": config({ target: "esnext" }, { include: ["**/*.ts"], exclude: ["src"] }),
    "tsconfig.app.json": config({ target: "es2020" }, { include: ["src/**/*"] }),
  });
  expect(logsOf(byTsc(entry, { [entry]: join(entry, "../../../tsconfig.app.json") }))).toEqual(["3"]);
  expect(logsOf(source.code)).toEqual(["3"]);
});

test("each script of a page follows its config, and sees the enums of the others", async () => {
  const { source } = await compile(
    {
      "index.html": `<script src=a.ts></script><script src=b.ts></script>
        <script type=module src=c.ts></script><script type=module src=new/d.ts></script>`,
      "a.ts": `enum Way { Up, Down } ${FIELDS}`,
      "b.ts": "log(Way.Down)",
      "c.ts": FIELDS,
      "new/d.ts": FIELDS,
      "tsconfig.json": OLD,
      "new/tsconfig.json": "{}",
    },
    { target: "html" },
  );
  const scripts = source.original?.().scripts ?? [];
  expect(logsOf(...scripts.map(asScript))).toEqual(["3", "1", "3", "undefined"]);
});

test("a file with a config of its own keeps its positions, and each config is watched", async () => {
  const folder = folderWith({
    "a.ts": 'import "./old/b"',
    "old/b.ts": "export {}\nlog(1 as number, marker)",
    "old/tsconfig.json": OLD,
  });
  const { code, locate, files } = await loadSource(join(folder, "a.ts"), platform);
  expect(locate(code.indexOf("marker"))).toMatchObject({ line: 2, column: 18 });
  expect(files.map((file) => basename(file))).toEqual(["a.ts", "b.ts", "tsconfig.json"]);
});

test.each([
  ['{\n"extends": "./absent" }', 'Can\'t find "./absent"'],
  ['{\n"extends": "./tsconfig.json" }', "extends itself"],
  ['{\n"compilerOptions" 1 }', "not JSON"],
  ['{ "compilerOptions": {\n"target": 5 } }', "compilerOptions.target"],
])("the faulty config %j is named, unless only JavaScript is built", async (text, message) => {
  const folder = folderWith({
    "a.ts": "log(1)",
    "a.mjs": 'import "./b.js"',
    "b.js": "log(1)",
    "tsconfig.json": text,
  });
  const error = await loadSource(join(folder, "a.ts"), platform).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({ message: expect.stringContaining(message), position: { line: 2 } });
  expect(logsOf((await loadSource(join(folder, "a.mjs"), platform)).code)).toEqual(["1"]);
});

test("decorators' metadata is refused where a program could read it", async () => {
  const tsconfig = config({ experimentalDecorators: true, emitDecoratorMetadata: true });
  const built = (code: string) => compile({ "a.ts": DECORATED + code, "tsconfig.json": tsconfig });
  await expect(built('log(Reflect.getMetadata("design:type", Ship, "fleet"))')).rejects.toThrow(
    "Run tsc first",
  );
  expect(logsOf((await built("")).source.code)).toEqual(["3 string", "3 string", "1 undefined"]);
});

const KEYS = "declare const enum Key { Up = 38 }";

test.each<[string, Project]>([
  [
    "in a namespace",
    { "a.ts": "\nlog(Pad.Key.Up)", "keys.d.ts": "declare namespace Pad { const enum Key { Up } }" },
  ],
  [
    "in declare global",
    { "a.ts": "\nlog(Key.Up)", "keys.d.ts": "export {}; declare global { const enum Key { Up } }" },
  ],
  ["beside a script", { "a.ts": "\nlog(Key.Up)", "keys.d.ts": KEYS }],
  [
    "elsewhere in the project",
    { "src/a.ts": "export {};\nlog(Key.Up)", "types/keys.d.ts": KEYS, "tsconfig.json": OLD },
  ],
  [
    "beside CommonJS",
    {
      "a.ts": 'import { Key } from "./keys";\nlog(Key.Up)',
      "keys.js": "exports.n = 1",
      "keys.d.ts": `export ${KEYS}`,
    },
  ],
])("a const enum of a .d.ts %s is refused where it is used", async (_name, project) => {
  await expect(compile(project)).rejects.toMatchObject({
    message: expect.stringMatching(/const enum Key .*keys\.d\.ts/),
    position: { line: 2, column: 5 },
  });
});
