import { fromUtf8, toUtf8, unitBytes, utf8Length } from "../packers/bytes.ts";
import { type Needs, type Packer, packedFile } from "../packers/packer.ts";
import { launch, launchedText } from "../packers/pasted/launch.ts";
import { shortestLiteral } from "../packers/pasted/literal.ts";
import { LengthScorer } from "../packers/plain/length-scorer.ts";
import { plain } from "../packers/plain/plain.ts";

/** A word of sound shows in the literal, so the shim needs no hint. */
function launcher(text: string, needs: Needs): string {
  return launch(shortestLiteral(text), needs, false);
}

const launched: Packer = {
  ...plain,
  open: ({ text, needs }) => new LengthScorer(text, (other) => utf8Length(launcher(other, needs))),
  pack: ({ text, needs }) => packedFile(toUtf8(launcher(text, needs)), unitBytes(text)),
  unpack: (file) => launchedText(fromUtf8(file)),
};

const packerFor = ({ ownScript }: Needs): Packer => (ownScript ? launched : plain);

/** `plain` for a host that gives the entry to `eval`, where a text that is pasted is no script of its own. */
export const plainUnderEval: Packer = {
  ...plain,
  open: (job, ...rest) => packerFor(job.needs).open(job, ...rest),
  pack: (job, ...rest) => packerFor(job.needs).pack(job, ...rest),
  unpack: (file, job, ...rest) => packerFor(job.needs).unpack(file, job, ...rest),
};
