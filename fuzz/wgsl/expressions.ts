import type { Random } from "../../src/search/random.ts";

export const NUMBERS = [
  "f32",
  "f32",
  "f32",
  "vec2f",
  "vec3f",
  "vec3f",
  "vec4f",
  "i32",
  "u32",
  "vec2i",
  "vec3u",
];
export const TYPES = [...NUMBERS, "bool", "mat2x2f", "Pair", "Only", "array<f32,3>"];
export const FIELDS: Record<string, Record<string, string>> = {
  Pair: { way: "vec3f", count: "i32", spare: "f32" },
  Only: { size: "f32" },
};

export interface Known {
  text: string;
  type: string;
  isWritable?: boolean;
  /** It may be pointed at from a function's own memory. */
  isLocal?: boolean;
}

export interface Callable {
  name: string;
  /** A pointer's type starts with `&`. */
  parameters: string[];
  returns?: string;
}

export function lengthOf(type: string): number {
  return Number(/^vec(\d)/.exec(type)?.[1] ?? 1);
}

function letterOf(type: string): string {
  return type.startsWith("vec") ? type[4] : type[0];
}

function typeOf(letter: string, length: number): string {
  return length > 1 ? `vec${length}${letter}` : `${letter}32`;
}

/** Makes well-typed expressions that WGSL defines, or that one GPU at least works out in one way. */
export class Expressions {
  known: Known[] = [];
  readonly callables: Callable[] = [];
  /** Names of abstract floats. */
  readonly constants: string[] = [];
  private readonly random: Random;

  constructor(random: Random) {
    this.random = random;
  }

  private one(...ways: (() => string)[]): string {
    return this.random.pick(ways)();
  }

  /** A variable, or a part of one. */
  place(type: string, test: (known: Known) => boolean | undefined = () => true): string | undefined {
    const { random } = this;
    const options = this.known.filter(test).flatMap(({ text, type: whole }): (() => string)[] => {
      if (whole === type) return [() => text, () => text];
      const fields = Object.entries(FIELDS[whole] ?? {}).filter(([, it]) => it === type);
      if (whole.startsWith("array") && type === "f32") return [() => `${text}[${this.index(3)}]`];
      if (whole === "mat2x2f" && type === "vec2f") return [() => `${text}[${this.index(2)}]`];
      if (whole.startsWith("vec") && type === typeOf(letterOf(whole), 1))
        return [
          () =>
            random.chance(0.8)
              ? `${text}.${"xyzw"[random.below(lengthOf(whole))]}`
              : `${text}[${this.index(2)}]`,
        ];
      return fields.map(
        ([name]) =>
          () =>
            `${text}.${name}`,
      );
    });
    return options.length ? random.pick(options.slice(random.chance(0.6) ? -8 : 0))() : undefined;
  }

  private index(limit: number): string {
    const variable = this.random.chance(0.5) && this.known.findLast(({ type }) => type === "u32");
    return variable ? `${variable.text} % ${limit}` : `${this.random.below(limit)}`;
  }

  abstractFloat(depth = 2): string {
    const { random } = this;
    if (depth <= 0 || random.chance(0.6))
      return random.pick([
        ...this.constants,
        "0.0",
        "1.0",
        "1.",
        "2.0",
        ".5",
        "0.1",
        "1e-2",
        "3.25",
        "0x1.8p1",
        "-1.0",
      ]);
    const inner = (): string => this.abstractFloat(depth - 1);
    return this.one(
      () => `(${inner()} ${random.pick([..."+-*"])} ${inner()})`,
      () => `(${inner()} / ${random.pick(["3", "7.0", "(5 / 2)"])})`,
      () => `${random.pick(["sin", "abs", "floor"])}(${inner()})`,
      () => `normalize(vec3(1, ${inner()}, 2)).y`,
    );
  }

  /** A value that only its place gives a type. */
  private abstract(type: string): string {
    const { random } = this;
    const [letter, length] = [letterOf(type), lengthOf(type)];
    if (length > 1)
      return `vec${length}(${Array.from({ length: random.pick([1, length]) }, () => this.abstract(typeOf(letter, 1)))})`;
    if (letter === "f" && random.chance(0.7)) return this.abstractFloat();
    return random.pick([
      "0",
      "1",
      "1",
      "2",
      "7",
      "(7 / 2)",
      "(1 << 3)",
      "COUNT",
      letter === "u" ? "0x21" : "-3",
    ]);
  }

  /** For a place that converts an abstract value. */
  loose(type: string, depth: number): string {
    return NUMBERS.includes(type) && this.random.chance(0.3) ? this.abstract(type) : this.of(type, depth);
  }

  /** No two pointers may alias, so a call takes at most one. */
  call({ name, parameters }: Callable, depth: number): string | undefined {
    const values = parameters.map((type) => {
      if (!type.startsWith("&")) return this.loose(type, depth - 1);
      const whole = this.known.filter((it) => it.isLocal && it.type === type.slice(1));
      return whole.length ? `&${this.random.pick(whole).text}` : undefined;
    });
    return values.includes(undefined) ? undefined : `${name}(${values.join(", ")})`;
  }

  of(type: string, depth: number): string {
    const { random } = this;
    const callable = this.callables.filter(({ returns }) => returns === type);
    const call =
      depth > 0 && callable.length > 0 && random.chance(0.4) && this.call(random.pick(callable), depth);
    const place = call || ((depth <= 0 ? random.chance(0.85) : random.chance(0.2)) && this.place(type));
    if (place) return place;
    const next = depth - 1;
    if (type === "bool") return depth <= 0 ? random.pick(["true", "false"]) : this.condition(next);
    if (FIELDS[type])
      return `${type}(${random.chance(0.2) ? "" : Object.values(FIELDS[type]).map((it) => this.loose(it, next))})`;
    if (type.startsWith("array"))
      return `${random.pick(["array", type])}(${this.loose("f32", next)}, ${this.of("f32", next)}, 1)`;
    if (type === "mat2x2f") {
      return this.one(
        () => `mat2x2(${this.of("vec2f", next)}, ${this.loose("vec2f", next)})`,
        () => `mat2x2<f32>(${[0, 1, 2, 3].map(() => this.loose("f32", next - 1))})`,
        () => (depth > 0 ? `(${this.of(type, next)} * ${this.loose("f32", 0)})` : "mat2x2f()"),
      );
    }
    if (depth > 0) return this.number(type, next);
    return lengthOf(type) === 1 && random.chance(0.5)
      ? `${random.below(40)}${letterOf(type)}`
      : `${type}(${this.abstract(type)})`;
  }

  private condition(depth: number): string {
    const { random } = this;
    const type = random.pick(["f32", "f32", "i32", "u32"]);
    const compared = (kind: string): string =>
      `${this.of(kind, depth)} ${random.pick(["<", ">", "<=", ">=", "==", "!="])} ${this.loose(kind, depth)}`;
    return this.one(
      () => `(${compared(type)})`,
      () => `(${compared(type)})`,
      () =>
        `${random.pick(["any", "all"])}(${random.pick(["", "!"])}(${compared(random.pick(["vec2f", "vec3u"]))}))`,
      () =>
        `(${this.of("bool", depth)} ${random.pick(["&&", "||", "&", "|", "!="])} ${this.of("bool", depth)})`,
      () => `!${this.of("bool", depth)}`,
    );
  }

  private number(type: string, depth: number): string {
    const { random } = this;
    const [letter, length] = [letterOf(type), lengthOf(type)];
    const scalar = typeOf(letter, 1);
    const [same, loose] = [(): string => this.of(type, depth), (): string => this.loose(type, depth)];
    const arithmetic = (): string =>
      `(${random.shuffled([same(), this.loose(random.pick([type, scalar]), depth)]).join(` ${random.pick([..."+-**"])} `)})`;
    const ways = [
      arithmetic,
      arithmetic,
      arithmetic,
      () => `${random.pick(["min", "max"])}(${random.shuffled([same(), loose()])})`,
      () => `select(${random.shuffled([same(), loose()])}, ${this.of("bool", depth)})`,
      () =>
        `${this.of(random.pick(letter === "f" ? ["vec3f", "vec4f"] : [letter === "i" ? "vec2i" : "vec3u"]), depth)}.${Array.from({ length }, () => random.pick("xy")).join("")}`,
    ];
    const other = NUMBERS.filter((it) => lengthOf(it) === length && letterOf(it) !== letter);
    if (other.length)
      ways.push(
        () =>
          `${type}(${letter === "f" ? `${this.of(random.pick(other), depth)} % 9` : `abs(${this.of(random.pick(other), depth)})`})`,
      );
    if (letter !== "u") ways.push(() => `(-(${same()}))`);
    if (length > 1) {
      const head = random.pick([type, `vec${length}`, `vec${length}<${scalar}>`]);
      ways.push(() => `${head}(${this.of(scalar, depth)})`);
      ways.push(
        () =>
          `${head}(${random.shuffled([this.of(scalar, depth), ...(letter === "f" ? [this.loose(typeOf(letter, length - 1), depth)] : Array(length - 1).fill("2"))])})`,
      );
    }
    return this.one(...ways, ...(letter === "f" ? this.floats(type, depth) : this.integers(type, depth)));
  }

  private floats(type: string, depth: number): (() => string)[] {
    const { random } = this;
    const same = (): string => this.of(type, depth);
    const ways = [
      () => `${random.pick(["sin", "cos", "abs", "fract", "floor", "saturate", "sign"])}(${same()})`,
      () => `(${this.loose(type, depth)} ${random.pick([..."//%"])} (abs(${same()}) + 1.5))`,
      () => `mix(${this.loose(type, depth)}, ${same()}, ${this.loose(random.pick([type, "f32"]), depth)})`,
      () => `clamp(${same()}, ${type}(-2), ${type}(3))`,
    ];
    if (type === "vec2f")
      ways.push(() => `(${random.shuffled([same(), this.of("mat2x2f", depth)]).join(" * ")})`);
    if (type === "vec4f") ways.push(() => `textureLoad(picture, ${this.of("vec2i", depth)} & vec2(7), 0)`);
    if (type === "f32") {
      ways.push(
        () =>
          `${random.pick(["dot", "distance"])}(${this.of("vec3f", depth)}, ${this.loose("vec3f", depth)})`,
      );
      ways.push(
        () => `f32(${this.of("bool", depth)})`,
        () => `modf(${same()}).whole`,
        () => `(TABLE[${this.index(3)}] * ${same()})`,
      );
    }
    return ways;
  }

  /** A variable may be zero or large, which WGSL defines at run time and refuses in a constant. */
  private integers(type: string, depth: number): (() => string)[] {
    const { random } = this;
    const same = (): string => this.of(type, depth);
    const variable = (kind: string): string =>
      this.place(kind, ({ text }) => /^\(?\*?[vp]\d/.test(text)) ?? `${kind}(3)`;
    return [
      () => `(${same()} ${random.pick([..."&|^"])} ${this.loose(type, depth)})`,
      () => `(${same()} ${random.pick([..."/%"])} ${variable(type)})`,
      () => `(${variable(type)} ${random.pick(["<<", ">>"])} ${variable(typeOf("u", lengthOf(type)))})`,
      () => `(~${same()} & ${type}(255))`,
    ];
  }
}
