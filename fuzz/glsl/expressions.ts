import type { Random } from "../../src/search/random.ts";

export interface Known {
  name: string;
  type: string;
  writable: boolean;
  /** Usable in a constant expression. */
  constant?: boolean;
  /** A loop counter from 0 to 2, and so a valid index. */
  counter?: boolean;
}

export interface KnownFunction {
  name: string;
  returns: string;
  parameters: { type: string; direction: string }[];
  pure: boolean;
}

export const FLOATS = ["float", "vec2", "vec3", "vec4"];
const NUMBERS = [
  "0.",
  "1.",
  "1.0",
  "2.",
  ".5",
  "0.25",
  "3.",
  "-1.",
  ".7",
  "1.3",
  "-.4",
  "0.125",
  "1e-2",
  "3.14159265",
];

/**
 * Writes well-typed expressions without side effects, and with nothing that GLSL leaves undefined.
 * The struct is `S {float a; vec2 b; int x;}`, and arrays are `float[3]`.
 */
export class Expressions {
  variables: Known[] = [];
  functions: KnownFunction[] = [];
  readonly random: Random;
  readonly modern: boolean;

  constructor(random: Random, modern: boolean) {
    this.random = random;
    this.modern = modern;
  }

  /** Those that no later declaration hides. */
  visible(): Known[] {
    return this.variables.filter(
      (it, index) => this.variables.findLastIndex(({ name }) => name === it.name) === index,
    );
  }

  /** One of the last few, more often than not, so that values flow on. */
  recent<T>(items: T[]): T {
    return items[items.length - 1 - Math.floor(this.random.fraction() ** 2 * items.length)];
  }

  oneOf(...ways: (() => string | undefined)[]): string {
    for (;;) {
      const text = this.random.pick(ways)();
      if (text !== undefined) return text;
    }
  }

  /** A variable or a part of one. */
  place(type: string, writable = false): string | undefined {
    const { random } = this;
    const width = FLOATS.indexOf(type) + 1;
    const places = this.visible().flatMap((variable) => {
      const { name, type: own } = variable;
      if (writable && !variable.writable) return [];
      if (own === type && (width < 2 || random.chance(0.8))) return [name, name];
      if (own === "S") return { float: `${name}.a`, vec2: `${name}.b`, int: `${name}.x` }[type] ?? [];
      if (own === "float[3]") return type === "float" ? `${name}[${this.index()}]` : [];
      if (own === "mat2") return { float: `${name}[${random.below(2)}][1]`, vec2: `${name}[0]` }[type] ?? [];
      const size = FLOATS.indexOf(own) + 1;
      if (!width || size < 2 || (writable && width > size)) return [];
      const letters = [...random.pick(["xyzw", "rgba", "stpq"]).slice(0, size)];
      const picked = writable
        ? random.shuffled(letters).slice(0, width)
        : Array.from({ length: width }, () => random.pick(letters));
      return `${name}.${picked.join("")}`;
    });
    return places.length ? this.recent(places) : undefined;
  }

  private index(): string {
    const counters = this.visible().filter(({ counter }) => counter);
    if (counters.length && this.random.chance(0.7)) return this.random.pick(counters).name;
    return this.modern && this.random.chance(0.3) ? "(count&1)" : `${this.random.below(3)}`;
  }

  constant(type: string): string {
    const { random } = this;
    const named = this.visible().filter((it) => it.constant && it.type === type);
    if (named.length && random.chance(0.4)) return random.pick(named).name;
    if (type === "int") return `${random.below(5)}`;
    if (type === "bool") return random.pick(["true", "false"]);
    if (type === "S") return `S(${["float", "vec2", "int"].map((it) => this.constant(it))})`;
    if (type === "float") {
      const number = random.pick(NUMBERS);
      return random.chance(0.15) ? `(${number} ${random.pick([..."+-*"])} ${this.constant(type)})` : number;
    }
    const count = random.chance(0.4) ? 1 : type === "mat2" ? 4 : FLOATS.indexOf(type) + 1;
    return `${type}(${Array.from({ length: count }, () => this.constant(random.chance(0.2) ? "int" : "float"))})`;
  }

  value(type: string, depth = 3): string {
    const { random } = this;
    if (depth <= 0 || random.chance(0.15))
      return (random.chance(0.85) && this.place(type)) || this.constant(type);
    const of = (other = type): string => this.value(other, depth - 1);
    const call = (): string | undefined => {
      const callees = this.functions.filter((it) => it.pure && it.returns === type);
      const callee = callees.length ? this.recent(callees) : undefined;
      return callee && `${callee.name}(${callee.parameters.map((parameter) => of(parameter.type))})`;
    };
    const choice = (): string => `(${of("bool")} ? ${of()} : ${of()})`;
    if (type === "S") return this.oneOf(call, () => `S(${of("float")}, ${of("vec2")}, ${of("int")})`);
    if (type === "bool") {
      return this.oneOf(
        call,
        // The odd number keeps the two sides from being equal but for rounding.
        () => `(${of("float")} ${random.pick(["<", ">", "<=", ">="])} ${of("float")} + .0137)`,
        () => `(uv.${random.pick([..."xy"])} ${random.pick(["<", ">"])} .${random.below(9)}01)`,
        () => `(${of("int")} ${random.pick(["<", "<=", ">=", "==", "!="])} ${of("int")})`,
        () => `(${of()} ${random.pick(["&&", "||", "^^", "=="])} ${of()})`,
        () => `!${of()}`,
      );
    }
    if (type === "int") {
      return this.oneOf(
        call,
        choice,
        () => `(${of()} ${random.pick([..."+-"])} ${of()})`,
        () => `int(${of("bool")})`,
        () => (this.modern ? `(((${of()} ${random.pick([..."&|^*"])} ${of()}) & 7) % 3)` : undefined),
      );
    }
    if (type === "mat2")
      return this.oneOf(
        call,
        () => `mat2(${of("vec2")}, ${of("float")}, ${of("float")})`,
        () => `(${of()} * ${of()})`,
      );
    const either = (): string => of(random.chance(0.4) ? "float" : type);
    const sum = (): string => `(${random.shuffled([of(), either()]).join(` ${random.pick([..."+-*"])} `)})`;
    return this.oneOf(
      call,
      call,
      sum,
      sum,
      sum,
      choice,
      () => `${of()} ${random.pick([..."+-*"])} ${either()}`,
      () => `(- ${of()})`,
      () => `(${of()} / (abs(${either()}) + 1.))`,
      () => `${random.pick(["sin", "cos", "abs"])}(${of()})`,
      () => `${random.pick(["min", "max"])}(${of()}, ${either()})`,
      () => `mix(${of()}, ${of()}, clamp(${either()}, 0., 1.))`,
      () => `smoothstep(${type}(-1.), ${type}(2.), ${of()})`,
      () =>
        `(${of("vec4")}).${random
          .shuffled([..."xyzw"])
          .slice(0, FLOATS.indexOf(type) + 1)
          .join("")}`,
      () => this.built(type, of),
      () => this.built(type, of),
    );
  }

  /** Forms that only one type has. */
  private built(type: string, of: (type: string) => string): string {
    const other = this.random.pick(FLOATS);
    const forms: Record<string, (() => string)[]> = {
      float: [
        () => `${this.random.pick(["dot", "distance"])}(${of(other)}, ${of(other)})`,
        () => `length(${of(other)})`,
        () => `float(${of("int")})`,
        () => `(${of("S")}).a`,
      ],
      vec2: [
        () => `(${of("mat2")} * (${of("vec2")}))`,
        () => `((${of("vec2")}) * ${of("mat2")})`,
        () => `vec2(${of("float")}, ${of("int")})`,
      ],
      vec3: [
        () => `vec3(${of("vec2")}, ${of("float")})`,
        () => `vec3(${of("vec4")})`,
        () => `cross(${of("vec3")}, ${of("vec3")})`,
      ],
      vec4: [
        () => `vec4(${of("float")}, ${of("vec3")})`,
        () => `vec4(${of("mat2")})`,
        () => (this.modern ? `textureLod(picture, ${of("vec2")}, 0.)` : `vec4(${of("vec2")}, ${of("vec3")})`),
      ],
    };
    return this.oneOf(...forms[type], () => `${type}(${of("float")})`);
  }
}
