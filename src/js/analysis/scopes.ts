import { isDirectEval } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";
import { eachChild, replaceChildren, storesOf, walk } from "../syntax/walk.ts";

export interface Variable {
  readonly binding: T.Binding;
  kind: "free" | "slot" | "param" | "self" | "catch" | T.DeclarationKind;
  /** The node whose extent it is visible in. A function stands for its body too, and a `catch` for its block. */
  scope: T.Node | undefined;
  owner: T.FunctionNode | undefined;
  readonly reads: T.Name[];
  /** Declarations, assignments and updates. */
  readonly writes: T.Store[];
  /** The functions that mention it. */
  readonly users: T.FunctionNode[];
}

export type Loop = T.For | T.ForEach | T.DoWhile;

export function isLoop(node: T.Node): node is Loop {
  return node.type === "For" || node.type === "ForEach" || node.type === "DoWhile";
}

export function isCaptured({ users, owner }: Variable): boolean {
  return users.length > 1 || (users.length === 1 && users[0] !== owner);
}

/** Where each variable is declared and used, and each node's parent. */
export class Scopes {
  readonly variables = new Map<T.Binding, Variable>();
  /** The names that some declared variable has to keep. */
  readonly pinnedNames = new Set<string>();
  readonly functions: T.FunctionNode[] = [];
  private readonly parents = new Map<T.Node, T.Node>();
  /** Scopes in which a name could mean something else than outside. */
  private readonly barriers = new Set<T.Node>();

  constructor(root: T.FunctionNode) {
    let owner = root;
    let scope: T.Node = root;
    let parent: T.Node = root;
    const visit = (node: T.Node): T.Node => {
      if (node !== root) this.parents.set(node, parent);
      if (node.type === "Literal") return node;
      if (node.type === "Name" || node.type === "Store") {
        this.use(node, owner);
        return node;
      }
      const [outerParent, outerOwner, outerScope] = [parent, owner, scope];
      if (node.type === "Function") owner = node;
      if (opensScope(node, parent)) scope = node;
      this.declarations(node, scope, owner);
      parent = node;
      replaceChildren(node, visit);
      parent = outerParent;
      owner = outerOwner;
      scope = outerScope;
      return node;
    };
    visit(root);
    // In a function that pauses, these words are no names.
    for (const { binding, reads, writes } of this.variables.values()) {
      if (!binding.named || (binding.name !== "yield" && binding.name !== "await")) continue;
      for (const use of [...reads, ...writes]) this.barriers.add(this.ownerOf(use));
      for (const node of this.functions) if (node.isAsync || node.isGenerator) this.barriers.add(node);
    }
  }

  variable(binding: T.Binding): Variable {
    let variable = this.variables.get(binding);
    if (!variable) {
      variable = {
        binding,
        kind: "free",
        scope: undefined,
        owner: undefined,
        reads: [],
        writes: [],
        users: [],
      };
      this.variables.set(binding, variable);
    }
    return variable;
  }

  /** The variables whose scope is this node or lies inside it. */
  declaredIn(root: T.Node): Variable[] {
    const found = new Set<Variable>();
    walk(root, (node) => {
      if (node.type === "Block") for (const slot of node.slots) found.add(this.variable(slot));
      if (node.type === "Store") found.add(this.variable(node.binding));
    });
    return [...found].filter(({ scope }) => scope && this.isWithin(scope, root));
  }

  parentOf(node: T.Node): T.Node | undefined {
    return this.parents.get(node);
  }

  /** The nearest ancestor that passes the test. */
  above<Found extends T.Node>(node: T.Node, test: (ancestor: T.Node) => ancestor is Found): Found | undefined;
  above(node: T.Node, test: (ancestor: T.Node) => boolean): T.Node | undefined;
  above(node: T.Node, test: (ancestor: T.Node) => boolean): T.Node | undefined {
    let ancestor = this.parents.get(node);
    while (ancestor && !test(ancestor)) ancestor = this.parents.get(ancestor);
    return ancestor;
  }

  isWithin(node: T.Node, ancestor: T.Node): boolean {
    return node === ancestor || this.above(node, (other) => other === ancestor) !== undefined;
  }

  ownerOf(node: T.Node): T.FunctionNode {
    return this.above(node, (ancestor) => ancestor.type === "Function") as T.FunctionNode;
  }

  /** The innermost loop around the node, within its function. */
  loopOf(node: T.Node): Loop | undefined {
    const found = this.above(node, (ancestor) => ancestor.type === "Function" || isLoop(ancestor));
    return found && isLoop(found) ? found : undefined;
  }

  /** Code may only move between places that have the same barrier. */
  barrierOf(node: T.Node): T.Node | undefined {
    if (this.barriers.size === 0) return undefined;
    return this.barriers.has(node) ? node : this.above(node, (ancestor) => this.barriers.has(ancestor));
  }

  isStrict(node: T.Node): boolean {
    const saysSo = (other: T.Node): boolean =>
      other.type === "Class" || (other.type === "Function" && other.useStrict);
    return saysSo(node) || this.above(node, saysSo) !== undefined;
  }

  isHot(node: T.Node): boolean {
    const saysSo = (other: T.Node): boolean => other.type === "Function" && other.hot === true;
    return saysSo(node) || this.above(node, saysSo) !== undefined;
  }

  /** Puts another node in this one's place. The lists of reads and writes are not brought up to date. */
  replace(node: T.Node, replacement: T.Node): void {
    const parent = this.parents.get(node) as T.Node;
    replaceChildren(parent, (child) => (child === node ? replacement : child));
    this.adopt(replacement, parent);
  }

  /** Puts statements in the place of one that stands in a block. */
  replaceStatement(node: T.Statement, replacements: T.Statement[]): void {
    const block = this.parents.get(node) as T.Block;
    const index = block.body.indexOf(node);
    block.body = [...block.body.slice(0, index), ...replacements, ...block.body.slice(index + 1)];
    for (const replacement of replacements) this.adopt(replacement, block);
  }

  private adopt(node: T.Node, parent: T.Node): void {
    const isKnown = this.parents.has(node);
    this.parents.set(node, parent);
    eachChild(node, (child) => {
      if (!isKnown || this.parents.get(child) !== node) this.adopt(child, node);
    });
  }

  private use(node: T.Name | T.Store, owner: T.FunctionNode): void {
    const variable = this.variable(node.binding);
    if (node.type === "Name") variable.reads.push(node);
    else variable.writes.push(node);
    if (!variable.users.includes(owner)) variable.users.push(owner);
  }

  private declarations(node: T.Node, scope: T.Node, owner: T.FunctionNode): void {
    switch (node.type) {
      case "Function":
        this.functions.push(node);
        if (node.portable || node.verbatim !== undefined) this.barriers.add(node);
        if (node.self) this.declare(node.self, "self", node, node);
        for (const param of node.params) this.declare(param, "param", node, node);
        break;
      case "Class":
        if (node.verbatim !== undefined) this.barriers.add(node);
        if (node.self) this.declare(node.self, "self", node, owner);
        break;
      case "Block":
        for (const slot of node.slots) Object.assign(this.variable(slot), { kind: "slot", scope, owner });
        break;
      case "Declare":
      case "ForEach":
        if (node.kind) this.declare(node.target, node.kind, node.kind === "var" ? owner : scope, owner);
        break;
      case "Catch":
        if (node.param) this.declare(node.param, "catch", node, owner);
        break;
      case "With":
        this.barriers.add(node.body);
        break;
      case "Call":
        if (isDirectEval(node)) this.barriers.add(owner);
        break;
    }
  }

  private declare(target: T.Target, kind: Variable["kind"], scope: T.Node, owner: T.FunctionNode): void {
    for (const { binding } of storesOf(target)) {
      const variable = this.variable(binding);
      if (variable.kind === "free") Object.assign(variable, { kind, scope, owner });
      if (binding.named) this.pinnedNames.add(binding.name);
      // Sloppy code hoists such a function out of its block.
      if (binding.named && kind === "function" && owner.form !== "program") this.barriers.add(owner);
      if (binding.named && (scope !== owner || owner.form !== "program")) this.barriers.add(scope);
    }
  }
}

function opensScope(node: T.Node, parent: T.Node): boolean {
  switch (node.type) {
    case "Block":
      return parent.type !== "Function" && parent.type !== "Catch" && parent.type !== "Case";
    case "Function":
    case "Class":
    case "For":
    case "ForEach":
    case "Switch":
    case "Catch":
      return true;
    default:
      return false;
  }
}
