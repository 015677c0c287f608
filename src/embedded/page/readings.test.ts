// Generated strings in pieces: whichever way the program puts them together, the changed pieces mean the same.
import fc from "fast-check";
import { type DefaultTreeAdapterTypes as Parse5, parseFragment } from "parse5";
import { expect, test } from "vitest";
import { type Piece, piecesOf, type Shape } from "../../js/analysis/strings/shape.ts";
import * as make from "../../js/syntax/make.ts";
import { editedText } from "../../text/edit.ts";
import { LATE_RULES, shortened } from "../css/notes.ts";
import { readDeclarations } from "../css/read.ts";
import { UNSEEN } from "../markup/drawings.ts";
import { markupIn, Readings } from "./readings.ts";

const WORDS =
  `<i title="|<i title=|"| a  b|  |\n| >|">|</i>|<p>|</p>|<li>a</li>|<pre>|</pre>|<!-- c -->|<!--|-->|<b style="|top: 0|.50px; |left: 0.0px|<i title="d" />|<br />|<|&|amp|<textarea>|</textarea>|e`.split(
    "|",
  );

const pieceWith = (text: string): Piece => ({
  kind: "piece",
  text,
  node: make.literal(text, 0),
  origin: () => 0,
  sinks: [],
  isTested: false,
});

const words = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 3 });
const leaf = words.map((some): Shape => pieceWith(some.join("")));
const several = (kind: "choice" | "sequence", item: fc.Arbitrary<Shape>): fc.Arbitrary<Shape> =>
  fc.array(item, { minLength: 2, maxLength: 3 }).map((items) => ({ kind, items }));
const part = fc.oneof(
  leaf,
  several("choice", leaf),
  fc
    .tuple(fc.constantFrom("trim", "repeat"), several("choice", leaf))
    .map(([kind, item]): Shape => ({ kind, items: [item] })),
);
const shapes = fc
  .array(part, { minLength: 2, maxLength: 4 })
  .map((items): Shape => ({ kind: "sequence", items }));

/** One of its texts, as it was and as it is now. */
function draw(shape: Shape, now: Map<Piece, string>, next: (count: number) => number): string[] {
  if (shape.kind === "unknown") return ["", ""];
  if (shape.kind === "piece") return [shape.text, now.get(shape) ?? shape.text];
  const { kind, items } = shape;
  const taken =
    kind === "choice"
      ? [items[next(items.length)]]
      : kind === "repeat"
        ? Array(next(5)).fill(items[0])
        : items;
  const parts = taken.map((item) => draw(item, now, next));
  const texts = [0, 1].map((side) => parts.map((pair) => pair[side]).join(""));
  return kind === "trim" ? texts.map((text) => text.trim()) : texts;
}

function meaningOf({ childNodes }: Parse5.ParentNode, showsSpace: boolean): string {
  const parts = childNodes.map((node) => {
    if ("value" in node)
      return showsSpace ? node.value.replace(/\s/g, (space) => `(${space.charCodeAt(0)})`) : node.value;
    if (!("tagName" in node)) return "";
    const attributes = node.attrs.map(({ name, value }) => [
      name,
      name === "style" ? shortened(value, readDeclarations).replace(/[\s;]/g, "") : value,
    ]);
    const inner = meaningOf(node, showsSpace || /^(?:pre|textarea)$/.test(node.tagName));
    return `[${node.tagName}${JSON.stringify(attributes).replaceAll(" ", "_")}${inner}]`;
  });
  return parts.join("").replace(/\s+/g, " ");
}

test("each text of a string parses as it did", () => {
  const grammar = markupIn({ view: { ...UNSEEN, showsSpace: false } });
  const numRuns = Number(process.env.READINGS_RUNS ?? 300);
  let changed = 0;
  fc.assert(
    fc.property(shapes, fc.infiniteStream(fc.nat()), (shape, numbers) => {
      const now = new Map<Piece, string>();
      const textOf = (piece: Piece): string => now.get(piece) ?? piece.text;
      for (const isLate of [false, false, true]) {
        const readings = new Readings([{ shape, grammar, at: 0 }], textOf, () => piecesOf(shape));
        const changes = piecesOf(shape).map((piece) => readings.changesOf(piece));
        for (const [index, piece] of piecesOf(shape).entries()) {
          const own = changes[index].filter(({ rule }) => LATE_RULES.includes(rule) === isLate);
          now.set(piece, editedText(textOf(piece), own));
        }
      }
      for (let count = 0; count < 10; count++) {
        const [before, after] = draw(shape, now, (most) => numbers.next().value % most);
        changed += Number(before !== after);
        expect(meaningOf(parseFragment(after), false), JSON.stringify([before, after])).toBe(
          meaningOf(parseFragment(before), false),
        );
      }
    }),
    { numRuns, seed: numRuns },
  );
  expect(changed).toBeGreaterThan(numRuns);
});
