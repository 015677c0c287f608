// What the names in a shader stand for, as far as its tokens tell without a preprocessor or a parser.
import { BUILTIN_FUNCTIONS } from "../../front/builtins.ts";
import { RESERVED } from "../../front/cursor.ts";
import { VERTEX_WORDS } from "../../front/parse.ts";
import type { Token } from "../../front/tokens.ts";
import { BUILTIN_TYPES } from "../../types.ts";

const STORAGE = new Set(["uniform", "attribute", "varying", "in", "out"]);
const CONDITIONS = /^(?:if|ifdef|ifndef|elif|else|endif)$/;

export function isLanguages(word: string): boolean {
  return (
    BUILTIN_TYPES.has(word) ||
    ([100, 300] as const).some(
      (version) => RESERVED[version].has(word) || BUILTIN_FUNCTIONS[version].has(word),
    ) ||
    /^(?:main|defined|NaN|Infinity|undefined|null)$|^(?:gl|GL|_?webgl)_|__/.test(word)
  );
}

/** Where one reading of a shader has got to. Plain data, so that two readings can be told to be the same. */
export interface Place {
  braces: number;
  /** Brackets count too. */
  parentheses: number;
  /** Tells the declaration or function at the top level from the others. */
  item: string;
  before: string;
  /** The next name is being declared. */
  expectsName: boolean;
  /** The depth of parentheses at which a comma leads to another declared name. */
  listDepth: number;
  isInValue: boolean;
  storage: string;
  hasLayout: boolean;
  isInLayout: boolean;
  /** The depth of braces outside a struct or a uniform block whose fields are being read. */
  recordDepth: number;
  opensRecord: boolean;
  /** The words of the directive so far, up to the end of a macro's head. */
  directive?: { name: string; count: number; macro: string; isInHead: boolean };
  /** The nesting at each `#if` that is open. */
  conditions: string[];
  isVertex: boolean;
  /** Those with no `layout`. */
  inputs: string[];
}

export const START: Place = {
  braces: 0,
  parentheses: 0,
  item: "",
  before: "",
  expectsName: false,
  listDepth: -1,
  isInValue: false,
  storage: "",
  hasLayout: false,
  isInLayout: false,
  recordDepth: -1,
  opensRecord: false,
  conditions: [],
  isVertex: false,
  inputs: [],
};

export class Words {
  readonly declared = new Set<string>();
  /** Fields, and whatever else can't be given another name. */
  readonly kept = new Set<string>();
  /** Any name with such a start may be put together. */
  readonly keptStarts = new Set<string>();
  readonly afterDots = new Set<string>();
  /** Their names and their parameters'. */
  readonly macros = new Set<string>();
  /** All the words of directives, which may turn up anywhere. */
  readonly everywhere = new Set<string>();
  readonly globals = new Set<string>();
  /** The names in each declaration or function of the top level. */
  readonly items = new Map<string, Set<string>>();
  /** The word that declares each uniform, attribute, varying and output. */
  readonly storages = new Map<string, Set<string>>();
  /** For each vertex shader, the attributes that it doesn't give a location. */
  readonly attributes: string[][] = [];
  hasFragmentShader = false;
  private readonly macroNames = new Set<string>();
  private readonly afterDotsInMacros = new Set<string>();
  /** The names in declarations of the top level and of fields, before any value. */
  private readonly heads = new Set<string>();
  private hidesStructure = false;

  /** Whether macros, conditions or a hole may declare or use names in ways that the tokens don't show. */
  get isOpaque(): boolean {
    return (
      this.hidesStructure ||
      [...this.macroNames].some((name) => this.heads.has(name) || this.afterDots.has(name)) ||
      [...this.macros].some((name) => this.afterDotsInMacros.has(name))
    );
  }

  giveUp(): void {
    this.hidesStructure = true;
  }

  /** Moves the place on, past a token that `id` tells from all others. Says whether it is a name that might be changed. */
  read(place: Place, token: Token, id: string): boolean {
    const { text } = token;
    // A dot at a directive's edge is parted from its field.
    if (token.startsLine && place.before === "." && (place.directive || text === "#")) this.giveUp();
    if (token.startsLine) place.directive = undefined;
    if (text === "#" && token.startsLine) {
      place.directive = { name: "", count: 0, macro: "", isInHead: false };
      return false;
    }
    const isName = token.kind === "name" && place.before !== ".";
    if (token.kind === "name" && !isName) this.afterDots.add(text);
    if (token.kind === "name" && !isName && place.directive) this.afterDotsInMacros.add(text);
    const mayChange = place.directive ? this.readDirective(place, place.directive, token, isName) : isName;
    if (!place.directive) this.readCode(place, text, isName, id);
    place.isVertex ||= VERTEX_WORDS.has(text) && text !== place.directive?.macro;
    place.before = text;
    return mayChange;
  }

  end({ isVertex, inputs, braces, parentheses }: Place): void {
    if (isVertex) this.attributes.push(inputs);
    else this.hasFragmentShader = true;
    if (braces !== 0 || parentheses !== 0) this.giveUp();
  }

  private readDirective(
    place: Place,
    directive: NonNullable<Place["directive"]>,
    token: Token,
    isName: boolean,
  ): boolean {
    const { text } = token;
    const index = directive.count;
    directive.count = Math.min(index + 1, 3);
    if (index === 0) {
      directive.name = text;
      if (CONDITIONS.test(text)) this.readCondition(place, text);
      else if (!/^(?:define|undef|version|extension|pragma|line|error)$/.test(text)) this.giveUp();
      return false;
    }
    if (isName) this.everywhere.add(text);
    if (directive.name !== "define") {
      if (isName && !CONDITIONS.test(directive.name) && directive.name !== "undef") this.kept.add(text);
      return isName;
    }
    if (index === 1) directive.macro = text;
    if (index === 2) directive.isInHead = text === "(" && !token.spaced;
    if (text === ")") directive.isInHead = false;
    if (isName && (index === 1 || directive.isInHead)) {
      if (!isLanguages(text)) this.macros.add(text);
      if (!isLanguages(text) && index === 1) this.macroNames.add(text);
    } else if (/^(?:[{}#]|struct)$/.test(text)) this.giveUp();
    // Code for two versions has `#define varying in`.
    else if (STORAGE.has(text) && !STORAGE.has(directive.macro)) this.giveUp();
    return isName;
  }

  /** Branches that leave different things open can't be read one after the other. */
  private readCondition(place: Place, name: string): void {
    const nesting = [place.braces, place.parentheses, place.storage, place.opensRecord].join();
    if (name.startsWith("if")) place.conditions.push(nesting);
    else if ((name === "endif" ? place.conditions.pop() : place.conditions.at(-1)) !== nesting) this.giveUp();
  }

  private readCode(place: Place, text: string, isName: boolean, id: string): void {
    place.item ||= id;
    const { expectsName } = place;
    place.expectsName = isName && (BUILTIN_TYPES.has(text) || !isLanguages(text));
    if (!isName) this.readSymbol(place, text);
    else if (isLanguages(text)) this.readKeyword(place, text, expectsName);
    else this.readName(place, text, expectsName);
  }

  private readKeyword(place: Place, text: string, isDeclared: boolean): void {
    const isAtTop = place.braces === 0 && place.parentheses === 0;
    if (isAtTop && STORAGE.has(text)) place.storage = text;
    if (text === "struct" || (isAtTop && text === "uniform")) place.opensRecord = true;
    if (text === "layout") place.hasLayout = place.isInLayout = true;
    // A variable may have the name of a built-in function.
    if (isDeclared && !BUILTIN_TYPES.has(text)) this.readName(place, text, true);
  }

  private readName(place: Place, name: string, isDeclared: boolean): void {
    const isAtTop = place.braces === 0 && place.parentheses === 0;
    this.items.set(place.item, (this.items.get(place.item) ?? new Set()).add(name));
    if (isAtTop) this.globals.add(name);
    const isOfInterface = isAtTop && place.storage !== "";
    const isField = place.recordDepth >= 0 && place.parentheses === 0;
    if (isField || (isAtTop && !place.isInValue)) this.heads.add(name);
    if (isOfInterface) this.storages.set(name, (this.storages.get(name) ?? new Set()).add(place.storage));
    if (isField || place.isInLayout || place.before === "struct" || (isOfInterface && !isDeclared))
      this.kept.add(name);
    if (!isDeclared) return;
    this.declared.add(name);
    // A list of parameters names each one's type again.
    if (place.braces > 0 || place.parentheses === 0) place.listDepth = place.parentheses;
    if (isOfInterface && (place.storage === "in" || place.storage === "attribute") && !place.hasLayout)
      place.inputs.push(name);
  }

  private readSymbol(place: Place, text: string): void {
    if (text === "(" || text === "[") place.parentheses++;
    else if (text === ")" || text === "]") {
      if (--place.parentheses < place.listDepth) place.listDepth = -1;
      place.isInLayout &&= place.parentheses > 0;
    } else if (text === "=") place.isInValue = true;
    else if (text === "," && place.parentheses === place.listDepth) {
      place.expectsName = true;
      place.isInValue = false;
    } else if (text === "{") {
      if (place.opensRecord && place.recordDepth < 0) place.recordDepth = place.braces;
      Object.assign(place, { braces: place.braces + 1, listDepth: -1, opensRecord: false });
    } else if (text === "}" && --place.braces === place.recordDepth) {
      Object.assign(place, { recordDepth: -1, expectsName: true });
    } else if (text === ";" || text === "}") {
      Object.assign(place, { listDepth: -1, isInValue: false, opensRecord: false });
      if (place.braces === 0) Object.assign(place, { item: "", storage: "", hasLayout: false });
    }
  }
}
