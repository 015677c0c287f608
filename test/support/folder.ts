import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "pathe";
import { onTestFinished } from "vitest";

export type Contents = Record<string, string | Uint8Array>;

/** A folder with these files, which lasts as long as the test. */
export function folderWith(contents: Contents): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "bytekiln-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
