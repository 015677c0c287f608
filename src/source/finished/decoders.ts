// Where a script decodes a text and launches it. This only picks what is worth a run in the sandbox, which then shows
// whether it is a mere decoder.
import type { AnyNode, CallExpression, NewExpression } from "acorn";
import { ignoreInputError } from "../../text/input-error.ts";
import { type Extent, isInside, isName, type Parsed, parseAs, plainText } from "../../text/syntax.ts";

/** A place that runs or writes a string. */
export interface Launch {
  /** `direct` and `indirect` are of `eval`. `opaque` is a made function that does its own launching. */
  kind: "direct" | "indirect" | "function" | "timer" | "element" | "write" | "opaque";
  node: AnyNode;
  /** The expression for the string. */
  text: AnyNode;
}

export interface Decoder {
  launch: Launch;
  /** The top-level statements before the launch that it may need, the last of which may be cut short. */
  before: Extent[];
  /** How many of those it needs at least, counted from the end, to have its payload. */
  needs: number;
  /** The strings that may be its payload. */
  payloads: AnyNode[];
}

/** Saves parsing a script that can have no launch. */
const MAY_LAUNCH = /eval|Function|write|set(Timeout|Interval)|\.text\b/;

/** Strings make up at least this much of a decoder, and of one that writes markup, which small programs do too. */
const LEAST_SHARE = 0.25;
const LEAST_PAYLOAD = { code: 16, markup: 256 };

export function tryParse(code: string, kind: Parsed["kind"] = "script"): Parsed | undefined {
  try {
    return parseAs(code, [kind], () => undefined);
  } catch (error) {
    return ignoreInputError(error);
  }
}

export function isMember(node: AnyNode, ...names: string[]): node is AnyNode & { type: "MemberExpression" } {
  return node.type === "MemberExpression" && !node.computed && isName(node.property, ...names);
}

export const isOfDocument = (node: AnyNode, name: string): boolean =>
  isMember(node, name) && isName(node.object, "document");

export const isCall = (node: AnyNode | undefined): node is CallExpression | NewExpression =>
  node?.type === "CallExpression" || node?.type === "NewExpression";

/** As in `document.head.appendChild(document.createElement("script"))`. */
function isNewScript(node: AnyNode): boolean {
  if (!isCall(node) || !isMember(node.callee, "appendChild")) return false;
  const [made] = node.arguments;
  const [maker, tag] =
    made?.type === "TaggedTemplateExpression"
      ? [made.tag, made.quasi]
      : isCall(made)
        ? [made.callee, made.arguments[0]]
        : [];
  return (
    maker !== undefined &&
    tag !== undefined &&
    isOfDocument(maker, "createElement") &&
    plainText(tag) === "script"
  );
}

export function launchAt(node: AnyNode): Launch | undefined {
  if (node.type === "AssignmentExpression") {
    const isScript = node.operator === "=" && isMember(node.left, "text") && isNewScript(node.left.object);
    return isScript ? { kind: "element", node, text: node.right } : undefined;
  }
  if (node.type !== "CallExpression") return undefined;
  const { callee, optional } = node;
  if (isCall(callee) && isName(callee.callee, "Function")) {
    const body = callee.arguments.at(-1);
    if (!body || body.type === "SpreadElement") return undefined;
    return plainText(body) === undefined
      ? { kind: "function", node, text: body }
      : { kind: "opaque", node, text: node };
  }
  const [text] = node.arguments;
  if (!text || /Function|Spread/.test(text.type)) return undefined;
  if (isName(callee, "setTimeout", "setInterval")) return { kind: "timer", node, text };
  if (node.arguments.length > 1) return undefined;
  if (isName(callee, "eval")) return { kind: optional ? "indirect" : "direct", node, text };
  const isEval =
    callee.type === "SequenceExpression"
      ? isName(callee.expressions.at(-1), "eval") &&
        callee.expressions.length === 2 &&
        callee.expressions[0].type === "Literal"
      : isMember(callee, "eval") && isName(callee.object, "window", "self", "globalThis");
  if (isEval) return { kind: "indirect", node, text };
  return isOfDocument(callee, "write") ? { kind: "write", node, text } : undefined;
}

/** The expression that a statement comes to, once labels and `with` are passed. */
export function headOf(node: AnyNode): AnyNode {
  if (node.type === "WithStatement" || node.type === "LabeledStatement") return headOf(node.body);
  if (node.type === "BlockStatement" && node.body.length > 0) return headOf(node.body[0]);
  return node.type === "ExpressionStatement" || node.type === "ChainExpression"
    ? headOf(node.expression)
    : node;
}

export const statementsOf = ({ tree }: Parsed): AnyNode[] =>
  tree.body.filter(({ type }) => type !== "EmptyStatement");

/** All that runs before a launch, if it runs once and straight after that. */
function stepsBefore(node: AnyNode, parsed: Parsed): Extent[] {
  const statements = statementsOf(parsed);
  const index = statements.findIndex((statement) => isInside(node, statement));
  const statement = statements[index];
  const head = headOf(statement);
  const items = head.type === "SequenceExpression" ? head.expressions.map(headOf) : [head];
  const place = items.indexOf(node);
  if (place === 0) return statements.slice(0, index);
  if (place < 0 || statement.type !== "ExpressionStatement") return [];
  return [
    ...statements.slice(0, index),
    { start: statement.start, end: parsed.code.lastIndexOf(",", node.start) + 1 },
  ];
}

function namesFunction(name: AnyNode, { nodes }: Parsed): boolean {
  if (name.type !== "Identifier") return false;
  return nodes.some((node) => {
    if (node.type === "FunctionDeclaration") return isName(node.id, name.name);
    if (node.type === "VariableDeclarator")
      return isName(node.id, name.name) && node.init?.type.includes("Function");
    return (
      node.type === "AssignmentExpression" &&
      isName(node.left, name.name) &&
      node.right.type.includes("Function")
    );
  });
}

function decoderOf(launch: Launch, parsed: Parsed, strings: AnyNode[]): Decoder | undefined {
  const { kind, node, text } = launch;
  const isLiteral = plainText(text) !== undefined;
  const statements = statementsOf(parsed);
  const isAll = statements.length === 1 && headOf(statements[0]) === node;
  // A literal hides a program only where a packer had to quote it.
  if (isLiteral)
    return isAll && kind !== "write" && kind !== "timer"
      ? { launch, before: [], needs: 0, payloads: [] }
      : undefined;
  if (namesFunction(text, parsed)) return undefined;
  const before = stepsBefore(node, parsed);
  const sizeOf = ({ start, end }: Extent): number => end - start;
  const inReach = strings.filter(
    (string) => string.start >= (before[0] ?? text).start && string.end <= text.end,
  );
  const [longest] = inReach.toSorted((one, other) => sizeOf(other) - sizeOf(one));
  const writes = kind === "write" || kind === "opaque";
  if (!longest || sizeOf(longest) < (writes ? LEAST_PAYLOAD.markup : LEAST_PAYLOAD.code)) return undefined;
  const needed = before.filter(({ end }) => end > longest.start);
  const start = (needed[0] ?? text).start;
  const quoted = inReach.reduce((sum, string) => sum + (string.start >= start ? sizeOf(string) : 0), 0);
  const endsScript =
    !writes &&
    isInside(node, statements[statements.length - 1]) &&
    !parsed.code.slice(start, node.start).includes("\n ");
  if (quoted < LEAST_SHARE * (text.end - start) && !endsScript) return undefined;
  const payloads = inReach.filter((string) => sizeOf(string) >= LEAST_PAYLOAD.code);
  return { launch, before, needs: needed.length, payloads };
}

/** Outer launches come first. */
export function decodersIn(
  code: string,
  kind: Parsed["kind"],
): { parsed: Parsed; decoders: Decoder[] } | undefined {
  const parsed = MAY_LAUNCH.test(code) ? tryParse(code, kind) : undefined;
  if (!parsed) return undefined;
  const strings = parsed.nodes.filter(
    (node) => node.type !== "TemplateLiteral" && plainText(node) !== undefined,
  );
  const launches = parsed.nodes.flatMap((node) => launchAt(node) ?? []);
  return { parsed, decoders: launches.flatMap((launch) => decoderOf(launch, parsed, strings) ?? []) };
}

const LONGEST_STAGE = 4000;

const mentions = ({ nodes }: Parsed, ...names: string[]): boolean =>
  nodes.some((node) => isName(node, ...names));

/** Whether code may have the browser decompress a text, and launch it. */
export function isBootstrap(code: string): boolean {
  const parsed = /DecompressionStream|getImageData|unescape/.test(code) ? tryParse(code) : undefined;
  if (!parsed || !mentions(parsed, "eval", "write", "Function", "setTimeout")) return false;
  // Our page in UTF-16 has the rest of its bootstrap in a string.
  const unpairs = mentions(parsed, "unescape") && code.includes("\u6665\u7463");
  return (
    unpairs ||
    mentions(parsed, "DecompressionStream") ||
    (mentions(parsed, "getImageData") && code.length < LONGEST_STAGE)
  );
}

/** Whether what a bootstrap launched may be a further decoder that reads the file or the page. */
export function isLaterStage(code: string): boolean {
  const parsed = code.includes("eval") ? tryParse(code) : undefined;
  if (!parsed || !mentions(parsed, "fetch", "lastChild")) return false;
  const statements = statementsOf(parsed);
  return statements.length === 1 && statements[0].end < LONGEST_STAGE && mentions(parsed, "eval");
}
