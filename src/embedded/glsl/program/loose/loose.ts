// Shaders that can't be compiled whole keep their tokens, and lose their comments, white space and long names.
import type { Piece } from "../../../../js/analysis/strings/shape.ts";
import type { LiveText } from "../../../../js/syntax/tree.ts";
import type { Conflicts } from "../../../shader/conflicts.ts";
import type { Printed } from "../../../shader/print/output.ts";
import type { Named } from "../../../shader/types.ts";
import { GLSL } from "../../dialect.ts";
import { parseShader } from "../../front/parse.ts";
import type { Shader } from "../../tree.ts";
import type { Face } from "../interface-names.ts";
import { CODE, type Marks, NEWLINE, SPACE } from "./marks.ts";
import type { Scanned } from "./scan.ts";
import { isLanguages } from "./words.ts";

/** Finding which names may be shared takes time and memory by the square of their number. */
const MOST_NAMES = 1000;
const CAPITALS = [..."FCPABDEGHIJKLMNOQRSTUVWXYZ"];
const MACRO_NAMES = [...CAPITALS, ...CAPITALS.flatMap((first) => CAPITALS.map((second) => first + second))];

/** A stretch of what is printed for a piece, and the offset in the piece that it comes from. */
interface Stretch {
  content: string | Named;
  at: number;
}

export interface Wishes {
  /** The uniforms, attributes, varyings and outputs that change on all sides. */
  shared: string[];
  shortensNames: boolean;
  shortensNumbers: boolean;
}

export class LooseShaders {
  readonly face: Face;
  private readonly scanned: Scanned;
  private readonly all: Set<string>;
  /** The names that are declared, and whose every mention can be changed. */
  private readonly free: Set<string>;

  constructor(scanned: Scanned) {
    const { marks, words } = scanned;
    this.scanned = scanned;
    const mentions = marks.flatMap((one) =>
      [...one.names].map(([at, name]) => ({ name, isFixed: one.isFixedIn(at, name.length) })),
    );
    const kept = new Set([...words.kept, ...mentions.flatMap(({ name, isFixed }) => (isFixed ? name : []))]);
    this.all = new Set([...kept, ...mentions.map(({ name }) => name)]);
    const isFree = (name: string): boolean =>
      (words.declared.has(name) || words.macros.has(name)) &&
      !(words.macros.has(name) && words.storages.has(name)) &&
      !kept.has(name) &&
      !isLanguages(name) &&
      ![...words.keptStarts].some((start) => name.startsWith(start));
    const isOpaque = words.isOpaque || this.all.size > MOST_NAMES;
    this.free = new Set(isOpaque ? [] : [...this.all].filter(isFree));
    const having = (...storages: string[]): string[] =>
      [...words.storages].flatMap(([name, own]) =>
        storages.some((storage) => own.has(storage)) ? name : [],
      );
    this.face = {
      stages: [
        ...(words.attributes.length > 0 ? ["vertex" as const] : []),
        ...(words.hasFragmentShader ? ["fragment" as const] : []),
      ],
      uniforms: having("uniform"),
      // Code that serves both stages doesn't tell an attribute from a varying.
      attributes: words.attributes.length > 0 ? having("attribute", "in") : [],
      unplaced: words.attributes,
      varyings: having("varying", "in", "out"),
      outputs: [],
      kept: [...(isOpaque ? this.all : words.storages.keys())].filter((name) => !this.free.has(name)),
      keptStarts: [...words.keptStarts],
    };
  }

  /** An empty shader that is laid out as these are, so that their names are searched with those of whole shaders. */
  open(wishes: Wishes): {
    shader: Shader;
    textsFor(spell: (named: Named) => string): Map<Piece, string | LiveText>;
  } {
    const { marks, words } = this.scanned;
    const changes = (name: string): boolean =>
      wishes.shortensNames &&
      this.free.has(name) &&
      (!words.storages.has(name) || wishes.shared.includes(name));
    const kept = [...this.all].filter((name) => !changes(name));
    const changing = [...this.all].filter(changes);
    // A macro would replace a field or a swizzle of its name too.
    const spare = MACRO_NAMES.filter((name) => !kept.includes(name) && !words.afterDots.has(name));
    const macros = new Map(
      changing.filter((name) => words.macros.has(name)).map((name, index) => [name, spare[index] ?? name]),
    );
    const nameds = new Map(
      changing
        .filter((name) => !macros.has(name))
        .map((source): [string, Named] => [
          source,
          { source, key: source, exposed: words.storages.has(source) },
        ]),
    );
    const printed = marks.map((one) =>
      stretchesOf(one, (name) => nameds.get(name) ?? macros.get(name) ?? name, wishes),
    );
    const conflicts = this.conflictsOf(
      nameds,
      [...kept, ...macros.values()].filter((name) => name.length <= 2),
    );
    const template = templateOf(printed.flat());
    const { shader } = parseShader({ name: "", text: "void main(){}" });
    shader.dialect = { ...GLSL, layOut: () => ({ conflicts, order: () => [], print: () => template }) };
    return {
      shader,
      textsFor: (spell) =>
        new Map(marks.map(({ piece }, index) => [piece, textOf(piece, printed[index], spell)])),
    };
  }

  private conflictsOf(nameds: Map<string, Named>, reserved: string[]): Conflicts {
    const { globals, everywhere, items } = this.scanned.words;
    const named = [...nameds.values()].sort(
      (first, second) => Number(globals.has(first.source)) - Number(globals.has(second.source)),
    );
    const itemsOf = named.map(({ source }) => [...items.values()].filter((names) => names.has(source)));
    const pairs = named.flatMap((first, index) =>
      named.slice(0, index).flatMap((second) => {
        const both = [first.source, second.source];
        const meet =
          both.some((name) => everywhere.has(name)) ||
          both.every((name) => globals.has(name)) ||
          itemsOf[index].some((names) => names.has(second.source));
        return meet ? [first, second] : [];
      }),
    );
    return { named, pairs, reserved };
  }
}

function stretchesOf(
  marks: Marks,
  rename: (name: string) => string | Named,
  { shortensNumbers }: Wishes,
): Stretch[] {
  const { text } = marks.piece;
  const stretches: Stretch[] = [];
  for (let at = 0; at < text.length; ) {
    const [name, number, rank] = [marks.names.get(at), marks.numbers.get(at), marks.ranks[at]];
    const isShortened = number && shortensNumbers && !marks.isFixedIn(at, number.length);
    const blank = rank === NEWLINE ? "\n" : rank === SPACE ? " " : "";
    const content = name ? rename(name) : isShortened ? shortened(number) : rank >= CODE ? text[at] : blank;
    if (content) stretches.push({ content, at });
    at += name?.length ?? (isShortened ? number.length : 1);
  }
  return stretches;
}

/** Without the zeros that say nothing. */
function shortened(number: string): string {
  const [, whole, fraction] = /^0*(\d*)\.(\d*?)0*$/.exec(number) ?? [];
  return whole === undefined ? number : `${whole || (fraction ? "" : "0")}.${fraction}`;
}

function templateOf(stretches: Stretch[]): Printed {
  const template: Printed = { texts: [""], names: [], flippable: [] };
  for (const { content } of stretches) {
    if (typeof content === "string") template.texts[template.names.length] += content;
    else template.texts[template.names.push(content)] = "";
  }
  return template;
}

function textOf(piece: Piece, stretches: Stretch[], spell: (named: Named) => string): string | LiveText {
  const { texts, names } = templateOf(stretches);
  // The script's rewrites can join a short constant to its neighbours.
  if (names.length === 0 && texts[0].length <= 3) return texts[0];
  const lengthOf = ({ content }: Stretch): number =>
    (typeof content === "string" ? content : spell(content)).length;
  return {
    text: () => names.reduce((text, named, index) => text + spell(named) + texts[index + 1], texts[0]),
    origins: () =>
      Int32Array.from(stretches.flatMap((one) => Array<number>(lengthOf(one)).fill(piece.origin(one.at)))),
  };
}
