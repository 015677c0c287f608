import { join } from "node:path";
import { workFolders as foldersIn } from "../src/site/examples.ts";
import { ROOT } from "./corpus.ts";

export function workFolders(): string[] {
  return foldersIn(join(ROOT, "gallery"));
}
