import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readInputs } from "../src/compile/inputs.ts";
import { referenceSite } from "../src/compile/reference.ts";
import { type BuildOptions, build, nodePlatform, verify } from "../src/index.ts";
import { splitExternal } from "../src/source/outside.ts";
import { openSession, type Session } from "../src/verify/session.ts";
import { folderWith } from "./support/folder.ts";

const platform = nodePlatform();
let session: Session;
beforeAll(async () => {
  session = await openSession("chromium");
});
afterAll(() => Promise.all([session.close(), platform.close()]));

type Flags = Omit<BuildOptions, "entry">;

/** The first file is the entry. `@` in a flag stands for its folder. */
function optionsFor(files: Record<string, string>, flags: Flags): BuildOptions {
  const folder = folderWith(files);
  const entry = join(folder, Object.keys(files)[0]);
  const external = flags.external?.map((text) => text.replace("@", `${folder}/`));
  const quick = { effort: "quick", verify: false, packer: "deflate", lock: false } as const;
  return { entry, target: "js13k", emitMin: `${entry}.min`, ...quick, ...flags, external };
}

/** Checks that both the verifier's reference and the result log these lines. Gives the packed text. */
async function expectLogs(files: Record<string, string>, flags: Flags, logs: string[]): Promise<string> {
  const options = optionsFor(files, flags);
  const { project, source } = await readInputs(options, platform);
  const { out } = await build(options, {}, platform);
  for (const site of [referenceSite(project.target, source), project.target.hostFile(readFileSync(out))])
    expect(await session.replay(site, { frames: 3 })).toMatchObject({ logs, errors: [] });
  return readFileSync(`${options.entry}.min`, "utf8");
}

describe("--define", () => {
  const define = { DEBUG: false, "process.env.NAME": '"kiln"', SAY: "console.log" };
  const code = 'if(DEBUG)SAY("menu");SAY(process.env.NAME);(DEBUG=>SAY(DEBUG))(1)';

  test.each<[string, Record<string, string>, Flags?]>([
    ["a script", { "main.js": code }],
    ["a contest's script", { "main.js": code }, { target: "js1k", packer: "plain" }],
    [
      "a dweet that ends its own function",
      { "main.js": `t||run()};{run=_=>{${code}}` },
      { target: "dwitter", packer: "plain" },
    ],
    ["a module's imports", { "main.js": 'import "./part.js"', "part.js": `${code};export{}` }],
    ["a page's scripts", { "index.html": "<script src=a.js></script>", "a.js": code }],
    ["a page's modules", { "index.html": `<script type=module>${code}</script>` }],
    ["a handler", { "index.html": `<body onload='${code}'>` }],
  ])("reaches %s", async (_, files, flags) => {
    expect(await expectLogs(files, { define, ...flags }, ["kiln", "1"])).not.toContain("DEBUG");
  });

  test("gives `verify` the source that was built", async () => {
    const options = optionsFor({ "main.js": "console.log(LEVEL)" }, { define: { LEVEL: "2" } });
    const { out } = await build(options, {}, platform);
    const differs = async (LEVEL: string): Promise<boolean> => {
      const flags = { target: "js13k", browsers: ["chromium" as const], verifyTime: 2, define: { LEVEL } };
      return (
        (await verify({ entry: options.entry, built: out, ...flags }, platform)).difference !== undefined
      );
    };
    expect([await differs("2"), await differs("3")]).toEqual([false, true]);
  });

  test("is merged with the config's, name by name", async () => {
    const config = '{ "entry": "main.js", "define": { "A": 1, "B": "\\"b\\"" } }';
    const options = optionsFor({ "bytekiln.json": config, "main.js": "log(A,B)" }, { define: { A: "2" } });
    expect((await readInputs(options, platform)).source.code).toContain('log(2,"b")');
  });

  test.each<Record<string, string>>([
    { "main.glsl": "void mainImage(out vec4 c, vec2 p){c=vec4(LEVEL);}" },
    {
      "main.js": 'import text from "./a.vert";console.log(text)',
      "a.vert": "void main(){gl_Position=vec4(LEVEL);}",
    },
  ])("is a macro in a shader: %#", async (files) => {
    const options = optionsFor(files, { define: { LEVEL: "0.375" } });
    await build(options, {}, platform);
    expect(readFileSync(`${options.entry}.min`, "utf8")).toContain(".375");
  });

  test.each([
    [{ VERSION: "1.2.3" }, /neither JSON nor a name/],
    [{ "A B": "1" }, /"A B" is not a name/],
  ])("refuses %j", async (define, message) => {
    await expect(build(optionsFor({ "main.js": "log(1)" }, { define }))).rejects.toThrow(message);
  });
});

describe("outside code", () => {
  const HOSTED = "https://js13kgames.com/2025/webxr/engine.js";
  const OTHER = "https://cdn.example/engine.js";
  const engine =
    "export let count=0;export const add=({amount})=>{count+=amount;return this};export default 7";
  const game = (address: string): string =>
    `import seven,{add,count}from"${address}";const privateName={amount:2};add(privateName);onload=()=>console.log(seven,count)`;

  test("may call the program's globals and read its objects", async () => {
    const files = {
      "index.html": `<script src="${HOSTED}"></script><script>function start(){return{score:3}}Engine.run()</script>`,
      "copy.js": "Engine={run(){console.log(self['sta'+'rt']().score)}}",
    };
    await expectLogs(files, { external: [`${HOSTED}=@copy.js`] }, ["3"]);
  });

  test.each<[string, Record<string, string>, string[]]>([
    [
      "by a page",
      { "index.html": `<script type=module>${game(OTHER)}</script>` },
      [`${OTHER}=@lib/engine.js`],
    ],
    ["by a script entry", { "main.ts": game(HOSTED) }, [`${HOSTED}=@lib/engine.js`]],
    [
      "through an import map",
      {
        "index.html": `<script type=importmap>{"imports":{"e":"${OTHER}"}}</script><script type=module>${game("e")}</script>`,
      },
      ["https://cdn.example/=@lib"],
    ],
    [
      "from the contest's own origin",
      {
        "index.html": `<script type=module>${game("/2025/webxr/engine.js")}</script>`,
        "2025/webxr/engine.js": engine,
      },
      [],
    ],
  ])("is imported %s, in time for the load event", async (_, files, external) => {
    const text = await expectLogs({ ...files, "lib/engine.js": engine }, { external }, ["7 2"]);
    expect(text).not.toMatch(/privateName|count\+=/);
  });

  test("that can't be loaded keeps its module from running, and no other script", async () => {
    const page = `<script>console.log("script")</script>
      <script type=module>import { add } from "${HOSTED}"; console.log("module"); add(1)</script>`;
    await expectLogs({ "index.html": page }, {}, ["script"]);
  });

  test.each([
    `<script src="${OTHER}"></script>`,
    `<script type=module>import "${OTHER}"</script>`,
    `<script type=importmap>{"imports":{"e":"${OTHER}"}}</script><script type=module>import "e"</script>`,
  ])("is refused without the flag: %s", async (html) => {
    await expect(build(optionsFor({ "index.html": html }, {}))).rejects.toThrow(`--external ${OTHER}`);
  });

  test("is verified without a copy, with a line that asks for one", async () => {
    const files = {
      "index.html": `<script src="${HOSTED}"></script><script>console.log(1)</script>${" ".repeat(999)}`,
    };
    const { notices } = await build(
      optionsFor(files, { verify: true, browsers: ["chromium"] }),
      {},
      platform,
    );
    expect(notices).toContainEqual(expect.stringContaining(`--external ${HOSTED}=FILE`));
  });

  test("is verified with a copy, in every browser", async () => {
    const files = {
      "index.html": `<script type=module>${game(OTHER)}</script>${" ".repeat(999)}`,
      "copy.js": engine,
    };
    const result = await build(
      optionsFor(files, { verify: true, external: [`${OTHER}=@copy.js`] }),
      {},
      platform,
    );
    expect(result).toMatchObject({ notices: [], reach: { unreached: [] } });
  });

  test.each([
    ["https://a/b.js?v=1", "https://a/b.js?v=1", undefined],
    ["https://a/b.js?v=1&w=2=b.js", "https://a/b.js?v=1&w=2", "b.js"],
    ["https://a/b.js=c=d.js", "https://a/b.js", "c=d.js"],
  ])("is named by %s", (text, address, copy) => {
    expect(splitExternal(text)).toEqual({ address, copy });
  });
});
