import { holdsOf, hostNameOf, isNumeric, isValueUsed, keyName, stringOf } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";
import { walk } from "../syntax/walk.ts";
import type { Rewrite } from "./rewrite.ts";
import { asTemplate, type Text, textOf } from "./texts.ts";

const SHORTER = new Map([
  ["black", "#000"],
  ["white", "#fff"],
  ["yellow", "#ff0"],
  ["magenta", "#f0f"],
  ["#f00", "red"],
]);

/**
 * Shortens a colour that goes straight to a canvas: three digits for six, no spare space or zero, and no closing `)`
 * on an opaque one, since CSS closes what is open at the end of its input. A constant alpha can join an array of the channels.
 */
export const colours: Rewrite = {
  name: "colours",
  apply(draft) {
    const opened = (colour: T.Expression): T.Expression => {
      if (colour.type === "Conditional") {
        const [yes, no] = [opened(colour.yes), opened(colour.no)];
        return yes === colour.yes && no === colour.no
          ? colour
          : make.conditional(colour.test, yes, no, colour.at);
      }
      const literal = stringOf(colour);
      const shorter = literal && shortName(literal);
      if (shorter !== literal && draft.offer(colour, true)) return make.literal(shorter, colour.at);
      const text = textOf(colour);
      const tight = text && withoutEnd(tightened(text));
      const listed = tight && withListedAlpha(tight);
      if (listed && draft.offer(listed.parts[0], false)) return asTemplate(listed, colour.at);
      const isShorter = tight && tight.texts.join("").length < text.texts.join("").length;
      return isShorter && draft.offer(colour, true) ? asTemplate(tight, colour.at) : colour;
    };
    walk(draft.root, (node) => {
      if (
        node.type === "Call" &&
        hostNameOf(node.callee) === "CanvasGradient.addColorStop" &&
        node.args.length === 2
      )
        node.args[1] = opened(node.args[1]);
      if (node.type !== "Assign" || node.operator !== "" || node.target.type !== "Member") return;
      const isColour =
        /^(?:fillStyle|strokeStyle|shadowColor)$/.test(keyName(node.target) ?? "") &&
        hostNameOf(node.target.object, V.NULLISH) === "CanvasRenderingContext2D";
      // The program may have put a setter of its own there.
      const isTheirs = node.target.act?.calls.length === 0 && !node.target.act.foreign;
      if (isColour && isTheirs && !isValueUsed(node, draft.scopes)) node.value = opened(node.value);
    });
  },
};

function tightened(text: Text): Text {
  const whole = text.texts.join("0");
  const isFunction = /^(?:rgb|hsl)a?\([-\d.]+%?(?:(?:, *| )[-\d.]+%?){2}(?:(?:, *|\/)[\d.]+)?\)$/.test(whole);
  if (!isFunction || !text.parts.every((part) => V.isOnly(holdsOf(part), V.NUMERIC | V.UNDEFINED)))
    return text;
  const texts = text.texts.map((piece) => piece.replace(/, +/g, ",").replace(/([,/])0\.(?=\d)/g, "$1."));
  const last = texts.at(-1) as string;
  return {
    ...text,
    texts: /^hsl\([^,]*\/1\)$/.test(whole) ? texts.with(-1, last.replace("/1)", ")")) : texts,
  };
}

/** `rgba(${[r,g,b,.5]})`, as the array is joined with commas. */
function withListedAlpha({ texts, parts }: Text): Text | undefined {
  const [, start, alpha] = /^(rgba?\()\0,\0,\0,(\d*\.?\d+)\)$/.exec(texts.join("\0")) ?? [];
  if (!alpha || parts.length !== 3 || !parts.every(isNumeric)) return undefined;
  const { at } = parts[2];
  return {
    texts: [start, ")"],
    parts: [{ type: "Array", at, items: [...parts, make.literal(Number(alpha), at)] }],
  };
}

function withoutEnd(text: Text): Text {
  return isOpaque(text)
    ? { ...text, texts: text.texts.with(-1, (text.texts.at(-1) as string).slice(0, -1)) }
    : text;
}

/** Chromium has a quick parser for closed colours, which rounds an alpha, and fractions of red, green and blue, its own way. */
function isOpaque({ texts, parts }: Text): boolean {
  const whole = texts.join("0");
  const isHsl = /^hsl\([-\d.]+[ ,]+[-\d.]+%?[ ,]+[-\d.]+%?\)$/.test(whole);
  const kinds = isHsl ? V.NUMERIC : V.NUMERIC & ~V.FRACTION;
  return (
    (isHsl || /^rgb\(\d+[ ,]+\d+[ ,]+\d+\)$/.test(whole)) &&
    parts.every((part) => V.isOnly(holdsOf(part), kinds | V.UNDEFINED))
  );
}

function shortName(colour: string): string {
  const plain =
    /^#[\da-f]+$/i.test(colour) || SHORTER.has(colour.toLowerCase()) ? colour.toLowerCase() : colour;
  const short = plain.replace(/^#(.)\1(.)\2(.)\3$/, "#$1$2$3");
  return SHORTER.get(short) ?? short;
}
