import { expect, test } from "vitest";
import type { Backend, SavedFile } from "../backend.ts";
import { OpenFiles } from "./files.ts";

const PATH = "/main.ts";
const saved = (text: string): SavedFile => ({ path: PATH, text, version: `of ${text}`, isBinary: false });

const savingBy = (save: Backend["save"]): OpenFiles => new OpenFiles({ save, async setAside() {} });

function openOn(text: string) {
  const disk = { file: saved(text), history: [] as string[] };
  const files = new OpenFiles({
    async save(_path, text, base) {
      const written = base === disk.file.version;
      if (written) disk.file = saved(text);
      return { written, file: disk.file };
    },
    setAside: async (_path, text) => void disk.history.push(text),
  });
  files.takeIn([disk.file]);
  return { disk, files };
}

test("a change on disk that a save is the first to meet becomes a conflict", async () => {
  const { disk, files } = openOn("first");
  files.edit(PATH, "mine");
  disk.file = saved("theirs");
  expect(await files.saveAll()).toEqual([PATH]);
  expect([disk.file.text, files.drafts.value[PATH]]).toEqual(["theirs", "mine"]);

  disk.file = saved("theirs again");
  await files.keepMine(PATH);
  expect(disk.file.text).toBe("theirs again");
  await files.keepMine(PATH);
  expect([disk.file.text, files.drafts.value]).toEqual(["mine", {}]);
  expect(disk.history).toEqual(["theirs", "theirs again"]);
});

test("edits that don't overlap are merged, also when a save is the first to meet the other's", async () => {
  const { disk, files } = openOn("a\nb\nc\nd\ne");
  files.edit(PATH, "mine\nb\nc\nd\ne");
  files.takeIn([saved("a\nb\ntheirs\nd\ne")]);
  expect(files.drafts.value[PATH]).toBe("mine\nb\ntheirs\nd\ne");
  disk.file = saved("a\nb\ntheirs\nd\nlater");
  expect(await files.saveAll()).toEqual([]);
  expect(disk.file.text).toBe("mine\nb\ntheirs\nd\nlater");
});

test("neither side is given up unless the history has taken it", async () => {
  const { disk, files } = openOn("first");
  files.edit(PATH, "mine");
  disk.file = saved("theirs");
  files.takeIn([disk.file]);
  Object.freeze(disk.history);
  await expect(files.keepMine(PATH)).rejects.toThrow();
  await expect(files.takeTheirs(PATH)).rejects.toThrow();
  expect([disk.file.text, files.drafts.value[PATH]]).toEqual(["theirs", "mine"]);
});

test("edits outlive their file, and a file with none goes with it", () => {
  const gone = { ...saved(""), version: undefined };
  const { files } = openOn("first");
  files.edit(PATH, "mine");
  files.takeIn([gone]);
  expect(files.all.value.get(PATH)).toMatchObject({ text: "mine", theirs: gone });
  files.takeIn([saved("first")]);
  expect(files.all.value.get(PATH)).toEqual({ text: "mine", saved: saved("first") });
  files.edit(PATH, "first");
  files.takeIn([gone]);
  expect(files.all.value.size).toBe(0);
});

test("what is typed during a save stays unsaved", async () => {
  const files: OpenFiles = savingBy(async (_path, text) => {
    files.edit(PATH, "later");
    return { written: true, file: saved(text) };
  });
  files.takeIn([saved("first")]);
  files.edit(PATH, "mine");
  await files.saveAll();
  expect(files.drafts.value).toEqual({ [PATH]: "later" });
});

test("a file that can't be saved keeps its edits, and the others are saved", async () => {
  const other = { ...saved("first"), path: "/other.ts" };
  const files = savingBy(async (path, text) => {
    if (path === PATH) throw new Error("It is read-only.");
    return { written: true, file: { ...saved(text), path } };
  });
  files.takeIn([saved("first"), other]);
  for (const path of [PATH, other.path]) files.edit(path, "mine");
  await expect(files.saveAll()).rejects.toThrow("read-only");
  expect(files.drafts.value).toEqual({ [PATH]: "mine" });
});

test("when the server comes back on another project, only edited files of the old one stay", () => {
  const { files } = openOn("first");
  files.edit("/edited.ts", "mine");
  files.takeIn([{ ...saved("new"), path: "/another/main.ts" }]);
  expect([...files.all.value.keys()]).toEqual(["/edited.ts", "/another/main.ts"]);
});
