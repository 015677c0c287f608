import type { Packer } from "../packer.ts";
import { LengthScorer } from "../plain/length-scorer.ts";
import { type Container, contentOf, packInto, unpackFrom } from "./container.ts";
import { fileLayers } from "./staging.ts";

/** The page as it is. */
export const bare: Container = {
  layers: fileLayers,
  overhead: () => 0,
  seal: (file) => ({ file, costs: new Float64Array(file.length).fill(1) }),
  unseal: (file) => file,
};

/** Past this length deflate has paid for its bootstrap. */
const LONGEST_PLAIN = 900;

export const plainPage: Packer = {
  name: "plain",
  id: "plain",
  suits: (length) => length < LONGEST_PLAIN,
  open: (job) => new LengthScorer(job.text, (text) => contentOf(bare, { ...job, text }).length),
  pack: (job) => packInto(bare, job),
  unpack: (file, job) => unpackFrom(bare, file, job),
};
