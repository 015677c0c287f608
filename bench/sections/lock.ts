import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LOCK_NAME } from "../../src/compile/lock.ts";
import { ROOT } from "../corpus.ts";
import { buildOurs, outputPath } from "../ours.ts";
import { type Row, ratio, type Section, type Tools, timed } from "../section.ts";

type Edit = (source: string, turn: number) => string;

const EDITS: Record<string, Edit> = {
  "a changed constant": (source, turn) =>
    source.replace(/(?<=^const \w+ = )\d+(?=;)/m, (digits) => `${+digits + turn}`),
  "an added line": (source, turn) => `document.title = "edit ${turn}";\n${source}`,
};
const TURNS = 7;

async function measure(edit: Edit, { verifier }: Tools): Promise<Row> {
  await verifier.close();
  const entry = outputPath("lock", "particles");
  rmSync(entry, { recursive: true, force: true });
  cpSync(join(ROOT, "gallery", "particles"), entry, { recursive: true });
  if (!existsSync(join(entry, LOCK_NAME))) await buildOurs({ entry });
  // Warms the process, as the build before an edit would have.
  await buildOurs({ entry, frozen: true });

  const main = join(entry, "main.ts");
  const source = readFileSync(main, "utf8");
  if (edit(source, 1) === source) throw new Error(`The edit does not apply to ${main}.`);
  const times = [];
  let bytes = 0;
  for (let turn = 1; turn <= TURNS; turn++) {
    writeFileSync(main, edit(source, turn));
    const { result, seconds } = await timed(() => buildOurs({ entry, frozen: true }));
    times.push(Math.round(seconds * 1000));
    bytes = result.bytes;
  }
  times.sort((first, second) => first - second);
  const searched = await buildOurs({ entry, lock: false });
  return {
    "median, ms": times[TURNS >> 1],
    "worst, ms": times.at(-1),
    "from the lock": bytes,
    "full search": searched.bytes,
    "size ratio": ratio(bytes, searched.bytes),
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
