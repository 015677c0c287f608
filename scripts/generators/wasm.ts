import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";
import { basename, dirname, join } from "pathe";

const FLAGS = ["-O3", "--noAssert", "--runtime", "stub", "--enable", "simd", "--use", "abort="];

/** Compiles each `X/assembly/name.ts` to `X/generated/name.ts`, which exports the module as base64. */
export async function generateWasm(): Promise<void> {
  const sources = readdirSync("src", { recursive: true, encoding: "utf8" })
    .filter((path) => basename(dirname(path)) === "assembly" && path.endsWith(".ts"))
    .map((path) => join("src", path));
  for (const source of sources) {
    const target = join(dirname(dirname(source)), "generated", basename(source));
    const stamp = `// ${createHash("sha256").update(readFileSync(source)).update(FLAGS.join()).digest("hex")}\n`;
    if (existsSync(target) && readFileSync(target, "utf8").startsWith(stamp)) continue;
    const base64 = Buffer.from(await compile(source)).toString("base64");
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, `${stamp}export const wasmBase64: string = "${base64}";\n`);
  }
}

async function compile(source: string): Promise<Uint8Array> {
  let binary: Uint8Array | undefined;
  const { error, stderr } = await asc.main([source, "--outFile", "out.wasm", ...FLAGS], {
    writeFile(_name, contents) {
      if (typeof contents !== "string") binary = contents;
    },
  });
  if (error || !binary) throw new Error(`${source} did not compile:\n${stderr.toString()}`);
  return binary;
}
