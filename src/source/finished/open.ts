// A finished entry: a zip, or a script or a page with a decoder in it.
import { basename, dirname, join, relative } from "pathe";
import { toUtf8 } from "../../packers/bytes.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Host } from "../../program/host.ts";
import { InputError } from "../../text/input-error.ts";
import { extensionOf } from "../esbuild.ts";
import { Reader } from "../reader.ts";
import { charsetOf, decodeAs } from "./charsets.ts";
import { NeedsDecoder } from "./leftovers.ts";
import { MAX_UNPACKED, tooLarge } from "./limits.ts";
import { lookUp } from "./overlay.ts";
import type { Decode, DecoderOrder, Stage } from "./sandbox/contract.ts";
import { Unpacker } from "./unpacker.ts";

/** The sandbox counts a decoder's steps. This is for one whose steps are each slow. */
const MOST_SECONDS = 240;

export interface Finished {
  form: "zip" | "brotli" | "page" | "script";
  /** The file as given. */
  bytes: Uint8Array;
  /** The page or the script, among `given` and `unpacked`. */
  entry: string;
  /** What a browser gets of it, by path. A zip's files lie below the zip's own path. */
  given: Map<string, Uint8Array>;
  /** What a browser takes the entry's charset to be. */
  charset: string;
  /** The same files, as UTF-8 and without their decoders. */
  unpacked: Map<string, Uint8Array>;
  /** A contest would take it as it is: a zip has `index.html` at its root, and no backslash in a name. */
  isTidy: boolean;
  /** Some decoder was taken out. */
  wasPacked: boolean;
  /** It was a page's bootstrap. */
  hadBootstrap: boolean;
  /** That read the entry's own file. */
  readsItself: boolean;
  /** The addresses of scripts that stay outside: those that a zip lacks, and the one that it shares with its server. */
  external: string[];
  notices: string[];
}

/** A task for a worker thread, which can be ended whatever the decoder does. */
export interface DecodeTask {
  step: "decode";
  order: DecoderOrder;
}

function decoderOn(platform: Platform, jobs: number | undefined): Decode {
  return async (order) => {
    const task: DecodeTask = { step: "decode", order };
    const signal = AbortSignal.timeout(1000 * MOST_SECONDS);
    return platform
      .workers(jobs)
      .run(task, signal)
      .catch((error) => {
        throw signal.aborted
          ? new InputError(`The entry's decoder did not end within the limit of ${MOST_SECONDS} s.`)
          : error;
      }) as Promise<Stage[]>;
  };
}

/** A source file can hold neither NUL nor half a surrogate pair. In code they stand in literals, which have escapes. */
function asSourceText(code: string): string {
  return code.replace(/\\?([\0\p{Surrogate}])|\\\\/gu, (found, unit?: string) =>
    unit === undefined ? found : `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

type Unpacked = Pick<Finished, "charset" | "unpacked" | "external">;

/** Undefined for an ordinary source. `host` is that of a script. */
export async function openFinished(
  path: string,
  platform: Platform,
  host: Host,
  jobs?: number,
): Promise<Finished | undefined> {
  const extension = extensionOf(path);
  const form = (
    { ".zip": "zip", ".br": "brotli", ".html": "page", ".htm": "page", ".js": "script" } as const
  )[extension];
  if (!form) return undefined;
  const bytes = await new Reader(platform.files).bytes(path);
  const { entry, given, isTidy } = await contentsOf(
    form,
    await platform.files.realPath(path),
    bytes,
    platform,
  );
  const read = async (file: string): Promise<Uint8Array | undefined> => {
    if (form === "zip") return lookUp(given, file);
    const found = await platform.files.stat(file);
    if (found?.kind !== "file" || found.size > MAX_UNPACKED) return undefined;
    given.set(file, await platform.files.read(file));
    return given.get(file);
  };

  const attempt = (unpacker: Unpacker): Promise<Unpacked> =>
    form === "script" ? unpackScript(entry, bytes, host, unpacker) : unpackPage(entry, given, read, unpacker);
  let unpacker = new Unpacker(decoderOn(platform, jobs));
  const unpacked = await attempt(unpacker).catch((error) => {
    // The page's reader has the message for markup that is nested too deeply.
    if (error instanceof RangeError && form === "page") return undefined;
    if (!(error instanceof NeedsDecoder)) throw error;
    unpacker = Unpacker.refusing(error.message);
    return attempt(unpacker);
  });
  if (!unpacked) return undefined;
  const notices = [...unpacker.faults].map(
    (fault) => `A decoder in ${basename(path)} stays as it is, since ${fault}.`,
  );
  const wasPacked = unpacker.layers > 0;
  if (!wasPacked && notices.length === 0 && (form === "page" || form === "script")) return undefined;
  return {
    form,
    bytes,
    entry,
    given,
    isTidy,
    ...unpacked,
    wasPacked,
    hadBootstrap: unpacker.hadBootstrap,
    readsItself: unpacker.readsFile,
    notices,
  };
}

async function contentsOf(
  form: Finished["form"],
  path: string,
  bytes: Uint8Array,
  { codecs }: Platform,
): Promise<Pick<Finished, "entry" | "given" | "isTidy">> {
  if (form === "zip") {
    const { readArchive } = await import("./archive.ts");
    const { files, page, isTidy } = await readArchive(path, bytes);
    return {
      entry: join(path, page),
      given: new Map([...files].map(([name, file]) => [join(path, name), file])),
      isTidy,
    };
  }
  if (form !== "brotli") return { entry: path, given: new Map([[path, bytes]]), isTidy: true };
  let page: Uint8Array;
  try {
    page = codecs.unbrotli(bytes);
  } catch (error) {
    throw error instanceof RangeError ? tooLarge(path) : new InputError(`${path} is no Brotli stream.`);
  }
  if (page.length > MAX_UNPACKED) throw tooLarge(path);
  const entry = `${path.replace(/(\.html?)?\.br$/i, "")}.html`;
  return { entry, given: new Map([[entry, page]]), isTidy: true };
}

async function unpackScript(
  path: string,
  bytes: Uint8Array,
  host: Host,
  unpacker: Unpacker,
): Promise<Unpacked> {
  const charset = charsetOf(bytes);
  const place = {
    kind: host.runs === "frame" ? "dweet" : "entry",
    outside: Object.keys(host.globals),
  } as const;
  const code = await unpacker.unpack(decodeAs(charset, bytes), place);
  return {
    charset,
    external: [],
    unpacked: new Map([[path, toUtf8(asSourceText(unpacker.leftovers.filler([code])(code)))]]),
  };
}

async function unpackPage(
  path: string,
  given: Finished["given"],
  read: (path: string) => Promise<Uint8Array | undefined>,
  unpacker: Unpacker,
): Promise<Unpacked> {
  // Loaded on demand, since the HTML libraries would slow the start of every build.
  const { PackedPage } = await import("./page.ts");
  const page = new PackedPage(path, given.get(path) as Uint8Array, read);
  await page.unpack(unpacker);
  const unpacked = new Map(given);
  unpacked.set(path, toUtf8(page.text.replaceAll("\0", "\ufffd")));
  for (const [name, code] of page.scripts) {
    const own = [...given].find(([, bytes]) => bytes === lookUp(given, name))?.[0] ?? name;
    if (code === undefined) unpacked.delete(own);
    else unpacked.set(own, toUtf8(asSourceText(code)));
  }
  // In js13k's server category, the contest loads these two files by name.
  const shares = ["server.js", "shared.js"].every((name) => given.has(join(dirname(path), name)));
  const sharedPath = join(dirname(path), "shared.js");
  if (shares) unpacked.set(sharedPath, given.get(sharedPath) as Uint8Array);
  const shared = shares ? ["shared.js", "./shared.js", "/shared.js"] : [];
  return { charset: page.charset, unpacked, external: [...(await page.lackingScripts()), ...shared] };
}

/** The files by their addresses from the entry, which is `index.html`. Those outside its folder have none. */
export function byAddress(files: Map<string, Uint8Array>, entry: string): Record<string, Uint8Array> {
  const named = [...files].map(
    ([path, bytes]) => [path === entry ? "index.html" : relative(dirname(entry), path), bytes] as const,
  );
  return Object.fromEntries(named.filter(([name]) => !name.startsWith("../")));
}
