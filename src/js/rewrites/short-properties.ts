import type { Draft } from "../draft.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { contains, walk } from "../syntax/walk.ts";
import { IMPLICIT_KEYS, isRenamable, lineageOf, ownSites, propertySites, sitesByName } from "./properties.ts";
import type { Rewrite } from "./rewrite.ts";

/**
 * Lets the search name a property, where no object that has it reaches the host, a computed key or reflection.
 * `--mangle-props` vouches for more.
 */
export const shortProperties: Rewrite = {
  name: "short-properties",
  apply(draft) {
    const { computedKeys } = draft.flow();
    const { mangleProps } = draft.script.settings;
    const vouched = mangleProps === undefined ? undefined : new RegExp(mangleProps);
    const sites = propertySites(draft.root).filter(({ key }) => typeof key.value === "string");
    const byName = sitesByName(sites);
    const spelledOut = vouched ? namesInText(draft) : new Set();
    const symbols = new Map<string, T.Binding>();
    let anyVouched = false;
    for (const [name, all] of byName) {
      const isVouched =
        vouched?.test(name) === true && !spelledOut.has(name) && !IMPLICIT_KEYS.has(name) && !(name in {});
      const own = isVouched
        ? all
        : computedKeys.has(name) || IMPLICIT_KEYS.has(name)
          ? []
          : ownSites(name, all);
      if (own.length === 0) continue;
      const symbol = make.binding(name, own[0].key.at);
      for (const { key } of own) key.symbol = symbol;
      symbols.set(name, symbol);
      anyVouched ||= isVouched;
      if (isVouched) renameInTests(symbol, draft);
      draft.changed();
    }
    const keyLists = anyVouched
      ? [[...byName.keys(), ...computedKeys]]
      : [...new Set(sites.flatMap(({ owner }) => owner.things))]
          .filter(isRenamable)
          .map((thing) => lineageOf([thing]).flatMap(({ fields }) => [...fields.keys()]));
    draft.propertyGroups = keyLists.map((keys) => ({
      symbols: [...new Set(keys)].flatMap((key) => symbols.get(key) ?? []),
      fixed: keys.filter((key) => key.length <= 3 && (anyVouched || !symbols.has(key))),
    }));
    shortenPrivateNames(draft);
  },
};

/** `"speed" in ship` names the property too. */
function renameInTests(symbol: T.Binding, { root }: Draft): void {
  walk(root, (node) => {
    if (
      node.type === "Binary" &&
      node.operator === "in" &&
      node.left.type === "Literal" &&
      node.left.value === symbol.name
    )
      node.left.symbol = symbol;
  });
}

function shortenPrivateNames(draft: Draft): void {
  if (
    draft.script.exposure.hasEval ||
    contains(draft.root, (node) => "verbatim" in node && node.verbatim !== undefined)
  )
    return;
  const numbers = new Map<string, number>();
  walk(draft.root, (node) => {
    if (node.type !== "Private") return;
    const number = numbers.get(node.name) ?? numbers.size;
    numbers.set(node.name, number);
    node.name = String.fromCharCode(97 + (number % 26)) + (number < 26 ? "" : Math.floor(number / 26));
    draft.changed();
  });
}

/** Names that a string, unseen code or a `with` may use as a key, where a new name wouldn't reach. */
function namesInText({ root, scopes, script }: Draft): Set<string> {
  const names = new Set(script.exposure.words);
  walk(root, (node) => {
    const parent = scopes.parentOf(node);
    const isKey =
      parent &&
      (("key" in parent && parent.key === node) || (parent.type === "Binary" && parent.operator === "in"));
    if (
      node.type === "Literal" &&
      (!isKey || scopes.above(node, (outer) => "verbatim" in outer && outer.verbatim !== undefined))
    )
      names.add(String(node.value));
    if ((node.type === "Name" || node.type === "Store") && node.binding.dynamic) names.add(node.binding.name);
  });
  return names;
}
