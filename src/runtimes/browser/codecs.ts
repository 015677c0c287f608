import loading from "brotli-wasm";
import type { Codecs } from "../../platform/codecs.ts";

/** This Brotli takes no setting but the quality, so its streams may be a few bytes longer than Node's. */
export async function openCodecs(): Promise<Codecs> {
  // Its types describe the CommonJS build, whose default export is one level deeper.
  const { compress, decompress } = await (loading as unknown as typeof loading.default);
  return { brotli: (bytes, { quality }) => compress(bytes, { quality }), unbrotli: decompress };
}
