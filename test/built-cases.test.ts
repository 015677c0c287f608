import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { build } from "../src/index.ts";
import { findTarget } from "../src/targets/index.ts";
import { openSession, type Session } from "../src/verify/session.ts";
import longNames from "./long-names.json" with { type: "json" };
import { folderWith } from "./support/folder.ts";
import wrongPages from "./wrong-pages.json" with { type: "json" };
import wrongScripts from "./wrong-scripts.json" with { type: "json" };

let session: Session;
beforeAll(async () => {
  session = await openSession("chromium");
});
afterAll(() => session.close());

test.each([...wrongPages, ...wrongScripts, ...longNames])(
  "$name: $kind",
  async ({ files, binary = {}, target, flags, charset, logs, click, zipHas = [], absent = [] }) => {
    const decoded = Object.entries(binary).map(([name, base64]) => [name, Buffer.from(base64, "base64")]);
    const entry = join(folderWith({ ...files, ...Object.fromEntries(decoded) }), Object.keys(files)[0]);
    const emitMin = `${entry}.min`;
    const { out } = await build({
      entry,
      target,
      emitMin,
      packer: flags?.[1],
      effort: "quick",
      verify: false,
    });
    expect(absent.filter((text) => readFileSync(emitMin, "utf8").includes(text))).toEqual([]);
    const site = findTarget(target).hostFile(readFileSync(out));
    expect(Object.keys(site.files)).toEqual(expect.arrayContaining(zipHas));
    if (charset) site.files["index.html"].headers = { "content-type": `text/html; charset=${charset}` };
    const replay = await session.replay(
      { ...site, via: "http" },
      { frames: 30, ...(click && { input: ["click"] }) },
    );
    expect(replay.errors).toEqual([]);
    if (logs) expect(replay.logs).toEqual(logs);
  },
);
