// The globals that a decoder leaves behind. A comment keeps their place until all the code is known that could read them.
import { isWindowName } from "../../js/analysis/window-names.ts";
import type { Binding, FunctionNode, Node } from "../../js/syntax/tree.ts";
import { contains, walk } from "../../js/syntax/walk.ts";
import { literal } from "../../packers/pasted/literal.ts";
import { InputError } from "../../text/input-error.ts";
import { tryParse } from "./decoders.ts";
import { mayReadFirst } from "./first-use.ts";
import { resolved } from "./names.ts";
import type { Stage } from "./sandbox/contract.ts";

export const MARKERS = /\/\*bytekiln leftovers (\d+)\*\//g;

export const markersIn = (code: string): string => code.match(MARKERS)?.join("") ?? "";

/** A longer value is a decoder's table or text. */
const LONGEST_SMALL = 64;

/** The program needs something of its decoder that can't be written out. */
export class NeedsDecoder extends InputError {}

interface Unit {
  code: string;
  root: FunctionNode;
  /** The global of this name, unless the code has one of its own from the start. */
  globalNamed(name: string): Binding | undefined;
}

/** A piece of code, and those that it gives to `eval` or a timer as strings. */
function unitsOf(code: string): Unit[] {
  const parsed = tryParse(code) ?? tryParse(code, "module");
  if (!parsed) return [];
  const { root, free, top } = resolved(parsed);
  const isFunction = (name: string): boolean =>
    parsed.tree.body.some((node) => node.type === "FunctionDeclaration" && node.id.name === name);
  const globalNamed = (name: string): Binding | undefined =>
    free.get(name) ?? (top.get(name)?.isVar && !isFunction(name) ? top.get(name)?.binding : undefined);
  const units: Unit[] = [{ code, root, globalNamed }];
  walk(root, (node) => {
    if (node.type !== "Call" || node.callee.type !== "Name") return;
    if (!/^(eval|Function|setTimeout|setInterval)$/.test(node.callee.binding.name)) return;
    for (const text of node.args)
      if (text.type === "Literal" && typeof text.value === "string") units.push(...unitsOf(text.value));
  });
  return units;
}

const assigns = (root: Node, variable: Binding): boolean =>
  contains(root, (node) => {
    const gives =
      node.type === "Assign"
        ? node.operator === ""
        : node.type === "Declare"
          ? node.value
          : node.type === "ForEach";
    return (
      Boolean(gives) &&
      "target" in node &&
      contains(node.target, (part) => part.type === "Store" && part.binding === variable)
    );
  });

const isStrictCode = (node: Node): boolean =>
  node.type === "Class" || (node.type === "Function" && node.useStrict);

const readsFromWindow = (root: Node, name: string): boolean =>
  contains(root, (node) => {
    if (node.type !== "Member" || node.key.type !== "Literal" || node.key.value !== name) return false;
    return (
      node.object.type === "Name" &&
      /^(window|self|globalThis|top)$/.test(node.object.binding.name) &&
      node.object.binding.free
    );
  });

export class Leftovers {
  private readonly left: Pick<Stage, "leftovers" | "changes">[] = [];

  /** A comment that stands for these. */
  marker(stage: Pick<Stage, "leftovers" | "changes">): string {
    return `/*bytekiln leftovers ${this.left.push(stage) - 1}*/`;
  }

  /** Gives a function that puts statements in the place of a text's markers. `codes` is all the entry's code. */
  filler(codes: string[]): (text: string) => string {
    const units = this.left.some(({ leftovers }) => leftovers.length > 0) ? codes.flatMap(unitsOf) : [];
    return (text) =>
      text.replace(MARKERS, (marker, index: string) => {
        const { leftovers = [], changes = [] } = this.left[Number(index)] ?? {};
        const kept = leftovers.flatMap(
          ([name, value]) => this.statementFor(name, value, marker, units) ?? [],
        );
        return [...changes, ...kept].map((statement) => `${statement};`).join("");
      });
  }

  private statementFor(
    name: string,
    value: string | null,
    marker: string,
    units: Unit[],
  ): string | undefined {
    let isRead = isWindowName(name);
    let mustExist = false;
    for (const { code, root, globalNamed } of units) {
      isRead ||= readsFromWindow(root, name);
      const variable = globalNamed(name);
      if (!variable) continue;
      // Who declares a variable and assigns it does not mean to find a decoder's table there.
      const isOwn = !variable.free && assigns(root, variable) && (value?.length ?? Infinity) > LONGEST_SMALL;
      isRead ||= !isOwn && mayReadFirst(root, variable, code.indexOf(marker));
      mustExist ||= variable.free && contains(root, (node) => isStrictCode(node) && assigns(node, variable));
    }
    if (!isRead) return mustExist ? `${name}=0` : undefined;
    if (value === null) throw new NeedsDecoder(`the program may use the ${name} that its decoder leaves`);
    return `${name}=${value.startsWith('"') ? literal(JSON.parse(value), "'") : value.replaceAll("<", "\\x3c")}`;
  }
}
