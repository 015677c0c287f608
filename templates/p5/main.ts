/// <reference types="bytekiln/js1024-p5" />
// Sparks that drift along a field of noise, and leave trails. A click scatters them over a new field.
// p5 calls setup, draw and mousePressed by their names.

const SPARKS = 900;

/** About how wide a swirl is, in pixels. */
const SWIRL = 320;

interface Spark {
  x: number;
  y: number;
}

const sparks: Spark[] = [];

function anywhere(): Spark {
  return { x: random(width), y: random(height) };
}

function scatter(): void {
  noiseSeed(random(1000));
  background(240, 80, 8);
  for (let index = 0; index < SPARKS; index++) sparks[index] = anywhere();
}

function setup(): void {
  createCanvas(windowWidth, windowHeight);
  colorMode(HSB);
  strokeWeight(2);
  scatter();
}

function draw(): void {
  // A faint coat of the night's colour fades the trails.
  background(240, 80, 8, 0.04);
  sparks.forEach(({ x, y }, index) => {
    const field = noise(x / SWIRL, y / SWIRL, frameCount / 900);
    const next = { x: x + 3 * cos(field * 12), y: y + 3 * sin(field * 12) };
    stroke(120 + field * 300, 70, 100, 0.7);
    line(x, y, next.x, next.y);
    sparks[index] = random() < 0.01 ? anywhere() : next;
  });
}

function mousePressed(): void {
  scatter();
}
