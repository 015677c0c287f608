import { choiceOf, type Shape, sequenceOf } from "./shape.ts";

type Compound = Extract<Shape, { items: Shape[] }>;

/** Turns each shape that holds itself, as `text += row` makes, into a repeat. It finds them as Robert Tarjan does. */
export function cutLoops(shapes: Shape[]): void {
  const places = new Map<Shape, number>();
  const stack: Compound[] = [];
  const visit = (shape: Shape): number => {
    if (!("items" in shape)) return Infinity;
    const known = places.get(shape);
    if (known !== undefined) return known;
    const place = stack.push(shape) - 1;
    places.set(shape, place);
    const lowest = shape.items.reduce((least, item) => Math.min(least, visit(item)), Infinity);
    if (lowest < place) return lowest;
    const loop = stack.splice(place);
    for (const member of loop) places.set(member, Infinity);
    if (lowest === place) cut(loop);
    return Infinity;
  };
  shapes.forEach(visit);
}

function cut(loop: Compound[]): void {
  const inLoop = new Set<Shape>(loop);
  const outside = (list: Compound[]): Shape[] =>
    list.flatMap(({ items }) => items.filter((item) => !inLoop.has(item)));
  const steps = loop.filter(({ kind }) => kind !== "choice");
  const onlyAppends = steps.every(
    ({ kind, items }) => kind === "sequence" && items.findLastIndex((item) => inLoop.has(item)) === 0,
  );
  const repeated = (options: Shape[]): Shape => ({ kind: "repeat", items: [choiceOf(options)] });
  const parts = outside(loop);
  const trimmed = steps.some(({ kind }) => kind === "trim") ? parts : [];
  const any = onlyAppends
    ? sequenceOf([
        choiceOf(outside(loop.filter(({ kind }) => kind === "choice"))),
        repeated(steps.map(({ items }) => sequenceOf(items.slice(1)))),
      ])
    : repeated([...parts, ...trimmed.map((part): Shape => ({ kind: "trim", items: [part] }))]);
  for (const { items } of steps)
    items.forEach((item, index) => {
      if (inLoop.has(item)) items[index] = any;
    });
}
