import type { AnyNode } from "acorn";
import { childrenOf, type Parsed, parseAs } from "../../src/text/syntax.ts";

const STATEMENT = /Statement|Declaration/;

/** Makes a program smaller for as long as it still parses and `fails`. */
export function shrink(code: string, kind: Parsed["kind"], fails: (code: string) => boolean): string {
  const parse = (text: string): Parsed | undefined => {
    try {
      return parseAs(text, [kind], () => undefined);
    } catch {
      return undefined;
    }
  };
  let best = parse(code) as Parsed;
  const tried = new Set<string>();
  // Whole statements go first, and outer nodes before inner, so that large cuts are tried first.
  for (const wanted of [STATEMENT, STATEMENT, /./, /./]) {
    for (let index = 1; index < best.nodes.length; index++) {
      if (!wanted.test(best.nodes[index].type)) continue;
      for (const candidate of smallerVersions(best.code, best.nodes[index])) {
        if (candidate.length >= best.code.length || tried.has(candidate)) continue;
        tried.add(candidate);
        const parsed = parse(candidate);
        if (!parsed || !fails(candidate)) continue;
        best = parsed;
        index--;
        break;
      }
    }
  }
  return best.code.replace(/\n[\s;]*\n/g, "\n").trim();
}

function* smallerVersions(code: string, node: AnyNode): Generator<string> {
  const [head, tail] = [code.slice(0, node.start), code.slice(node.end)];
  const isStatement = STATEMENT.test(node.type);
  yield head + tail.replace(/^\s*,/, "");
  if (head.endsWith(",")) yield head.slice(0, -1) + tail;
  if (isStatement) yield `${head};${tail}`;
  if (node.type === "BlockStatement") yield head + code.slice(node.start + 1, node.end - 1) + tail;

  const bracketed = !isStatement && head.endsWith("(") && tail.startsWith(")");
  const parts = childrenOf(node).map(({ start, end }) => code.slice(start, end));
  for (const part of isStatement ? parts : ["0", "1", ...parts, code.slice(node.start, node.end)]) {
    if (bracketed) yield head.slice(0, -1) + part + tail.slice(1);
    yield head + part + tail;
    if (!isStatement) yield `${head}(${part})${tail}`;
  }
}
