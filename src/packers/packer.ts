import type { Codecs } from "../platform/codecs.ts";
import type { Json, Scorer } from "../search/contract.ts";

/** What a program relies on that packing could disturb. */
export interface Needs {
  /** Globals that a decoder must not write: the host's, and those that the program may read before writing. */
  reserved: string[];
  /** The program may read any global (a computed name, unknown code), so a decoder must leave none. */
  anyGlobal: boolean;
  /** Code outside the text names its top-level `let`, `const` or `class`, or its strict globals, which `eval` would hide. */
  ownScript: boolean;
  /** It listens for `load` or `DOMContentLoaded`, which have passed behind an asynchronous bootstrap. */
  loadEvents: boolean;
  /** It uses `document.write`, `currentScript` or `readyState`, so it has to run while the page is parsed. */
  parser: boolean;
  /** What it could detect in its page. A decoder of ours has none, since it knows the nodes of its container. */
  access?: PageAccess;
  /** What it is, if it waits for its page to be parsed and could detect if it ran sooner. */
  deferred?: "module" | "script";
  /**
   * How far it could detect that its page is not UTF-8. UTF-16 encodes `addresses` and forms as UTF-8 does, but has
   * another name, and garbles the scripts and styles that it loads.
   */
  encoding?: "addresses" | "utf-8";
  /** It ends the function that its host puts it in, so it can't be run from a string. */
  closesFrame?: boolean;
  /** It declares nothing that others name, uses nothing that only a handler has, and looks at no node beside its position. */
  isMovable?: boolean;
  /** Other places in its page from which it would run with the same markup before it, and nothing after. */
  positions?: ScriptPosition[];
}

/** Which of the nodes that a container adds to a page the program, or its styles, could detect. */
export interface PageAccess {
  /** It may find a script by its tag, or a child of the document, `html`, `head` or `body` by its place. */
  scripts: boolean;
  /** A selector may count the children of one of those. */
  siblings: boolean;
  /** It may read `document.currentScript`. */
  ownElement: boolean;
  /** A selector may ask what an element holds, or for a handler, and so depends on where the program stands. */
  position: boolean;
  /** It may find an `svg` inside a canvas. */
  svg: boolean;
  /** It may find a `<meta charset>`. */
  meta: boolean;
  /** It may find an empty link in the body, or give it room. */
  link: boolean;
  /** The ids under which it may do so too. */
  ids: string[] | "any";
}

/** What only a whole page has to provide. */
export type PageNeeds = Pick<Needs, "deferred" | "encoding" | "positions">;

/** A page as it was read, which knows what its markup and all its scripts need. */
export type ReadPage = Page & { needs?: PageNeeds };

export const NO_NEEDS: Needs = {
  reserved: [],
  anyGlobal: false,
  ownScript: false,
  loadEvents: false,
  parser: false,
};

export interface PackJob {
  /** A classic script. It may hold any UTF-16, lone surrogates and `</script` included. */
  text: string;
  needs: Needs;
  page?: Page;
  /** The base64 of the PNGs in the text that are only ever shown, and may be swapped for others that look the same. */
  pictures?: string[];
  codecs: Codecs;
}

export interface Packed {
  /** The finished file. */
  file: Uint8Array;
  /** What each UTF-16 unit of the text costs, in the target's unit. */
  costs: Float64Array;
  /** Decoder, container and all else, so that with `costs` it adds up to the file's size. */
  overhead: number;
  /** The part of that which goes on the markup and the code around the text, if the packer can tell. */
  markup?: number;
  /** The dictionary, if the packer has one, for reports. */
  phrases?: string[];
}

const sumOf = (costs: Float64Array): number => costs.reduce((sum, cost) => sum + cost, 0);

/** Whatever of the file's `size` the costs leave unexplained is overhead. */
export function packedFile(file: Uint8Array, costs: Float64Array, size = file.length): Packed {
  return { file, costs, overhead: size - sumOf(costs) };
}

/** For a text that was packed inside its markup. `withMarkup` has the costs of all that. */
export function packedPage(file: Uint8Array, costs: Float64Array, withMarkup: Float64Array): Packed {
  return { ...packedFile(file, costs), markup: sumOf(withMarkup) - sumOf(costs) };
}

/** Turns a script into a target's finished file. Several packers of a target may share a name. */
export interface Packer {
  /** What `--packer` and reports call it. */
  name: string;
  /** Sets it apart from the target's other packers, in locks. */
  id: string;
  /** Whether it stands a chance on a text of this length, with its markup. Asked only when the user named no packer. */
  suits(length: number): boolean;
  /** Its file is unreadable, so it is chosen only if the others' results are over the target's budget. */
  onlyIfNeeded?: true;
  /** The fragile trick that `--allow` has to name for it. */
  fragile?: string;
  /** Undefined if it can't meet the job's needs. `tuning` comes from a lock, so may be stale or damaged. */
  open(job: PackJob, tuning?: Json): Scorer | undefined;
  /** Gives the size that a scorer's `exact()` promised for the same job and tuning. */
  pack(job: PackJob, tuning: Json): Packed;
  /** Reads the script back out of a finished file, for the check that every build makes. */
  unpack(file: Uint8Array, job: PackJob): string;
}

/** How a target lists a packer. */
export type PackerListing = Pick<Packer, "name" | "id" | "suits" | "fragile">;

/** An attribute whose value is code, such as `onload`. */
export interface Handler {
  /** The names that its code finds before the globals: its parameters, and the members of its element, form and document. */
  scope: string[];
  /** The browser runs it just once, as the page loads. */
  startsPage: boolean;
}

/** A place in a page for the program: a script element between two pieces of markup, or the value of a handler. */
export interface ScriptPosition {
  /** Minified markup with its styles, up to where `code` runs, and from there on. */
  markup: string;
  markupAfter: string;
  /** With this, `markup` ends in the attribute's name and `=`. */
  handler?: Handler;
  /** An `svg` that takes no room has been added for it, or has gone. */
  hasOtherSvg?: boolean;
}

export interface PageElement {
  id: string;
  tag: string;
  /** No element before it has its tag. */
  isFirst: boolean;
  /** It is a child of the body, which has no id or class to be looked up by. */
  isOutermost: boolean;
}

/** What an HTML entry holds besides its scripts. */
export interface Page extends ScriptPosition {
  /** Empty for a page in quirks mode that has none. */
  doctype: string;
  /** Code that shares the program's globals: inline handlers, `javascript:` links, and scripts that stay in the markup. */
  handlers: string[];
  /** The texts and the attributes' values, but for code and styles, and `form` if it has one. */
  texts?: string[];
  /** Element ids and names, which the browser offers as globals. */
  ids: string[];
  /** Those that the program may use their id for. */
  elements?: PageElement[];
  /** Files that the page or the code refers to, by path relative to the page. */
  assets: Record<string, Uint8Array>;
}
