import { readFileSync } from "node:fs";
import { join } from "pathe";
import { describe, expect, test } from "vitest";
import { optimise } from "../src/compile/optimise.ts";
import { runTask, type Task } from "../src/compile/task.ts";
import { build } from "../src/index.ts";
import { NO_NEEDS } from "../src/packers/packer.ts";
import { inComment, inUnits, refetched } from "../src/packers/page/mix-stacks.ts";
import { ONE_BYTE_CHARSET } from "../src/packers/page/page-packers.ts";
import type { Site } from "../src/platform/site.ts";
import { BROWSER_NAMES } from "../src/platform/verdict.ts";
import { nodeCodecs as codecs } from "../src/runtimes/node/codecs.ts";
import { nodePlatform } from "../src/runtimes/node/index.ts";
import { Random } from "../src/search/random.ts";
import { loadSource } from "../src/source/load.ts";
import { brotli } from "../src/targets/brotli.ts";
import { html } from "../src/targets/html.ts";
import { intro } from "../src/targets/intro.ts";
import { js13k } from "../src/targets/js13k.ts";
import type { Target } from "../src/targets/target.ts";
import cases from "./javascript-cases.json" with { type: "json" };
import { type Contents, folderWith } from "./support/folder.ts";
import { sessionForTests } from "./support/session.ts";

const TARGETS = [html, intro, brotli, js13k];
const SHIM_CASES = ["context-members", "code-in-host-arguments", "shim-globals"];

/** Every way to pack a page without files. The intro target's synchronous packers are the html target's. */
const WAYS = TARGETS.flatMap((target) =>
  target.packers
    .filter(({ id }) => !id.includes("bytes"))
    .map(({ id, fragile }) => ({ target, id, fragile })),
).filter(({ id }, index, all) => all.findIndex((other) => other.id === id) === index);

const builds = new Map<string, ReturnType<typeof buildAnew>>();

/** Both browsers open the same file. */
function built(files: Contents, target: Target, packer: string) {
  const key = JSON.stringify([files, target.name, packer]);
  const made = builds.get(key) ?? buildAnew(files, target, packer);
  builds.set(key, made);
  return made;
}

/** Builds the first of the files without searching, by the packer of this id if that can, and gives it and its source in their hosts. */
async function buildAnew(
  files: Contents,
  target: Target,
  packer: string,
): Promise<{ result: Site; source: Site; id: string }> {
  const entry = join(folderWith(files), Object.keys(files)[0]);
  const program = await loadSource(entry, nodePlatform(), { target: target.name });
  const starts = [{ packer, decisions: {}, tuning: null }];
  const settings = { rewrite: true, keep: [], allow: [ONE_BYTE_CHARSET], disable: [], seed: 1, starts };
  const workers = { run: async (task: unknown) => runTask(task as Task, codecs) };
  const { packed, solution } = await optimise(
    program,
    target,
    { ...settings, effort: "replay" },
    { workers, codecs },
  );
  return { result: target.hostFile(packed.file), source: target.hostSource(program), id: solution.packer };
}

const DOT = Buffer.from("R0lGODlhAgABAIAAAP8AAAAAACwAAAAAAgABAAACAgQKADs=", "base64");

/** Uses all that a container has to make up for. */
const GAME: Contents = {
  "index.html": `<!DOCTYPE html>
    <html lang="fr"><head><meta charset="utf-8"><title>Été</title><link rel="stylesheet" href="game.css">
    <script>var order = ["head " + document.body]</script>
    <script defer src="late.js"></script></head>
    <body onload="report(level)">
      <p>Score: <b id="e"></b></p><img id="dot" src="dot.gif">
      <script src="game.js"></script>
      <button id="last" onclick="order.push('click ' + level)">\`\${go}\\</button>
    </body></html>`,
  "game.css": "#e { color: rgb(1, 2, 3); background: url(dot.gif) }",
  "game.js": `const level = 7;
    e.textContent = "😀</script>";
    order.push("game " + typeof last + " " + document.readyState);
    document.addEventListener("DOMContentLoaded", () => { order.push("ready"); last.click() });
    function report(value) {
      const facts = [document.compatMode, document.title, document.documentElement.lang, getComputedStyle(e).color];
      console.log(order.join(), value, facts.join(), dot.naturalWidth, document.body.innerText.replace(/\\s+/g, " "));
    }`,
  "late.js": 'order.push("late " + typeof last)',
  "dot.gif": DOT,
};
const GAME_LOG =
  "head null,game undefined loading,late object,ready,click 7 7 CSS1Compat,Été,fr,rgb(1, 2, 3) 2 Score: 😀</script> `${go}\\";

const SKETCH = `const facts = [document.compatMode, document.body.innerText, document.body.offsetWidth > 0];
  const { x, y } = document.body.appendChild(document.createElement("canvas")).getBoundingClientRect();
  console.log(JSON.stringify(facts), x, y, "é😀");`;

/** Each looks at the page in one way, and logs what it would without a container. */
const LOOKERS: [file: string, text: string, log: string][] = [
  [
    "a.js",
    'document.body.innerHTML += "<a href=x>hi</a>"; console.log(document.querySelector("a").text)',
    "hi",
  ],
  [
    "a.html",
    "<p></p><script>console.log([...document.all].map((node) => node.localName).join(), document.firstChild.nodeName)</script>",
    "html,head,body,p,script HTML",
  ],
  [
    "a.html",
    "<script type=module>console.log(document.body.lastElementChild.id, document.scripts[3].text)</script>" +
      "<script>f = 1</script><script>g = 2</script><script type=x>data</script><p id=last></p>",
    "last data",
  ],
  ["a.html", "<p id=f><script>console.log(document.currentScript.parentNode.id)</script>", "f"],
];

const DEFERRED: Contents = {
  "index.html": `<!doctype html><script>var order = [], note = (name) => order.push(name + " " + document.readyState)</script>
    <script defer src="first.js"></script>
    <script type="module">
      note("module " + last.id + " " + document.currentScript + " " + shared);
      document.addEventListener("DOMContentLoaded", () => console.log(order.join()));
    </script>
    <body><script>note("classic")</script><p id="last"></p>`,
  "first.js": 'const shared = 1; note("defer"); Promise.resolve().then(() => note("promise"))',
};
const DEFERRED_LOG = "classic loading,defer interactive,promise interactive,module last null 1 interactive";

test("the page written beside a Brotli stream opens from disk", async () => {
  const folder = folderWith({ "demo.js": "console.log(1)" });
  const page = join(folder, "page.html");
  await build({ entry: join(folder, "demo.js"), target: "brotli", page, effort: "quick", verify: false });
  expect(readFileSync(page, "utf8")).toBe("<tr><script>console.log(1)</script>");
});

describe.each(BROWSER_NAMES)("in %s", async (browser) => {
  const session = await sessionForTests(browser);

  async function expectLogs(site: Site, logs: string[], frames = 1): Promise<void> {
    const replay = await session.replay(site, { frames });
    expect({ logs: replay.logs, errors: replay.errors }).toEqual({ logs, errors: [] });
  }

  test("the page that results are compared with runs as it was written", async () => {
    await expectLogs((await built(GAME, js13k, "deflate-zip")).source, [GAME_LOG]);
  });

  test("a png whose image comes before its page's events loads it again", async () => {
    const { result } = await built(GAME, intro, "png");
    const [[path, file]] = Object.entries(result.files);
    const text = Buffer.from(file.bytes).toString("latin1");
    // Of the same length, and true only at the first load.
    const [asked, forced] = ["!performance.timing.domContentLoadedEventEnd", "!this.again&&(this.again=1)"];
    expect(text).toContain(asked);
    const bytes = Buffer.from(text.replace(asked, forced.padEnd(asked.length - 1, "+0") + 0), "latin1");
    await expectLogs({ ...result, files: { [path]: { ...file, bytes } } }, [GAME_LOG]);
  });

  test.each(WAYS)("$id keeps a page's order, events, names, styles and assets", async ({ target, id }) => {
    await expectLogs((await built(GAME, target, id)).result, [GAME_LOG]);
  });

  // Chromium has the cases for this.
  test.each(browser === "firefox" ? WAYS : [])("$id gives a script an empty body", async ({ target, id }) => {
    await expectLogs((await built({ "sketch.js": SKETCH }, target, id)).result, [
      '["BackCompat","",true] 8 8 é😀',
    ]);
  });

  // The others have no nodes of their own, or share these ways to hide them.
  test.each(
    browser === "chromium"
      ? WAYS.filter(({ id }) => /linked|self-reading|mix-comment|mix-zip|utf-16/.test(id))
      : [],
  )("$id hides its own nodes from a program that looks", async ({ target, id }) => {
    for (const [file, text, log] of LOOKERS)
      await expectLogs((await built({ [file]: text }, target, id)).result, [log]);
  });

  test.each([
    [html, "deflate-linked"],
    [intro, "deflate-self-reading"],
  ])("a little markup stands unpacked under $1", async (target, id) => {
    const script = "console.log(document.compatMode, c.getBoundingClientRect().y, document.body.innerText)";
    const files = { "index.html": `<!doctype html><canvas id=c></canvas><script>${script}</script>` };
    const { result } = await built(files, target, id);
    expect(Buffer.from(result.files["index.html"].bytes).includes("<canvas id=c><")).toBe(true);
    await expectLogs(result, ["CSS1Compat 8 "]);
  });

  test.each<[string, typeof refetched, Target, number[]]>([
    ["every digit of a pair", inUnits, html, [...Array(251).keys(), 250, 250, 0, 0, 75, 219, 76, 219, 7]],
    ["every digit of a comment", inComment, html, [...Array(250).keys(), 45]],
    ["digits that would end the comment", inComment, html, [45, 45, 62]],
    ["bytes that would end a comment", refetched, intro, [...Array(256).keys(), 42, 47, 45, 45, 62]],
    ["more bytes than a stored block holds", refetched, intro, Array(66_000).fill(7)],
  ])("mix's decoder is given %s", async (_, stackFor, target, values) => {
    const stack = stackFor({ text: "", needs: NO_NEEDS, codecs });
    const start = stack.form.kind === "bytes" ? stack.form.start : 0;
    const head = `return console.log(t.slice(${start},${start + values.length}).slice(-300).join())`;
    const file = stack.wrap({ head, payload: Uint8Array.from(values), tail: "" });
    const { script, array = [] } = stack.unwrap(file);
    expect([script, [...array].slice(start, start + values.length)]).toEqual([head, values]);
    await expectLogs(target.hostFile(file), [values.slice(-300).join()]);
  });

  const served = ({ files }: Site, type: string): Site => {
    const { bytes, headers } = files["index.html"];
    return {
      via: "http",
      files: { ...files, "index.html": { bytes, headers: { ...headers, "content-type": type } } },
    };
  };
  const logsOf = async (site: Site): Promise<string[]> => (await session.replay(site, { frames: 1 })).logs;
  // Chromium tries each way. In Firefox, mix behind a container adds nothing to what the first tests have shown.
  const SOME = WAYS.filter(
    ({ id }) => browser === "chromium" || !/^mix-(?:zip|brotli|png|self-reading)/.test(id),
  );
  const EXACT = SOME.filter(({ fragile }) => !fragile);

  test.each(EXACT)("$id runs when a server says UTF-8, and keeps addresses so", async ({ target, id }) => {
    const text = `const link = document.createElement("a");
      link.href = "https://share.invalid/?text=" + String.fromCodePoint(243, 127881);
      console.log(link.search)`;
    const { result } = await built({ "share.js": text }, target, id);
    for (const site of [result, served(result, "text/html"), served(result, "text/html; charset=utf-8")])
      expect(await logsOf(site)).toEqual(["?text=%C3%B3%F0%9F%8E%89"]);
  });

  test.each(SOME)("$id, or one in its place, is UTF-8 to a program that asks", async ({ target, id }) => {
    const text = `const script = document.createElement("script");
      script.src = URL.createObjectURL(new Blob([decodeURI("console.log(document.characterSet,'%C3%A9')")]));
      document.head.append(script)`;
    const { result } = await built({ "load.js": text }, target, id);
    expect(await logsOf(served(result, "text/html"))).toEqual(["UTF-8 é"]);
  });

  test.each(SOME)("$id runs modules and deferred scripts in their turn", async ({ target, id }) => {
    await expectLogs((await built(DEFERRED, target, id)).result, [DEFERRED_LOG]);
    const module = { "main.mjs": "console.log(document.readyState, this)" };
    await expectLogs((await built(module, target, id)).result, ["interactive undefined"]);
  });

  test.each(["", "document.readyState;"])(
    "a module waits for no other, but for its promises: %j",
    async (look) => {
      const page = `<script type="module">${look}await new Promise((done) => addEventListener("load", done)); console.log("slow")</script>
      <script type="module">Promise.resolve().then(() => console.log("promise"))</script>
      <script type="module">console.log("last")</script>`;
      const { result, source } = await built({ "index.html": page }, js13k, "deflate-zip");
      for (const site of [source, result]) await expectLogs(site, ["promise", "last", "slow"]);
    },
  );

  test("the source of those runs so too", async () => {
    await expectLogs((await built(DEFERRED, js13k, "deflate-zip")).source, [DEFERRED_LOG]);
  });

  test("an intro runs whatever charset its bytes are taken for", async () => {
    const random = new Random(1);
    const digits = Array.from({ length: 900 }, () => random.below(36).toString(36)).join("");
    const text = `console.log("${digits}é".slice(899),document.body.innerText.length)`;
    const { file } = intro.packers[0].pack({ text, needs: NO_NEEDS, codecs }, null);
    for (const charset of ["utf-8", "shift_jis", "gb18030"]) {
      const headers = { "content-type": `text/html; charset=${charset}` };
      const site: Site = { via: "http", files: { "index.html": { bytes: file, headers } } };
      // Firefox complains of bytes that don't fit a declared charset, and carries on.
      expect((await session.replay(site, { frames: 1 })).logs).toEqual([`${digits[899]}é 0`]);
    }
  });

  // The cases try the compiler more than the browser, and Firefox has seen each container above.
  describe.each(browser === "chromium" ? TARGETS : [])("under $name", (target) => {
    test.each(cases.filter(({ name }) => !SHIM_CASES.includes(name)))(
      "$name: $kind",
      async ({ input, logs }) => {
        await expectLogs((await built({ "case.js": input }, target, target.packers[0].id)).result, logs, 5);
      },
    );
  });
});
