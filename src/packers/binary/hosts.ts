// The decoders that the restorer of bytes can stand in.
import type { PackJob } from "../packer.ts";
import { type Container, containerPacker } from "../page/container.ts";
import { type Layer, quoted, unwrap } from "../page/layers.ts";
import { mixIn, type Stack } from "../page/mix-stacks.ts";
import { type Coder, staged } from "../page/staged.ts";
import { withBytes } from "./coder.ts";

/** Mix for the text, and the model for bytes for its files. */
export function mixWithBytes(stackFor: (job: PackJob) => Stack): Coder {
  const restoring = (stack: Stack, { before, after }: Layer): Stack => ({
    ...stack,
    run: (text) => stack.run?.(before + text + after) ?? `eval(${before}${text}${after})`,
    // The payload is counted apart.
    weigh: (decoder) => stack.weigh(decoder.replace(after, ",``)")),
  });
  return withBytes({
    coder: (restorer) => mixIn((job) => restoring(stackFor(job), restorer)),
    scriptOf: (file, job) => stackFor(job).unwrap(file).script,
  });
}

/** The container's own compression for the text. `outer` makes the job of running a script in it. */
export function containerWithBytes(
  container: Container,
  outer: (job: PackJob, text: string) => PackJob,
): Coder {
  const listing = { name: "", id: "", suits: () => true };
  const packer = containerPacker(container, listing);
  const scriptOf = (file: Uint8Array, job: PackJob): string =>
    new TextDecoder().decode(container.unseal(file, job));
  const inContainer: Coder = {
    open: (job) => packer.open(outer(job, job.text)),
    pack: (job) => packer.pack(outer(job, job.text), null),
    unpack: scriptOf,
  };
  return withBytes({
    coder: ({ before, after }) => ({
      ...staged(listing, ({ text }) => [quoted(`eval(${before}`, text, `${after})`, true)], inContainer),
      unpack(file, job) {
        const script = scriptOf(file, job);
        const literal = script.slice(script.indexOf(before) + before.length, script.lastIndexOf(after));
        return unwrap(literal, [{ ...quoted("", "", ""), before: literal[0], after: literal[0] }]);
      },
    }),
    scriptOf,
  });
}
