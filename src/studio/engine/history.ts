import * as z from "zod";
import type { Files } from "../../platform/platform.ts";
import { InputError } from "../../text/input-error.ts";
import type { Version } from "../backend.ts";

const FORMAT = 1;
const MOST_VERSIONS = 500;
/** The texts of all versions together, in characters. */
const MOST_TEXT = 4_000_000;

const historySchema = z.object({
  format: z.literal(FORMAT),
  versions: z.array(
    z.object({
      time: z.number(),
      size: z.number().optional(),
      note: z.string().optional(),
      files: z.record(z.string(), z.string()).optional(),
    }),
  ),
});

/** The saved versions of a project and their sizes, oldest first. */
export class History {
  private readonly files: Files;
  private readonly path: string;

  constructor(files: Files, path: string) {
    this.files = files;
    this.path = path;
  }

  /** Undefined if the file is there but is not a history of this format. It is then left alone. */
  async read(): Promise<Version[] | undefined> {
    if (!(await this.files.stat(this.path))) return [];
    try {
      return historySchema.parse(JSON.parse(new TextDecoder().decode(await this.files.read(this.path))))
        .versions;
    } catch {
      return undefined;
    }
  }

  /** Adds a version, or lowers the size of the last if that has the same texts. */
  async record(files: Record<string, string>, size: number): Promise<Version[]> {
    const versions = await this.read();
    if (!versions) return [];
    const last = versions.findLast(({ note }) => note === undefined);
    if (!last?.files || JSON.stringify(last.files) !== JSON.stringify(files))
      return this.write([...versions, { time: timeAfter(versions), size, files }]);
    if (last.size !== undefined && last.size <= size) return versions;
    last.size = size;
    return this.write(versions);
  }

  /** Rejects if they can't be kept, since the caller is about to lose them. */
  async setAside(files: Record<string, string>, note: string): Promise<Version[]> {
    const versions = await this.read();
    if (!versions)
      throw new InputError(`${this.path} is no history that this studio can add to. Move it away first.`);
    return this.write([...versions, { time: timeAfter(versions), note, files }]);
  }

  private async write(versions: Version[]): Promise<Version[]> {
    const kept = versions.slice(-MOST_VERSIONS);
    let text = 0;
    for (const version of kept.toReversed()) {
      if (text > MOST_TEXT) version.files = undefined;
      for (const { length } of Object.values(version.files ?? {})) text += length;
    }
    await this.files.write(this.path, JSON.stringify({ format: FORMAT, versions: kept }));
    return kept;
  }
}

function timeAfter(versions: Version[]): number {
  return Math.max(Date.now(), (versions.at(-1)?.time ?? 0) + 1);
}
