import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { build } from "../src/index.ts";
import { folderWith } from "../test/support/folder.ts";

test("particles fits, behaves like its source, and comes out of its lock at the locked size", async () => {
  const folder = folderWith({});
  const [out, page] = [join(folder, "entry.js"), join(folder, "index.html")];
  const result = await build({ entry: "gallery/particles", frozen: true, out, page });
  const { builds } = JSON.parse(readFileSync("gallery/particles/bytekiln.lock", "utf8"));
  expect(result).toMatchObject({ bytes: builds.js1024.size, verified: ["chromium", "firefox"], notices: [] });
  expect(result.bytes).toBeLessThanOrEqual(1024);
});
