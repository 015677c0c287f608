import type { AnyNode } from "acorn";
import type { Needs } from "../../packers/packer.ts";
import type { Host } from "../../program/host.ts";
import { FRAME_END, FRAME_HEAD, type Program } from "../../program/program.ts";
import { type Edit, editedText } from "../../text/edit.ts";
import { isInside, parseAs } from "../../text/syntax.ts";
import { Scopes, type Variable } from "../analysis/scopes.ts";
import { isHostName } from "../analysis/window-names.ts";
import type { Script } from "../script.ts";
import type * as T from "../syntax/tree.ts";
import type { Analysed } from "./analyse.ts";
import { implicitGlobals } from "./implicit-globals.ts";
import { topVariables } from "./movable.ts";
import { namesInStrings } from "./timer-strings.ts";

/** Dwitter puts statements of its own before a dweet, so a strict one needs a function. */
export function losesDirective(
  root: T.FunctionNode,
  host: Host,
  handlerScope?: ReadonlySet<string>,
): boolean {
  return host.runs === "frame" && !handlerScope && root.useStrict;
}

/** The globals that a decoder may not write: all but those that the text is sure to assign first. */
function reservedAsGiven(analysed: Analysed, needs: Needs, scopes: Scopes): string[] {
  const own = implicitGlobals(scopes, analysed);
  const isKept = (name: string): boolean => !own.has(name) || analysed.exposure.words.has(name);
  const vars = topVariables(scopes, analysed.root).filter(({ kind }) => kind === "var");
  return [...new Set([...needs.reserved.filter(isKept), ...vars.map(({ binding }) => binding.name)])];
}

/** A module gets a function around it only where a script would behave otherwise. */
export function textAsGiven(
  { code, kind, closesFrame }: Program,
  analysed: Analysed,
  needs: Needs,
  needsStrict: boolean,
): Script["asGiven"] {
  if (closesFrame) {
    const text = code.slice(FRAME_HEAD.length, -FRAME_END.length);
    return { text, offset: -FRAME_HEAD.length, length: code.length, needs };
  }
  const { root, host, resolved, timers, handlerScope } = analysed;
  const { top } = resolved;
  const scopes = new Scopes(root);
  const inStrings = namesInStrings(timers).flatMap((name) => top.get(name)?.binding ?? []);
  const exposed = new Set([...analysed.exposure.exposed, ...inStrings]);
  const hidesFromEval = [...exposed].some(({ name }) => root.useStrict || !top.get(name)?.isVar);
  const clashes = [...top.keys()].some((name) => isHostName(name, host)) || needs.anyGlobal;
  if (
    !losesDirective(root, host, handlerScope) &&
    (kind === "script" || !(root.isAsync || needsStrict || clashes))
  ) {
    const text = hidesFromEval ? besideShimVars(code, kind, host) : code;
    const isSeen = ({ binding }: Variable): boolean =>
      binding.named || exposed.has(binding) || !!handlerScope;
    const own = {
      reserved: reservedAsGiven(analysed, needs, scopes),
      ownScript: hidesFromEval,
      isMovable: needs.isMovable && !topVariables(scopes, root).some(isSeen),
    };
    return { text, offset: 0, length: text.length, needs: { ...needs, ...own } };
  }
  const accessors = [...exposed].map(
    ({ name }) => `Object.defineProperty(self,"${name}",{get:()=>${name},set(){${name}=arguments[0]}});`,
  );
  const head = `(${root.isAsync ? "async " : ""}function(){"use strict";${accessors.join("")}`;
  return { text: `${head}${code}\n})()`, offset: head.length, length: code.length, needs: { ...needs } };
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
