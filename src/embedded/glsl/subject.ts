import type { Decisions, Subject, Trial, Undo } from "../../search/contract.ts";
import type { Random } from "../../search/random.ts";
import { type Conflicts, conflictsOf } from "./conflicts.ts";
import { type Derived, derive } from "./derive.ts";
import { Naming, type NamingRules } from "./naming.ts";
import { type Plan, planOf } from "./print/plan.ts";
import { type Printed, printShader } from "./print/print.ts";
import { loadStyle, restyled, type Style, saveStyle } from "./print/style.ts";
import { LAYOUT_REWRITES, PREFIX, rewrites, shaderRewriteNames } from "./rewrites/index.ts";
import type { Rewrite } from "./rewrites/rewrite.ts";
import type { Shader } from "./tree.ts";
import { answersOf, trialsOf } from "./trials.ts";

export interface ShaderInput {
  /** Sets its decisions apart from those of the program's other shaders. Empty for a lone shader. */
  label: string;
  /** The subject takes it over. */
  shader: Shader;
}

export interface ShaderSettings {
  /** The uniforms, attributes, varyings and outputs that may be renamed. */
  renamable: readonly string[];
  /** Words that no renamed one may become. */
  reserved?: readonly string[];
  /** Names from `shaderRewriteNames`. Others are passed over. */
  disable?: readonly string[];
}

/** One shader in its present form. */
interface Part {
  source: Shader;
  /** Starts each of its keys. */
  prefix: string;
  derived: Derived;
  plan: Plan;
  conflicts: Conflicts;
  style: Style;
  printed: Printed;
}

const NAME = `${PREFIX}names:`;
/** What a unit of `Derived.work` costs in all, with planning, naming and printing. */
const DERIVE_COST = 2.5;

/** The shaders of one program, as something to search over. They share their interface's names. */
export class ShaderSubject implements Subject {
  work = 0;
  private parts: Part[] = [];
  private naming!: Naming;
  /** Answers to the rewrites' questions. */
  private answers: Decisions = {};
  /** The slot of each name in each printed text. */
  private readonly holes = new WeakMap<Naming, WeakMap<Printed, number[]>>();
  private readonly inputs: readonly ShaderInput[];
  private readonly rules: NamingRules;
  private readonly rewrites: Rewrite[];
  private readonly disabled: Set<string>;

  constructor(
    inputs: readonly ShaderInput[],
    { renamable, reserved = [], disable = [] }: ShaderSettings,
    decisions: Decisions = {},
  ) {
    this.inputs = inputs;
    this.disabled = new Set(
      disable.flatMap((name) => (name.startsWith(PREFIX) ? name.slice(PREFIX.length) : [])),
    );
    this.rewrites = rewrites.filter(({ name }) => !this.disabled.has(name));
    const outer = inputs
      .flatMap(({ shader }) => shader.globals.map(({ variable }) => variable))
      .filter((it) => it.qualifiers);
    const shortens = !this.disabled.has("names");
    const shared = shortens ? renamable : [];
    for (const variable of outer) variable.kept = !shared.includes(variable.source);
    this.rules = {
      shortens,
      shared,
      reserved: [...reserved, ...outer.flatMap((it) => (it.kept ? it.source : []))],
    };
    this.load(decisions);
  }

  print(): string {
    return this.parts.map((_, index) => this.text(index)).join("\n");
  }

  text(index: number): string {
    const { printed } = this.parts[index];
    const { names } = this.naming;
    const known = this.holes.get(this.naming) ?? new WeakMap<Printed, number[]>();
    const slots = known.get(printed) ?? printed.names.map((named) => this.naming.slotOf(named));
    this.holes.set(this.naming, known.set(printed, slots));
    let text = printed.texts[0];
    for (let hole = 0; hole < slots.length; hole++) text += names[slots[hole]] + printed.texts[hole + 1];
    this.work += 1 + slots.length / 15;
    return text;
  }

  /** For each character of `text(index)`, the offset in the shader's source that it came from, or -1. */
  origins(index: number): Int32Array {
    const { plan, style } = this.parts[index];
    const offsets = (printShader(plan, style, true).trace ?? []).flatMap(({ piece, at }) => {
      const text = typeof piece === "string" ? piece : this.naming.names[this.naming.slotOf(piece)];
      return Array<number>(text.length).fill(at);
    });
    return Int32Array.from(offsets);
  }

  /** What a uniform, attribute, varying or output is called now. */
  nameOf(source: string): string {
    return this.naming.names[this.rules.shared.indexOf(source)] ?? source;
  }

  /** The rewrites that changed something, by the names that `--disable` takes. */
  rewritesUsed(): string[] {
    const used = new Set(this.parts.flatMap(({ derived }) => [...derived.used]));
    return shaderRewriteNames.filter((name) => {
      const bare = name.slice(PREFIX.length);
      return used.has(bare) || (LAYOUT_REWRITES.includes(bare) && !this.disabled.has(bare));
    });
  }

  nudge(random: Random): Undo | undefined {
    if (random.chance(0.6)) return this.rules.shortens ? this.naming.nudge(random) : undefined;
    const part = random.pick(this.parts);
    const { style, printed } = part;
    const changed = restyled(style, part.plan, printed.flippable, random, this.disabled);
    if (!changed) return undefined;
    part.style = changed;
    part.printed = printShader(part.plan, changed);
    this.work += 2 + printed.names.length / 2;
    return () => Object.assign(part, { style, printed });
  }

  trials(): Trial[] {
    return this.parts.flatMap(({ derived, prefix }) => trialsOf(derived, prefix));
  }

  /** Whether this is the key of one of its trials. */
  asks(key: string): boolean {
    return this.parts.some(({ prefix }) => key.startsWith(prefix));
  }

  attempt(trial: Trial): Undo {
    const { parts, naming, answers } = this;
    this.answers = { ...answers, ...answersOf(trial) };
    this.parts = parts.map((part) =>
      trial.key.startsWith(part.prefix) ? this.shape(part.source, part.prefix, part.style) : part,
    );
    this.rename(new Map(naming.entries()));
    return () => Object.assign(this, { parts, naming, answers });
  }

  save(): Decisions {
    const decisions: Decisions = {};
    for (const { derived, prefix, style, source, printed } of this.parts) {
      for (const key of derived.questions.keys()) if (key in this.answers) decisions[key] = this.answers[key];
      Object.assign(decisions, saveStyle(style, printed.flippable, prefix, source));
    }
    if (this.rules.shortens) for (const [key, name] of this.naming.entries()) decisions[NAME + key] = name;
    return decisions;
  }

  load(decisions: Decisions): void {
    this.answers = { ...decisions };
    this.parts = this.inputs.map(({ label, shader }) => {
      const prefix = label ? `${label}:${PREFIX}` : PREFIX;
      return this.shape(shader, prefix, loadStyle(decisions, prefix, shader, this.disabled));
    });
    const wishes = Object.entries(decisions).filter(([key]) => key.startsWith(NAME));
    this.rename(new Map(wishes.map(([key, name]) => [key.slice(NAME.length), `${name}`])));
  }

  private shape(source: Shader, prefix: string, style: Style): Part {
    const derived = derive(source, this.rewrites, this.answers, prefix);
    const plan = planOf(derived.shader);
    this.work += 100 + derived.work * DERIVE_COST;
    return {
      source,
      prefix,
      derived,
      plan,
      conflicts: conflictsOf(plan),
      style,
      printed: printShader(plan, style),
    };
  }

  private rename(wishes: ReadonlyMap<string, string>): void {
    const shaders = this.parts.map(({ conflicts }, index) => {
      const { label } = this.inputs[index];
      return { label: label && `${label}:`, conflicts };
    });
    this.naming = new Naming(shaders, this.rules, wishes);
  }
}
