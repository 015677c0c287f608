import * as make from "./make.ts";
import type { Binding, Call, Declare, FunctionNode, Node, Statement, Target } from "./tree.ts";
import { contains, eachChild, replaceChildren, storesOf, walkOwn } from "./walk.ts";

export interface Resolved {
  /** The names that the program uses and doesn't declare. */
  free: Map<string, Binding>;
  /** What the program declares at its top level. `isVar` ones would be properties of `window` in a script. */
  top: Map<string, { binding: Binding; isVar: boolean }>;
  /** The free names that are read under `with`, where their values are still followed, or past an `eval`. */
  readDynamically: [Binding, Binding["followed"]][];
  /** The variables that keep their names for a `with` statement, each with that one's offset. */
  underWith: Map<Binding, number>;
  /** Each direct `eval`, with the variables that its code could name. */
  evals: { call: Call; visible: Binding[] }[];
}

class Scope {
  readonly names = new Map<string, Binding>();
  /** The names that stop a sloppy block's function from being hoisted past this scope. */
  readonly lexical = new Set<string>();
  /** A function to which an `eval` may add variables. */
  dynamic = false;
  /** For the body of a `with` statement: its offset. */
  withAt: number | undefined;
  readonly parent: Scope | undefined;

  constructor(parent: Scope | undefined) {
    this.parent = parent;
  }

  declare(target: Target, lexical: boolean): void {
    for (const { binding } of storesOf(target)) {
      if (!this.names.has(binding.name)) this.names.set(binding.name, binding);
      if (lexical) this.lexical.add(binding.name);
    }
  }
}

/**
 * Points every name at its variable's one binding, and pins those that the language ties to a name.
 * `hidden` are the names that an object on the scope chain may have, as around a handler's code.
 */
export function resolve(
  root: FunctionNode,
  kind: "script" | "module",
  hidden?: ReadonlySet<string>,
): Resolved {
  return new Resolver(kind === "module", hidden).program(root);
}

export function pin(binding: Binding): void {
  keepName(binding, undefined);
}

/** With `followed`, the analysis can go on seeing what the variable holds. */
export function keepName(binding: Binding, followed: Binding["followed"]): void {
  if (followed) share(binding, followed);
  else Object.assign(binding, { shared: true, followed });
  binding.named = true;
}

/** Keeps rewrites off the variable, while the analysis goes on following its value. */
export function share(binding: Binding, how: NonNullable<Binding["followed"]>): void {
  if (!binding.shared || binding.followed === "variable") binding.followed = how;
  binding.shared = true;
}

export function freeBinding(free: Resolved["free"], name: string): Binding {
  const known = free.get(name) ?? { ...make.binding(name, 0), free: true, named: true };
  free.set(name, known);
  return known;
}

/** For a use of the name that may mean a property of some object instead. */
export function dynamicCopyOf(binding: Binding): Binding {
  return { ...binding, free: true, shared: true, followed: undefined, dynamic: true };
}

export function isDirectEval(node: Node): node is Call {
  return (
    node.type === "Call" && node.direct && node.callee.type === "Name" && node.callee.binding.name === "eval"
  );
}

class Resolver {
  private readonly result: Resolved = {
    free: new Map(),
    top: new Map(),
    readDynamically: [],
    underWith: new Map(),
    evals: [],
  };
  private scope = new Scope(undefined);
  private functionScope = this.scope;
  /** By a directive or a class. A module is strict too, but is printed as sloppy code. */
  private saysStrict = false;
  private readonly isModule: boolean;
  private readonly used = new Set<Binding>();
  /** A sloppy block's function is also copied to a `var` of the same name. */
  private readonly twins: [Binding, Binding][] = [];
  private readonly aliased = new Map<Binding, Binding[]>();
  private readonly hidden: ReadonlySet<string> | undefined;

  constructor(isModule: boolean, hidden: ReadonlySet<string> | undefined) {
    this.hidden = hidden;
    this.isModule = isModule;
  }

  private get strict(): boolean {
    return this.saysStrict || this.isModule;
  }

  program(root: FunctionNode): Resolved {
    this.func(root);
    for (const [inner, outer] of this.twins) {
      const mayBeSeen =
        this.used.has(outer) ||
        this.result.evals.length > 0 ||
        this.result.top.get(outer.name)?.binding === outer;
      if (mayBeSeen) [inner, outer].forEach(pin);
    }
    for (const [argumentsObject, params] of this.aliased) {
      if (this.used.has(argumentsObject)) for (const param of params) share(param, "variable");
    }
    return this.result;
  }

  private readonly visit = (node: Node): Node => {
    switch (node.type) {
      case "Name":
      case "Store": {
        node.binding = this.lookUp(node.binding.name, node.type === "Store");
        const { free, dynamic, name } = node.binding;
        const isUndefined = node.type === "Name" && free && !dynamic && name === "undefined";
        return isUndefined ? make.literal(undefined, node.at) : node;
      }
      case "Function":
        this.func(node);
        break;
      case "Class":
        this.inScope(() => {
          const { saysStrict } = this;
          this.saysStrict = true;
          if (node.self) this.scope.declare(node.self, true);
          replaceChildren(node, this.visit);
          this.saysStrict = saysStrict;
        });
        break;
      case "Block":
        this.inScope(() => this.statements(node.body, node));
        break;
      case "For":
        this.inScope(() => this.statements(node.init, node));
        break;
      case "ForEach":
        this.inScope(() => {
          if (node.kind === "var") this.declaredVar(node.target);
          else if (node.kind) this.scope.declare(node.target, true);
          replaceChildren(node, this.visit);
        });
        break;
      case "Switch":
        node.subject = this.visit(node.subject) as typeof node.subject;
        this.inScope(() => {
          this.declareLexical(node.cases.flatMap((item) => item.body.body));
          for (const item of node.cases) {
            item.test &&= this.visit(item.test) as typeof item.test;
            replaceChildren(item.body, this.visit);
          }
        });
        break;
      case "Catch":
        this.inScope(() => {
          if (node.param) this.scope.declare(node.param, node.param.type !== "Store");
          replaceChildren(node, this.visit);
        });
        break;
      case "With":
        node.object = this.visit(node.object) as typeof node.object;
        this.inScope(() => {
          this.scope.withAt = node.at;
          this.visit(node.body);
        });
        break;
      case "Declare":
        if (node.kind === "var") this.declaredVar(node.target);
        replaceChildren(node, this.visit);
        break;
      default:
        if (isDirectEval(node)) this.result.evals.push({ call: node, visible: this.visible() });
        replaceChildren(node, this.visit);
    }
    return node;
  };

  private func(node: FunctionNode): void {
    const { scope, functionScope, saysStrict } = this;
    this.saysStrict ||= node.useStrict;
    this.scope = new Scope(scope);
    if (node.self) this.scope.declare(node.self, false);

    const head = new Scope(this.scope);
    this.scope = head;
    for (const param of node.params) head.declare(param, true);
    const simple = node.params.every((param) => param.type === "Store");
    // Duplicate parameters are only legal as they stand.
    if (simple && head.names.size < node.params.length) head.names.forEach(pin);
    if (node.form !== "arrow" && node.form !== "program") this.declareArguments(head, simple, node.at);

    const body = new Scope(head);
    this.declareVars(node, head, body);
    this.functionScope = body;
    for (const item of node.body.body) {
      if (item.type === "Declare" && item.kind !== "var" && item.kind !== "function")
        body.declare(item.target, true);
    }
    for (const param of node.params) this.visit(param);
    this.scope = body;
    replaceChildren(node.body, this.visit);

    if (node.form === "program") {
      for (const [name, binding] of body.names) {
        this.result.top.set(name, { binding, isVar: !this.isModule && !body.lexical.has(name) });
      }
    }
    this.scope = scope;
    this.functionScope = functionScope;
    this.saysStrict = saysStrict;
  }

  private declareArguments(head: Scope, simple: boolean, at: number): void {
    if (head.names.has("arguments")) return;
    const argumentsObject = make.binding("arguments", at);
    pin(argumentsObject);
    if (simple && !this.saysStrict) this.aliased.set(argumentsObject, [...head.names.values()]);
    head.names.set("arguments", argumentsObject);
  }

  private declareVars(node: FunctionNode, head: Scope, body: Scope): void {
    // Beside defaults, a `var` that repeats a parameter is a second variable that starts as a copy.
    // Only code that the parameter list leaves behind can tell. Pinning keeps it so.
    const seesBoth = node.params.some((param) => contains(param, outlivesParameters));
    const declare = (target: Target, isFunction = false): void => {
      for (const store of storesOf(target)) {
        const param = head.names.get(store.binding.name);
        // A function replaces the parameter at once, wherever it is declared.
        if (param && (seesBoth || isFunction)) pin(param);
        if (!param) body.declare(store, false);
      }
    };
    for (const item of node.body.body)
      if (item.type === "Declare" && item.kind === "function") declare(item.target, true);
    const nested: Declare[] = [];
    walkOwn(node, (inner) => {
      if ((inner.type === "Declare" || inner.type === "ForEach") && inner.kind === "var")
        declare(inner.target);
      if (inner.type === "Declare" && inner.kind === "function") nested.push(inner);
      // At the top level, what `eval` declares is a global, and free names are prepared for that.
      if (isDirectEval(inner) && !this.strict && node.form !== "program") head.dynamic = true;
    });
    if (this.strict) return;
    const direct = new Set<Statement>(node.body.body);
    for (const item of nested) {
      if (!direct.has(item) && isHoistable(item)) this.declareTwin(node, item, head, body);
    }
  }

  /** Declares the `var` that Annex B of the standard gives a function in a sloppy block, unless a `let` is in its way. */
  private declareTwin(owner: FunctionNode, item: Declare, head: Scope, body: Scope): void {
    const [{ binding }] = storesOf(item.target);
    if (head.lexical.has(binding.name) || isShadowedOnTheWay(owner.body, item, binding.name)) return;
    const twin =
      head.names.get(binding.name) ?? body.names.get(binding.name) ?? make.binding(binding.name, item.at);
    if (!head.names.has(binding.name)) body.names.set(binding.name, twin);
    this.twins.push([binding, twin]);
  }

  /** `catch (e) { var e = 1 }` declares one variable and assigns another. */
  private declaredVar(target: Target): void {
    for (const { binding } of storesOf(target)) {
      const declared = this.functionScope.names.get(binding.name);
      const assigned = this.lookUp(binding.name, true);
      if (declared && declared !== assigned) [declared, assigned].forEach(pin);
    }
  }

  private statements(list: Statement[], node: Node): void {
    this.declareLexical(list);
    replaceChildren(node, this.visit);
  }

  private declareLexical(list: Statement[]): void {
    for (const item of list) {
      if (item.type !== "Declare" || item.kind === "var") continue;
      const repeated = storesOf(item.target).map(({ binding }) => this.scope.names.get(binding.name));
      for (const binding of repeated) if (binding) pin(binding);
      this.scope.declare(item.target, true);
    }
  }

  private inScope(act: () => void): void {
    const { scope } = this;
    this.scope = new Scope(scope);
    act();
    this.scope = scope;
  }

  private lookUp(name: string, writes: boolean): Binding {
    let dynamic = false;
    let withAt: number | undefined;
    let found: Binding | undefined;
    for (let scope: Scope | undefined = this.scope; scope && !found; scope = scope.parent) {
      found = scope.names.get(name);
      dynamic ||= !found && scope.dynamic;
      withAt ??= scope.withAt;
    }
    dynamic ||= !found && this.hidden?.has(name) === true;
    found ??= freeBinding(this.result.free, name);
    this.used.add(found);
    if (!dynamic && withAt === undefined) return found;
    const followed = dynamic ? undefined : found.free ? "window" : "variable";
    if (writes || !found.free) {
      keepName(found, followed);
      if (withAt !== undefined) this.result.underWith.set(found, withAt);
    } else this.result.readDynamically.push([found, followed]);
    return { ...dynamicCopyOf(found), outer: followed && found };
  }

  private visible(): Binding[] {
    const bindings: Binding[] = [];
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.parent) {
      for (const binding of scope.names.values()) bindings.push(binding);
    }
    for (const binding of bindings) if (binding.name === "arguments") this.used.add(binding);
    return bindings;
  }
}

function outlivesParameters(node: Node): boolean {
  return node.type === "Function" || isDirectEval(node);
}

function isHoistable({ value }: Declare): boolean {
  return value?.type === "Function" && !value.isAsync && !value.isGenerator;
}

/** Whether a scope between `from` and the block that holds `item` declares the name lexically. */
function isShadowedOnTheWay(from: Node, item: Declare, name: string): boolean {
  const path: Node[] = [];
  const search = (node: Node): boolean => {
    let found = node === item;
    if (!found && node.type !== "Function") eachChild(node, (child) => (found ||= search(child)));
    if (found) path.push(node);
    return found;
  };
  search(from);
  const names = (target: Target): boolean => storesOf(target).some(({ binding }) => binding.name === name);
  const declares = (other: Statement, atTop: boolean): boolean =>
    other.type === "Declare" &&
    other.kind !== "var" &&
    !(atTop && other.kind === "function") &&
    names(other.target);
  const ownScope = path[2]?.type === "Case" ? 4 : 2;
  return path.slice(ownScope).some((node) => {
    if (node.type === "Block") return node.body.some((other) => declares(other, node === from));
    if (node.type === "Switch")
      return node.cases.some(({ body }) => body.body.some((other) => declares(other, false)));
    if (node.type === "For") return node.init.some((other) => declares(other, false));
    if (node.type === "ForEach") return node.kind !== undefined && node.kind !== "var" && names(node.target);
    return (
      node.type === "Catch" && node.param !== undefined && node.param.type !== "Store" && names(node.param)
    );
  });
}
