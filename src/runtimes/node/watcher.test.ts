import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "pathe";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../../../test/support/folder.ts";
import { readInputs } from "../../compile/inputs.ts";
import { nodePlatform } from "./index.ts";
import { Watcher } from "./watcher.ts";

test("a file is still followed after its folder was replaced", async () => {
  const folder = join(folderWith({ "parts/sky.ts": "" }), "parts");
  const path = join(folder, "sky.ts");
  const watcher = new Watcher();
  onTestFinished(() => watcher.close());
  const replaceFolder = (): void => {
    rmSync(folder, { recursive: true });
    mkdirSync(folder);
    writeFileSync(path, "first");
  };
  for (const change of [replaceFolder, () => writeFileSync(path, "second")]) {
    const changed = watcher.nextChange();
    watcher.follow([path]);
    change();
    await expect.poll(() => changed.aborted, { timeout: 20_000 }).toBe(true);
  }
});

test("a file is followed in whichever letter case an import names it", async () => {
  const folder = folderWith({ "Sky.ts": "" });
  const watcher = new Watcher();
  onTestFinished(() => watcher.close());
  const changed = watcher.nextChange();
  watcher.follow([join(folder, "sky.ts")]);
  writeFileSync(join(folder, "Sky.ts"), "saved");
  await expect.poll(() => changed.aborted, { timeout: 20_000 }).toBe(true);
});

test("a new file that a computed name would take is a change", async () => {
  const folder = folderWith({ "main.js": 'image.src = "img/" + name + ".png"', "img/notes.txt": "" });
  const watcher = new Watcher();
  onTestFinished(() => watcher.close());
  await readInputs({ entry: join(folder, "main.js"), target: "html" }, nodePlatform(), {
    onInputs: (paths, awaited) => watcher.follow(paths, awaited),
  });
  const changed = watcher.nextChange();
  writeFileSync(join(folder, "img/new.png"), "");
  await expect.poll(() => changed.aborted, { timeout: 20_000 }).toBe(true);
});
