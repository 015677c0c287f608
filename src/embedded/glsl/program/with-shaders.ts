import type { MemberUses } from "../../../js/analysis/uses/members.ts";
import { shaderNamesOf } from "../../../js/analysis/uses/shader-names.ts";
import { readScript } from "../../../js/script.ts";
import { ScriptSubject } from "../../../js/subject.ts";
import type { Literal } from "../../../js/syntax/tree.ts";
import { walk } from "../../../js/syntax/walk.ts";
import type { Compiler, Writer, Written } from "../../../program/compiler.ts";
import type { Host } from "../../../program/host.ts";
import type { RewriteSettings } from "../../../program/optimised.ts";
import type { EmbeddedShader, Program } from "../../../program/program.ts";
import type { Decisions, Trial, Undo } from "../../../search/contract.ts";
import type { Random } from "../../../search/random.ts";
import { parseShader } from "../front/parse.ts";
import { type ShaderInput, ShaderSubject } from "../subject.ts";
import { interfaceNames } from "./interface-names.ts";
import { functionsOf } from "./shader-compiler.ts";

/** A script and its shaders as one thing to search over, so that each is written to suit the other. */
class ScriptWithShaders implements Writer {
  private readonly script: ScriptSubject;
  private readonly shaders: ShaderSubject;
  private readonly embedded: EmbeddedShader[];
  /** The shaders' share of the text, and so of the small moves. */
  private readonly share: number;

  constructor(script: ScriptSubject, shaders: ShaderSubject, embedded: EmbeddedShader[]) {
    this.script = script;
    this.shaders = shaders;
    this.embedded = embedded;
    this.share = Math.min(shaders.print().length / (script.print().length + 1), 0.9);
  }

  get work(): number {
    return this.script.work + this.shaders.work;
  }

  print(): string {
    return this.script.print();
  }

  nudge(random: Random): Undo | undefined {
    return (random.chance(this.share) ? this.shaders : this.script).nudge(random);
  }

  /** Mixed, so that a short search reaches both. */
  trials(): Trial[] {
    const spread = (trials: Trial[]): { trial: Trial; place: number }[] =>
      trials.map((trial, index) => ({ trial, place: index / trials.length }));
    const all = [...spread(this.shaders.trials()), ...spread(this.script.trials())];
    return all.sort((first, second) => first.place - second.place).map(({ trial }) => trial);
  }

  attempt(trial: Trial): Undo {
    return (this.shaders.asks(trial.key) ? this.shaders : this.script).attempt(trial);
  }

  save(): Decisions {
    return { ...this.script.save(), ...this.shaders.save() };
  }

  load(decisions: Decisions): void {
    this.shaders.load(decisions);
    this.script.load(decisions);
  }

  finish(): Written {
    const written = this.script.finish();
    const { text, origins, rewritesUsed } = written;
    this.embedded.forEach(({ at }, index) => {
      const shader = this.shaders.text(index);
      // Past its directives, a shader holds nothing that a string has to escape.
      const start = shader.lastIndexOf("\n") + 1;
      const own = this.shaders.origins(index).map((offset) => (offset < 0 ? -1 : at + 1 + offset));
      const body = shader.slice(start);
      for (let found = text.indexOf(body); found >= 0; found = text.indexOf(body, found + 1)) {
        origins.set(own.subarray(start), found);
      }
    });
    return { ...written, rewritesUsed: [...rewritesUsed, ...this.shaders.rewritesUsed()] };
  }
}

export function withShaderSubject(
  plain: Compiler,
  uses: MemberUses,
  program: Program,
  host: Host,
  settings: RewriteSettings,
): Compiler {
  const embedded = program.shaders ?? [];
  const texts = embedded.map(({ text }) => text);
  const read = (): ShaderInput[] =>
    embedded.map(({ label, text, numbers }) => ({
      label,
      shader: parseShader({ name: label, text, numbers }).shader,
    }));
  const shaders = read().map(({ shader }) => shader);
  const { markup = "", markupAfter = "" } = program.page ?? {};
  const { renamable, reserved, mentions } = interfaceNames(
    shaders,
    texts,
    shaderNamesOf(uses),
    markup + markupAfter,
  );

  function open(decisions: Decisions, disable = settings.disable): Writer {
    // The literals of this tree will belong to this subject's shaders.
    const script = readScript(program, host, { ...settings, disable });
    const strings: (Literal & { value: string })[] = [];
    walk(script.root, (node) => {
      if (node.type === "Literal" && typeof node.value === "string")
        strings.push(node as Literal & { value: string });
    });
    const isReached = (name: string): boolean =>
      [...mentions].every(([at, other]) => other !== name || strings.some((literal) => literal.at === at));
    // Outside code may ask for any name.
    const shared = settings.keep.length ? [] : renamable.filter(isReached);
    const subject = new ShaderSubject(read(), { renamable: shared, reserved, disable }, decisions);
    for (const literal of strings) {
      const [index, name] = [texts.indexOf(literal.value), mentions.get(literal.at)];
      if (index >= 0) literal.live = { text: () => subject.text(index) };
      else if (name && shared.includes(name) && literal.value.startsWith(name)) {
        literal.live = { text: () => subject.nameOf(name) + literal.value.slice(name.length) };
      }
    }
    return new ScriptWithShaders(new ScriptSubject(script, decisions), subject, embedded);
  }

  const functions = [
    ...plain.functions,
    ...shaders.flatMap((shader, index) => functionsOf(shader, embedded[index].at + 1)),
  ];
  return { functions, asGiven: plain.asGiven, open };
}
