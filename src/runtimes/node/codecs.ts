import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import type { Codecs } from "../../platform/codecs.ts";

const MODES = {
  generic: constants.BROTLI_MODE_GENERIC,
  text: constants.BROTLI_MODE_TEXT,
  font: constants.BROTLI_MODE_FONT,
};

/** Far more than any source comes to, and little enough that a stranger's stream can't fill the memory. */
const LARGEST_PAGE = 2 ** 25;

export const nodeCodecs: Codecs = {
  brotli: (bytes, settings) =>
    new Uint8Array(
      brotliCompressSync(bytes, {
        params: {
          [constants.BROTLI_PARAM_QUALITY]: settings.quality,
          [constants.BROTLI_PARAM_LGWIN]: settings.windowBits,
          [constants.BROTLI_PARAM_MODE]: MODES[settings.mode],
          [constants.BROTLI_PARAM_NPOSTFIX]: settings.postfixBits,
          [constants.BROTLI_PARAM_NDIRECT]: settings.directCodes,
          [constants.BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING]: Number(!settings.contextModelling),
          [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length,
        },
      }),
    ),
  unbrotli: (bytes) => new Uint8Array(brotliDecompressSync(bytes, { maxOutputLength: LARGEST_PAGE })),
};
