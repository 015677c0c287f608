import { inflateSync } from "fflate";
import { fromLatin1, fromUtf8, toLatin1, toUtf8 } from "../bytes.ts";
import { planDeflate } from "../deflate/plan.ts";
import { byteCosts, writePlan } from "../deflate/writer.ts";
import type { PackJob } from "../packer.ts";
import { inflatingTag } from "./bootstrap.ts";
import type { Container } from "./container.ts";
import { around, type Layer, unwrap, wrap } from "./layers.ts";
import { charsetLayers, splitOffMarkup } from "./staging.ts";

const SWELLING = 4 / 3;

function frameOf(job: PackJob): Layer[] {
  const { doctype, markup } = splitOffMarkup(job);
  const [before, after] = inflatingTag("fetch`data:;base64,\0`").split("\0");
  return [around(doctype + markup + before, `${after}>`), ...charsetLayers("", job)];
}

/** A deflate stream as base64, in a page that is UTF-8 whoever serves it. */
export const base64: Container = {
  layers: (job) => splitOffMarkup(job).layers,
  // Code deflates to about half.
  overhead: (job) => wrap("", frameOf(job)).length + ((SWELLING - 1) * job.text.length) / 2,
  seal(content, job) {
    const plan = planDeflate(content);
    const digits = btoa(toLatin1(writePlan(plan))).replaceAll("=", "");
    return {
      file: toUtf8(wrap(digits, frameOf(job))),
      costs: byteCosts(plan).map((cost) => cost * SWELLING),
    };
  },
  unseal: (file, job) => inflateSync(fromLatin1(atob(unwrap(fromUtf8(file), frameOf(job))))),
};
