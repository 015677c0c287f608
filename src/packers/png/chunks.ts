import { joinBytes, toLatin1 } from "../bytes.ts";
import { crc32 } from "../deflate/crc.ts";

export interface Chunk {
  type: string;
  data: Uint8Array;
}

export const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];

export const long = (value: number): number[] => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

export const isPng = (file: Uint8Array): boolean => SIGNATURE.every((byte, at) => file[at] === byte);

export function chunkBytes({ type, data }: Chunk): Uint8Array {
  const body = joinBytes(type, data);
  return joinBytes(long(data.length), body, crc32(body).reverse());
}

/** Up to `IEND`. Undefined for a file that is cut short or has a wrong checksum, which each browser takes in its own way. */
export function chunksOf(file: Uint8Array): Chunk[] | undefined {
  if (!isPng(file)) return undefined;
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const chunks: Chunk[] = [];
  for (let at = SIGNATURE.length; at + 12 <= file.length; ) {
    const end = at + 8 + view.getUint32(at);
    if (crc32(file.subarray(at + 4, end)).some((byte, index) => byte !== file[end + 3 - index])) break;
    const type = toLatin1(file.subarray(at + 4, at + 8));
    if (type === "IEND") return chunks;
    chunks.push({ type, data: file.subarray(at + 8, end) });
    at = end + 4;
  }
  return undefined;
}

/** A PNG of these chunks and one of pixels, which are a zlib stream. */
export function pngOf(head: Chunk[], stream: Uint8Array): Uint8Array {
  const chunks = [...head, { type: "IDAT", data: stream }, { type: "IEND", data: new Uint8Array() }];
  return joinBytes(SIGNATURE, ...chunks.map(chunkBytes));
}
