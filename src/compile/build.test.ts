import { existsSync, readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { zipSync } from "fflate";
import { join } from "pathe";
import { expect, test } from "vitest";
import { oneThread } from "../../test/support/compile.ts";
import { DEMO } from "../../test/support/demo.ts";
import { folderWith } from "../../test/support/folder.ts";
import type { Camera } from "../platform/film.ts";
import type { Platform } from "../platform/platform.ts";
import type { Verifier } from "../platform/verdict.ts";
import { js13k } from "../targets/js13k.ts";
import { build } from "./build.ts";
import { builtSite } from "./built-site.ts";
import type { BuildOptions } from "./project.ts";
import type { Task } from "./task.ts";
import { verifyFile } from "./verify-file.ts";

function project(code: string): { options: BuildOptions; lockText(): string } {
  const entry = folderWith({ "main.ts": code, "bytekiln.json": '{ "entry": "main.ts" }' });
  return {
    options: { entry, effort: "quick", verify: false },
    lockText: () => readFileSync(join(entry, "bytekiln.lock"), "utf8"),
  };
}

test("a thread that fails once costs the lock nothing", async () => {
  const { options, lockText } = project(DEMO);
  const first = await build(options, oneThread);
  const lock = lockText();
  // With no search, a fresh start is worse than the lock.
  let failures = 1;
  const run = async (task: Task): Promise<unknown> => {
    if (failures-- > 0) throw new Error("A search thread ended.");
    return oneThread.workers().run(task);
  };
  const second = await build({ ...options, time: 1e-9 }, { ...oneThread, workers: () => ({ run }) });
  expect(second).toMatchObject({
    bytes: first.bytes,
    notices: [expect.stringContaining("search from the lock failed")],
  });
  expect(lockText()).toBe(lock);
});

test("a load listener gets a notice only where the contest's site would never call it", async () => {
  const { options } = project("onload = () => c.fill()");
  const noticesFor = async (target: string) => (await build({ ...options, target }, oneThread)).notices;
  expect(await noticesFor("js1024")).toEqual([expect.stringContaining("after its page has loaded")]);
  expect(await noticesFor("js1k")).toEqual([]);
});

const ADJUSTABLE = "c.fillRect(100.4321, 98.7654, 200.1234, 200)";
const FIT = { fit: true, budget: 28, fitFloor: 0 };

/** Shows every program that differs from the first as one shade lighter. */
function withCamera(onLook: () => void = () => {}): Platform {
  let first: string | undefined;
  const pixels: Camera["pixels"] = async (site, { moments }) => {
    onLook();
    const text = Object.values(site.files)
      .map(({ bytes }) => bytes.join())
      .join();
    first ??= text;
    const data = new Uint8ClampedArray(16 * 16 * 4).fill(text === first ? 100 : 101);
    return moments.map(() => ({ width: 16, height: 16, data }));
  };
  const camera: Camera = {
    pixels,
    sound: async () => undefined,
    record: () => Promise.reject(),
    async close() {},
  };
  return { ...oneThread, openCamera: async () => camera };
}

test("--fit that is cut short keeps the adjustments that the lock has", async () => {
  const { options, lockText } = project(ADJUSTABLE);
  const fitted = await build({ ...options, ...FIT }, withCamera());
  expect(fitted.bytes).toBeLessThanOrEqual(FIT.budget);
  const lock = lockText();
  const stop = new AbortController();
  const cutShort = await build(
    { ...options, ...FIT },
    withCamera(() => stop.abort()),
    { stopSearch: stop.signal },
  );
  expect([cutShort.bytes, lockText()]).toEqual([fitted.bytes, lock]);
});

test("verify finds the values of a build that had other flags, and tells of its adjustments", async () => {
  const { options } = project(ADJUSTABLE);
  const { out } = await build({ ...options, ...FIT }, withCamera());
  expect(
    await verifyFile({ entry: options.entry, built: out, browsers: ["chromium"] }, oneThread),
  ).toMatchObject({
    verified: ["chromium"],
    notes: [expect.stringContaining("edits that --fit left")],
  });
});

const IN_CHROMIUM = { browsers: ["chromium" as const] };

test("verify finds the values of a build that had no lock", async () => {
  const code = 'import { about } from "bytekiln/kit"; console.log(about(97.654, 0.1))';
  const entry = join(folderWith({ "a.js": code }), "a.js");
  const { out, changes } = await build({ entry, frozen: true, verify: false }, oneThread);
  expect(changes).toHaveLength(1);
  expect((await verifyFile({ entry, built: out, ...IN_CHROMIUM }, oneThread)).verified).toEqual(["chromium"]);
});

test("a page that loads a file of its own from hidden code is refused until the file is listed", async () => {
  // Only the replay can tell what this code loads.
  const backwards = [...'for (const name of ["é 1", "absent"]) new Image().src = "art/" + name + ".png"']
    .reverse()
    .join("");
  const page = `<p>Loading<script>eval([...'${backwards}'].reverse().join(document.title))</script>`;
  const folder = folderWith({ "index.html": page, "art/é 1.png": "" });
  const options = { entry: join(folder, "index.html"), target: "js13k", frozen: true, ...IN_CHROMIUM };
  await expect(build(options, oneThread)).rejects.toThrow(
    "The demo loads art/é 1.png, which the result would lack",
  );
  expect(existsSync(join(folder, "out"))).toBe(false);
  expect(await build({ ...options, assets: [join(folder, "art/é 1.png")] }, oneThread)).toMatchObject({
    verified: ["chromium"],
    notices: expect.arrayContaining(["The demo asks for art/absent.png, which is not among its files."]),
  });
});

test("another tool's zip may list its folders, but needs a page at its root", () => {
  const page = new Uint8Array(1);
  const filesOf = (zip: Uint8Array): string[] => Object.keys(builtSite(js13k, zip, "a.zip").files);
  expect(filesOf(zipSync({ art: { "a.png": page }, "index.html": page }))).toEqual([
    "art/a.png",
    "index.html",
  ]);
  expect(() => filesOf(zipSync({ game: { "index.html": page } }))).toThrow("no index.html at its root");
  expect(() => filesOf(page)).toThrow("a.zip is not a js13k entry");
});

test.each(["a.js", "a.ts"])("the dweet %s may return early", async (name) => {
  const entry = join(
    folderWith({ [name]: "for (let i = 0; i < 4; i++) { if (i > t) return; R(i) } R(9)" }),
    name,
  );
  const { out } = await build({ entry, target: "dwitter", frozen: true, verify: false }, oneThread);
  const frameAt = (time: number): number[] => {
    const drawn: number[] = [];
    runInNewContext(`(function (t) {${readFileSync(out, "utf8")}})(${time})`, {
      R: (red: number) => drawn.push(red),
    });
    return drawn;
  };
  expect([frameAt(1), frameAt(3)]).toEqual([
    [0, 1],
    [0, 1, 2, 3, 9],
  ]);
});

test.each([
  ["js1024", "if (a) return; c.fill()", "'return' outside of function"],
  ["dwitter", "await 0; x.fill()", "can't await"],
  ["js1024-shader", "c.fill()", "takes a shader"],
])("%s refuses %s", async (target, code, message) => {
  await expect(build({ ...project(code).options, target }, oneThread)).rejects.toThrow(message);
});

test("where no flag helps and only the source throws, the source is blamed", async () => {
  const difference = { browser: "chromium", message: "", sourceError: "size is not defined" } as const;
  const verifier: Verifier = {
    verify: async () => ({ verified: [], notes: [], timings: [], difference }),
    async close() {},
  };
  const options = { ...project("size = 5; console.log(size); export {}").options, verify: true };
  await expect(build(options, { ...oneThread, openVerifier: async () => verifier })).rejects.toMatchObject({
    message: expect.stringContaining("the source's own error"),
    isOurs: false,
  });
});

test("a notice names the files that were taken on a guess", async () => {
  const page = '<img src=a.png><script>new Image().src = atob(location.hash) + ".gif"</script>';
  const folder = folderWith({ "index.html": page, "a.png": "", "zap.gif": "" });
  const options = { entry: join(folder, "index.html"), target: "js13k", effort: "quick", verify: false };
  const guess = expect.stringContaining("so the result has zap.gif.");
  expect((await build(options, oneThread)).notices).toContainEqual(guess);
  expect((await build({ ...options, assets: [] }, oneThread)).notices).not.toContainEqual(guess);
});
