import { Random } from "../../src/search/random.ts";
import { type Callable, Expressions, FIELDS, type Known, lengthOf, NUMBERS, TYPES } from "./expressions.ts";

interface Place {
  inLoop: boolean;
  /** Absent where no `return` may stand, and empty in a function without a result. */
  returns?: string;
}

const GIVEN = `
struct Given { first: vec3f, unused: f32, second: i32, padding: u32, third: vec2f, fourth: Only, last: vec4f }
@group(0) @binding(0) var<storage> given: Given;
@group(0) @binding(1) var picture: texture_2d<f32>;
const COUNT = 3;
const TABLE = array(0.5, 2, -1.25);
override scale = 1.5;`;

class Generator {
  private readonly random: Random;
  private readonly make: Expressions;
  private names = 0;

  constructor(seed: number) {
    this.random = new Random(seed, 11);
    this.make = new Expressions(this.random);
  }

  private scoped(write: () => string): string {
    const { known } = this.make;
    this.make.known = [...known];
    const text = write();
    this.make.known = known;
    return text;
  }

  private block(place: Place, depth: number, most = 2): string {
    return this.scoped(() => `{\n${this.statements(place, depth, 1 + this.random.below(most))}}`);
  }

  private statements(place: Place, depth: number, count: number): string {
    return Array.from({ length: count }, () => `${this.statement(place, depth)}\n`).join("");
  }

  private declaration(): string {
    const { random, make } = this;
    const [type, name, keyword] = [random.pick(TYPES), `v${this.names++}`, random.pick(["let", "var"])];
    const pointed = random.chance(0.1) && make.place("vec3f", (it) => it.isWritable && it.type !== "vec4f");
    if (pointed) {
      make.known.push({ text: `(*${name})`, type: "vec3f", isWritable: true });
      return `let ${name} = &${pointed};`;
    }
    const rest = random.pick([
      () => ` = ${make.of(type, random.below(3))}`,
      () => ` = ${make.of(type, 2)}`,
      () => `: ${type}${keyword === "var" && random.chance(0.5) ? "" : ` = ${make.loose(type, 1)}`}`,
    ])();
    make.known.push({ text: name, type, isWritable: keyword === "var", isLocal: keyword === "var" });
    return `${keyword} ${name}${rest};`;
  }

  private assignment(): string {
    const { random, make } = this;
    const type = random.pick(TYPES);
    const target = make.place(type, ({ isWritable }) => isWritable);
    if (!target) return this.declaration();
    if (/^[iu]32/.test(type) && random.chance(0.3)) return `${target}${random.pick(["++", "--"])};`;
    const operator = NUMBERS.includes(type) ? random.pick(["=", "=", "+=", "-=", "*="]) : "=";
    return `${target} ${operator} ${make.loose(type, 2)};`;
  }

  private loop(place: Place, depth: number): string {
    const { random, make } = this;
    const [name, inner] = [`v${this.names++}`, { ...place, inLoop: true }];
    return this.scoped(() => {
      const type = random.pick(["i32", "i32", "u32"]);
      make.known.push({ text: name, type });
      const start = `var ${name}: ${type} = 0;`;
      return random.pick([
        () =>
          `for (${start} ${name} ${random.pick(["<", "<="])} COUNT; ${name}++) ${this.block(inner, depth, 3)}`,
        () => `{ ${start} while ${name} < 3 { ${name} += 1; ${this.block(inner, depth)} } }`,
        () =>
          `{ ${start} loop { ${this.block(inner, depth)} continuing { ${name}++; ${this.assignment()} break if ${name} > 2; } } }`,
        () =>
          `{ ${start} loop { if ${name} >= 2 { break; } ${this.block(inner, depth)} continuing { ${name}++; } } }`,
      ])();
    });
  }

  private statement(place: Place, depth: number): string {
    const { random, make } = this;
    const draw = random.below(depth > 0 ? 16 : 10);
    const test = (): string => make.of("bool", 2);
    if (draw < 4) return this.declaration();
    if (draw < 8) return this.assignment();
    if (draw === 8) {
      const call = make.callables.length > 0 && make.call(random.pick(make.callables), 2);
      return call ? `${call};` : `_ = ${make.of("vec4f", 1)};`;
    }
    if (draw === 9 || draw === 10) {
      const { inLoop, returns } = place;
      const jumps = [
        ...(inLoop ? ["break", "continue"] : []),
        ...(returns === undefined ? [] : [`return ${returns && make.loose(returns, 1)}`]),
      ];
      return jumps.length
        ? `if ${test()} { ${random.chance(0.3) ? this.scoped(() => this.assignment()) : ""} ${random.pick(jumps)}; }`
        : this.assignment();
    }
    const block = (): string => this.block(place, depth - 1);
    if (draw < 13)
      return `if ${test()} ${block()}${random.pick([() => "", () => ` else ${block()}`, () => ` else if ${test()} ${block()}`])()}`;
    if (draw < 15) return this.loop(place, depth - 1);
    return `switch ${make.of(random.pick(["i32", "u32"]), 1)} % 4 { case 0, COUNT: ${block()} ${random.pick(["default", "case 2, default"])} ${block()} case 1 ${block()} }`;
  }

  /** A sum that shows some of the variables in scope. */
  private shown(): string {
    const parts = this.make.known
      .filter(({ type }) => NUMBERS.includes(type) && this.random.chance(0.6))
      .slice(-6);
    const widened = ({ text, type }: Known): string => {
      const length = lengthOf(type);
      const value = /^f|f$/.test(type) ? text : `${length > 1 ? `vec${length}f` : "f32"}(${text} % 64)`;
      return `vec4f(${[value, ...Array(length > 1 ? 4 - length : 0).fill("1")]})`;
    };
    return [this.make.of("vec4f", 2), ...parts.map(widened)].join(" + ");
  }

  private function(): string {
    const { random, make } = this;
    const parameters = Array.from({ length: random.below(3) }, () => random.pick(TYPES));
    if (random.chance(0.3)) parameters.push(`&${random.pick(["f32", "vec3f", "Pair"])}`);
    const callable: Callable = {
      name: `f${this.names++}`,
      parameters,
      returns: random.chance(0.85) ? random.pick(TYPES) : undefined,
    };
    const { name, returns = "" } = callable;
    const text = this.scoped(() => {
      const list = parameters.map((type) => {
        const [own, pointee] = [`p${this.names++}`, type.startsWith("&") && type.slice(1)];
        make.known.push(
          pointee
            ? { text: `(*${own})`, type: pointee, isWritable: true, isLocal: true }
            : { text: own, type },
        );
        return `${own}: ${pointee ? `ptr<function, ${pointee}>` : type}`;
      });
      const body = this.statements({ inLoop: false, returns }, 1, random.below(4));
      return `fn ${name}(${list.join(", ")}) ${returns && `-> ${returns}`} {\n${body}${returns && `return ${make.loose(returns, 2)};`}\n}`;
    });
    make.callables.push(callable);
    return text;
  }

  /** Barriers and derivatives stand between statements that every invocation gets past. */
  private entry(): string {
    const { random, make } = this;
    const part = (): string => this.statements({ inLoop: false }, 2, 1 + random.below(3));
    const declared = (type: string, value: string): string => {
      const name = `v${this.names++}`;
      make.known.push({ text: name, type });
      return `let ${name} = ${value};\n`;
    };
    if (random.chance(0.25)) {
      make.known.push({ text: "input.place", type: "vec2f" }, { text: "input.pixel", type: "vec4f" });
      const slope = (): string =>
        random.pick([`dpdx(${make.of("vec4f", 1)})`, "textureSample(picture, smoothly, input.place)"]);
      return `@group(0) @binding(2) var smoothly: sampler;
struct Input { @builtin(position) pixel: vec4f, @location(0) idle: f32, @location(1) @interpolate(perspective, center) place: vec2f }
struct Output { @location(0) colour: vec4f }
@fragment fn main(input: Input) -> Output {
${declared("vec4f", slope())}${part()}${random.chance(0.3) ? "if input.pixel.x < 3 { discard; }" : ""}${part()}
var output: Output; output.colour = ${this.shown()}; return output;\n}`;
    }
    make.known.push({ text: "index", type: "u32" }, { text: "vec3f(id)", type: "vec3f" });
    const exchange = (): string =>
      `tile[index] = ${make.of("f32", 1)}; atomicAdd(&total, ${make.loose("u32", 1)}); workgroupBarrier();
${declared("f32", "tile[(index + 1) % 16]")}${declared("u32", "atomicLoad(&total)")}workgroupBarrier(); tile[index] = 0;\n`;
    return `@group(0) @binding(2) var<storage, read_write> results: array<vec4f>;
var<workgroup> tile: array<f32, 4 * 4>;
var<workgroup> total: atomic<u32>;
@compute @workgroup_size(4, 4, 1) fn main(@builtin(local_invocation_index) index: u32, @builtin(global_invocation_id) id: vec3<u32>) {
${part()}${random.chance(0.25) ? exchange() : ""}results[index] = ${this.shown()};
${this.statements({ inLoop: false, returns: "" }, 2, 1 + random.below(3))}results[index + 16] += ${this.shown()};\n}`;
  }

  module(): string {
    const { random, make } = this;
    const items = Object.entries(FIELDS).map(
      ([name, fields]) => `struct ${name} { ${Object.entries(fields).map((it) => it.join(": "))} }`,
    );
    for (const name of ["A", "B"]) {
      items.push(`const ${name} = ${make.abstractFloat()};`);
      make.constants.push(name);
    }
    for (let count = random.below(4); count > 0; count--) {
      const [type, name, isWritable] = [random.pick(NUMBERS), `g${this.names++}`, random.chance(0.5)];
      items.push(`${isWritable ? "var<private>" : "const"} ${name}: ${type} = ${type}(${random.below(5)});`);
      make.known.push({ text: name, type, isWritable });
    }
    const given = { first: "vec3f", second: "i32", third: "vec2f", fourth: "Only" };
    make.known.push(
      { text: "scale", type: "f32" },
      ...Object.entries(given).map(([name, type]) => ({ text: `given.${name}`, type })),
    );
    for (let count = 1 + random.below(3); count > 0; count--) items.push(this.function());
    return random.shuffled([GIVEN, ...items, this.entry()]).join("\n");
  }
}

/** A well-typed module with one entry point, `main`, that stores or draws what it works out. */
export function generateModule(seed: number): string {
  return new Generator(seed).module();
}
