import { Random } from "../../src/search/random.ts";
import { Expressions, FLOATS, type KnownFunction } from "./expressions.ts";

const TYPES = [...FLOATS, "float", "float", "vec2", "vec3", "int", "bool", "mat2", "S"];
/** Few and short, so that they hide each other and meet the minifier's own. */
const NAMES = ["a", "b", "e", "t", "o", "p", "x", "col", "dist", "sum"];

/** Writes a fragment shader that is valid in WebGL, and whose picture the specification settles. */
class Generator extends Expressions {
  private scopeStart = 0;
  private returns = "void";
  private loops = 0;
  /** Whether the function being written may write to globals. */
  private impure = true;

  shader(): string {
    const { random, modern } = this;
    const lines = [
      modern ? "#version 300 es" : "",
      "precision highp float;",
      `${modern ? "in" : "varying"} vec2 uv;`,
      modern ? "out vec4 colour;" : "#define colour gl_FragColor",
      "uniform float time; uniform vec3 tint; uniform int count; uniform sampler2D picture;",
      "struct S { float a; vec2 b; int x; };",
      "#define TWICE(v) ((v) + (v))",
    ];
    for (const [name, type] of Object.entries({ time: "float", tint: "vec3", count: "int", uv: "vec2" })) {
      this.variables.push({ name, type, writable: false });
    }
    for (let index = random.below(4); index > 0; index--) {
      const [name, type, constant] = [`g${index}`, random.pick(TYPES), random.chance(0.4)];
      lines.push(`${constant ? "const " : ""}${type} ${name} = ${this.constant(type)};`);
      this.variables.push({ name, type, writable: !constant, constant });
    }
    for (let index = random.below(5); index > 0; index--) lines.push(this.function(index));
    Object.assign(this, { returns: "void", impure: true });
    const main = this.scoped(() => {
      const lookup = `vec4 texel = ${modern ? "texture" : "texture2D"}(picture, uv * 3.);`;
      this.variables.push({ name: "texel", type: "vec4", writable: true });
      return `${lookup} colour = vec4(uv, 0, 1);\n${this.statements(3 + random.below(6), 2)}\n${this.finale()}`;
    });
    return `${lines.join("\n")}\nvoid main() {\n${main}\n}\n`;
  }

  /** Shows most of what is in scope, through a curve that neither saturates nor magnifies rounding. */
  private finale(): string {
    const terms = this.visible().flatMap(({ name, type }) => {
      if (this.random.chance(0.3)) return [];
      if (type === "S") return `vec4(${name}.a, ${name}.b, ${name}.x)`;
      if (type === "float[3]") return `vec4(${name}[0], ${name}[1], ${name}[2], 0)`;
      return { vec2: `${name}.xyyx`, vec3: `${name}.xyzx` }[type] ?? `vec4(${name})`;
    });
    const total = [...terms, this.value("vec4")].map((term) => `atan(${term})`).join(" + ");
    return `colour = .5 + .5 * sin(${total});`;
  }

  private scoped(write: () => string): string {
    const { variables, scopeStart } = this;
    this.scopeStart = variables.length;
    this.variables = [...variables];
    const text = write();
    Object.assign(this, { variables, scopeStart });
    return text;
  }

  private freshName(): string {
    const taken = this.variables.slice(this.scopeStart).map(({ name }) => name);
    const name = this.random.pick(NAMES);
    return taken.includes(name) ? `v${this.variables.length}` : name;
  }

  private function(index: number): string {
    const { random } = this;
    const pure = random.chance(0.65);
    const returns = !pure && random.chance(0.4) ? "void" : random.pick(TYPES);
    const parameters = Array.from({ length: random.below(4) }, () => ({
      type: random.pick(TYPES),
      direction: pure ? random.pick(["", "", "in", "const"]) : random.pick(["", "inout", "out"]),
    }));
    const signature = (it: Pick<KnownFunction, "parameters">): string =>
      it.parameters.map(({ type }) => type).join();
    const isOverload =
      random.chance(0.3) && this.functions.every((it) => signature(it) !== signature({ parameters }));
    const name = isOverload ? "shared" : `f${index}`;
    Object.assign(this, { returns, impure: !pure });
    const text = this.scoped(() => {
      if (pure) this.variables = this.variables.map((variable) => ({ ...variable, writable: false }));
      const outputs: string[] = [];
      const list = parameters.map(({ type, direction }) => {
        const own = this.freshName();
        if (direction === "out") outputs.push(`${own} = ${this.constant(type)};`);
        this.variables.push({ name: own, type, writable: direction !== "const" });
        return `${direction} ${type} ${own}`;
      });
      const body = this.statements(random.pick([0, 0, 1, 2, 4]), 2);
      return `${returns} ${name}(${list.join(", ")}) {\n${outputs.join(" ")}${body}\n${this.exit()}\n}`;
    });
    this.functions.push({ name, returns, parameters, pure });
    return text;
  }

  private exit(): string {
    return this.returns === "void" ? "return;" : `return ${this.value(this.returns)};`;
  }

  private statements(count: number, depth: number): string {
    return Array.from({ length: count }, () => this.statement(depth)).join("\n");
  }

  private block(depth: number, before: () => void = () => {}): string {
    return this.scoped(() => {
      before();
      return `{ ${this.statements(1 + this.random.below(3), depth - 1)} }`;
    });
  }

  /** A call with side effects. Each output goes to a different variable, since their order is left open. */
  private effect(returns?: string): string | undefined {
    const callees = this.functions.filter((it) => !it.pure && (returns ?? it.returns) === it.returns);
    if (!this.impure || !callees.length) return undefined;
    const { name, parameters } = this.recent(callees);
    const values = parameters.map(({ type, direction }) =>
      direction ? this.place(type, true) : this.value(type, 2),
    );
    const roots = values
      .filter((_, index) => parameters[index].direction)
      .map((value) => value?.match(/\w+/)?.[0]);
    const isClear = roots.every((root, index) => root && !/^g\d/.test(root) && roots.indexOf(root) === index);
    return isClear ? `${name}(${values.join(", ")})` : undefined;
  }

  private assignment(type = this.random.pick(TYPES)): string | undefined {
    const target = this.place(type, true);
    if (!target) return undefined;
    if (type === "S" || type === "bool") return `${target} = ${this.value(type)}`;
    if (type !== "mat2" && this.random.chance(0.1)) return this.random.pick([`${target}++`, `--${target}`]);
    const operator = this.random.pick(["=", "=", "+=", "-=", type === "int" ? "=" : "*="]);
    // Repeated products would overflow.
    const isBounded = FLOATS.includes(type) && (this.loops > 0 || operator === "*=");
    return `${target} ${operator} ${isBounded ? `sin(${this.value(type)})` : this.value(type, this.loops ? 0 : 3)}`;
  }

  private declaration(): string {
    const { random } = this;
    const [name, type] = [this.freshName(), random.pick(TYPES)];
    if (random.chance(0.06)) {
      this.variables = this.variables.map((it) =>
        it.name === name ? { ...it, type: "hidden", counter: false } : it,
      );
      const parts = [0, 1, 2].map(() => this.value("float", 1));
      this.variables.push({ name, type: "float[3]", writable: true });
      if (this.modern) return `float ${name}[] = float[](${parts});`;
      return `float ${name}[3]; ${parts.map((part, index) => `${name}[${index}] = ${part};`).join(" ")}`;
    }
    const constant = random.chance(0.12);
    const effect = !constant && random.chance(0.3) && this.effect(type);
    const macro = FLOATS.includes(type) && random.chance(0.1) && `TWICE(${this.value(type, 2)})`;
    const value = constant || random.chance(0.1) ? this.constant(type) : effect || macro || this.value(type);
    this.variables.push({ name, type, writable: !constant, constant });
    if (!constant && random.chance(0.05)) return `${type} ${name};`;
    return `${constant ? "const " : ""}${type} ${name} = ${value};`;
  }

  private loop(depth: number): string {
    const { random } = this;
    const name = random.pick(["i", "j"]);
    const isFloat = random.chance(0.3);
    const head = isFloat
      ? `float ${name} = 0.; ${name} < 1.; ${name} += .4`
      : `int ${name} = 0; ${name} ${random.pick(["< 3", "<= 2", "< 2"])}; ${random.pick([`${name}++`, `++${name}`, `${name} += 1`])}`;
    this.loops++;
    const body = this.block(depth, () => {
      this.variables.push({ name, type: isFloat ? "float" : "int", writable: false, counter: !isFloat });
    });
    this.loops--;
    if (!this.modern || random.chance(0.7)) return `for (${head}) ${body}`;
    const start = `${isFloat ? "float" : "int"} ${name} = ${isFloat ? "0." : "0"}, turns = ${name};`;
    const test = `++turns < ${isFloat ? "3." : "3"}`;
    return `{ ${start} ${random.chance(0.5) ? `while (${test}) ${body}` : `do ${body} while (${test});`} }`;
  }

  private statement(depth: number): string {
    const { random } = this;
    const ended = (text: string | undefined): string | undefined => text && `${text};`;
    const test = (): string => this.value("bool", 2);
    const both = (type: string, join: (first: string, second: string) => string): string | undefined => {
      const [first, second] = [this.assignment(type), this.assignment(type)];
      return first && second && `${join(first, second)};`;
    };
    const flat = [
      () => this.declaration(),
      () => this.declaration(),
      () => this.declaration(),
      () => ended(this.assignment()),
      () => ended(this.assignment()),
      () => ended(this.assignment("float")),
      () => ended(this.effect()),
      () =>
        both("float", (first, second) =>
          random.chance(0.5) ? `${first}, ${second}` : `${test()} ? ${first} : (${second})`,
        ),
      () => both(random.pick(TYPES), (first, second) => `if (${test()}) ${first}; else ${second}`),
      () => {
        const effect = this.effect("float");
        return (
          effect &&
          `if (${random.chance(0.5) ? `${test()} && ` : ""}${effect} > .3137) ${this.assignment() ?? ""};`
        );
      },
      () => (this.loops ? `if (${test()}) ${random.pick(["break", "continue"])};` : undefined),
      () => (this.returns !== "void" || random.chance(0.1) ? `if (${test()}) ${this.exit()}` : undefined),
    ];
    if (depth <= 0) return this.oneOf(...flat);
    return this.oneOf(
      ...flat,
      () => `if (${test()}) ${this.block(depth)}${random.chance(0.5) ? ` else ${this.block(depth)}` : ""}`,
      () => this.loop(depth),
      () => {
        if (!this.modern || random.chance(0.6)) return this.block(depth);
        // Not inside a loop, where `break` and `continue` would mean something else.
        if (this.loops) return undefined;
        const cases = ["case 0:", "case 1: case 2:", "default:"].map(
          (label) => `${label} ${this.block(depth)}${random.chance(0.7) ? " break;" : ""}`,
        );
        return `switch (${this.value("int", 1)}) { ${cases.join(" ")} }`;
      },
    );
  }
}

export function generateShader(seed: number): string {
  return new Generator(new Random(seed, 5), seed % 2 === 0).shader();
}
