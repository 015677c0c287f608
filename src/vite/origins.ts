import { originalPositionFor, sourceContentFor, TraceMap } from "@jridgewell/trace-mapping";
import { dirname, join, resolve } from "pathe";
import type { Rolldown } from "vite";
import type { Original, Source } from "../program/program.ts";
import { InputError, type Position } from "../text/input-error.ts";
import { offsetIn, positionIn, type TextFile } from "../text/text-file.ts";

/** A module, and where it starts in the file that holds it. */
interface Part {
  module: TextFile;
  file: TextFile;
  start: number;
}

interface Chunk {
  map: TraceMap;
  /** What it was made of, by the map's name for each. */
  parts: Map<string, Part>;
}

/** Vite makes a module of each script that is written in the page. */
function partOf(module: TextFile, page: TextFile): Part {
  const start = module.path.startsWith(`${page.path}?`) ? page.text.indexOf(module.text) : -1;
  return start < 0 ? { module, file: module, start: 0 } : { module, file: page, start };
}

/** Leads from Vite's chunks, which are gone after a build, back to the author's files. */
export class Origins {
  private readonly chunks = new Map<string, Chunk>();

  constructor(folder: string, bundle: Rolldown.OutputBundle, page: TextFile) {
    for (const [name, output] of Object.entries(bundle)) {
      if (output.type !== "chunk" || !output.map) continue;
      const map = new TraceMap(output.map.toString());
      const parts = map.resolvedSources.map((source): [string, Part] => {
        const text = (sourceContentFor(map, source) ?? "").replaceAll("\r\n", "\n");
        return [source, partOf({ path: resolve(folder, dirname(name), source), text }, page)];
      });
      this.chunks.set(join(folder, name), { map, parts: new Map(parts) });
    }
  }

  ofSource(source: Source): Source {
    const { original } = source;
    const traced = (found: Original): Original => ({
      ...found,
      place: (position) => this.ofPosition(found.place(position)),
    });
    return {
      ...source,
      original: original && ((rounds) => traced(original(rounds))),
      locate: (offset) => this.ofPosition(source.locate(offset)),
      texts: () => [...new Set(source.texts().flatMap((file) => this.filesOf(file)))],
    };
  }

  ofError(error: unknown): unknown {
    if (!(error instanceof InputError)) return error;
    return new InputError(error.message, this.ofPosition(error.position) ?? error.position);
  }

  private filesOf(made: TextFile): TextFile[] {
    const chunk = this.chunks.get(made.path);
    return chunk ? [...chunk.parts.values()].map(({ file }) => file) : [made];
  }

  /** Undefined for code that Vite added. */
  private ofPosition(position: Position | undefined): Position | undefined {
    const chunk = position && this.chunks.get(position.file);
    if (!chunk) return position;
    const found = originalPositionFor(chunk.map, { line: position.line, column: position.column - 1 });
    if (found.source === null) return undefined;
    const part = chunk.parts.get(found.source);
    return part && positionIn(part.file, part.start + offsetIn(part.module, found.line, found.column + 1));
  }
}
