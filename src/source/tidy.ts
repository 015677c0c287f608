import type { AnyNode } from "acorn";
import { isName, isString, type Parsed, parseAs } from "./syntax.ts";

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Undoes what esbuild did beyond stripping types and resolving imports. */
export function tidy(parsed: Parsed, entryPath: string, keep: string[]): Parsed {
  const edits = [
    ...unusedEnums(parsed, keep),
    ...parsed.nodes.flatMap(pathKey),
    ...keep.flatMap((name) => restoreName(parsed, entryPath, name)),
  ].sort((first, second) => first.start - second.start);
  if (edits.length === 0) return parsed;

  let code = "";
  let copied = 0;
  const stretches = [{ now: 0, before: 0 }];
  for (const { start, end, text } of edits) {
    code += parsed.code.slice(copied, start) + text;
    copied = end;
    stretches.push({ now: code.length, before: end });
  }
  return parseAs(code + parsed.code.slice(copied), [parsed.kind], (offset) => {
    const { now, before } = stretches.findLast((stretch) => stretch.now <= offset) ?? stretches[0];
    return parsed.locate(before + offset - now);
  });
}

/** Where another module uses a kept name too, the bundler numbers the entry's. This swaps the two. */
function restoreName({ tree, nodes, locate }: Parsed, entryPath: string, name: string): Edit[] {
  const declared = tree.body
    .flatMap((statement): AnyNode[] =>
      statement.type === "VariableDeclaration" ? statement.declarations : [statement],
    )
    .flatMap((node) => ("id" in node && node.id?.type === "Identifier" ? [node.id] : []));
  const renamed = declared.find((id) => {
    const position = id.name !== name && id.name.startsWith(name) ? locate(id.start) : undefined;
    return (
      position?.file === entryPath &&
      /^[\w$]+/.exec(position.lineText.slice(position.column - 1))?.[0] === name
    );
  })?.name;
  if (!renamed) return [];

  // If no module declares the name, its other uses mean the global that the entry's is to become.
  const other = declared.some((id) => id.name === name) ? renamed : name;
  const keys = new Set<AnyNode>();
  const shorthands = new Set<number>();
  for (const node of nodes) {
    if (node.type === "MemberExpression" && !node.computed) keys.add(node.property);
    if ("computed" in node && "key" in node && !node.computed) keys.add(node.key);
    if (node.type === "Property" && node.shorthand) shorthands.add(node.start);
  }
  return nodes.flatMap((node) => {
    if (node.type !== "Identifier" || !isName(node, name, renamed) || keys.has(node)) return [];
    const key = shorthands.has(node.start) ? `${node.name}:` : "";
    return [{ start: node.start, end: node.end, text: key + (node.name === name ? other : name) }];
  });
}

/** An enum's members are put in where they are used, but outside a bundle its object stays. */
function unusedEnums({ tree, code }: Parsed, keep: string[]): Edit[] {
  return tree.body.flatMap((statement) => {
    if (statement.type !== "VariableDeclaration" || statement.declarations.length > 1) return [];
    const { start, end } = statement;
    const name = ENUM.exec(code.slice(start, end))?.groups?.name;
    if (!name || keep.includes(name)) return [];
    const named = new RegExp(`(?<![\\w$])${name}(?![\\w$])`).test(
      `${code.slice(0, start)} ${code.slice(end)}`,
    );
    return named ? [] : [{ start, end, text: "" }];
  });
}

/** `var E=(E2=>{E2[E2["A"]=0]="A";E2["B"]="b";return E2})(E||{});`, with literals for values. */
const ENUM =
  /^var (?<name>\w+)=\((?<own>\w+)=>\{(?:\k<own>\[\k<own>\["\w+"\]=-?[\d.e]+\]="\w+";|\k<own>\["\w+"\]="[^"\\]*";)*return \k<own>\}\)\(\k<name>\|\|\{\}\);$/;

/** A wrapped module is a method named after its path, which must not reach the result. */
function pathKey(node: AnyNode): Edit[] {
  if (node.type !== "CallExpression" || !isName(node.callee, "__commonJS", "__esm")) return [];
  const [wrapper] = node.arguments;
  const method = wrapper?.type === "ObjectExpression" ? wrapper.properties[0] : undefined;
  if (method?.type !== "Property" || !isString(method.key)) return [];
  return [{ start: method.key.start, end: method.key.end, text: "run" }];
}
