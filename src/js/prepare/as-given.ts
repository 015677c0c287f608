import type { AnyNode } from "acorn";
import type { Needs } from "../../packers/packer.ts";
import type { Host } from "../../program/host.ts";
import type { Program } from "../../program/program.ts";
import { type Edit, editedText } from "../../text/edit.ts";
import { isInside, parseAs } from "../../text/syntax.ts";
import type { Exposure } from "../analysis/exposure.ts";
import { isHostName } from "../analysis/window-names.ts";
import type { Script } from "../script.ts";
import type { Resolved } from "../syntax/resolve.ts";
import type * as T from "../syntax/tree.ts";

/** Dwitter puts statements of its own before a dweet, so a strict one needs a function. */
export function losesDirective(root: T.FunctionNode, host: Host): boolean {
  return host.runs === "frame" && root.useStrict;
}

/** A module gets a function around it only where a script would behave otherwise. */
export function textAsGiven(
  { code, kind }: Program,
  root: T.FunctionNode,
  { top }: Resolved,
  { exposed }: Exposure,
  host: Host,
  needs: Needs,
  needsStrict: boolean,
): Script["asGiven"] {
  const names = [...top.keys()];
  const reserved = [...new Set([...needs.reserved, ...names])];
  const hidesFromEval = [...exposed].some(({ name }) => root.useStrict || !top.get(name)?.isVar);
  const clashes = names.some((name) => isHostName(name, host)) || needs.anyGlobal;
  if (!losesDirective(root, host) && (kind === "script" || !(root.isAsync || needsStrict || clashes))) {
    const text = hidesFromEval ? besideShimVars(code, kind, host) : code;
    return { text, offset: 0, length: text.length, needs: { ...needs, reserved, ownScript: hidesFromEval } };
  }
  const accessors = [...exposed].map(
    ({ name }) => `Object.defineProperty(self,"${name}",{get:()=>${name},set(){${name}=arguments[0]}});`,
  );
  const head = `(${root.isAsync ? "async " : ""}function(){"use strict";${accessors.join("")}`;
  return { text: `${head}${code}\n})()`, offset: head.length, length: code.length, needs };
}

/** In a script of its own, only a `var` may have the name of a `var` of the shim's. */
function besideShimVars(code: string, kind: Program["kind"], { globals }: Host): string {
  const { tree, nodes } = parseAs(code, [kind], () => undefined);
  const taken = nodes.filter((node) => node.type === "Identifier" && globals[node.name] === "unknown");
  const clashes = (target: AnyNode): boolean => taken.some((name) => isInside(name, target));
  const before = (start: number, text: string): Edit => ({ start, end: start, text });
  const edits = tree.body.flatMap((node): Edit[] => {
    if (node.type === "ClassDeclaration" && clashes(node.id))
      return [before(node.start, `var ${node.id.name}=`), before(node.end, ";")];
    if (node.type !== "VariableDeclaration" || !node.declarations.some(({ id }) => clashes(id))) return [];
    return node.declarations.flatMap(({ id, init, start, end }, index) => {
      const keyword = clashes(id) ? "var" : node.kind;
      const lead = index
        ? { start: node.declarations[index - 1].end, end: start, text: `;${keyword} ` }
        : { start: node.start, end: start, text: `${keyword} ` };
      return init || node.kind === "var" ? [lead] : [lead, before(end, "=void 0")];
    });
  });
  return editedText(code, edits);
}
