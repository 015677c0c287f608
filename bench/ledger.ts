import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, machine, type } from "node:os";
import { join } from "node:path";
import { ROOT } from "./corpus.ts";
import type { Row, Section } from "./section.ts";

const LEDGER_PATH = join(ROOT, "bench", "ledger.json");
export const DOCS_PATH = join(ROOT, "docs", "benchmark.md");

const MARKER = "<!-- The rest is written by npm run bench. -->";

export interface Table {
  title: string;
  machine: string;
  /** Geometric, of each ratio column. */
  means: Record<string, number>;
  rows: Record<string, Row>;
  /** What the docs show in place of the rows. */
  summary?: Record<string, Row>;
}

export type Ledger = Record<string, Table>;

export function readLedger(): Ledger {
  return existsSync(LEDGER_PATH) ? JSON.parse(readFileSync(LEDGER_PATH, "utf8")) : {};
}

/** The ledger with one row put in. `labels` are the section's rows as they are now, so that others drop out. */
export function withRow(ledger: Ledger, section: Section, labels: string[], label: string, row: Row): Ledger {
  const all = { ...ledger[section.name]?.rows, [label]: row };
  const rows = Object.fromEntries(labels.filter((name) => name in all).map((name) => [name, all[name]]));
  const means = Object.fromEntries(
    columnsOf(rows)
      .filter((column) => column.endsWith("ratio"))
      .map((column) => [column, geometricMean(Object.values(rows).map((cells) => cells[column]))])
      .filter(([, mean]) => !Number.isNaN(mean)),
  );
  const here = `${type()} ${machine()}, ${availableParallelism()} cores, Node ${process.versions.node}`;
  const summary = section.summarise?.(Object.values(rows));
  return { ...ledger, [section.name]: { title: section.title, machine: here, means, rows, summary } };
}

export function geometricMean(cells: Row[string][]): number {
  const values = cells.filter((cell) => typeof cell === "number");
  return Number(Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length).toFixed(4));
}

/** Writes the ledger and the tables of the docs, both in the order of `names`. */
export function writeLedger(ledger: Ledger, names: string[]): void {
  const ordered = Object.fromEntries(
    names.filter((name) => name in ledger).map((name) => [name, ledger[name]]),
  );
  writeFileSync(LEDGER_PATH, `${JSON.stringify(ordered, undefined, 2)}\n`);
  writeFileSync(DOCS_PATH, withTables(readFileSync(DOCS_PATH, "utf8"), ordered));
}

export function withTables(page: string, ledger: Ledger): string {
  const tables = Object.entries(ledger).map(([name, table]) => markdownOf(name, table));
  return `${[page.split(MARKER)[0] + MARKER, ...tables].join("\n\n")}\n`;
}

function markdownOf(name: string, { title, machine, means, summary, ...table }: Table): string {
  const rows = summary ?? table.rows;
  const columns = columnsOf(rows);
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const show = (row: Row, column: string): string => {
    const cell = row[column];
    return typeof cell === "number" && column.endsWith("ratio") ? cell.toFixed(3) : String(cell ?? "");
  };
  const footer: [string, Row][] =
    !summary && Object.keys(means).length > 0 ? [["**Geometric mean**", means]] : [];
  return [
    `### ${title}`,
    "",
    `\`npm run bench -- ${name}\` on ${machine}.`,
    "",
    line(["", ...columns]),
    line(["---", ...columns.map(() => "---")]),
    ...[...Object.entries(rows), ...footer].map(([label, row]) =>
      line([label, ...columns.map((column) => show(row, column))]),
    ),
  ].join("\n");
}

function columnsOf(rows: Record<string, Row>): string[] {
  const filled = (row: Row): string[] => Object.keys(row).filter((column) => row[column] !== undefined);
  // The fullest row first, so that a gap in another does not change the order.
  const headings = Object.values(rows).map(filled);
  return [...new Set(headings.sort((first, second) => second.length - first.length).flat())];
}
