// Context mixing behind a compressed decoder. Each stack carries the payload as densely as its file allows.
import { inflateSync } from "fflate";
import { fromLatin1, fromUtf8, joinBytes, toLatin1, toUtf8 } from "../bytes.ts";
import { estimateDeflate } from "../deflate/estimate.ts";
import type { Carrier } from "../mix/carrier.ts";
import { openMix, packMix, unpackMix } from "../mix/index.ts";
import { type Needs, NO_NEEDS, type PackJob } from "../packer.ts";
import { FETCH_SELF } from "./bootstrap.ts";
import { type Container, contentOf, packInto, unpackFrom } from "./container.ts";
import { COMMENT_RADIX, commentOf, digitsOfComment, readComment } from "./digit-comment.ts";
import { around, type Layer, unwrap, wrap } from "./layers.ts";
import { linkedIn, linkOf } from "./linked.ts";
import { frameOf } from "./script-stack.ts";
import { rawStart, scriptAfterPayload, selfReading, withRawPayload } from "./self-reading.ts";
import type { Coder } from "./staged.ts";
import { decoderPage } from "./staging.ts";
import { utf16 } from "./utf-16.ts";
import { digitsOfUnits, READ_UNITS, UNIT_RADIX, unitsComment } from "./utf-16-digits.ts";

/** A carrier, and the way back from its file to the decoder and to the array that the decoder reads. */
export interface Stack extends Carrier, Pick<Container, "carries"> {
  unwrap(file: Uint8Array): { script: string; array?: Uint8Array };
}

/** Mix as the coder of a staged packer. */
export function mixIn(stackFor: (job: PackJob) => Stack): Coder {
  return {
    open(job, tuning) {
      const stack = stackFor(job);
      return stack.carries?.(job) === false ? undefined : openMix(job.text, job.needs, stack, tuning);
    },
    pack: (job, tuning) => packMix(job.text, job.needs, stackFor(job), tuning),
    unpack(file, job) {
      const stack = stackFor(job);
      const { script, array } = stack.unwrap(file);
      return unpackMix(script, stack, array);
    },
  };
}

/** About what a block of 64 characters takes for its header and its end. */
const PAYLOAD_HEADER = 22;

/** The job of running a decoder as its page is parsed. */
export function earlyJob(job: PackJob, text: string): PackJob {
  return { ...job, text, needs: { ...NO_NEEDS, encoding: job.needs.encoding }, page: decoderPage(job) };
}

/** A page that runs the decoder as it is parsed, with the payload in a string of 64 characters. */
export function inString(container: Container, job: PackJob): Stack {
  const outer = (text: string): PackJob => earlyJob(job, text);
  let overhead: number | undefined;
  return {
    form: { kind: "sixBit" },
    wrap: ({ head, payload, tail }) => packInto(container, outer(head + fromUtf8(payload) + tail)).file,
    weigh(decoder) {
      overhead ??= container.overhead(outer(decoder)) + PAYLOAD_HEADER;
      return estimateDeflate(contentOf(container, outer(decoder))).size + overhead;
    },
    unwrap: (file) => ({
      script: unwrap(new TextDecoder().decode(container.unseal(file, job)), [frameOf(job)]),
    }),
  };
}

const ARRAY = "t";

/** Runs the text in the global scope, where the array and the decoder's function are out of its sight. */
const withArray = (array: string): Layer => around(`eval((${ARRAY}=>{`, `})(${array}))`);

/** The job of running a decoder after the page has loaded. All that the program needs is inside the payload. */
export function lateJob(job: PackJob, text: string): PackJob {
  const { reserved, anyGlobal, encoding } = job.needs;
  const needs: Needs = { ...NO_NEEDS, reserved, anyGlobal, encoding };
  return { ...job, text, needs, page: undefined };
}

const base64Array = (base64: string): string => `[...atob("${base64}")].map(t=>t.charCodeAt())`;

/** For the rare payload that no comment can hold: the array as base64, some 50 bytes dearer. */
function inBase64(container: Container, job: PackJob, decoder: string, array: Uint8Array): Uint8Array {
  return packInto(container, lateJob(job, wrap(decoder, [withArray(base64Array(btoa(toLatin1(array))))])))
    .file;
}

/** The inverse, for a script that may have anything around the decoder's call. */
function outOfBase64(script: string): ReturnType<Stack["unwrap"]> {
  const [, decoder = "", base64 = ""] = /=>\{(.*?)\}\)\(\[\.\.\.atob\("(.*?)"/s.exec(script) ?? [];
  return { script: decoder, array: fromLatin1(atob(base64)) };
}

const REFETCH = around(`${FETCH_SELF}.then(t=>t.bytes()).then(${ARRAY}=>{`, "}).then(eval)");
/** What `REFETCH` saves by copying from the bootstrap, less the stored block and its comment. */
const RAW_SAVING = 18;

/** A payload that would end its comment is stored with some bits flipped. */
const unmasking = (mask: number): Layer => around(mask ? `${ARRAY}=${ARRAY}.map(t=>t^${mask});` : "");

/** A self-reading page whose decoder fetches the file once more, for the raw payload in it. */
export function refetched(job: PackJob): Stack {
  const start = rawStart(job);
  return {
    form: { kind: "bytes", array: ARRAY, start },
    run: (expression) => `return ${expression}`,
    wrap({ head, payload, tail }) {
      for (let mask = 0; mask < 256; mask++) {
        const masked = payload.map((byte) => byte ^ mask);
        const file = withRawPayload(masked, wrap(head + tail, [unmasking(mask), REFETCH]), job);
        if (file) return file;
      }
      return inBase64(selfReading, job, head + tail, joinBytes(new Uint8Array(start), payload));
    },
    weigh: (decoder) => estimateDeflate(toUtf8(wrap(decoder, [REFETCH]))).size + start - RAW_SAVING,
    unwrap(file) {
      const script = scriptAfterPayload(file);
      if (script === undefined) return outOfBase64(fromUtf8(inflateSync(file)));
      const mask = Number(/^[^{]*\{t=t\.map\(t=>t\^(\d+)/.exec(script)?.[1] ?? 0);
      return { script: unwrap(script, [unmasking(mask), REFETCH]), array: file.map((byte) => byte ^ mask) };
    },
  };
}

const cyrillic = linkedIn("cyrillic");

/** A page for a double click: the decoder in a link, and the payload in a comment inside that. */
export function inComment(job: PackJob): Stack {
  const layer = withArray(readComment(`${linkOf(lateJob(job, ""))}.lastChild`));
  const outer = (decoder: string): PackJob => lateJob(job, wrap(decoder, [layer]));
  return {
    form: { kind: "bytes", array: ARRAY, start: 0, radix: COMMENT_RADIX },
    carries: cyrillic.carries,
    run: (expression) => `return ${expression}`,
    wrap({ head, payload, tail }) {
      const comment = commentOf(payload);
      if (!comment) return inBase64(cyrillic, job, head + tail, payload);
      return joinBytes(packInto(cyrillic, outer(head + tail)).file, comment);
    },
    weigh: (decoder) =>
      estimateDeflate(contentOf(cyrillic, outer(decoder))).size + cyrillic.overhead(outer(decoder)),
    unwrap(file) {
      const script = unpackFrom(cyrillic, file, outer(""));
      if (!script.endsWith(layer.after)) return outOfBase64(script);
      return { script: unwrap(script, [layer]), array: digitsOfComment(file) };
    },
  };
}

/** A page in UTF-16: the decoder in its bootstrap, and the payload in a comment after that. */
export function inUnits(job: PackJob): Stack {
  const layer = withArray(READ_UNITS);
  const outer = (decoder: string): PackJob => lateJob(job, wrap(decoder, [layer]));
  return {
    form: { kind: "bytes", array: ARRAY, start: 0, radix: UNIT_RADIX },
    carries: utf16.carries,
    run: (expression) => `return ${expression}`,
    wrap: ({ head, payload, tail }) =>
      joinBytes(packInto(utf16, outer(head + tail)).file, unitsComment(payload)),
    weigh: (decoder) =>
      estimateDeflate(contentOf(utf16, outer(decoder))).size + utf16.overhead(outer(decoder)),
    unwrap: (file) => ({
      script: unwrap(unpackFrom(utf16, file, outer("")), [layer]),
      array: digitsOfUnits(file),
    }),
  };
}
