import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  startCompletion,
} from "@codemirror/autocomplete";
import { getLocation, parse } from "jsonc-parser";
import schema from "../../../../bytekiln.schema.json" with { type: "json" };

interface Rule {
  type?: string | string[];
  description?: string;
  enum?: string[];
  items?: Rule;
  additionalProperties?: Rule | boolean;
}

const RULES: Record<string, Rule | undefined> = schema.properties;

function valuesOf(rule: Rule | undefined): Completion[] {
  const labels = rule?.type === "boolean" ? ["true", "false"] : (rule?.enum ?? []).map((name) => `"${name}"`);
  return labels.map((label) => ({ label, type: "constant" }));
}

function keysBesides(present: object): Completion[] {
  return Object.entries(RULES)
    .filter(([key]) => !(key in present))
    .map(([key, rule]) => ({ label: `"${key}"`, type: "property", info: rule?.description }));
}

/** The config's keys and their values, from its schema. `tricks` are not in that, since they depend on the contest. */
export function configCompletion(
  tricks: () => string[],
): (context: CompletionContext) => CompletionResult | null {
  return (context) => {
    const typed = context.matchBefore(/"?[\w$-]*/) ?? { from: context.pos, text: "" };
    if (!typed.text && !context.explicit) return null;
    const text = context.state.doc.toString();
    const { path, isAtPropertyKey } = getLocation(text, context.pos);
    const rule = RULES[path[0]];
    const inner =
      path[0] === "allow" ? { enum: tricks() } : (rule?.items ?? Object(rule?.additionalProperties));
    const isKey = isAtPropertyKey && path.length === 1;
    const options = isKey
      ? keysBesides(Object(parse(text)))
      : isAtPropertyKey
        ? []
        : valuesOf(path.length > 1 ? inner : rule);
    const apply: Completion["apply"] = (view, { label }, from, to) => {
      // The editor has closed the quote already.
      const end = to + (/^[\w$-]*"/.exec(view.state.sliceDoc(to, to + 40))?.[0].length ?? 0);
      const needsColon = isKey && view.state.sliceDoc(end, end + 1) !== ":";
      const insert = needsColon ? `${label}: ` : label;
      view.dispatch({
        changes: { from, to: end, insert },
        selection: { anchor: from + insert.length },
        userEvent: "input.complete",
      });
      if (needsColon) startCompletion(view);
    };
    return { from: typed.from, options: options.map((option) => ({ ...option, apply })) };
  };
}
