import type { Needs } from "../packers/packer.ts";
import type { Program } from "../source/source.ts";
import type { Exposure } from "./exposure.ts";
import type { Resolved } from "./resolve.ts";
import type { Host, Script } from "./script.ts";
import type * as T from "./tree.ts";
import { isHostName } from "./window-names.ts";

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
    return {
      text: code,
      offset: 0,
      length: code.length,
      needs: { ...needs, reserved, ownScript: hidesFromEval },
    };
  }
  const accessors = [...exposed].map(
    ({ name }) => `Object.defineProperty(self,"${name}",{get:()=>${name},set(){${name}=arguments[0]}});`,
  );
  const head = `(${root.isAsync ? "async " : ""}function(){"use strict";${accessors.join("")}`;
  return { text: `${head}${code}\n})()`, offset: head.length, length: code.length, needs };
}
