import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { build } from "../src/index.ts";
import { findTarget } from "../src/targets/index.ts";
import { openSession, type Session } from "../src/verify/session.ts";
import { folderWith } from "./support/folder.ts";
import cases from "./wrong-pages.json" with { type: "json" };

let session: Session;
beforeAll(async () => {
  session = await openSession("chromium");
});
afterAll(() => session.close());

test.each(cases)(
  "$name: $kind",
  async ({ files, binary = {}, target, flags, charset, logs, zipHas = [] }) => {
    const decoded = Object.entries(binary).map(([name, base64]) => [name, Buffer.from(base64, "base64")]);
    const entry = join(folderWith({ ...files, ...Object.fromEntries(decoded) }), Object.keys(files)[0]);
    const { out } = await build({ entry, target, packer: flags?.[1], effort: "quick", verify: false });
    const site = findTarget(target).hostFile(readFileSync(out));
    expect(Object.keys(site.files)).toEqual(expect.arrayContaining(zipHas));
    if (charset) site.files["index.html"].headers = { "content-type": `text/html; charset=${charset}` };
    const replay = await session.replay({ ...site, via: "http" }, { frames: 30 });
    expect(replay.errors).toEqual([]);
    if (logs) expect(replay.logs).toEqual(logs);
  },
);
