import { type Parsed, parseAs } from "../text/syntax.ts";

/** Text that is new, or that was at `from` in the bundle. */
interface Piece {
  text: string;
  from?: number;
}

/**
 * A bundle with sloppy files is one sloppy function. This puts all else in a strict function inside it. Sloppy code
 * can't stand in there, so each run of it becomes a function outside, which is called in its place.
 */
export function withStrictModules(parsed: Parsed, sloppyFiles: Set<string>): Parsed {
  const { code, tree, nodes, locate } = parsed;
  const last = tree.body.at(-1);
  const call = last?.type === "ExpressionStatement" ? last.expression : undefined;
  const wrapper = call?.type === "CallExpression" ? call.callee : undefined;
  if (wrapper?.type !== "ArrowFunctionExpression" || wrapper.body.type !== "BlockStatement") return parsed;

  // Part 0 is all before the first strict statement, and stays. Part 1 is strict. The rest are the runs.
  let [part, parts] = [0, 2];
  const statements = wrapper.body.body.map((node) => {
    const file = locate(node.end - 1)?.file;
    if (file ? !sloppyFiles.has(file) : part > 0) part = 1;
    else if (part === 1) part = parts++;
    return { node, part };
  });
  const start = statements.find(({ part }) => part === 1)?.node.start;
  if (start === undefined) return parsed;

  const partsUsing = new Map<string, Set<number>>();
  for (const use of nodes) {
    if (use.type !== "Identifier") continue;
    const own = statements.find(({ node }) => use.start < node.end)?.part ?? 0;
    partsUsing.set(use.name, (partsUsing.get(use.name) ?? new Set<number>()).add(own));
  }
  let runName = "sloppy";
  while (code.includes(runName)) runName += "$";

  const shared: string[] = [];
  const bodies = Array.from({ length: parts }, (): Piece[] => []);
  for (const { node, part } of statements.filter(({ part }) => part > 0)) {
    const isVar = node.type === "VariableDeclaration" && node.kind === "var";
    const names = isVar ? node.declarations.map(({ id }) => (id.type === "Identifier" ? id.name : "")) : [];
    // The bundler's links between files are all such `var`s. Each is declared where every part sees it.
    const isLink = names.every(Boolean) && names.some((name) => partsUsing.get(name)?.size !== 1);
    if (isLink) shared.push(...names);
    if (part > 1 && bodies[part].length === 0) bodies[1].push({ text: `${runName}${part}();` });
    const from = node.start + (isLink ? "var ".length : 0);
    bodies[part].push({ text: `${code.slice(from, node.end)};`, from });
  }
  const end = wrapper.body.end - 1;
  const pieces: Piece[] = [
    { text: code.slice(0, start), from: 0 },
    { text: shared.length > 0 ? `var ${shared};` : "" },
    ...bodies.flatMap((body, part) =>
      part > 1 ? [{ text: `function ${runName}${part}(){` }, ...body, { text: "}" }] : [],
    ),
    { text: '(()=>{"use strict";' },
    ...bodies[1],
    { text: "})()" },
    { text: code.slice(end), from: end },
  ];
  let text = "";
  const placed = pieces.map((piece) => {
    const at = text.length;
    text += piece.text;
    return { at, from: piece.from };
  });
  return parseAs(text, ["script"], (offset) => {
    const { at, from } = placed.findLast(({ at }) => at <= offset) ?? placed[0];
    return from === undefined ? undefined : locate(from + offset - at);
  });
}
