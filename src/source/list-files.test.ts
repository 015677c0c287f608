import { expect, test } from "vitest";
import { folderWith } from "../../test/support/folder.ts";
import { memoryFiles } from "../runtimes/browser/files.ts";
import { nodeFiles } from "../runtimes/node/files.ts";
import { type FileSearch, listFiles } from "./list-files.ts";
import { Reader } from "./reader.ts";

const NAMES = ["a (1).png", "apng", "img/b.png", "img/deep/c.png", "img/.d.png", "node_modules/e.png"];
const emptyFiles = (prefix: string) => Object.fromEntries(NAMES.map((name) => [prefix + name, ""]));

test.each([
  [0, /\.png$/, ["a (1).png"]],
  [1, /\//, ["img/b.png"]],
  [9, /\.png$/, ["a (1).png", "img/b.png", "img/deep/c.png"]],
])("to a depth of %d, %s lists the same files on disk and in memory", async (depth, name, expected) => {
  const search: FileSearch = {
    enters: (folder) => folder.split("/").length <= depth,
    takes: (file) => name.test(file),
  };
  expect(await listFiles(folderWith(emptyFiles("")), search, new Reader(nodeFiles))).toEqual(expected);
  const stored = new Map(Object.keys(emptyFiles("/game/")).map((path) => [path, new Uint8Array()]));
  expect(await listFiles("/game", search, new Reader(memoryFiles(stored, async () => {})))).toEqual(expected);
});
