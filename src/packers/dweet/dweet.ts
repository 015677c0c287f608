import { parse } from "acorn";
import { fromUtf8, toUtf8 } from "../bytes.ts";
import type { Needs, Packer } from "../packer.ts";
import { packedFile } from "../packer.ts";
import { fitsInPage, shortestLiteral } from "../pasted/literal.ts";
import { LengthScorer } from "../plain/length-scorer.ts";
import { isPairable, pairedExpression } from "./pairs.ts";

export function countCodePoints(text: string): number {
  return [...text].length;
}

/** Runs a string as the body of the frame function. */
function runBody(expression: string, text: string): string {
  return returnsAtTop(text) ? `Function("t",${expression})(t)` : `eval(${expression})`;
}

/** A function's body may, and a string under `eval` may not. */
function returnsAtTop(text: string): boolean {
  if (!text.includes("return")) return false;
  try {
    parse(text, { ecmaVersion: "latest" });
    return false;
  } catch {
    return true;
  }
}

/** The string that a dweet made by `runBody` would run. */
function bodyOf(file: Uint8Array): string {
  let body = "";
  const capture = (...parts: string[]): (() => void) => {
    body = parts[parts.length - 1];
    return () => {};
  };
  new Function("eval", "Function", "t", fromUtf8(file))(capture, capture);
  return body;
}

/** Each character costs 1, or `share` of that if it is paired. The two halves of an emoji split theirs. */
function unitCosts(text: string, share: number): Float64Array {
  return Float64Array.from(
    [...text].flatMap((character) =>
      character.length > 1 ? [0.5, 0.5] : [isPairable(character) ? share : 1],
    ),
  );
}

const standsAsItIs = (text: string, { closesFrame }: Needs): boolean => closesFrame || fitsInPage(text);

function plainDweet(text: string, needs: Needs): string {
  return standsAsItIs(text, needs) ? text : runBody(shortestLiteral(text), text);
}

function pairedDweet(text: string): string | undefined {
  // The next frame needs these two as they were.
  if (/\b(un)?escape\b(?![(`])/.test(text)) return undefined;
  const expression = pairedExpression(text);
  return expression && runBody(expression, text);
}

function pairedSize(text: string): number {
  const dweet = pairedDweet(text);
  return dweet === undefined ? Infinity : countCodePoints(dweet);
}

const plain: Packer = {
  name: "plain",
  id: "plain",
  suits: () => true,
  open: ({ text, needs }) => new LengthScorer(text, (other) => countCodePoints(plainDweet(other, needs))),
  pack({ text, needs }) {
    const dweet = plainDweet(text, needs);
    return packedFile(toUtf8(dweet), unitCosts(text, 1), countCodePoints(dweet));
  },
  unpack: (file, { text, needs }) => (standsAsItIs(text, needs) ? fromUtf8(file) : bodyOf(file)),
};

const pairs: Packer = {
  name: "pairs",
  id: "pairs",
  suits: (length) => length > 140,
  onlyIfNeeded: true,
  open({ text, needs }) {
    if (needs.closesFrame) return undefined;
    // Two characters make one, so each counts for half: otherwise every other saving would go unseen.
    const estimate = (other: string): number => (pairedSize(other) + pairedSize(`${other};`)) / 2;
    return pairedSize(text) < Infinity ? new LengthScorer(text, estimate, pairedSize, 0.17) : undefined;
  },
  pack({ text }) {
    const dweet = pairedDweet(text);
    if (dweet === undefined) throw new Error("pairs was asked to pack a text that it has no size for");
    return packedFile(toUtf8(dweet), unitCosts(text, 0.5), countCodePoints(dweet));
  },
  unpack: bodyOf,
};

/** The packers of a dweet: the body of a function of `t`, counted in code points. */
export const dweetPackers: Packer[] = [plain, pairs];
