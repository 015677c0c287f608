// Puts a decoded text in the place of its launch, in such a way that its names mean what they did.
import type { AnyNode } from "acorn";
import { isWindowName } from "../../js/analysis/window-names.ts";
import { type Edit, editedText } from "../../text/edit.ts";
import { isInside, isName, type Parsed, plainText } from "../../text/syntax.ts";
import { WORDS } from "../../text/words.ts";
import { headOf, isCall, type Launch, statementsOf, tryParse } from "./decoders.ts";
import { namesOf } from "./names.ts";

/** Where a piece of code runs. An `entry` is all the code that its host is given. */
export interface Place {
  kind: "entry" | "script" | "module" | "handler" | "dweet";
  /** The names that the host and the page's other code use. */
  outside: string[];
}

const isStrict = ({ tree }: Parsed): boolean =>
  tree.body.some((statement) => "directive" in statement && statement.directive === "use strict");

/** Some of our packers leave a label before the program, or a comment after it. */
export function withoutNoise(text: string): string {
  const parsed = tryParse(text);
  const [first] = parsed?.tree.body ?? [];
  if (!parsed || !first) return text;
  const isJumpedTo = parsed.nodes.filter(
    (node) => "label" in node && first.type === "LabeledStatement" && node.label?.name === first.label.name,
  );
  return text.slice(
    first.type === "LabeledStatement" && isJumpedTo.length === 1 ? first.body.start : 0,
    parsed.tree.body.at(-1)?.end,
  );
}

/** The ways to write the launch, best first. The last keeps the text in a string, which is always right. */
export function inlinings(launch: Launch, decoded: string, script: Parsed, place: Place): Edit[] {
  const { kind, node } = launch;
  const text = kind === "write" || kind === "opaque" ? decoded : withoutNoise(decoded);
  const literal = JSON.stringify(text);
  const over = ({ start, end }: AnyNode, replacement: string): Edit => ({ start, end, text: replacement });
  if (kind === "opaque") return [over(node, `document.write(${literal})`)];
  const quoted = over(launch.text, literal);
  const program = kind === "write" ? undefined : tryParse(text);
  if (!program) return [quoted];

  const around = script.nodes.filter((other) => other !== node && isInside(node, other)).slice(1);
  const isGlobal =
    /entry|script/.test(place.kind) &&
    around.every(({ type }) => !/Function|With|Block|For|Class/.test(type));
  const isLast = place.kind === "entry" && headOf(statementsOf(script).at(-1) as AnyNode) === node;
  const isCalledLater = isCall(node) && kind === "timer";
  const startsLate =
    isCalledLater && isLast && isName(node.callee, "setTimeout") && node.arguments.length === 1;
  if (isCalledLater && !startsLate) {
    const keepsScope = isGlobal && (isStrict(program) || namesOf(program).hoisted.length === 0);
    return keepsScope && !isStrict(script) ? [over(launch.text, `()=>{${text}\n}`), quoted] : [quoted];
  }
  if (kind === "function") return [...asFunction(node, text, place, isGlobal && !isStrict(script)), quoted];
  if (kind !== "direct" && (!isGlobal || isStrict(script))) return [quoted];

  const isOwnScript = kind === "element" || startsLate;
  // The variables of a strict `eval` are its own.
  const isSealed = isStrict(program) || isStrict(script) || place.kind === "module";
  if (isOwnScript && isSealed) return [quoted];
  const statements = isSealed
    ? `(()=>{${text}\n})()`
    : isOwnScript
      ? text
      : withoutClashes(program, launch, script, place);
  const spliced = statements === undefined ? undefined : asStatements(node, around, statements, script);
  return spliced ? [spliced, quoted] : [quoted];
}

function asFunction(call: AnyNode, text: string, place: Place, isGlobal: boolean): Edit[] {
  if (!isCall(call) || !isCall(call.callee)) return [];
  const parameters = call.callee.arguments.slice(0, -1).map(plainText);
  if (parameters.includes(undefined)) return [];
  // A dweet is a function of `t` already.
  if (place.kind === "dweet" && parameters.join() === "t" && isName(call.arguments[0], "t"))
    return [{ start: call.start, end: call.end, text }];
  const { start, end } = call.callee;
  return isGlobal ? [{ start, end, text: `;(function(${parameters}){${text}\n})` }] : [];
}

/** Undefined where the value of the call may be used. */
function asStatements(
  call: AnyNode,
  around: AnyNode[],
  statements: string,
  { code }: Parsed,
): Edit | undefined {
  const [parent, grandparent, above] = around.filter(({ type }) => type !== "ChainExpression").reverse();
  const isTop = (holder: AnyNode | undefined): boolean => !holder || holder.type === "LabeledStatement";
  if (parent.type === "ExpressionStatement") {
    const { start, end } = parent;
    return { start, end, text: isTop(grandparent) ? `;${statements}\n;` : `{${statements}\n}` };
  }
  if (parent.type === "SequenceExpression" && grandparent.type === "ExpressionStatement" && isTop(above)) {
    const index = parent.expressions.findIndex((item) => isInside(call, item));
    const start = index > 0 ? code.lastIndexOf(",", call.start) : call.start;
    const end = index < parent.expressions.length - 1 ? code.indexOf(",", call.end) + 1 : call.end;
    return { start, end, text: `;${statements}\n;` };
  }
  const isTimed = isCall(grandparent) && isName(grandparent.callee, "setTimeout", "setInterval");
  if (parent.type !== "ArrowFunctionExpression" || !isTimed) return undefined;
  return { start: call.start, end: call.end, text: `{${statements}\n}` };
}

/**
 * An `eval` keeps its `let`, `const` and `class` to itself, so those that other code also names are renamed. And its
 * functions come to be only once it runs.
 */
function withoutClashes(
  program: Parsed,
  launch: Launch,
  script: Parsed,
  { outside }: Place,
): string | undefined {
  const { lexical, functions, hasEval } = namesOf(program);
  const namesIn = (nodes: AnyNode[]): string[] =>
    nodes.flatMap((node) => (node.type === "Identifier" ? [node.name] : []));
  const others = script.nodes.filter((node) => !isInside(node, launch.node));
  if (namesIn(others.filter(({ end }) => end <= launch.node.start)).some((name) => functions.includes(name)))
    return undefined;
  // Taking too much of a string for a handler only renames more.
  const inHandlers = program.nodes.flatMap(
    (node) => /(\bon\w+\s*=|javascript:).*/s.exec(plainText(node) ?? "")?.[0].match(WORDS) ?? [],
  );
  const taken = new Set([...outside, ...namesIn(others), ...inHandlers]);
  const clashes = lexical.filter((name) => taken.has(name) || isWindowName(name));
  if (clashes.length === 0) return program.code;
  if (hasEval) return undefined;
  const used = new Set([...taken, ...namesIn(program.nodes)]);
  let suffix = "$";
  while (clashes.some((name) => used.has(name + suffix))) suffix += "$";
  return renamed(program, clashes, suffix);
}

/** Renames every variable of these names, in whatever scope, which keeps each use with its own. */
function renamed({ code, nodes }: Parsed, names: string[], suffix: string): string {
  const keys = new Set<AnyNode>();
  const shorthands = new Set<number>();
  for (const node of nodes) {
    if (node.type === "MetaProperty") keys.add(node.property);
    if (node.type === "MemberExpression" && !node.computed) keys.add(node.property);
    if (node.type === "Property" && node.shorthand) shorthands.add(node.start);
    else if ("key" in node && !("computed" in node && node.computed)) keys.add(node.key);
  }
  const edits = new Map<number, Edit>();
  for (const node of nodes) {
    if (node.type !== "Identifier" || !names.includes(node.name) || keys.has(node)) continue;
    const { start, end, name } = node;
    edits.set(start, { start, end, text: (shorthands.has(start) ? `${name}:` : "") + name + suffix });
  }
  return editedText(code, [...edits.values()]);
}
