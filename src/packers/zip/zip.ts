import { unzipSync } from "fflate";
import { joinBytes, toUtf8 } from "../bytes.ts";
import { crc32 } from "../deflate/crc.ts";
import { deflate } from "../deflate/deflate.ts";
import { planDeflate } from "../deflate/plan.ts";
import { byteCosts, writePlan } from "../deflate/writer.ts";
import type { PackJob } from "../packer.ts";
import type { Container } from "../page/container.ts";
import { fileLayers } from "../page/staging.ts";

const INDEX = "index.html";
/** The two headers of an entry, less the name that each has. */
export const ENTRY_HEADERS = 76;
const DEFLATED = 8;
const UTF8_NAME = 1 << 11;
/** 1 January 1980: the same input gives the same bytes. */
const DATE = 33;

interface Entry {
  name: string;
  bytes: Uint8Array;
  deflated: Uint8Array;
}

const short = (value: number): number[] => [value & 255, (value >> 8) & 255];
const long = (value: number): number[] => [...short(value), ...short(value >>> 16)];

/** A zip with nothing optional in it. Each entry is stored or deflated, whichever is smaller. */
function writeZip(entries: Entry[]): Uint8Array {
  const locals: Uint8Array[] = [];
  const listings: Uint8Array[] = [];
  let offset = 0;
  for (const { name, bytes, deflated } of entries) {
    const data = deflated.length < bytes.length ? deflated : bytes;
    const nameSize = toUtf8(name).length;
    const facts = joinBytes(
      short(20),
      short(nameSize > name.length ? UTF8_NAME : 0),
      short(data === deflated ? DEFLATED : 0),
      short(0),
      short(DATE),
      crc32(bytes),
      long(data.length),
      long(bytes.length),
      long(nameSize),
    );
    const local = joinBytes("PK\x03\x04", facts, name, data);
    // Marked as a plain file from Unix, since Info-ZIP takes a name from DOS to be in a code page.
    listings.push(
      joinBytes("PK\x01\x02", [20, 3], facts, new Uint8Array(8), short(0o100644), long(offset), name),
    );
    locals.push(local);
    offset += local.length;
  }
  const directory = joinBytes(...listings);
  const count = short(entries.length);
  return joinBytes(
    ...locals,
    directory,
    "PK\x05\x06",
    long(0),
    count,
    count,
    long(directory.length),
    long(offset),
    short(0),
  );
}

const deflatedAssets = new WeakMap<Uint8Array, Uint8Array>();

function assetEntries({ page }: PackJob): Entry[] {
  return Object.entries(page?.assets ?? {}).map(([name, bytes]) => {
    const deflated = deflatedAssets.get(bytes) ?? deflate(bytes);
    deflatedAssets.set(bytes, deflated);
    return { name, bytes, deflated };
  });
}

/** These files as they are. */
export function zipOf(files: Record<string, Uint8Array>): Uint8Array {
  return writeZip(Object.entries(files).map(([name, bytes]) => ({ name, bytes, deflated: deflate(bytes) })));
}

/** What each file beside the page adds to a zip of ours. */
export function assetSizes(file: Uint8Array): { name: string; size: number }[] {
  const sizes: { name: string; size: number }[] = [];
  unzipSync(file, {
    filter({ name, size }) {
      if (name !== INDEX) sizes.push({ name, size: size + ENTRY_HEADERS + 2 * toUtf8(name).length });
      return false;
    },
  });
  return sizes;
}

export const zip: Container = {
  layers: fileLayers,
  overhead: (job) =>
    writeZip([{ name: INDEX, bytes: toUtf8(""), deflated: toUtf8("") }, ...assetEntries(job)]).length,
  seal(bytes, job) {
    const assets = assetEntries(job);
    const plan = planDeflate(bytes);
    const deflated = writePlan(plan);
    const costs = deflated.length < bytes.length ? byteCosts(plan) : new Float64Array(bytes.length).fill(1);
    return { file: writeZip([{ name: INDEX, bytes, deflated }, ...assets]), costs };
  },
  unseal: (file) => unzipSync(file, { filter: ({ name }) => name === INDEX })[INDEX],
};
