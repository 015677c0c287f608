import { parseExpressionAt } from "acorn";
import { UNFIT_FOR_PAGE } from "../pasted/literal.ts";
import { type AttributeForm, attributeForm, readAttribute } from "./attribute.ts";

/** Code or markup around a text. A list of layers goes from the inside out. */
export interface Layer {
  before: string;
  after: string;
  /** Set if the text stands in a string literal: it matches the characters that need an escape there. */
  escaped?: RegExp;
  /** Set if it stands in an attribute instead. */
  attribute?: AttributeForm;
}

export const around = (before: string, after = ""): Layer => ({ before, after });

const QUOTINGS = [
  { quote: "'", special: /['\\\n\r]|\p{Surrogate}/gu },
  { quote: "`", special: /[`\\\r]|\$(?=\{)|\p{Surrogate}/gu },
  { quote: '"', special: /["\\\n\r]|\p{Surrogate}/gu },
];

/** The text as a string literal between `before` and `after`, in the quotes that need the fewest escapes. */
export function quoted(before: string, text: string, after: string, pasteable = false): Layer {
  const counts = QUOTINGS.map(({ special }) => text.match(special)?.length ?? 0);
  const { quote, special } = QUOTINGS[counts.indexOf(Math.min(...counts))];
  const escaped = pasteable ? new RegExp(`${special.source}|${UNFIT_FOR_PAGE.source}`, "gu") : special;
  return { before: before + quote, after: quote + after, escaped };
}

/** The text as the value of the attribute that `before` ends with. */
export function inAttribute(before: string, text: string, after: string): Layer {
  // The next attribute may follow a quote at once.
  const close = after.replace(/^ /, "");
  const attribute = attributeForm(text, after.length - close.length);
  const { quote, escaped } = attribute;
  return { before: before + quote, after: quote ? quote + close : after, escaped, attribute };
}

const ESCAPES: Record<string, string | undefined> = { "\n": "\\n", "\r": "\\r", "\0": "\\x00", "<": "\\x3c" };

function escapeOf(character: string): string {
  const unit = character.charCodeAt(0);
  return ESCAPES[character] ?? (unit > 0x7f ? `\\u${unit.toString(16)}` : `\\${character}`);
}

export function wrap(text: string, layers: Layer[]): string {
  return layers.reduce(
    (inner, { before, after, escaped, attribute }) =>
      before + (escaped ? inner.replace(escaped, attribute?.escape ?? escapeOf) : inner) + after,
    text,
  );
}

/** The inverse of `wrap`. A parser reads the literals, so that a wrong escape shows. */
export function unwrap(wrapped: string, layers: Layer[]): string {
  return layers.reduceRight((outer, { before, after, escaped, attribute }) => {
    if (!outer.startsWith(before) || !outer.endsWith(after)) throw new Error("The file lacks its wrapping.");
    const inner = outer.slice(before.length, outer.length - after.length);
    if (attribute) return readAttribute(inner, attribute.quote);
    return escaped ? readLiteral(after[0] + inner + after[0]) : inner;
  }, wrapped);
}

function readLiteral(literal: string): string {
  const node = parseExpressionAt(literal, 0, { ecmaVersion: "latest" });
  if (node.end === literal.length && node.type === "Literal") return String(node.value);
  if (node.end === literal.length && node.type === "TemplateLiteral")
    return String(node.quasis[0].value.cooked);
  throw new Error("The file lacks its string literal.");
}

/** Turns the costs of the wrapped text's units into those of the text's own. An escape counts to its character. */
export function costsWithin(text: string, layers: Layer[], wrappedCosts: Float64Array): Float64Array {
  if (layers.length === 0) return wrappedCosts;
  const [layer, ...outer] = layers;
  const outerCosts = costsWithin(wrap(text, [layer]), outer, wrappedCosts);
  const widths = new Uint8Array(text.length).fill(1);
  for (const found of layer.escaped ? text.matchAll(layer.escaped) : [])
    widths[found.index] = (layer.attribute?.escape(found[0], found.index, text) ?? escapeOf(found[0])).length;
  let offset = layer.before.length;
  return Float64Array.from(widths, (width) => {
    let cost = 0;
    for (const end = offset + width; offset < end; offset++) cost += outerCosts[offset];
    return cost;
  });
}
