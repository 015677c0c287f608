import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LOCK_NAME } from "../../src/build/lock.ts";
import { ROOT } from "../corpus.ts";
import { buildOurs, outputPath } from "../ours.ts";
import { type Row, ratio, type Section, type Tools, timed } from "../section.ts";

const EDITS: Record<string, (source: string) => string> = {
  "a changed constant": (source) =>
    source.replace(/(?<=^const \w+ = )\d+(?=;)/m, (digits) => `${+digits + 1}`),
  "an added line": (source) => `document.title = "edited";\n${source}`,
};

async function measure(edit: (source: string) => string, { verifier }: Tools): Promise<Row> {
  await verifier.close();
  const entry = outputPath("lock", "particles");
  rmSync(entry, { recursive: true, force: true });
  cpSync(join(ROOT, "gallery", "particles"), entry, { recursive: true });
  if (!existsSync(join(entry, LOCK_NAME))) await buildOurs({ entry });
  // Warms the process, as the build before an edit would have.
  await buildOurs({ entry, frozen: true });

  const main = join(entry, "main.ts");
  const source = readFileSync(main, "utf8");
  if (edit(source) === source) throw new Error(`The edit does not apply to ${main}.`);
  writeFileSync(main, edit(source));
  const { result, seconds } = await timed(() => buildOurs({ entry, frozen: true }));
  const searched = await buildOurs({ entry, lock: false });
  return {
    "rebuild, ms": Math.round(seconds * 1000),
    "from the lock": result.bytes,
    "full search": searched.bytes,
    "size ratio": ratio(result.bytes, searched.bytes),
  };
}

export const lockSection: Section = {
  name: "lock",
  title: "Rebuilding from the lock after an edit",
  measurements: () =>
    Object.entries(EDITS).map(([label, edit]) => ({
      input: "particles",
      label,
      measure: (tools) => measure(edit, tools),
    })),
};
