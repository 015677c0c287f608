import { costsOfUnits, fromUtf8, toUtf8 } from "../bytes.ts";
import { DeflateScorer } from "../deflate/scorer.ts";
import type { Packed, Packer, PackJob } from "../packer.ts";
import { type PackerListing, packedPage } from "../packer.ts";
import { costsWithin, type Layer, unwrap, wrap } from "./layers.ts";

export interface Sealed {
  file: Uint8Array;
  /** What each byte of the content costs. */
  costs: Float64Array;
}

/** A kind of file that holds a script or a page. */
export interface Container {
  /** False if the program could tell the file's charset from UTF-8. */
  carries?(job: PackJob): boolean;
  /** Turns the job's text into the content. */
  layers(job: PackJob): Layer[];
  /** About how much larger the file is than the deflated content. */
  overhead(job: PackJob): number;
  seal(content: Uint8Array, job: PackJob): Sealed;
  unseal(file: Uint8Array, job: PackJob): Uint8Array;
}

export const contentOf = (container: Container, job: PackJob): Uint8Array =>
  toUtf8(wrap(job.text, container.layers(job)));

export function packInto(container: Container, job: PackJob): Packed {
  const layers = container.layers(job);
  const content = wrap(job.text, layers);
  const { file, costs } = container.seal(toUtf8(content), job);
  const all = costsOfUnits(content, costs);
  return packedPage(file, costsWithin(job.text, layers, all), all);
}

export function unpackFrom(container: Container, file: Uint8Array, job: PackJob): string {
  return unwrap(fromUtf8(container.unseal(file, job)), container.layers(job));
}

/** A packer whose container does the compressing, which deflate's estimate stands for in the search. */
export function containerPacker(container: Container, about: PackerListing): Packer {
  return {
    ...about,
    open(job) {
      if (container.carries?.(job) === false) return undefined;
      return new DeflateScorer(job.text, {
        bytesOf: (text) => contentOf(container, { ...job, text }),
        overhead: container.overhead(job),
        exact: (text) => packInto(container, { ...job, text }).file.length,
      });
    },
    pack: (job) => packInto(container, job),
    unpack: (file, job) => unpackFrom(container, file, job),
  };
}
