/** A small demo with enough repetition for a dictionary, in TypeScript. */
export const DEMO = `
const COUNT = 40;

function ring(radius: number, time: number): void {
  for (let index = 0; index < COUNT; index++) {
    const angle = index / 6 + time / 500;
    c.fillRect(200 + Math.cos(angle) * radius, 200 + Math.sin(angle) * radius, 4, 4);
    c.fillRect(400 + Math.sin(angle) * radius, 200 + Math.cos(angle) * radius, 4, 4);
  }
}

function frame(time: number): void {
  c.clearRect(0, 0, a.width, a.height);
  for (let radius = 20; radius < 99; radius += 20) ring(radius, time);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
`;
