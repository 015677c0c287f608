// A project in the fragment of an address, which no server sees: `#1.` and then the base64url of the raw
// deflate of `{"name": name, "files": {path: text}, "binary": {path: base64}}`. Only `files` has to be there.
import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";
import type { Contents } from "../studio/backend.ts";
import { InputError } from "../text/input-error.ts";

export interface Shared {
  name?: string;
  files: Contents;
}

const VERSION = 1;
/** Firefox takes no address longer than a mebibyte. */
const MOST_CHARACTERS = 1_000_000;
const MOST_BYTES = 4 * 2 ** 20;
/** Deflate grows at most about a thousandfold, so a step gives about a megabyte at most. */
const STEP_BYTES = 1024;
const TOO_LARGE = `A link holds at most ${MOST_BYTES / 2 ** 20} MB of source, in ${MOST_CHARACTERS} characters.`;

export function toFragment({ name, files: contents }: Shared): string {
  const [files, binary]: Record<string, string>[] = [{}, {}];
  for (const [path, bytes] of Object.entries(contents)) {
    try {
      files[path] = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch {
      binary[path] = btoa(strFromU8(bytes, true));
    }
  }
  const json = strToU8(JSON.stringify({ name, files, binary }));
  const base64 = btoa(strFromU8(deflateSync(json, { level: 9 }), true));
  const fragment = `#${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (json.length > MOST_BYTES || fragment.length > MOST_CHARACTERS) throw new InputError(TOO_LARGE);
  return fragment;
}

export function fromFragment(fragment: string): Shared {
  if (fragment.length > MOST_CHARACTERS) throw new InputError(TOO_LARGE);
  // Whatever follows is punctuation that a chat took for a part of the link.
  const [, version, data] = /^#(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (version && Number(version) !== VERSION) {
    throw new InputError(
      `This link is of version ${version}, and this studio reads only version ${VERSION}.`,
    );
  }
  const shared = data && unpack(data);
  if (!shared) throw new InputError("This link is damaged. It may have been cut short on its way.");
  return shared;
}

function unpack(data: string): Shared | undefined {
  try {
    const packed = strToU8(atob(data.replaceAll("-", "+").replaceAll("_", "/")), true);
    const { name, files, binary = {} } = JSON.parse(inflate(packed));
    if (!areFiles(files) || !areFiles(binary) || Object.keys(files).length === 0) return undefined;
    const contents = [
      ...Object.entries(files).map(([path, text]) => [path, strToU8(text)]),
      ...Object.entries(binary).map(([path, text]) => [path, strToU8(atob(text), true)]),
    ];
    return { name: typeof name === "string" ? name : undefined, files: Object.fromEntries(contents) };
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

function areFiles(files: unknown): files is Record<string, string> {
  const isInside = (path: string): boolean => path.split(/[/\\]/).every((part) => !/^\.{0,2}$/.test(part));
  if (typeof files !== "object" || !files) return false;
  return Object.entries(files).every(([path, text]) => isInside(path) && typeof text === "string");
}
