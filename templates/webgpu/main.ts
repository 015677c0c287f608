// Swarm: a WebGPU intro. Compute shaders move the sparks and make the music. A click starts it over, with sound.
/// <reference types="bytekiln/wgsl" />
import music from "./music.wgsl";
import sparks from "./sparks.wgsl";

const SPARKS = 2 ** 16;
const WORKGROUP = 64;
const RATE = 44100;
const SAMPLES = 32 * RATE;

const adapter = (await navigator.gpu.requestAdapter()) as GPUAdapter;
const device = await adapter.requestDevice();

const canvas = document.body.appendChild(document.createElement("canvas"));
canvas.style.cssText = "position:fixed;inset:0";
canvas.width = innerWidth;
canvas.height = innerHeight;
const context = canvas.getContext("webgpu") as GPUCanvasContext;
const format = "rgba8unorm";
context.configure({ device, format });

function newBuffer(size: number, usage: number): GPUBuffer {
  return device.createBuffer({ size, usage });
}

/** The buffers go to the bindings 0, 1 and so on. */
function bind(pipeline: GPUPipelineBase, buffers: GPUBuffer[]): GPUBindGroup {
  return device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
  });
}

function computing(module: GPUShaderModule): GPUComputePipeline {
  return device.createComputePipeline({ layout: "auto", compute: { module } });
}

function compute(
  commands: GPUCommandEncoder,
  pipeline: GPUComputePipeline,
  buffers: GPUBuffer[],
  count: number,
): void {
  const pass = commands.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, bind(pipeline, buffers));
  pass.dispatchWorkgroups(count / WORKGROUP);
  pass.end();
}

/** Computes the whole tune, and reads it back. */
async function compose(): Promise<AudioBuffer> {
  // Two channels of floats, one after the other.
  const size = 2 * 4 * SAMPLES;
  const levels = newBuffer(size, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
  const readable = newBuffer(size, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
  const commands = device.createCommandEncoder();
  compute(commands, computing(device.createShaderModule({ code: music })), [levels], SAMPLES);
  commands.copyBufferToBuffer(levels, 0, readable, 0, size);
  device.queue.submit([commands.finish()]);
  await readable.mapAsync(GPUMapMode.READ);
  const both = new Float32Array(readable.getMappedRange());
  const buffer = new AudioBuffer({ length: SAMPLES, numberOfChannels: 2, sampleRate: RATE });
  buffer.copyToChannel(both, 0);
  buffer.copyToChannel(both.subarray(SAMPLES), 1);
  return buffer;
}

const tune = await compose();
let audio: AudioContext | undefined;
window.onclick = () => {
  if (audio) return;
  audio = new AudioContext();
  const source = new AudioBufferSourceNode(audio, { buffer: tune, loop: true });
  source.connect(audio.destination);
  source.start();
};

const module = device.createShaderModule({ code: sparks });
const scatter = computing(module);
const show = device.createRenderPipeline({
  layout: "auto",
  vertex: { module },
  fragment: { module, targets: [{ format }] },
});
const inputs = newBuffer(16, GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST);
// A count of red, green and blue for each pixel.
const light = newBuffer(
  3 * 4 * canvas.width * canvas.height,
  GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST,
);

function draw(milliseconds: number): void {
  const time = audio ? audio.currentTime : milliseconds / 1000;
  device.queue.writeBuffer(inputs, 0, new Float32Array([canvas.width, canvas.height, time]));
  const commands = device.createCommandEncoder();
  commands.clearBuffer(light);
  compute(commands, scatter, [inputs, light], SPARKS);
  const pass = commands.beginRenderPass({
    colorAttachments: [{ view: context.getCurrentTexture().createView(), loadOp: "clear", storeOp: "store" }],
  });
  pass.setPipeline(show);
  pass.setBindGroup(0, bind(show, [inputs, light]));
  pass.draw(3);
  pass.end();
  device.queue.submit([commands.finish()]);
  requestAnimationFrame(draw);
}
draw(0);
