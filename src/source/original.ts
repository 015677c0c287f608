// The entry as its author wrote it, for a browser to run beside the result.
import { join, relative } from "pathe";
import { fromUtf8, percentEscape, toUtf8 } from "../packers/bytes.ts";
import { fitsInPage } from "../packers/pasted/literal.ts";
import type { Original, OriginalScript } from "../program/program.ts";
import { type Edit, editedText, locateThrough } from "../text/edit.ts";
import type { Position } from "../text/input-error.ts";
import { carryEdits, type Span } from "../text/spans.ts";
import { type Extent, parseAs } from "../text/syntax.ts";
import type { TextFile } from "../text/text-file.ts";
import { markedImports, moduleAddressOf } from "./file-imports.ts";
import { escapeName } from "./html/page-file.ts";
import type { Reader } from "./reader.ts";
import type { ServedFolder } from "./served-folder.ts";

/** The element of a script, which starts at `tag`, with the file that it loads or the text that it holds. */
export interface Home {
  tag: number;
  inSvg: boolean;
  path?: string;
  text?: Extent;
}

/** A script as it was translated, before any asset went into it or any other script joined it. */
export interface WrittenScript extends OriginalScript {
  /** A page's modules are translated as one, which runs in the place of the first. */
  homes: Home[];
  /** Those modules each by itself, if they share nothing. */
  alone?: WrittenScript[];
}

/** What reading an entry finds out about it. */
export interface Written {
  /** In the order that spans count them. */
  scripts: WrittenScript[];
  /** For an HTML entry: the offset at which its head ends. */
  headEnd?: number;
  /** What its markup needs, to have the same constants as the result. */
  edits?: Edit[];
  place?(position: Position | undefined): Position | undefined;
}

interface Entry {
  path: string;
  folder: string;
  spans: Span[];
  served: ServedFolder;
  reader: Reader;
}

const SCRIPT = { "content-type": "text/javascript; charset=utf-8" };
const PAGE = { "content-type": "text/html; charset=utf-8" };

/** Whether reading a script left its text as it was. */
export function isUntouched({ text }: TextFile, { code }: Pick<OriginalScript, "code">): boolean {
  return code.trim() === text.replace(/^#!.*/, "").trim();
}

/** Gives `Program.original`. */
export async function originalOf(written: Written, entry: Entry): Promise<(rounds?: Edit[][]) => Original> {
  const { path, folder, served, reader } = entry;
  // Listed, they are in the key of a stored replay, and are what the build read even if the disk has changed since.
  const placed = await served.placed(reader.loaded());
  const read: Original["files"] = {};
  for (const [address, file] of placed) read[escapeName(address)] = { bytes: await reader.bytes(file) };
  const addressesOf = (file?: string): string[] =>
    [...placed].flatMap(([address, own]) => (own === file ? [escapeName(address)] : []));
  /** Of `a.js` and `../a.js`, only one can have the address. */
  const isHidden = (file: TextFile): boolean =>
    reader.loaded().includes(file.path) && addressesOf(file.path).length === 0;
  const { headEnd, place = (position) => position } = written;
  const page = headEnd === undefined ? undefined : await reader.bytes(path);

  return (rounds = []) => {
    const files = { ...read };
    const sheets: string[] = [];
    const scripts = withEdits(written.scripts, entry.spans, rounds)
      .flatMap((script) => script.alone ?? [script])
      .map((script) =>
        script.asWritten?.some(isHidden) === false ? script : withAddresses(script, folder, sheets),
      );

    function putIn({ tag, inSvg, path: file, text: extent }: Home, text: string): Edit[] {
      if (extent && fitsInPage(text) && !inSvg) return [{ ...extent, text }];
      const addresses = addressesOf(file);
      const spare = `script-at-${tag}.js`;
      for (const address of addresses.length > 0 ? addresses : [spare])
        files[address] = { bytes: toUtf8(text), headers: SCRIPT };
      // Of two attributes with one name, the first counts.
      return addresses.length > 0
        ? []
        : [insertion(tag + "<script".length, ` ${inSvg ? "href" : "src"}=${spare} `)];
    }

    if (page) {
      const edits = scripts.flatMap(({ code, homes, asWritten }) =>
        asWritten ? [] : homes.flatMap((home, index) => putIn(home, index === 0 ? code : "")),
      );
      const links = sheets.map((address) => insertion(headEnd ?? 0, linkTo(address)));
      files["index.html"] = {
        bytes: editedFile(page, [...links, ...edits, ...(written.edits ?? [])]),
        headers: PAGE,
      };
    }
    const isModule = !page && scripts[0].kind === "module" && scripts[0].asWritten;
    const module = isModule ? addressesOf(path)[0] : undefined;
    return { files, beside: (address) => served.read(address), scripts, module, place };
  };
}

const insertion = (start: number, text: string): Edit => ({ start, end: start, text });

const linkTo = (address: string): string =>
  `<link rel=stylesheet href="${address.replace(/["&]/g, percentEscape)}">`;

/** A script that an edit reaches no longer runs as it was written. */
function withEdits(scripts: WrittenScript[], spans: Span[], [edits, ...later]: Edit[][]): WrittenScript[] {
  if (!edits) return scripts;
  const carried = carryEdits(spans, edits);
  const edited = scripts.map((script, index) => {
    const own = carried.editsOf(index);
    return own.length > 0 ? editedScript(script, own) : script;
  });
  return withEdits(edited, carried.spans, later);
}

function editedScript({ code, kind, locate, homes }: WrittenScript, edits: Edit[]): WrittenScript {
  return { code: editedText(code, edits), kind, locate: locateThrough(edits, locate), homes };
}

/** Has imported files, and those named from a module's own address, come from where they lie. Lists imported sheets. */
function withAddresses(script: WrittenScript, folder: string, sheets: string[]): WrittenScript {
  const { code, kind, locate } = script;
  const { nodes } = parseAs(code, [kind], locate);
  const addressOf = (path: string): string => `./${escapeName(relative(folder, path))}`;
  const imports = markedImports(nodes);
  sheets.push(...imports.filter(({ isSheet }) => isSheet).map(({ path }) => addressOf(path)));
  const bases = nodes.flatMap((node) => moduleAddressOf(node, locate) ?? []);
  return editedScript(script, [
    ...imports.map(({ node: { start, end }, path }) => ({
      start,
      end,
      text: JSON.stringify(addressOf(path)),
    })),
    ...bases.map(({ base: { start, end }, folder: own }) => {
      return {
        start,
        end,
        text: `new URL(${JSON.stringify(addressOf(join(own, "module")))},document.baseURI)`,
      };
    }),
  ]);
}

/** Makes edits whose offsets count no byte order mark and no CR of a CRLF, and keeps every other byte. */
function editedFile(bytes: Uint8Array, edits: Edit[]): Uint8Array {
  if (edits.length === 0) return bytes;
  const text = fromUtf8(bytes);
  const uncounted = Array.from(text.matchAll(/^\ufeff|\r(?=\n)/g), ({ index }) => index);
  const saved = (offset: number): number =>
    uncounted.reduce((at, index) => (index < at || text[index] !== "\r" ? at + 1 : at), offset);
  return toUtf8(
    editedText(
      text,
      edits.map((edit) => ({ ...edit, start: saved(edit.start), end: saved(edit.end) })),
    ),
  );
}
