import { InputError } from "../../text/input-error.ts";
import { MAX_SOURCE_BYTES } from "../reader.ts";

/** What a zip, a stream or a decoder may give: as much as any source may be. */
export const MAX_UNPACKED = MAX_SOURCE_BYTES;

export function tooLarge(what: string): InputError {
  return new InputError(`${what} unpacks to more than the limit of ${MAX_UNPACKED / 2 ** 20} MB.`);
}
