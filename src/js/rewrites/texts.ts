import { NO_ACT } from "../analysis/act.ts";
import { holdsOf, isPrimitive, numberOf, roughLength, stringOf } from "../analysis/queries.ts";
import * as V from "../analysis/value.ts";
import * as make from "../syntax/make.ts";
import type * as T from "../syntax/tree.ts";

/** A string that is put together from literal texts and the primitives between them. There is one more text than parts. */
export interface Text {
  texts: string[];
  parts: T.Expression[];
}

/** A primitive as a piece of text. A number is written out, unless that takes more room than its literal does. */
function plainText(part: T.Expression): Text | undefined {
  const number = numberOf(part);
  if (number !== undefined && String(number).length <= roughLength(part) + 3)
    return { texts: [String(number)], parts: [] };
  return isPrimitive(part) && !(holdsOf(part).kinds & V.SYMBOL)
    ? { texts: ["", ""], parts: [part] }
    : undefined;
}

/** What a template or a chain of `+` joins, if it makes a string and runs no code in doing so. */
export function textOf(node: T.Expression): Text | undefined {
  const literal = stringOf(node);
  if (literal !== undefined) return { texts: [literal], parts: [] };
  const piece = (part: T.Expression): Text | undefined => textOf(part) ?? plainText(part);
  let pieces: (Text | undefined)[] = [];
  if (node.type === "Template" && !node.tag) {
    pieces = node.texts.flatMap((text, index) => [
      { texts: [text], parts: [] },
      ...node.parts.slice(index, index + 1).map(piece),
    ]);
  } else if (node.type === "Binary" && node.operator === "+") {
    const [left, right] = [textOf(node.left), textOf(node.right)];
    if (left || right) pieces = [left ?? plainText(node.left), right ?? plainText(node.right)];
  }
  if (pieces.length === 0 || pieces.includes(undefined)) return undefined;
  return (pieces as Text[]).reduce((first, second) => ({
    texts: [...first.texts.slice(0, -1), first.texts.at(-1) + second.texts[0], ...second.texts.slice(1)],
    parts: [...first.parts, ...second.parts],
  }));
}

/** Each run of literal texts and live ones as one live text. */
export function withLiveJoined({ texts, parts }: Text): Text {
  const result: Text = { texts: [], parts: [] };
  let run: (T.LiveText | string)[] = [];
  let at = -1;
  const endRun = (): void => {
    const lives = run.filter((item) => typeof item !== "string");
    if (lives.length === 0) result.texts.push(run.join(""));
    else {
      const live = joinedLive(run.filter(Boolean), at);
      result.texts.push("", "");
      result.parts.push({ ...make.literal(live.text(), at), live });
    }
    run = [];
  };
  texts.forEach((text, index) => {
    const part = parts[index];
    run.push(text);
    if (part?.type === "Literal" && part.live) {
      if (run.length === 1) at = part.at;
      run.push(part.live);
      return;
    }
    endRun();
    if (part) result.parts.push(part);
  });
  return result;
}

function joinedLive(items: (T.LiveText | string)[], at: number): T.LiveText {
  const textOfItem = (item: T.LiveText | string): string => (typeof item === "string" ? item : item.text());
  const originsOf = (item: T.LiveText | string): number[] => [
    ...((typeof item !== "string" && item.origins?.()) || Array<number>(textOfItem(item).length).fill(at)),
  ];
  return {
    text: () => items.map(textOfItem).join(""),
    origins: () => Int32Array.from(items.flatMap(originsOf)),
  };
}

export function asTemplate({ texts, parts }: Text, at: number): T.Expression {
  return parts.length === 0
    ? make.literal(texts[0], at)
    : { type: "Template", at, texts, parts, tag: undefined, holds: V.ANY_STRING, act: NO_ACT };
}

export function asConcatenation({ texts, parts }: Text, at: number): T.Expression {
  const isText = (part: T.Expression | undefined): boolean =>
    part?.type === "Array" || (part !== undefined && V.isOnly(holdsOf(part), V.STRING));
  // One of the first two operands has to be a string.
  const needsStart =
    texts[0] === "" &&
    !texts[1] &&
    !(isText(parts[0]) && (parts.length > 1 || parts[0].type !== "Array")) &&
    !isText(parts[1]);
  const operands = texts.flatMap((text, index) => [
    ...(text !== "" || (index === 0 && needsStart) ? [make.literal(text, parts[index]?.at ?? at)] : []),
    ...parts.slice(index, index + 1),
  ]);
  return operands.reduce((left, right) => ({
    ...make.binary("+", left, right, at),
    holds: V.ANY_STRING,
    act: NO_ACT,
  }));
}

/** `a + "," + b` is what the array `[a, b]` turns into, unless one is null or undefined. */
export function withArrays({ texts, parts }: Text): Text {
  const result: Text = { texts: [texts[0]], parts: [] };
  const isListable = (part: T.Expression): boolean => !(holdsOf(part).kinds & V.NULLISH);
  for (let start = 0; start < parts.length; ) {
    let end = start + 1;
    while (end < parts.length && texts[end] === "," && isListable(parts[end - 1]) && isListable(parts[end]))
      end++;
    const items = parts.slice(start, end);
    result.parts.push(items.length > 1 ? { type: "Array", at: items[0].at, items } : items[0]);
    result.texts.push(texts[end]);
    start = end;
  }
  return result;
}
