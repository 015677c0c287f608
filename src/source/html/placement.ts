// Whether a file that a zip could hold costs less inside the page, where the model for bytes packs it.
import { RESTORER_BYTES } from "../../packers/binary/coder.ts";
import { bestFormOf, MOST_BYTES } from "../../packers/binary/files.ts";
import { fromUtf8, toUtf8 } from "../../packers/bytes.ts";
import { estimateDeflate } from "../../packers/deflate/estimate.ts";
import { ENTRY_HEADERS } from "../../packers/zip/zip.ts";
import type { Cache } from "../../platform/platform.ts";
import { remembered, type Work } from "./remembered.ts";

/** The start of a `data:` URL, a placeholder, and perhaps a row in a table. */
const ADDRESS = 40;

/** Gives the size under the model, and how many bytes the model goes through. */
const measuring = (isPicture: boolean): Work => ({
  name: `model-1 ${isPicture}`,
  make(file) {
    const { size, bytes } = bestFormOf(file, isPicture);
    return toUtf8(`${Math.ceil(size)} ${bytes.length}.`);
  },
  isSound: (result) => /^\d+ \d+\.$/.test(fromUtf8(result)),
});

export class Placement {
  private readonly cache: Cache | undefined;
  private readonly decided = new Map<string, boolean>();
  private room = MOST_BYTES;
  private hasDecoder = false;

  constructor(cache: Cache | undefined) {
    this.cache = cache;
  }

  /** `isPicture` says that the file may be swapped for one that looks the same. */
  async isBetterInside(name: string, file: Uint8Array, isPicture: boolean): Promise<boolean> {
    const answer =
      this.decided.get(name) ?? (file.length <= this.room && (await this.pays(name, file, isPicture)));
    this.decided.set(name, answer);
    return answer;
  }

  private async pays(name: string, file: Uint8Array, isPicture: boolean): Promise<boolean> {
    const measured = fromUtf8(await remembered(measuring(isPicture), file, this.cache));
    const [size, length] = measured.split(" ").map(Number);
    const asEntry = Math.min(file.length, estimateDeflate(file).size) + ENTRY_HEADERS + 2 * name.length;
    if (length > this.room || size + ADDRESS + (this.hasDecoder ? 0 : RESTORER_BYTES) >= asEntry)
      return false;
    this.room -= length;
    this.hasDecoder = true;
    return true;
  }
}
