// Where a program may use a member of the browser's objects, by the facts that the flow analysis has left.
import type * as T from "../../syntax/tree.ts";
import { eachChild, walk } from "../../syntax/walk.ts";
import type { Flow } from "../flow.ts";
import { areRelated, hasMember } from "../host/interfaces.ts";
import { ANY_KEY } from "../keys.ts";
import { asTexts } from "../operators.ts";
import type { Surroundings } from "../surroundings.ts";
import { ANY_TEXT, exactly, mayBe, type Texts } from "../texts.ts";
import * as V from "../value.ts";

export interface Use {
  /** Missing for one by code that can't be seen. */
  node?: T.Node;
  /** The types of the host's objects that the receiver may be. */
  types: string[];
  /** The receiver may be an object that the analysis doesn't follow. */
  isForeign: boolean;
  key: Texts;
  /** Present where the member is called there and then. Otherwise it may be called with anything. */
  call?: T.Call | T.Template;
  /** Present where the member is assigned. */
  value?: V.Value;
  /** Present where that assignment reads it too, as `+=` does. */
  update?: string;
  assignment?: T.Assign;
}

/** Code that can't run has no facts. */
export const heldBy = (node: T.Node): V.Value => ("holds" in node && node.holds) || V.NOTHING;

export type Receiver = Pick<Use, "types" | "isForeign">;

export const receiverOf = ({ kinds, things }: V.Value): Receiver => ({
  types: things.flatMap(({ kind, type }) => (kind === "host" ? type : [])),
  isForeign: (kinds & V.FOREIGN) !== 0,
});

/** The strings that the call's argument at this place may be. */
export function textsAt({ call }: Use, index: number): Texts {
  if (!call) return ANY_TEXT;
  if (call.type === "Template") {
    const isPlain = index === 0 && call.parts.length === 0 && !call.texts[0].includes("\\");
    return isPlain ? exactly(call.texts) : ANY_TEXT;
  }
  if (call.args.slice(0, index + 1).some(({ type }) => type === "Spread")) return ANY_TEXT;
  const value = call.args[index] ? heldBy(call.args[index]) : V.ANY_UNDEFINED;
  // A missing element or property makes a word that names nothing.
  const given = V.without(value, V.NULLISH);
  return V.isNothing(given) ? exactly([]) : asTexts(given);
}

export const argumentsIn = (call: T.Call | T.Template): T.Expression[] =>
  call.type === "Call" ? call.args : call.parts;

export const calleeOf = (call: T.Call | T.Template): T.Expression | undefined =>
  call.type === "Call" ? call.callee : call.tag;

/** Reads the facts at once, so it has to be made before the tree is rewritten or analysed again. */
export class MemberUses {
  readonly root: T.FunctionNode;
  readonly flow: Flow;
  readonly surroundings: Surroundings;
  /** Every node that can run and has a value, parents first. */
  readonly nodes: T.Node[] = [];
  readonly parents = new Map<T.Node, T.Node>();
  /** Those of the program itself, without what unseen code may do. */
  readonly all: Use[] = [];

  constructor(root: T.FunctionNode, flow: Flow, surroundings: Surroundings) {
    this.root = root;
    this.flow = flow;
    this.surroundings = surroundings;
    for (const code of [root, ...flow.survey.handlers]) {
      walk(code, (node) => {
        eachChild(node, (child) => this.parents.set(child, node));
        if (heldBy(node) !== V.NOTHING) this.nodes.push(node);
        this.note(node);
      });
    }
  }

  /** The uses that may be of one of these members of the type, or of any. Unseen code uses each that it may name. */
  of(type: string | undefined, keys: readonly string[]): Use[] {
    const { words, anyName } = this.surroundings;
    const named = keys.filter((key) => anyName || words.has(key));
    const unseen = named.map((key) => ({ types: [], isForeign: true, key: exactly([key]) }));
    return [...this.visible(type, keys), ...unseen];
  }

  visible(type: string | undefined, keys: readonly string[]): Use[] {
    const wanted = new Set(keys);
    return this.all.filter((use) =>
      (use.key.exact ?? keys).some((key) => wanted.has(key) && this.mayBeOf(use, type, key)),
    );
  }

  private mayBeOf(use: Use, type: string | undefined, key: string): boolean {
    if (!mayBe(use.key, key)) return false;
    if (use.types.some((one) => areRelated(one, type ?? one) && hasMember(one, key))) return true;
    return use.isForeign && this.mayName(use.key, key);
  }

  /** As in the solver, an open key of an unknown object is a name that the program spells out on the way to it. */
  namesIn(key: Texts): readonly string[] {
    return key.exact ?? this.flow.sources.piecesOf(key).filter((name) => mayBe(key, name));
  }

  /** Whether the name is one of those, without listing them. */
  mayName(key: Texts, name: string): boolean {
    return key.exact?.includes(name) ?? (mayBe(key, name) && this.flow.sources.hasPiece(key, name));
  }

  /** The reads of a variable. Undefined if code that can't be followed may read it. */
  readsOf({ binding }: T.Store): T.Node[] | undefined {
    if ((binding.shared && binding.followed !== "variable") || binding.dynamic) return undefined;
    return this.nodes.filter(
      (node) => node.type === "Name" && (node.binding.outer ?? node.binding) === binding,
    );
  }

  /** Those of the variable that a declaration or a statement gives this value. */
  readsOfHolder(value: T.Node): T.Node[] | undefined {
    const parent = this.parents.get(value);
    const isStatement =
      parent?.type === "Assign" && !parent.operator && this.parents.get(parent)?.type === "Expression";
    return (parent?.type === "Declare" || isStatement) && parent.target.type === "Store"
      ? this.readsOf(parent.target)
      : undefined;
  }

  private add(use: Use): void {
    if (use.isForeign || use.types.length > 0) this.all.push(use);
  }

  private note(node: T.Node): void {
    if (node.type === "Member") {
      this.add({
        node,
        ...receiverOf(heldBy(node.object)),
        key: keyTexts(heldBy(node.key)),
        ...this.roleOf(node),
      });
    } else if (node.type === "Name" || node.type === "Store") {
      const { name, free, shared, dynamic } = node.binding;
      if (node.holds && (free || shared))
        this.add({ node, types: ["window"], isForeign: dynamic, key: exactly([name]), ...this.roleOf(node) });
    } else if (node.type === "ObjectPattern") {
      for (const part of node.members)
        if (part.type !== "Rest")
          this.add({ node: part, ...receiverOf(heldBy(node)), key: keyTexts(heldBy(part.key)) });
    } else if (node.type === "Call") this.noteReflection(node);
  }

  private roleOf(node: T.Node): Pick<Use, "call" | "value" | "update" | "assignment"> {
    const parent = this.parents.get(node);
    if (parent?.type === "Call" || parent?.type === "Template")
      return calleeOf(parent) === node ? { call: parent } : {};
    if (parent?.type === "Assign" && parent.target === node)
      return { value: heldBy(parent), update: parent.operator || undefined, assignment: parent };
    return node.type === "Member" && node.use === "write" ? { value: V.UNKNOWN } : {};
  }

  /** `Object.assign` and `Reflect.get` use members of their first argument, by the keys that the others hold or are. */
  private noteReflection(node: T.Call): void {
    const { callee, args } = node;
    const reflects = heldBy(callee).things.some(({ member }) =>
      /^(?:Object|Reflect)$/.test(member?.owner ?? ""),
    );
    if (!reflects || args.length < 2) return;
    const object = { node, ...receiverOf(heldBy(args[0])) };
    const [second, ...rest] = args.slice(1).map(heldBy);
    if (second.kinds & V.STRING) this.add({ ...object, key: second.texts, value: rest[0] });
    for (const { kinds, things } of [second, ...rest]) {
      if (kinds & V.FOREIGN) this.add({ ...object, key: ANY_TEXT, value: V.UNKNOWN });
      for (const [key, { cell, isPresent }] of things.flatMap(({ fields }) => [...fields]))
        if (isPresent)
          this.add({ ...object, key: key === ANY_KEY ? ANY_TEXT : exactly([key]), value: cell.value });
    }
  }
}

/** A number is no member's name. */
function keyTexts(key: V.Value): Texts {
  return V.mayBeObject(key) ? asTexts(key) : key.texts;
}
