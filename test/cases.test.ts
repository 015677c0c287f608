import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { build } from "../src/index.ts";
import { js1k } from "../src/targets/js1k.ts";
import { js1024 } from "../src/targets/js1024.ts";
import cases from "./javascript-cases.json" with { type: "json" };
import { folderWith } from "./support/folder.ts";
import { sessionForTests } from "./support/session.ts";

const session = await sessionForTests();

describe.each([...new Set(js1024.packers.map(({ name }) => name))])("in the shim, under %s", (packer) => {
  test.each(cases)("$name: $kind", async ({ name, input, logs }) => {
    // JS1024's site starts an entry after the page has loaded, so no listener hears of that there.
    const target = name === "load-listener" ? js1k : js1024;
    const entry = join(folderWith({ "case.js": input }), "case.js");
    const { out } = await build({
      entry,
      target: target.name,
      packer,
      effort: "quick",
      verify: false,
      budget: 4096,
    });
    const replay = await session.replay(target.hostFile(readFileSync(out)), { frames: 5 });
    expect({ logs: replay.logs, errors: replay.errors }).toEqual({ logs, errors: [] });
  });
});
