import { hostNameOf, isInChain, keyName, roughLength } from "../analysis/queries.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { walk } from "../syntax/walk.ts";
import { literalFor } from "./constants.ts";
import { nameHolding } from "./edits.ts";
import { UNIQUE_HOST_VALUE } from "./host-values.ts";
import type { Rewrite } from "./rewrite.ts";
import { isTiny } from "./tiny.ts";

/** A repeat has to save this many characters to be worth a try: packers pay little for it as it is. */
const LEAST_SAVING = 10;
/** The assignment may yet move into the first use, or join another. */
const LEAST_IF_TINY = -1;

/** Gives a variable to a function of `Math`, to `Math` itself or to a literal that is used many times. */
export const aliases: Rewrite = {
  name: "aliases",
  apply(draft) {
    const { root, script } = draft;
    if (script.exposure.anyGlobal || script.host.runs !== "once") return;
    const tiny = isTiny(draft);
    // An alias would leave a `with` nothing to shorten.
    const isEager = tiny && !script.settings.allow.includes("with");
    for (const finds of [isFunctionOrLiteral, isObject]) {
      const { scopes } = draft;
      const repeats = new Map<string, T.Expression[]>();
      walk(root, (node) => {
        const parent = scopes.parentOf(node);
        const key = parent && "key" in parent && parent.key === node ? undefined : finds(node);
        if (key === undefined || scopes.barrierOf(node)) return;
        if (!repeats.has(key)) repeats.set(key, []);
        repeats.get(key)?.push(node as T.Expression);
      });
      for (const [key, uses] of repeats) {
        const [first] = uses;
        const saving = (roughLength(first) - 1) * (uses.length - 1) - 4;
        if (saving < (tiny ? LEAST_IF_TINY : LEAST_SAVING) || !draft.offer(first, isEager && saving > 0))
          continue;
        const alias = make.binding(key.replace(/\W/g, "").slice(0, 20), first.at);
        for (const use of uses) scopes.replace(use, nameHolding(alias, use.holds, use.at));
        root.body.slots.push(alias);
        root.body.body.unshift(
          make.statement(
            make.assign(
              make.store(alias, first.at),
              first.type === "Member" ? { ...first, use: "read" } : first,
            ),
          ),
        );
      }
      draft.refresh();
    }
  },
};

function isFunctionOrLiteral(node: T.Node): string | undefined {
  if (node.type === "Literal")
    return node.live || node.symbol
      ? undefined
      : `${typeof node.value} ${Object.is(node.value, -0) ? "-0" : node.value}`;
  if (
    node.type !== "Member" ||
    node.use === "write" ||
    isInChain(node) ||
    node.object.type !== "Name" ||
    node.object.binding.name !== "Math" ||
    !node.object.binding.free ||
    node.key.type !== "Literal" ||
    // A key in code that can't run may have been renamed.
    node.key.symbol
  )
    return undefined;
  return hostNameOf(node) ?? (literalFor(node) ? `Math.${keyName(node)}` : undefined);
}

function isObject(node: T.Node): string | undefined {
  const name = node.type === "Name" && node.binding.free ? hostNameOf(node) : undefined;
  return name && UNIQUE_HOST_VALUE.test(name) ? name : undefined;
}
