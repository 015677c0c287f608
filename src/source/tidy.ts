import type { AnyNode, Identifier } from "acorn";
import { applyEdits, type Edit } from "../text/edit.ts";
import type { Parsed } from "../text/syntax.ts";
import { leanInterop, unusedHelpers } from "./interop.ts";

/** Undoes what esbuild did beyond stripping types and resolving imports. */
export function tidy(parsed: Parsed, entryPath: string, keep: string[]): Parsed {
  const lean = applyEdits(parsed, [...unusedEnums(parsed, keep), ...leanInterop(parsed)]);
  return applyEdits(lean, [
    ...unusedHelpers(lean),
    ...lexicalDeclarations(lean),
    ...keep.flatMap((name) => restoreName(lean, entryPath, name)),
  ]);
}

/** The name that the author wrote where this one is. */
export function writtenName({ locate }: Parsed, id: Identifier): string | undefined {
  const position = locate(id.start);
  return position && /^[\p{ID_Continue}$]+/u.exec(position.lineText.slice(position.column - 1))?.[0];
}

/** The bundler makes a `var` of each top-level `const`, `let` and class, which could then be read too early. */
function lexicalDeclarations({ tree, locate }: Parsed): Edit[] {
  return tree.body.flatMap((statement) => {
    if (statement.type !== "VariableDeclaration" || statement.kind !== "var") return [];
    const { start, declarations } = statement;
    const position = declarations.every(({ init }) => init) ? locate(declarations[0].start) : undefined;
    const isLexical =
      position && /\b(?:const|let|class)\s+$/.test(position.lineText.slice(0, position.column - 1));
    return isLexical ? [{ start, end: start + "var".length, text: "let" }] : [];
  });
}

/** Where another module uses a kept name too, the bundler numbers the entry's. This swaps the two. */
function restoreName(parsed: Parsed, entryPath: string, name: string): Edit[] {
  const { tree, locate } = parsed;
  const declared = tree.body
    .flatMap((statement): AnyNode[] =>
      statement.type === "VariableDeclaration" ? statement.declarations : [statement],
    )
    .flatMap((node) => ("id" in node && node.id?.type === "Identifier" ? [node.id] : []));
  const renamed = declared.find(
    (id) =>
      id.name !== name &&
      id.name.startsWith(name) &&
      locate(id.start)?.file === entryPath &&
      writtenName(parsed, id) === name,
  )?.name;
  if (!renamed) return [];

  // If no module declares the name, its other uses mean the global that the entry's is to become.
  const other = declared.some((id) => id.name === name) ? renamed : name;
  return renaming(parsed, (use) => (use.name === name ? other : use.name === renamed ? name : undefined));
}

/** Gives variables the names that `nameOf` has for them, and leaves properties theirs. */
export function renaming({ nodes }: Parsed, nameOf: (use: Identifier) => string | undefined): Edit[] {
  const keys = new Set<AnyNode>();
  const shorthands = new Set<number>();
  for (const node of nodes) {
    if (node.type === "MemberExpression" && !node.computed) keys.add(node.property);
    if ("computed" in node && "key" in node && !node.computed) keys.add(node.key);
    if (node.type === "Property" && node.shorthand) shorthands.add(node.start);
  }
  return nodes.flatMap((node) => {
    if (node.type !== "Identifier" || keys.has(node)) return [];
    const name = nameOf(node);
    const key = shorthands.has(node.start) ? `${node.name}:` : "";
    return name ? [{ start: node.start, end: node.end, text: key + name }] : [];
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
