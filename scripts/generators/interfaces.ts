// The browser's interfaces, from the WebIDL of its specifications (W3C's Webref, MIT) and MDN's compatibility data.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Identifier } from "@mdn/browser-compat-data";
import * as idl from "webidl2";
import { compat, isEverywhere, memberNames } from "./support.ts";
import { TypeWriter, union } from "./web-idl.ts";

type Members = Record<string, string>;
type Container = idl.InterfaceType | idl.NamespaceType;

/** The language's types, by their names in the analysis and in MDN's data. */
const LANGUAGE: Record<string, string[]> = {
  array: ["Array"],
  string: ["String"],
  map: ["Map", "WeakMap"],
  set: ["Set", "WeakSet"],
  typed: ["TypedArray"],
  regexp: ["RegExp"],
  date: ["Date"],
  buffer: ["ArrayBuffer"],
  view: ["DataView"],
  ...Object.fromEntries(
    "Math JSON Array String Number Symbol Map Set Promise Date RegExp ArrayBuffer"
      .split(" ")
      .map((name) => [name, [name]]),
  ),
};

/** Every name in a part of MDN's data, to any depth. */
function namesUnder(feature: Identifier): string[] {
  return memberNames(feature).flatMap((name) => [name, ...(feature[name] ? namesUnder(feature[name]) : [])]);
}

/** The names that no type here has: of the rest of the language, of its options, and of styles. */
function otherNames(): string[] {
  const styles = Object.keys(compat.css.properties).map((name) =>
    name.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
  );
  return [...new Set([...namesUnder(compat.javascript.builtins), ...styles])];
}

/** A member of which nothing is known but that some browser has it. */
const UNTYPED = "?writable any";

function filesOf(name: string, extension: string): string[] {
  const folder = dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
  return readdirSync(folder)
    .filter((file) => file.endsWith(extension) && file !== "package.json")
    .sort()
    .map((file) => readFileSync(join(folder, file), "utf8"));
}

const attributeOf = ({ extAttrs }: idl.AbstractBase, name: string): idl.ExtendedAttribute | undefined =>
  extAttrs.find((attribute) => attribute.name === name);

class Table {
  readonly types: Record<string, Members> = {};
  /** WebGPU's, as JSON, by `keys:Dictionary.member` or by `Interface.method` and the index of an argument. */
  readonly defaults: Record<string, string> = {};
  private readonly all = filesOf("@webref/idl", ".idl").flatMap((text) => idl.parse(text));
  private readonly definitions = new Map<string, idl.IDLRootType>();
  private readonly parts = new Map<string, idl.IDLRootType[]>();
  private readonly writer = new TypeWriter(this.definitions);

  constructor() {
    for (const item of this.all) {
      const name = item.type === "includes" ? item.target : item.name;
      this.parts.set(name, [...(this.parts.get(name) ?? []), item]);
      const isWhole = item.type !== "includes" && !("partial" in item && item.partial);
      // What no browser has is left out, and so is an unknown object.
      if (isWhole && (item.type !== "interface" || name in compat.api)) this.definitions.set(name, item);
    }
    for (const [name, item] of this.definitions) {
      if (item.type === "interface" || item.type === "namespace") this.addInterface(item);
      if (item.type === "dictionary") this.addDictionary(item);
      if (item.type === "callback") {
        const signature = this.writer.signature([{ ...item, result: this.writer.atoms(item.idlType) }]);
        this.types[`call:${name}`] = { "@call": `loud ${signature}` };
      }
    }
    for (const name of this.definitions.keys()) {
      this.addUntyped(name, memberNames(compat.api[name]));
      this.addUntyped(`typeof ${name}`, memberNames(compat.api[name], "_static"));
    }
    for (const [name, builtIns] of Object.entries(LANGUAGE)) {
      const isMember = (key: string): boolean =>
        name === "Math" || (/^[a-z]|_/.test(key) && !(/^[A-Z]/.test(name) && key in Function));
      const names = builtIns.flatMap((builtIn) => memberNames(compat.javascript.builtins[builtIn]));
      this.types[name] = Object.fromEntries(names.filter(isMember).map((key) => [key, UNTYPED]));
    }
  }

  private membersOf(name: string): (idl.IDLInterfaceMemberType | idl.FieldType)[] {
    return (this.parts.get(name) ?? []).flatMap((part) =>
      part.type === "includes" ? this.membersOf(part.includes) : "members" in part ? part.members : [],
    );
  }

  private entry(name: string): Members {
    this.types[name] ??= {};
    return this.types[name];
  }

  private addUntyped(name: string, keys: string[]): void {
    const has = (type: string | undefined, key: string): boolean =>
      type !== undefined && (Object.hasOwn(this.entry(type), key) || has(this.types[type]["@parent"], key));
    for (const key of this.types[name] ? keys : [])
      if (key !== name && !has(name, key)) this.types[name][key] = UNTYPED;
  }

  private addDictionary({ name, inheritance }: idl.DictionaryType): void {
    const entry = this.entry(`keys:${name}`);
    if (inheritance) entry["@parent"] = `keys:${inheritance}`;
    for (const member of this.membersOf(name)) {
      if (member.type !== "field") continue;
      entry[member.name] = `writable ${union(this.writer.atoms(member.idlType))}`;
      this.addDefault(`keys:${name}.${member.name}`, member.default);
    }
  }

  private addDefault(key: string, given: idl.ValueDescription | null): void {
    if (!given || !/^(keys:)?GPU/.test(key)) return;
    const { type, value } = given as { type: string; value: unknown };
    const values: Record<string, unknown> = {
      number: Number(value),
      string: value,
      boolean: value,
      sequence: [],
      dictionary: {},
    };
    if (type in values) this.defaults[key] = JSON.stringify(values[type]);
  }

  private addInterface(item: Container): void {
    const { name } = item;
    const own = this.entry(name);
    const statics = item.type === "namespace" ? own : this.entry(`typeof ${name}`);
    const feature: Identifier | undefined = compat.api[name];
    const mark = (isSure: boolean): string => (isSure ? "" : "?");
    if (item.type === "interface") {
      if (item.inheritance) own["@parent"] = item.inheritance;
      Object.assign(statics, { "@parent": "function", prototype: `constant ${name}.prototype` });
    }
    const members = this.membersOf(name);
    for (const member of members) {
      if (member.type === "const" && member.value.type === "number")
        own[member.name] = `${mark(isEverywhere(feature))}value ${Number(member.value.value)}`;
      if (member.type === "iterable" && !member.async) this.addIterable(own, member);
      if (member.type === "maplike" || member.type === "setlike")
        for (const key of "size has get set add delete clear forEach keys values entries".split(" "))
          own[key] ??= UNTYPED;
      if (member.type === "constructor") statics["@new"] = this.operation(name, members, member);
      if (member.type !== "attribute" && member.type !== "operation") continue;
      if (member.type === "operation") this.addSpecial(own, member);
      if (!member.name) continue;
      const isStatic = member.special === "static" || item.type === "namespace";
      const isSecure = [member, member.parent].some((part) => attributeOf(part, "SecureContext"));
      const ofGlobals = name === "Window" ? compat.api[member.name] : undefined;
      const support = feature?.[member.name + (isStatic ? "_static" : "")] ?? ofGlobals;
      const isSure = !isSecure && isEverywhere(support);
      (isStatic ? statics : own)[member.name] =
        mark(isSure) +
        (member.type === "attribute" ? this.attribute(member) : this.operation(name, members, member));
    }
    this.addGlobals(item, mark(isEverywhere(feature) && !attributeOf(item, "SecureContext")));
  }

  private addGlobals(item: Container, mark: string): void {
    const exposed = JSON.stringify(attributeOf(item, "Exposed")?.rhs ?? "");
    const isHidden = ["LegacyNoInterfaceObject", "LegacyNamespace"].some((name) => attributeOf(item, name));
    if (isHidden || !/"(?:Window|\*)"/.test(exposed)) return;
    const window = this.entry("Window");
    window[item.name] = `${mark}constant ${item.type === "namespace" ? item.name : `typeof ${item.name}`}`;
    const factory = attributeOf(item, "LegacyFactoryFunction");
    if (factory?.rhs?.type !== "identifier") return;
    const name = factory.rhs.value;
    window[name] = `${mark}constant typeof ${name}`;
    this.types[`typeof ${name}`] = {
      "@parent": "function",
      "@new": `loud ${this.writer.signature([{ arguments: factory.arguments, result: [item.name] }])}`,
      prototype: `constant ${item.name}.prototype`,
    };
  }

  private attribute(member: idl.AttributeMemberType): string {
    // No size or count that a real object reports comes near the sign bit.
    const atoms = this.writer.atoms(member.idlType).map((atom) => (atom === "unsigned" ? "count" : atom));
    const role = attributeOf(member, "SameObject") ? "constant" : member.readonly ? "readonly" : "writable";
    return `${role} ${union(atoms)}`;
  }

  private operation(
    owner: string,
    members: ReturnType<Table["membersOf"]>,
    member: idl.OperationMemberType | idl.ConstructorMemberType,
  ): string {
    const identity = (one: (typeof members)[number]): string =>
      one.type === "operation" ? `${one.name} ${one.special === "static"}` : one.type;
    const overloads = members.filter((other) => identity(other) === identity(member)) as (typeof member)[];
    if (member.type === "operation" && overloads.length === 1)
      for (const [index, argument] of member.arguments.entries())
        this.addDefault(`${owner}.${member.name} ${index}`, argument.default);
    const resultOf = (one: typeof member): string[] => {
      const atoms = one.type === "operation" && one.idlType ? this.writer.atoms(one.idlType) : [owner];
      // Specifications make promises of results long before browsers do, and a lost context makes nothing.
      if (atoms[0].startsWith("promise:")) atoms.push("void");
      if (owner.startsWith("WebGL") && atoms[0].startsWith("WebGL")) atoms.push("null");
      return atoms;
    };
    return `loud ${this.writer.signature(overloads.map((one) => ({ arguments: one.arguments, result: resultOf(one) })))}`;
  }

  private addSpecial(own: Members, { special, idlType, arguments: [key] }: idl.OperationMemberType): void {
    if (special !== "getter" && special !== "setter") return;
    const slot = this.writer.atoms(key.idlType).includes("string") ? "@named" : "@index";
    const [role, type] = own[slot]?.split(" ") ?? ["readonly", "any"];
    own[slot] =
      special === "setter" ? `writable ${type}` : `${role} ${idlType && union(this.writer.atoms(idlType))}`;
  }

  private addIterable(own: Members, { idlType }: idl.DeclarationMemberType): void {
    for (const key of ["forEach", "keys", "values", "entries"]) own[key] = UNTYPED;
    // One over single values has the very function that arrays have.
    if (idlType.length === 1) own.forEach = "constant array.forEach";
  }
}

function tagsOf(): Record<string, string> {
  const specs: { elements: { name: string; interface?: string }[] }[] = filesOf(
    "@webref/elements",
    ".json",
  ).map((text) => JSON.parse(text));
  const elements = specs.flatMap((spec) => spec.elements).filter((one) => one.interface?.startsWith("HTML"));
  return Object.fromEntries(elements.map((element) => [element.name, element.interface as string]));
}

export async function generateInterfaces(): Promise<void> {
  // Engines read JSON faster than a literal.
  const constant = (name: string, type: string, value: object): string =>
    `export const ${name}: ${type} = JSON.parse(${JSON.stringify(JSON.stringify(value))});\n`;
  const { types, defaults } = new Table();
  mkdirSync("src/js/generated", { recursive: true });
  writeFileSync(
    "src/js/generated/interfaces.ts",
    constant("INTERFACES", "Record<string, Record<string, string>>", types) +
      constant("GPU_DEFAULTS", "Record<string, string>", defaults) +
      constant("OTHER_NAMES", "string[]", otherNames()) +
      constant("ELEMENT_TYPES", "Record<string, string>", tagsOf()),
  );
}
