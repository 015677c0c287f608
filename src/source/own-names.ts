// The bundler numbers a name that two modules declare, calls a class that mentions itself `_Name`, and makes up a
// name for a default export. Each would show in `.name`.
import type { AnyNode, Identifier } from "acorn";
import { analyseFlow } from "../js/analysis/flow.ts";
import { surroundingsOf } from "../js/analysis/surroundings.ts";
import { parse } from "../js/syntax/parse.ts";
import { resolve } from "../js/syntax/resolve.ts";
import { applyEdits, type Edit } from "../text/edit.ts";
import { isInside, isName, type Parsed } from "../text/syntax.ts";
import type { SourceContext } from "./script.ts";
import { renaming, writtenName } from "./tidy.ts";

interface Placed extends Edit {
  turn?: "close" | "block" | "open";
}

interface Renamed {
  /** A function or a class. */
  node: AnyNode;
  /** What it has its name from. */
  id: Identifier;
  name: string;
}

/** Gives each function and class whose name the program may read its own back. */
export function withOwnNames(parsed: Parsed, context: SourceContext): Parsed {
  const renamed = parsed.nodes.some(readsName) ? parsed.nodes.flatMap((node) => renamedIn(node, parsed)) : [];
  if (renamed.length === 0) return parsed;
  const asked = askedForName(parsed, context);
  const edits = renamed
    .filter(({ node }) => node.type.startsWith("Class") || asked.has(node.start))
    .flatMap((one) => restoring(one, parsed));
  // At one offset, what ends is closed first, from the inside out, and a block starts before its first statement.
  const at = (turn: Placed["turn"]): Edit[] => edits.filter((edit) => edit.turn === turn);
  return applyEdits(parsed, [...at("close").reverse(), ...at("block"), ...at("open"), ...at(undefined)]);
}

function readsName(node: AnyNode): boolean {
  const key = node.type === "MemberExpression" ? node.property : undefined;
  if (key) return isName(key, "name") || (key.type === "Literal" && key.value === "name");
  return (
    node.type === "ObjectPattern" && node.properties.some((part) => "key" in part && isName(part.key, "name"))
  );
}

const NAMEABLE = /^(?:(?:Arrow)?Function|Class)(?:Expression|Declaration)$/;

function ownId(node: AnyNode): Identifier | undefined {
  return "id" in node && node.id?.type === "Identifier" ? node.id : undefined;
}

function renamedIn(parent: AnyNode, parsed: Parsed): Renamed[] {
  const isAssignment = parent.type === "AssignmentExpression" || parent.type === "AssignmentPattern";
  const [id, node] =
    parent.type === "VariableDeclarator"
      ? [parent.id, parent.init]
      : isAssignment
        ? [parent.left, parent.right]
        : [ownId(parent), parent];
  if (id?.type !== "Identifier" || !node || !NAMEABLE.test(node.type) || (ownId(node) ?? id) !== id)
    return [];
  const written = writtenName(parsed, id);
  if (written === id.name) return [];
  if (written && [written, `_${written}`].some((start) => id.name.startsWith(start)))
    return [{ node, id, name: written }];
  return /_default\d*$/.test(id.name) ? [{ node, id, name: "default" }] : [];
}

/** The offsets of such functions. The others stay as they are, and so cost nothing. */
function askedForName({ code, kind }: Parsed, { host, keep }: SourceContext): Set<number | undefined> {
  const { root } = parse(code, kind);
  resolve(root, kind);
  const given = { globals: host.globals, hasOutsideCode: keep.length > 0, isModule: kind === "module" };
  const { findings, things } = analyseFlow(root, surroundingsOf(given));
  const escaped = findings.asksUnknownForName ? things.filter((thing) => thing.escaped) : [];
  return new Set([...findings.askedForName.keys(), ...escaped].map((thing) => thing.code?.node.at));
}

const insertion = (start: number, text: string, turn?: Placed["turn"]): Placed => ({
  start,
  end: start,
  text,
  turn,
});

function restoring({ node, id, name }: Renamed, parsed: Parsed): Placed[] {
  const around = (head: string, tail: string): Placed[] => [
    insertion(node.start, head, "open"),
    insertion(node.end, tail, "close"),
  ];
  // A key names a function as a variable does, and hides nothing from its body.
  const [key, lookUp] = [`({${name}:`, `}).${name}`];
  const inside = parsed.nodes.filter((use) => isInside(use, node));
  const isFree = name !== "default" && !inside.some((use) => isName(use, name));
  if (!ownId(node)) {
    const isClass = node.type === "ClassExpression";
    return isClass && isFree ? [insertion(node.start + "class".length, ` ${name} `)] : around(key, lookUp);
  }
  const named = (head: string, tail: string): Placed[] => [
    { start: id.start, end: id.end, text: isFree ? name : "" },
    ...(isFree ? around(head, tail) : around(head + key, lookUp + tail)),
  ];
  if (node.type === "FunctionDeclaration") {
    // It has to stay hoisted, so it becomes a maker of the function, which its block calls first of all.
    const first = parsed.nodes
      .map(statementsOf)
      .find((list) => list.includes(node))
      ?.find((statement) => !("directive" in statement));
    if (!first) return [];
    return [
      ...named(`function ${id.name}(){return `, "}"),
      insertion(first.start, `${id.name}=${id.name}();`, "block"),
    ];
  }
  if (node.type === "FunctionExpression") return named(`((${id.name}=>${id.name}=`, ")())");
  if (!isFree) return [];
  const own = renaming({ ...parsed, nodes: inside }, (use) => (use.name === id.name ? name : undefined));
  return node.type === "ClassDeclaration" ? [...own, ...around(`let ${id.name}=`, ";")] : own;
}

function statementsOf(node: AnyNode): AnyNode[] {
  return node.type === "Program" || node.type === "BlockStatement" ? node.body : [];
}
