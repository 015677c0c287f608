import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { workFolders } from "../bench/works.ts";
import { readInputs } from "../src/compile/inputs.ts";
import { Job } from "../src/compile/job.ts";
import { buildKey } from "../src/compile/lock.ts";
import { build, nodePlatform } from "../src/index.ts";
import { folderWith } from "../test/support/folder.ts";

const works = workFolders().map((entry) => ({ entry, name: basename(entry) }));

/** A lock has a record for each set of options. This names the one for the work's own. */
async function lockKey(entry: string): Promise<string> {
  const platform = nodePlatform();
  const { project, source } = await readInputs({ entry }, platform);
  const { settings } = new Job(source, project.target, project.options, platform);
  await platform.close();
  return buildKey(project.target.name, settings);
}

test("the gallery has its five works", () => {
  expect(works.map(({ name }) => name).sort()).toEqual(["bee", "morph", "particles", "sakura", "tubes"]);
});

test.each(works)(
  "$name fits, behaves like its source, and comes out of its lock the same",
  async ({ entry }) => {
    const folder = folderWith({});
    const options = { entry, frozen: true, verifyTime: 5, page: join(folder, "index.html") };
    const first = await build({ ...options, out: join(folder, "first") });
    expect(first.verified).toEqual(["chromium", "firefox"]);
    expect(first.bytes).toBeLessThanOrEqual(1024);

    const { builds } = JSON.parse(readFileSync(join(entry, "bytekiln.lock"), "utf8"));
    expect(first.bytes).toBe(builds[await lockKey(entry)].size);

    // On fresh threads, which remember nothing of the first build.
    const platform = nodePlatform();
    const second = await build(
      { ...options, out: join(folder, "second"), verify: false },
      {},
      platform,
    ).finally(() => platform.close());
    expect(readFileSync(second.out)).toEqual(readFileSync(first.out));
  },
);
