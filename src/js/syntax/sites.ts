import type { Parsed } from "./parse.ts";
import type { FunctionNode } from "./tree.ts";
import { walk } from "./walk.ts";

const SNIPPET_LENGTH = 20;

/**
 * Names places in the source for the lock, by their function and their first few characters.
 * An edit elsewhere, which shifts every offset, leaves these names as they were.
 */
export class Sites {
  private readonly names = new Map<number, string>();

  constructor(root: FunctionNode, code: string, functions: Parsed["functions"]) {
    const offsets = new Set<number>();
    walk(root, (node) => {
      if (node.at >= 0) offsets.add(node.at);
    });
    const counts = new Map<string, number>();
    const open: Parsed["functions"] = [];
    const waiting = functions.toSorted(
      (first, second) => second.start - first.start || first.end - second.end,
    );
    for (const at of [...offsets].sort((first, second) => first - second)) {
      while (waiting.length > 0 && (waiting.at(-1)?.start ?? 0) <= at)
        open.push(waiting.pop() as (typeof open)[0]);
      while (open.length > 0 && (open.at(-1)?.end ?? 0) <= at) open.pop();
      const [line] = code
        .slice(at, at + 2 * SNIPPET_LENGTH)
        .trimStart()
        .split(/[\r\n]/, 1);
      const name = `${open.at(-1)?.name ?? "top"}: ${line.replace(/\s+/g, "").slice(0, SNIPPET_LENGTH).toWellFormed()}`;
      const count = counts.get(name) ?? 0;
      counts.set(name, count + 1);
      this.names.set(at, count === 0 ? name : `${name} #${count + 1}`);
    }
  }

  functionAt(at: number): string {
    return this.nameOf(at).split(": ", 1)[0];
  }

  nameOf(at: number): string {
    return this.names.get(at) ?? "top";
  }
}
