// A project in the fragment of an address, which no server sees: `#1.` and then the base64url of the raw
// deflate of `{"files": {path: text}}`.
import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";
import { InputError } from "../text/input-error.ts";

/** Texts by their paths from the project's folder. */
export type SharedFiles = Record<string, string>;

const VERSION = 1;
/** Firefox takes no address longer than a mebibyte. */
const MOST_CHARACTERS = 1_000_000;
const MOST_BYTES = 4 * 2 ** 20;
/** Deflate grows at most about a thousandfold, so a step gives about a megabyte at most. */
const STEP_BYTES = 1024;
const TOO_LARGE = `A link holds at most ${MOST_BYTES / 2 ** 20} MB of source, in ${MOST_CHARACTERS} characters.`;

export function toFragment(files: SharedFiles): string {
  const json = strToU8(JSON.stringify({ files }));
  const base64 = btoa(strFromU8(deflateSync(json, { level: 9 }), true));
  const fragment = `#${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (json.length > MOST_BYTES || fragment.length > MOST_CHARACTERS) throw new InputError(TOO_LARGE);
  return fragment;
}

export function fromFragment(fragment: string): SharedFiles {
  if (fragment.length > MOST_CHARACTERS) throw new InputError(TOO_LARGE);
  // Whatever follows is punctuation that a chat took for a part of the link.
  const [, version, data] = /^#(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (version && Number(version) !== VERSION) {
    throw new InputError(
      `This link is of version ${version}, and this studio reads only version ${VERSION}.`,
    );
  }
  const files = data && unpack(data);
  if (!areFiles(files)) throw new InputError("This link is damaged. It may have been cut short on its way.");
  return files;
}

function unpack(data: string): unknown {
  try {
    const packed = strToU8(atob(data.replaceAll("-", "+").replaceAll("_", "/")), true);
    return JSON.parse(inflate(packed)).files;
  } catch (error) {
    if (error instanceof InputError) throw error;
    return undefined;
  }
}

/** In steps, to stop at the limit: a link could otherwise keep the page busy with most of a gigabyte. */
function inflate(packed: Uint8Array): string {
  const decoder = new TextDecoder();
  let text = "";
  let length = 0;
  const stream = new Inflate((bytes, isLast) => {
    length += bytes.length;
    if (length > MOST_BYTES) throw new InputError(TOO_LARGE);
    text += decoder.decode(bytes, { stream: !isLast });
  });
  for (let at = 0; at < packed.length; at += STEP_BYTES) {
    stream.push(packed.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= packed.length);
  }
  return text;
}

function areFiles(files: unknown): files is SharedFiles {
  const isInside = (path: string): boolean => path.split(/[/\\]/).every((part) => !/^\.{0,2}$/.test(part));
  const entries = typeof files === "object" && files ? Object.entries(files) : [];
  return entries.length > 0 && entries.every(([path, text]) => isInside(path) && typeof text === "string");
}
