// Takes the decoders out of a page: its bootstrap, its scripts, the scripts beside it, and its handlers.
import type { Element, Root } from "hast";
import { basename, dirname } from "pathe";
import { parseMarkup } from "../../embedded/markup/parse.ts";
import { attribute, elementsOf, textOf } from "../../embedded/markup/tree.ts";
import { shortestMarkup } from "../../embedded/markup/write.ts";
import { toLatin1 } from "../../packers/bytes.ts";
import { fitsInPage } from "../../packers/pasted/literal.ts";
import { type Edit, editedText } from "../../text/edit.ts";
import { plainText } from "../../text/syntax.ts";
import { escapeName, pathOf } from "../html/page-file.ts";
import { kindOf } from "../html/scripts.ts";
import { unpackBootstrap } from "./bootstrap.ts";
import { charsetOf, decodeAs } from "./charsets.ts";
import {
  decodersIn,
  headOf,
  isCall,
  isMember,
  isOfDocument,
  launchAt,
  statementsOf,
  tryParse,
} from "./decoders.ts";
import { markersIn } from "./leftovers.ts";
import { namesOf } from "./names.ts";
import type { Unpacker } from "./unpacker.ts";

/** Gives undefined if there is no such file. */
type Read = (path: string) => Promise<Uint8Array | undefined>;

/** A script element, or else an element's handler. */
export interface Piece {
  element: Element;
  code: string;
  kind: "script" | "module" | "handler";
  /** The script's file. */
  path?: string;
  /** The handler's property. */
  property?: string;
}

function declaredCharset(root: Root): string | undefined {
  const declarations = elementsOf(root).flatMap(({ element }) => {
    if (element.tagName !== "meta") return [];
    const isType = attribute(element, "httpEquiv")?.toLowerCase() === "content-type";
    const inContent = isType
      ? /charset\s*=\s*["']?([\w-]+)/i.exec(attribute(element, "content") ?? "")?.[1]
      : undefined;
    return attribute(element, "charSet") ?? inContent ?? [];
  });
  // A page that could be read this far is not UTF-16, whatever it says.
  return /utf-?16/i.test(declarations[0] ?? "") ? "utf-8" : declarations[0];
}

export const extentOf = ({ position }: Element): Omit<Edit, "text"> => ({
  start: position?.start.offset ?? 0,
  end: position?.end.offset ?? 0,
});

/** A page and its scripts as texts, which unpacking changes. */
export class PackedPage {
  readonly path: string;
  readonly charset: string;
  text: string;
  /** The scripts beside it, by path. Undefined for one whose place its markup has taken. */
  readonly scripts = new Map<string, string | undefined>();
  private readonly file: Uint8Array;
  private readonly read: Read;

  constructor(path: string, file: Uint8Array, read: Read) {
    this.path = path;
    this.file = file;
    this.read = read;
    this.charset = charsetOf(file, declaredCharset(parseMarkup(toLatin1(file), false).root));
    this.text = decodeAs(this.charset, file);
  }

  async unpack(unpacker: Unpacker): Promise<void> {
    const booted = { file: this.file, charset: this.charset, ...parseMarkup(this.text) };
    this.text = (await unpackBootstrap(booted, unpacker, (code) => this.scriptElement(code))) ?? this.text;
    while (await this.unpackOne(unpacker));
    if (unpacker.layers === 0) return;
    const fill = unpacker.leftovers.filler((await this.pieces()).pieces.map(({ code }) => code));
    await this.edit((piece) => fill(piece.code));
  }

  /** Changes each piece of code. */
  async edit(change: (piece: Piece) => string | Promise<string>): Promise<void> {
    for (let index = 0; ; index++) {
      const { pieces, root, doctype } = await this.pieces();
      if (index === pieces.length) return;
      const code = await change(pieces[index]);
      if (code !== pieces[index].code) this.put(pieces[index], code, root, doctype);
    }
  }

  async pieces(): Promise<{ pieces: Piece[]; root: Root; doctype: string }> {
    const { root, doctype } = parseMarkup(this.text);
    const pieces: Piece[] = [];
    for (const placed of elementsOf(root)) {
      const { element } = placed;
      for (const [property, code] of Object.entries(element.properties))
        if (property.startsWith("on") && typeof code === "string")
          pieces.push({ element, code, kind: "handler", property });
      const kind = kindOf(placed);
      if (!kind) continue;
      const address = attribute(element, "src");
      const path = address && pathOf(address, dirname(this.path));
      const code =
        address === undefined ? textOf(element) : path ? await this.script(path, element) : undefined;
      if (code !== undefined) pieces.push({ element, code, kind, path });
    }
    return { pieces, root, doctype };
  }

  /** The addresses of its scripts that are no files of the entry's, and aren't on another site either. */
  async lackingScripts(): Promise<string[]> {
    const { pieces, root } = await this.pieces();
    const lacking = elementsOf(root).filter(
      (placed) =>
        kindOf(placed) &&
        pieces.every((piece) => piece.kind === "handler" || piece.element !== placed.element),
    );
    const addresses = lacking.flatMap(({ element }) => attribute(element, "src") ?? []);
    return addresses.filter((address) => pathOf(address, dirname(this.path)));
  }

  private async script(path: string, element: Element): Promise<string | undefined> {
    if (this.scripts.has(path)) return this.scripts.get(path);
    const bytes = await this.read(path);
    if (!bytes) return undefined;
    const isPlain = /^(utf-8|windows-1252)$/.test(this.charset) && charsetOf(bytes) === "utf-8";
    const declared = attribute(element, "charSet") ?? (isPlain ? undefined : this.charset);
    this.scripts.set(path, decodeAs(charsetOf(bytes, declared), bytes));
    return this.scripts.get(path);
  }

  /** Whether some piece was packed. */
  private async unpackOne(unpacker: Unpacker): Promise<boolean> {
    const { pieces, root, doctype } = await this.pieces();
    for (const piece of pieces) {
      if (!decodersIn(piece.code, piece.kind === "module" ? "module" : "script")?.decoders.length) continue;
      const outside = pieces.filter((other) => other !== piece).flatMap(sharedNames);
      const before = unpacker.layers;
      const code = await unpacker.unpack(piece.code, { kind: piece.kind, outside });
      const handedOn = piece.kind === "module" ? handedOnBy(code) : undefined;
      if (handedOn !== undefined && !piece.path) {
        unpacker.layers++;
        this.replace(piece.element, `<script defer src="${this.spareFile(handedOn)}"></script>`);
      } else if (unpacker.layers === before) continue;
      else if (!(await this.putWritten(piece, code, unpacker))) this.put(piece, code, root, doctype);
      return true;
    }
    return false;
  }

  /** The parser reads what a script writes as if it followed that script. */
  private async putWritten(
    { element, kind, path }: Piece,
    code: string,
    unpacker: Unpacker,
  ): Promise<boolean> {
    const { defer, async } = element.properties;
    if (kind !== "script" || (path && (defer || async))) return false;
    const written = onlyWrittenBy(code);
    const installed = written === undefined ? await unpacker.installed(code) : undefined;
    if (written === undefined && !installed) return false;
    // The empty script keeps a written doctype from counting, as it didn't.
    const standIn = `<script>${installed?.markers ?? markersIn(code)}</script>`;
    const module = installed ? this.scriptElement(installed.module, " type=module") : "";
    this.replace(element, standIn + (written ?? installed?.markup) + module);
    if (path) this.scripts.set(path, undefined);
    return true;
  }

  private put({ element, path, property }: Piece, code: string, root: Root, doctype: string): void {
    if (path) this.scripts.set(path, code);
    else if (property) {
      element.properties[property] = code;
      const markup = shortestMarkup(root, doctype);
      if (markup !== undefined) this.text = doctype + markup;
    } else if (fitsInPage(code)) {
      const { start, end } = element.children[0].position ?? {};
      this.text = editedText(this.text, [{ start: start?.offset ?? 0, end: end?.offset ?? 0, text: code }]);
    } else {
      const attributes = ["type", "id"].flatMap((name) => {
        const value = attribute(element, name);
        return value ? ` ${name}="${value.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"` : [];
      });
      this.replace(element, this.scriptElement(code, attributes.join("")));
    }
  }

  private replace(element: Element, text: string): void {
    this.text = editedText(this.text, [{ ...extentOf(element), text }]);
  }

  private scriptElement(code: string, attributes = ""): string {
    return fitsInPage(code)
      ? `<script${attributes}>${code}</script>`
      : `<script${attributes} src="${this.spareFile(code)}"></script>`;
  }

  /** The address of a new file for code that can't stand in the page. */
  private spareFile(code: string): string {
    const path = `${this.path}.unpacked-${this.scripts.size}.js`;
    this.scripts.set(path, code);
    return escapeName(basename(path)).replace(/["&]/g, encodeURIComponent);
  }
}

function sharedNames({ code, kind }: Piece): string[] {
  const parsed = tryParse(code, kind === "module" ? kind : "script");
  if (!parsed) return [];
  const { free, lexical, hoisted } = namesOf(parsed);
  return kind === "script" ? [...free, ...lexical, ...hoisted] : free;
}

/** The markup that a script does nothing but write, after it may have removed its own element. */
function onlyWrittenBy(code: string): string | undefined {
  const parsed = tryParse(code);
  const heads = parsed ? statementsOf(parsed).map(headOf) : [];
  const [first] = heads;
  const leaves =
    isCall(first) && isMember(first.callee, "remove") && isOfDocument(first.callee.object, "currentScript");
  const launch = heads.length === (leaves ? 2 : 1) ? launchAt(heads[heads.length - 1]) : undefined;
  return launch?.kind === "write" ? plainText(launch.text) : undefined;
}

/** The classic script that a module does nothing but run, as ours does to defer it. */
function handedOnBy(code: string): string | undefined {
  const parsed = tryParse(code, "module");
  const statements = parsed ? statementsOf(parsed) : [];
  const launch = statements.length === 1 ? launchAt(headOf(statements[0])) : undefined;
  const text = launch && /indirect|element/.test(launch.kind) ? plainText(launch.text) : undefined;
  return text && (launch?.kind === "element" ? text : `(0,eval)(${JSON.stringify(text)})`);
}
