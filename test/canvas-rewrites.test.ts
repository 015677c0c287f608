import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { build } from "../src/compile/build.ts";
import { folderWith } from "./support/folder.ts";
import { verifyingWith } from "./support/session.ts";

const platform = verifyingWith({ frames: 20 });

const DRAWING = `for (let i = 0; i < 9; i++) {
  c.fillStyle = \`hsl(\${i * 37.5},50%,50%)\`;
  c.beginPath(); c.translate(9, 9); c.quadraticCurveTo(9, 90, 50, i * 9); c.bezierCurveTo(9, 9, 90, 0, 90, 90);
  c.closePath(); c.fill(); c.strokeRect(i, i, 40, 40); c.strokeText(i, 9, 9); c.clearRect(i, 9, 5, 5);
  c.arc(150, 20 * i, 7.5 + i, 0, Math.PI * 2); c.lineTo(0, 0); c.ellipse(200, 20 * i, 30, i, i, 0, Math.PI * 2); c.arc(9, 9, 9, 1, 2, true);
  for (let j = 0; j < 20; j++) {
    const glow = c.createLinearGradient(300, 0, 400, 0), n = i * 20 + j;
    glow.addColorStop(0, \`rgba(\${n * 1.3}, 210, 122.5, 0.6)\`); glow.addColorStop(0.4, \`hsla(\${n * 1.7}, 61%, 43%, 0.337)\`);
    glow.addColorStop(0.7, \`hsl(\${n * 2.3} 61% \${n / 3}%/1)\`); glow.addColorStop(1, \`hsl(\${n} 77% 43%/0.024)\`);
    c.fillStyle = glow; c.fillRect(300, n * 2, 100, 2);
  }
  c.strokeStyle = "#FFCC00"; c.fill(); c.setLineDash([i, 2]); c.stroke(); c.resetTransform(); c.fillText(i, 40, 9 * i);
}`;

test("hashed names, `with`, short colours and full circles draw what the source draws, in both browsers", async () => {
  const folder = folderWith({ "demo.js": DRAWING });
  const emitMin = join(folder, "min.js");
  const options = { allow: ["hash", "with"], packer: "plain", effort: "quick", jobs: 1 };
  const { verified } = await build({ entry: join(folder, "demo.js"), emitMin, ...options }, platform);
  const text = readFileSync(emitMin, "utf8");
  expect(text).toMatch(/^with\(c\)/);
  expect(text).not.toMatch(/quadraticCurveTo|50%\)|PI|FFCC|, |%\/1|0\.024/);
  expect(verified).toEqual(["chromium", "firefox"]);
});

test("an event's `x` and `y` are its `clientX` and `clientY`, in both browsers", async () => {
  const folder = folderWith({
    "demo.js": "onpointerdown = onclick = onmousemove = (e) => console.log(e.type, e.clientX, e.clientY);",
  });
  const options = { packer: "plain", effort: "quick", jobs: 1 };
  const { out, verified, reach } = await build({ entry: join(folder, "demo.js"), ...options }, platform);
  expect(readFileSync(out, "utf8")).toMatch(/\.x,\w+\.y\)/);
  expect({ verified, unreached: reach.unreached }).toEqual({
    verified: ["chromium", "firefox"],
    unreached: [],
  });
});

test.each([
  [
    "a reset in place of clearing",
    /a\.width\|=0/,
    `let turn = 0; setInterval(() => {
      c.clearRect(0, 0, a.width, a.height); c.fillStyle = "#f80"; c.globalAlpha = 1; c.fillRect(turn++, 0, 50, 50);
      c.globalAlpha = 0.5; c.fillStyle = "#08f"; c.beginPath(); c.arc(turn, 40, 30, 0, 4); c.fill() }, 16)`,
  ],
  [
    "a clone of the canvas",
    /cloneNode/,
    `const back = document.createElement("canvas"); back.width = a.width; back.height = a.height;
    back.getContext("2d").fillRect(400, 300, 900, 900); c.drawImage(back, 0, 0, 99, 99)`,
  ],
])("%s draws what the source draws, in both browsers", async (_name, trick, code) => {
  const folder = folderWith({ "demo.js": code });
  const options = { packer: "plain", effort: "quick", jobs: 1 };
  const { out, verified } = await build({ entry: join(folder, "demo.js"), ...options }, platform);
  expect(readFileSync(out, "utf8")).toMatch(trick);
  expect(verified).toEqual(["chromium", "firefox"]);
});
