import { InputError, type Position } from "./input-error.ts";

/** A file's text, with LF line ends and no byte order mark. */
export interface TextFile {
  path: string;
  text: string;
}

const REPLACEMENT = "\ufffd";

/** Reads UTF-8, and says what is wrong with anything else. */
export function decodeFile(path: string, bytes: Uint8Array): TextFile {
  const file = { path, text: new TextDecoder().decode(bytes).replaceAll("\r\n", "\n") };
  const mark = (bytes[0] << 8) | bytes[1];
  if (mark === 0xfffe || mark === 0xfeff) {
    throw new InputError("This file is UTF-16. Save it as UTF-8.", { ...positionIn(file, 0), lineText: "" });
  }
  const nul = file.text.indexOf("\0");
  if (nul >= 0) {
    throw new InputError(
      "This file holds a NUL byte: it is binary or UTF-16, not UTF-8 text.",
      positionIn(file, nul),
    );
  }
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const position = positionIn(file, file.text.indexOf(REPLACEMENT));
    throw new InputError("This file is not UTF-8 text. Save it as UTF-8.", position);
  }
  return file;
}

const lineStartsOf = new WeakMap<TextFile, number[]>();

function lineStarts(file: TextFile): number[] {
  let starts = lineStartsOf.get(file);
  if (!starts) {
    starts = [0, ...Array.from(file.text.matchAll(/[\n\r\u2028\u2029]/g), (end) => end.index + 1)];
    lineStartsOf.set(file, starts);
  }
  return starts;
}

export function positionIn(file: TextFile, offset: number): Position {
  const starts = lineStarts(file);
  let low = 0;
  for (let high = starts.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= offset) low = middle;
    else high = middle;
  }
  const end = low + 1 < starts.length ? starts[low + 1] - 1 : file.text.length;
  const lineText = file.text.slice(starts[low], end);
  return { file: file.path, line: low + 1, column: offset - starts[low] + 1, lineText };
}

/** The inverse of `positionIn`. */
export function offsetIn(file: TextFile, line: number, column: number): number {
  return (lineStarts(file)[line - 1] ?? file.text.length) + column - 1;
}
