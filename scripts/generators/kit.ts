import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { normalize } from "pathe";
import { writeWhole } from "../../src/runtimes/node/write-whole.ts";

/** Turns the kit's sources into data, so that a build finds them with no package around it and no disk. */
export async function generateKit(): Promise<void> {
  const names = readdirSync("src/kit", { recursive: true, encoding: "utf8" })
    .filter((name) => /(?<!\.test)\.(ts|glsl)$/.test(name))
    .map(normalize)
    .sort();
  // A checkout on Windows may have CRLF.
  const read = (name: string): string => readFileSync(`src/kit/${name}`, "utf8").replaceAll("\r\n", "\n");
  const files = Object.fromEntries(names.map((name) => [name, read(name)]));
  mkdirSync("src/source/generated", { recursive: true });
  await writeWhole(
    "src/source/generated/kit.ts",
    `export const kitFiles: Record<string, string> = ${JSON.stringify(files, undefined, 1)};\n`,
  );
}
