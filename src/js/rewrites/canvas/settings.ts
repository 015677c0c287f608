// The settings of a 2D context, as HTML defines them: their first values, and which drawing depends on which.
import { words } from "../../analysis/host/written.ts";
import { holdsOf, hostNameOf } from "../../analysis/queries.ts";
import * as V from "../../analysis/value.ts";
import type * as T from "../../syntax/tree.ts";

/** Stands among the settings for the path that is being built. */
export const PATH = "path";

export const FIRST_VALUES = new Map<string, T.Primitive>([
  ["globalAlpha", 1],
  ["globalCompositeOperation", "source-over"],
  ["shadowBlur", 0],
  ["lineWidth", 1],
  ["filter", "none"],
]);

const ALL_DRAWING = words(
  "globalAlpha globalCompositeOperation filter shadowBlur shadowColor shadowOffsetX shadowOffsetY",
);
const FILLS = [...ALL_DRAWING, "fillStyle"];
const STROKES = [...ALL_DRAWING, ...words("strokeStyle lineWidth lineCap lineJoin miterLimit")];
const TEXT = words("font textAlign textBaseline");

/** The settings that each method depends on. One that isn't here may transform, clip or save the context. */
export const NEEDS = new Map<string, string[]>([
  ["fillRect", FILLS],
  ["fill", [...FILLS, PATH]],
  ["fillText", [...FILLS, ...TEXT]],
  ["strokeRect", STROKES],
  ["stroke", [...STROKES, PATH]],
  ["strokeText", [...STROKES, ...TEXT]],
  ["measureText", TEXT],
  ["drawImage", ALL_DRAWING],
  ...words(`beginPath closePath moveTo lineTo rect roundRect arc arcTo ellipse bezierCurveTo quadraticCurveTo clearRect
    createLinearGradient createRadialGradient createImageData getImageData putImageData`).map(
    (key): [string, string[]] => [key, []],
  ),
]);

export const SETTINGS = new Set([...FILLS, ...STROKES, ...TEXT]);

const COLOUR = /^#(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i;

/** A context ignores a value that is out of range or doesn't parse, and then keeps its old one. */
export function isSurelyTaken(key: string, node: T.Expression): boolean {
  const value = holdsOf(node);
  if (FIRST_VALUES.has(key) && FIRST_VALUES.get(key) === V.constantOf(value)?.value) return true;
  if (key.endsWith("Style") && hostNameOf(node) === "CanvasGradient") return true;
  if (key.endsWith("Style") || key === "shadowColor")
    return (
      V.isOnly(value, V.STRING) &&
      !value.texts.numerals &&
      value.texts.exact?.every((text) => COLOUR.test(text)) === true
    );
  if (!V.isOnly(value, V.NUMERIC & ~V.NAN) || value.max === Infinity) return false;
  if (key === "globalAlpha") return value.min >= 0 && value.max <= 1;
  return key === "lineWidth" ? value.min > 0 : key === "shadowBlur" && value.min >= 0;
}
