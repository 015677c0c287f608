// Writes WebIDL's types in the short form that src/js/analysis/host/interfaces.ts describes.
import type { Argument, IDLRootType, IDLTypeDescription } from "webidl2";

const PLAIN: Record<string, string> = {
  undefined: "void",
  boolean: "boolean",
  any: "any",
  object: "any",
  bigint: "any",
  Function: "any",
  DOMString: "string",
  USVString: "string",
  ByteString: "string",
  CSSOMString: "string",
  TrustedScriptURL: "string",
  TrustedHTML: "markup",
  TrustedScript: "code",
  EventHandler: "handler",
  OnErrorEventHandler: "handler",
  OnBeforeUnloadEventHandler: "handler",
  WindowProxy: "Window",
  ArrayBuffer: "buffer",
  DataView: "view",
  octet: "count",
  "unsigned short": "count",
  "unsigned long": "unsigned",
};

const GENERICS: Record<string, string> = {
  sequence: "list",
  FrozenArray: "list",
  Promise: "promise",
  record: "record",
};

export class TypeWriter {
  private readonly definitions: Map<string, IDLRootType>;

  constructor(definitions: Map<string, IDLRootType>) {
    this.definitions = definitions;
  }

  /** The alternatives of a type. */
  atoms(type: IDLTypeDescription): string[] {
    return [...this.atomsOfValue(type), ...(type.nullable ? ["null"] : [])];
  }

  /** Overloads become one signature, whose parameters and result take in those of each. */
  signature(overloads: { arguments: Argument[]; result: string[] }[]): string {
    const count = Math.max(...overloads.map((overload) => overload.arguments.length));
    const all = overloads.map((overload) => overload.arguments);
    const params = Array.from({ length: count }, (_, index) => {
      const given = all.flatMap((list) => list[index] ?? (list.at(-1)?.variadic ? list.slice(-1) : []));
      const repeats = index === count - 1 && given.some(({ variadic }) => variadic);
      return (repeats ? "..." : "") + union(given.flatMap(({ idlType }) => this.atoms(idlType)));
    });
    return `${union(overloads.flatMap(({ result }) => result))}(${params})`;
  }

  private atomsOfValue({ generic, idlType }: IDLTypeDescription): string[] {
    if (typeof idlType === "string") return this.atomsOfName(idlType);
    if (!generic) return idlType.flatMap((part) => this.atoms(part));
    const prefix = GENERICS[generic];
    return prefix ? this.atoms(idlType[idlType.length - 1]).map((atom) => `${prefix}:${atom}`) : ["any"];
  }

  private atomsOfName(name: string): string[] {
    if (Object.hasOwn(PLAIN, name)) return [PLAIN[name]];
    if (/\b(?:byte|short|long|float|double)$/.test(name)) return ["number"];
    if (/^(?:Big\w+Array|Float16Array|SharedArrayBuffer)$/.test(name)) return ["foreign"];
    if (/^(?:Int|Uint|Float)\d+(?:Clamped)?Array$/.test(name)) return ["typed"];
    const definition = this.definitions.get(name);
    switch (definition?.type) {
      case "typedef":
        return this.atoms(definition.idlType);
      case "enum":
        return ["string"];
      case "dictionary":
        return [`keys:${name}`];
      case "callback":
        return [`call:${name}`];
      case "interface":
        return [name];
      default:
        return ["any"];
    }
  }
}

export function union(atoms: string[]): string {
  return [...new Set(atoms)].join("|");
}
