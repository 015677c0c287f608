import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { corpus } from "./corpus.ts";
import { DOCS_PATH, type Ledger, readLedger, withRow, withTables } from "./ledger.ts";
import { buildQuickly } from "./ours.ts";

const CHECKED_INPUTS = ["cursor-rainbow", "littlejs-parallax"];

test.each(corpus.filter(({ name }) => CHECKED_INPUTS.includes(name)))(
  "a quick build of $name is no larger than the ledger says",
  async (entry) => {
    const recorded = Number(readLedger()["speed-js1024"].rows[entry.name].ours);
    const { result } = await buildQuickly(entry, "js1024");
    expect(result.bytes).toBeLessThanOrEqual(recorded * 1.01);
  },
);

test("the docs' tables are the ledger's", () => {
  const page = readFileSync(DOCS_PATH, "utf8");
  expect(page).toBe(withTables(page, readLedger()));
});

test("a row joins the rows that still exist, and only rows with a ratio count in its mean", () => {
  const section = { name: "sizes", title: "Sizes", measurements: () => [] };
  const rows = { gone: { ratio: 9 }, last: { ratio: 0.25 }, unverified: { ours: 5 } };
  const before: Ledger = { sizes: { title: "", machine: "", means: {}, rows } };
  const { sizes } = withRow(before, section, ["first", "unverified", "last"], "first", { ratio: 1 });
  expect(Object.keys(sizes.rows)).toEqual(["first", "unverified", "last"]);
  expect(sizes.means).toEqual({ ratio: 0.5 });
});
