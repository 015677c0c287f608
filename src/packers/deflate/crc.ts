import { gzipSync } from "fflate";

/** The CRC-32 of zip and PNG, lowest byte first. fflate offers it only at the end of a gzip file. */
export const crc32 = (bytes: Uint8Array): Uint8Array => gzipSync(bytes, { level: 0 }).slice(-8, -4);
