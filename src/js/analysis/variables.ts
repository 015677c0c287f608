import type { HostValue } from "../../program/host.ts";
import type { Binding } from "../syntax/tree.ts";
import { WORLD } from "./act.ts";
import { hostMember } from "./host.ts";
import { Library } from "./library.ts";
import type { Survey } from "./survey.ts";
import { ANY_KEY, Cell } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";
import { isBuiltInConstant, isWindowName } from "./window-names.ts";

/** What the analyses know of the world around the program. */
export interface Surroundings {
  globals: Record<string, HostValue>;
  /** Other scripts run beside it, as with `--keep`. */
  hasOutsideCode: boolean;
  /** They may read the name of a class that reaches them. */
  outsideReadsNames?: boolean;
  isModule: boolean;
}

/** What libraries look for to tell Node or a module loader from a browser, which has none of them. */
const MODULE_SYSTEMS = /^(?:module|exports|require|define|global)$/;

const HOST_TYPES: Record<HostValue, string> = {
  canvas: "canvas",
  context2d: "context2d",
  webgl: "webgl",
  body: "element",
  document: "document",
  number: "number",
  math: "Math",
  sin: "Math.sin",
  cos: "Math.cos",
  tan: "Math.tan",
  unknown: "unknown",
};

/** The flow analysis's model of variables: the program's own, the host's, and those that other code shares. */
export abstract class Variables extends Library {
  private readonly cells = new Map<Binding, Cell>();
  private readonly hasOutsideCode: boolean;
  /** Whatever has a `getContext` is a canvas element, even if the analysis has lost sight of it. */
  protected readonly onlyCanvasesGiveContexts: boolean;
  private readonly globals: Surroundings["globals"];
  /** What its test says of each loop counter, within its loop's body. */
  protected readonly bounds = new Map<Binding, { min: number; max: number }>();

  constructor(survey: Survey, surroundings: Surroundings) {
    super(survey, surroundings.hasOutsideCode);
    this.globals = surroundings.globals;
    this.namesConstructors = surroundings.outsideReadsNames ?? false;
    this.hasOutsideCode = surroundings.hasOutsideCode;
    this.onlyCanvasesGiveContexts = !surroundings.hasOutsideCode && !survey.hasOtherContexts;
  }

  protected readVariable(binding: Binding, narrowed = true): Value {
    if (binding.name === "arguments" && !binding.free) {
      const { extras, thing } = this.current.owner;
      this.escape(extras.read(this.current));
      if (thing && this.survey.mentions.has("callee")) this.escape(thing.value);
    }
    if (binding.free) return this.readFree(binding);
    if (binding.shared) return V.UNKNOWN;
    const value = this.cell(binding).read(this.current);
    const bounds = narrowed && value.kinds & V.NUMBER ? this.bounds.get(binding) : undefined;
    if (!bounds) return value;
    const clamped = (bound: number): number => Math.min(Math.max(bound, value.min), value.max);
    return V.withRange(value, clamped(bounds.min), clamped(bounds.max));
  }

  private readFree(binding: Binding): Value {
    const { name } = binding;
    this.noteRead(name);
    if (binding.dynamic) {
      this.act.fails = true;
      this.touchForeign();
      return V.UNKNOWN;
    }
    // A function whose text is run elsewhere may find itself in a worker.
    if (this.current.isPortable && !isBuiltInConstant(name)) {
      this.touchForeign();
      return V.UNKNOWN;
    }
    const isUntouched = !binding.shared && !this.survey.written.has(binding);
    if (Object.hasOwn(this.globals, name)) {
      const type = HOST_TYPES[this.globals[name]];
      if (type === "number" || type === "unknown" || binding.shared) this.act.reads |= WORLD;
      const given = type.startsWith("Math.") ? this.host(type, true) : this.ofType(type);
      return binding.shared ? V.UNKNOWN : V.join(given, this.cell(binding).read(this.current));
    }
    if (isUntouched && (name === "NaN" || name === "Infinity")) return V.ofConstant(Number(name));
    if (isUntouched && !this.hasOutsideCode && MODULE_SYSTEMS.test(name)) {
      this.mayThrow(true);
      return V.ANY_UNDEFINED;
    }
    if (isUntouched && hostMember("window", name)) return this.getOfHost("window", name);
    if (isUntouched && isBuiltInConstant(name) && !this.survey.patched.has(`window.${name}`))
      return V.ANY_FOREIGN;
    this.act.reads |= WORLD;
    if (this.mayBeAccessor(name)) this.foreignCall();
    this.mayThrow(!isWindowName(name) && !this.survey.written.has(binding));
    if (name === "top" || name === "parent" || name === "frames")
      return V.join(V.UNKNOWN, this.host("window"));
    return V.UNKNOWN;
  }

  protected writeVariable(binding: Binding, value: Value): void {
    const { name, free, shared } = binding;
    const isHosts = free && Object.hasOwn(this.globals, name);
    if (!shared && (!free || isHosts)) {
      this.cell(binding).add(value);
      // The host's own code may look at its globals.
      if (!isHosts) return;
    }
    const isPlain = !free || !((isWindowName(name) && !name.startsWith("on")) || this.mayBeAccessor(name));
    if (binding.dynamic || !isPlain) this.foreignCall();
    if (free && !binding.dynamic && isWindowName(name) && name.startsWith("on") && !shared)
      this.listen(name.slice(2), value, true);
    else if (shared || !isHosts) this.escape(value);
    this.act.writes |= WORLD;
    this.mayThrow();
  }

  /** Whether the program may have given the window a getter or a setter of this name. */
  private mayBeAccessor(name: string): boolean {
    const { patched } = this.survey;
    return this.accessTraps && (patched.has(`window.${name}`) || patched.has(`window.${ANY_KEY}`));
  }

  private cell(binding: Binding): Cell {
    let cell = this.cells.get(binding);
    if (!cell) {
      cell = new Cell();
      if (this.survey.hoisted.has(binding)) cell.add(V.ANY_UNDEFINED);
      this.cells.set(binding, cell);
    }
    return cell;
  }
}
