import type { Parsed } from "../text/syntax.ts";
import { offsetIn, type TextFile } from "../text/text-file.ts";

/** The start of each function that follows a comment with `@hot`, with no blank line between them. */
export function findHot({ nodes, locate }: Parsed, files: Iterable<TextFile>): number[] {
  const hot: number[] = [];
  for (const file of files) {
    const marks = hotComments(file.text);
    if (marks.length === 0) continue;
    const functions = nodes
      .flatMap((node) => {
        const position = node.type.includes("Function") ? locate(node.start) : undefined;
        if (position?.file !== file.path) return [];
        return [{ start: node.start, written: offsetIn(file, position.line, position.column) }];
      })
      .sort((first, second) => first.written - second.written);
    for (const mark of marks) {
      const next = functions.find(({ written }) => written >= mark);
      if (next && !/\n\s*\n/.test(file.text.slice(mark, next.written))) hot.push(next.start);
    }
  }
  return hot;
}

/** Where each such comment ends. */
function hotComments(text: string): number[] {
  if (!text.includes("@hot")) return [];
  return [...text.matchAll(/\/\*[\s\S]*?(?:\*\/|$)|\/\/.*/g)]
    .filter(([comment]) => /@hot\b/.test(comment))
    .map((comment) => comment.index + comment[0].length);
}
