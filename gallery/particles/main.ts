/// <reference path="../../types/js1024.d.ts" />
import { knotPoint, type Point, tilt } from "./knot.ts";
import { MAX_DIAMETER, makeSheet, sheetOffset } from "./sheet.ts";

const PARTICLES = 4000;
/** Twelve strands wind around the tube. The particles of strand 0 drift about it as sparks. */
const STRANDS = 13;
/** In pixels, for a particle as far away as the knot's centre. */
const BASE_RADIUS = 6;
/** Farther than any spark, so that nothing passes behind the camera. */
const CAMERA_DISTANCE = 5.4;
/** How many of the scene's units the window is high. */
const VIEW_HEIGHT = 8.6;

const sheet = makeSheet();
let snapped = true;

/** Whole pixels copy faster. Fractions of one move more smoothly. */
function place(position: number): number {
  return snapped ? position | 0 : position;
}

/** Perspective scales a particle's place and its size alike, and the size picks the sprite. */
function drawSprite({ x, y, z }: Point): void {
  const scale = CAMERA_DISTANCE / (CAMERA_DISTANCE + z);
  const diameter = Math.min(MAX_DIAMETER, 2 * BASE_RADIUS * scale) | 0;
  const zoom = (scale * a.height) / VIEW_HEIGHT;
  const left = place(x * zoom + (a.width - diameter) / 2);
  const top = place(y * zoom + (a.height - diameter) / 2);
  c.drawImage(sheet, sheetOffset(diameter), 0, diameter, diameter, left, top, diameter, diameter);
}

/** Nothing is stored: a particle's place follows from its index and the time, in seconds. */
function drawParticle(index: number, time: number): void {
  const strand = index % STRANDS;
  const along = index / 636.6 + time / 12; // 4000 / 636.6 is one full turn.
  const around = strand ? strand * 0.523 + along * 3 + time / 4 : index;
  const tubeRadius = strand ? 0.5 + Math.sin(along * 3 - time) / 6 : (index % 7) / 3;

  // Pulses of light run along the strands, faster than the particles flow.
  c.globalAlpha = 0.3 + (1 + Math.sin(along * 6 - time * 2 + strand)) ** 2 / 6;
  drawSprite(tilt(knotPoint(along, around, tubeRadius, time / 5), 1 + Math.sin(time / 7) / 2));
}

function drawFrame(milliseconds: number): void {
  // Setting the size clears the canvas and resets its context.
  a.width = innerWidth;
  a.height = innerHeight;
  const sky = c.createRadialGradient(a.width / 2, a.height / 2, 0, a.width / 2, a.height / 2, a.height);
  sky.addColorStop(0, "#103");
  sky.addColorStop(1, "#001");
  c.fillStyle = sky;
  c.fillRect(0, 0, a.width, a.height);

  // Light adds up in any order, so the particles need no sorting by depth.
  c.globalCompositeOperation = "lighter";
  for (let index = 0; index < PARTICLES; index++) drawParticle(index, milliseconds / 1000);
  requestAnimationFrame(drawFrame);
}

a.onclick = () => {
  snapped = !snapped;
};
requestAnimationFrame(drawFrame);
