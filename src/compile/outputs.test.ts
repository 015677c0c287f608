import { expect, test } from "vitest";
import { oneThread } from "../../test/support/compile.ts";
import type { Files } from "../platform/platform.ts";
import { checkOutputPaths } from "./outputs.ts";

/** A disk with one file, whose real paths keep the case that they are asked in, as Windows' disks do under Linux. */
function diskWith(isThere: (path: string) => boolean): Files {
  return {
    ...oneThread.files,
    realPath: async (path) => path,
    stat: async (path) => (isThere(path) ? { kind: "file", size: 9 } : undefined),
    async checkWritable() {},
  };
}

test("an output in another letter case is the input only on a disk that ignores case", async () => {
  const check = (files: Files): Promise<void> => checkOutputPaths(["/Demo.js"], ["/demo.js"], files);
  await expect(check(diskWith((path) => /demo/i.test(path)))).rejects.toThrow("one of the inputs");
  await expect(check(diskWith((path) => /demo/.test(path)))).resolves.toBeUndefined();
});

test("two new outputs may not differ in letter case alone", async () => {
  const empty = diskWith(() => false);
  await expect(checkOutputPaths(["/a.html", "/A.html"], [], empty)).rejects.toThrow("two outputs");
});
