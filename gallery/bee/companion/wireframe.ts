import { type Point, type Stage, sphereByAngles } from "bytekiln/kit";
import { isOnBand, SPHERES, type Sphere } from "../body.ts";
import { dabSmile, dabTie } from "../trimmings.ts";
import { wing } from "../wings.ts";
import { DROP, enterScene, seenFrom } from "./camera.ts";
import { antennae, type Part, SPHERE_PARTS, trimming, type View } from "./parts.ts";

type Wire = [from: Point, to: Point];

const INKS: Record<Part, string> = {
  body: "#d80",
  stripes: "#410",
  eyes: "#06c",
  pupils: "#000",
  antennae: "#410",
  tie: "#b10",
  smile: "#410",
  wings: "#fff",
};

/** The grid of the sphere's two angles, kept to its own bands. Larger spheres get finer grids. */
function mesh([x, y, z, width, height, length, , stripes]: Sphere): Wire[] {
  const rings = Math.round(5 + height / 9);
  const unitAt = (ring: number, spoke: number): Point =>
    sphereByAngles((ring * Math.PI) / rings, (spoke * Math.PI) / rings);
  const stretched = (unit: Point): Point => ({
    x: x + unit.x * width,
    y: y + unit.y * height,
    z: z + unit.z * length,
  });
  const wires: Wire[] = [];
  for (let ring = 0; ring < rings; ring++) {
    for (let spoke = 0; spoke < rings * 2; spoke++) {
      const from = unitAt(ring, spoke);
      for (const to of [unitAt(ring + 1, spoke), unitAt(ring, spoke + 1)]) {
        if (isOnBand(stripes, (from.z + to.z) / 2)) wires.push([stretched(from), stretched(to)]);
      }
    }
  }
  return wires;
}

/** A point cloud has no edges: each point is a wire of almost no length, which a round cap makes a dot. */
function dots(points: Point[]): Wire[] {
  return points.map((point) => [point, { ...point, y: point.y + 1 }]);
}

export function makeWireframe(stage: Stage): (view: View) => void {
  const { context } = stage;
  const rigid: [Part, Wire[]][] = [
    ...SPHERES.map((sphere, row): [Part, Wire[]] => [SPHERE_PARTS[row], mesh(sphere)]),
    ["tie", dots(trimming(dabTie))],
    ["smile", dots(trimming(dabSmile))],
  ];

  function strokeWings(view: View): void {
    context.strokeStyle = INKS.wings;
    for (const side of [-1, 1]) {
      for (const beat of [-100, 0, 100]) context.stroke(wing(side, beat, Math.sin(view.yaw)));
    }
  }

  return (view) => {
    enterScene(stage);
    context.lineWidth = 1.5;
    context.lineCap = "round";
    if (view.shown.has("wings")) strokeWings(view);
    for (const [part, wires] of [...rigid, ["antennae", dots(antennae(view.time))] as const]) {
      if (!view.shown.has(part)) continue;
      const [near, far] = [new Path2D(), new Path2D()];
      for (const wire of wires) {
        const [from, to] = wire.map((point) => seenFrom(view, point));
        const path = from.z > 0 ? far : near;
        path.moveTo(from.x, from.y + DROP);
        path.lineTo(to.x, to.y + DROP);
      }
      context.strokeStyle = INKS[part];
      context.globalAlpha = 0.25;
      context.stroke(far);
      context.globalAlpha = 1;
      context.stroke(near);
    }
  };
}
