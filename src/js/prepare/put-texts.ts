import type { Piece } from "../analysis/strings/shape.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { clone, nodesOf, rewriteExpressions } from "../syntax/walk.ts";

/** Stands for `undefined`, in place of a literal that names what goes without saying. */
export const ABSENT: T.LiveText = { text: () => "" };

/** A copy of the program with other texts in the places of these pieces. */
export function putTexts(root: T.FunctionNode, texts: Map<Piece, string | T.LiveText>): T.FunctionNode {
  const copy = clone(root);
  const nodes = nodesOf(root);
  const originals = new Map(nodesOf(copy).map((node, index) => [node, nodes[index]]));
  const byNode = new Map<T.Node | undefined, Piece[]>();
  for (const piece of texts.keys()) byNode.set(piece.node, [...(byNode.get(piece.node) ?? []), piece]);
  const literalFor = (piece: Piece): T.Literal => {
    const [text = piece.text, at] = [texts.get(piece), piece.index ? piece.origin(0) : piece.node.at];
    if (text === ABSENT) return make.literal(undefined, at);
    return typeof text === "string"
      ? make.literal(text, at)
      : { ...make.literal(text.text(), at), live: text };
  };
  rewriteExpressions(copy, (node) => {
    const pieces = byNode.get(originals.get(node));
    if (!pieces) return undefined;
    if (node.type === "Template" && pieces[0].index !== undefined)
      return withStretches(node, pieces, literalFor);
    const literal = literalFor(pieces[0]);
    if (node.type === "Literal") return literal;
    // The rewrites drop what is left of a constant's expression, as far as that does nothing.
    if (!pieces[0].mayBeMissing) return make.sequence([node, literal]);
    const missing = (): T.Literal => make.literal(undefined, node.at);
    return make.conditional(make.binary("===", node, missing(), node.at), missing(), literal, node.at);
  });
  return copy;
}

/** A text that is live has to be a part of the template. */
function withStretches(
  node: T.Template,
  pieces: Piece[],
  literalFor: (piece: Piece) => T.Literal,
): T.Template {
  const template: T.Template = { type: "Template", at: node.at, tag: undefined, texts: [], parts: [] };
  node.texts.forEach((text, index) => {
    const piece = pieces.find((one) => one.index === index);
    const literal = piece && literalFor(piece);
    if (literal?.live) {
      template.texts.push("", "");
      template.parts.push(literal);
    } else template.texts.push(literal ? String(literal.value) : text);
    template.parts.push(...node.parts.slice(index, index + 1));
  });
  return template;
}
