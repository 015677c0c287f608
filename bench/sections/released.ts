// Released entries, untouched, against what their authors submitted.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join, parse } from "node:path";
import type { BuildEvent, BuildOptions } from "../../src/index.ts";
import { geometricMean } from "../ledger.ts";
import { buildOurs, outputPath } from "../ours.ts";
import { median, type Row, ratio, type Section } from "../section.ts";

/** Beside `game.zip`, the folder `game/NAME/` stands in for the site of that name, and for `/NAME/` on the game's own. */
function copiesFor(path: string): string[] | undefined {
  const folder = join(parse(path).dir, parse(path).name);
  if (!existsSync(folder)) return undefined;
  return readdirSync(folder).flatMap((name) =>
    [`https://${name}/`, `/${name}/`].map((address) => `${address}=${join(folder, name)}`),
  );
}

async function measure(path: string, options: Partial<BuildOptions>): Promise<Row> {
  const out = outputPath("released", parse(path).base);
  const submitted = statSync(path).size;
  const external = copiesFor(path);
  let verifyingSince: number | undefined;
  const onEvent = ({ phase }: BuildEvent): void => {
    if (phase === "verify") verifyingSince ??= performance.now();
  };
  try {
    // A quick build of a game has no use for a second thread.
    const built = await buildOurs(
      { entry: path, out, effort: "quick", jobs: 1, external, ...options },
      { onEvent },
    );
    const { bytes, packer, kept, wasPacked, verified, avoided, thrown, reach } = built;
    return {
      submitted,
      ours: bytes,
      ratio: ratio(bytes, built.given ?? submitted),
      "author's packer": wasPacked ? "yes" : "no",
      packer,
      verified: options.verify ? verified.join(", ") || "no" : undefined,
      "reach, %": reach && Math.round((100 * reach.reached) / reach.tokens),
      "verifying, s": verifyingSince && Math.round((performance.now() - verifyingSince) / 1000),
      "given a copy": external && "yes",
      "source throws": thrown?.message,
      avoided: avoided?.difference,
      kept,
      why: built.notices.find((line) => line.startsWith("Not verified")),
    };
  } catch (error) {
    if (!/^(Input|Difference)Error$/.test((error as Error).name)) throw error;
    return { submitted, refused: (error as Error).message.replaceAll(path, parse(path).base) };
  }
}

function totalsOf(rows: Row[]): Row {
  const count = (holds: (row: Row) => unknown): number => rows.filter(holds).length;
  const ratios = rows.flatMap((row) => row.ratio ?? []).map(Number);
  const medianOf = (column: string): number | undefined => {
    const values = rows.flatMap((row) => row[column] ?? []).map(Number);
    return values.length > 0 ? median(values) : undefined;
  };
  return {
    entries: rows.length,
    optimised: count((row) => row.ours && !row.kept),
    "only zipped again, or as given": count((row) => row.kept),
    refused: count((row) => !row.ours),
    larger: count((row) => Number(row.ratio) > 1),
    verified: rows.some((row) => row.verified)
      ? count((row) => row.verified && row.verified !== "no")
      : undefined,
    "median reach, %": medianOf("reach, %"),
    "median verifying, s": medianOf("verifying, s"),
    "mean ratio": ratios.length > 0 ? geometricMean(ratios) : undefined,
    "worst ratio": ratios.length > 0 ? Math.max(...ratios) : undefined,
  };
}

export function summarise(rows: Row[]): Record<string, Row> {
  const packed = (answer: string): Row[] => rows.filter((row) => row["author's packer"] === answer);
  return {
    "**All**": totalsOf(rows),
    "Packed, as by Roadroller": totalsOf(packed("yes")),
    "Only zipped": totalsOf(packed("no")),
  };
}

function releasedSection(name: string, title: string, options: Partial<BuildOptions>): Section {
  return {
    name,
    title,
    optIn: true,
    summarise,
    measurements(folder) {
      if (!folder) throw new Error(`The ${name} section needs --folder.`);
      return readdirSync(folder)
        .filter((file) => /\.(zip|html?|js|br)$/i.test(file))
        .sort()
        .map((file) => ({ input: parse(file).name, measure: () => measure(join(folder, file), options) }));
    },
  };
}

export const releasedSizesSection = releasedSection("released-sizes", "Released entries, unverified", {});

export const releasedVerifiedSection = releasedSection(
  "released-verified",
  "Released entries at `quick`, against what was submitted",
  {
    verify: true,
    browsers: ["chromium"],
  },
);
