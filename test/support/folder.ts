import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, normalize } from "pathe";
import { onTestFinished } from "vitest";
import { tryToRemove } from "../../src/verify/browsers/watchdog.ts";

export type Contents = Record<string, string | Uint8Array>;

/** A folder with these files, which lasts as long as the test. */
export function folderWith(contents: Contents): string {
  // As a build would name it: on macOS it is behind a link, and on Windows it may have a short name.
  const folder = normalize(realpathSync.native(mkdtempSync(join(tmpdir(), "bytekiln-test-"))));
  onTestFinished(() => void tryToRemove(folder));
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
