import { afterAll, expect, test } from "vitest";
import { pageSite } from "../../test/support/sites.ts";
import type { Site } from "../platform/site.ts";
import { openCamera } from "./camera.ts";
import { openSession } from "./session.ts";
import { openVerifier } from "./verifier.ts";

const verifier = openVerifier({ frames: 8, seconds: 5 });
afterAll(() => verifier.close());

const page = (script: string): Site =>
  pageSite(
    `<body style="margin:0"><canvas width=64 height=64></canvas><script type=module>${script}</script>`,
  );

const DEVICE = "const device = await (await navigator.gpu.requestAdapter()).requestDevice();";

/** Draws `colour`, which is WGSL, in each frame of `frames`. */
const drawing = (colour: string, frames = "true", helpers = ""): Site =>
  page(`${DEVICE}
const context = document.querySelector("canvas").getContext("webgpu"), format = "bgra8unorm";
context.configure({ device, format });
const module = device.createShaderModule({ code: \`${helpers}
  @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i / 2) * 4 - 1, f32(i % 2) * 4 - 1, 0, 1);
  }
  @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f { return ${colour}; }\` });
const pipeline = device.createRenderPipeline({ layout: "auto", vertex: { module }, fragment: { module, targets: [{ format }] } });
let frame = 0;
(function draw() {
  requestAnimationFrame(draw);
  frame++;
  if (!(${frames})) return;
  const commands = device.createCommandEncoder();
  const view = context.getCurrentTexture().createView();
  const pass = commands.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
  pass.setPipeline(pipeline);
  pass.draw(3);
  pass.end();
  device.queue.submit([commands.finish()]);
})();`);

const verify = (source: Site, result: Site) => verifier.verify(source, result, ["chromium"]);

test("a picture that is drawn once is compared, and a changed constant of its shader is caught", async () => {
  const withBlue = (blue: string): Site => drawing(`vec4f(at.x / 64, .5, ${blue}, 1)`, "frame == 3");
  expect(await verify(withBlue(".25"), withBlue("1. / 4"))).toMatchObject({
    verified: ["chromium"],
    notes: [],
  });
  expect((await verify(withBlue(".25"), withBlue(".27"))).difference?.message).toMatch(
    /a WebGPU canvas has pixels that are off by up to 5 of 255/,
  );
});

test("a shader that is too slow is drawn in part", async () => {
  const slow = `fn slow(x: f32) -> f32 {
    var sum = x;
    for (var i = 0; i < 30000; i++) { sum = sin(sum + x) + cos(sum * 2); }
    return sum;
  }`;
  const site = drawing("vec4f(slow(at.x), .5, .5, 1)", "true", slow);
  const { verified, notes } = await verify(site, site);
  expect(verified).toEqual(["chromium"]);
  expect(notes.join()).toMatch(/too slow to draw whole/);
});

test("a shader that does not compile is told in the compiler's words", async () => {
  const site = drawing("nothing");
  const { verified, notes } = await verify(site, site);
  expect(verified).toEqual([]);
  expect(notes.join()).toMatch(/GPUValidationError: .*unresolved value 'nothing'/);
});

test("a browser without WebGPU is named, and the source is not blamed", async () => {
  const site = drawing("vec4f(1)");
  const { verified, notes } = await verifier.verify(site, site, ["firefox"]);
  // Firefox has it on some systems.
  if (verified.length > 0) expect(notes).toEqual([]);
  else
    expect(notes).toEqual([
      "Not verified in firefox: the demo needs WebGPU, which the browser does not have here.",
    ]);
});

test("results come back in no time, and a loop that only waits for the GPU lets the clock go on", async () => {
  const session = await openSession("chromium");
  const site = page(`${DEVICE}
    const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, new Uint32Array([7]));
    await buffer.mapAsync(GPUMapMode.READ);
    console.log(new Uint32Array(buffer.getMappedRange())[0], performance.now());
    for (let turn = 1; ; turn++) {
      await device.queue.onSubmittedWorkDone();
      if (turn % 10 == 0) console.log(turn, Math.round(performance.now()));
    }`);
  const { logs } = await session.replay(site, { frames: 2, webgpu: true }).finally(session.close);
  expect(logs).toEqual(["7 0", "10 17", "20 33"]);
});

test("a film shows the canvas", async () => {
  const camera = await openCamera();
  const site = drawing("vec4f(1, .5, .25, 1)", "frame == 2");
  const pictures = await camera.pixels(site, { moments: [0.02, 0.2] }).finally(camera.close);
  expect(pictures.map(({ data }) => data.slice(0, 3).join())).toEqual(["255,128,64", "255,128,64"]);
});
