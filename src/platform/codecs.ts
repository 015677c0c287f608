export interface BrotliSettings {
  quality: number;
  windowBits: number;
  mode: "generic" | "text" | "font";
  postfixBits: number;
  directCodes: number;
  contextModelling: boolean;
}

/** Compressors that the platform lends, since the core has neither Node nor a DOM. */
export interface Codecs {
  brotli(bytes: Uint8Array, settings: BrotliSettings): Uint8Array;
  unbrotli(bytes: Uint8Array): Uint8Array;
}
