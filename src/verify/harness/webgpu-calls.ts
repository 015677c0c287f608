// Traces WebGPU's calls, and leaves out its draws and dispatches in the frames that nobody pictures. A pipeline that is too slow
// for the time allowed does only a part of its work.
import {
  isDrawnAlways,
  keepsReading,
  noteRead,
  numberOf,
  partOf,
  type Rectangle,
  shading,
  shareFor,
  type Tracing,
} from "./gauges.ts";
import { membersOf, wrapMethod } from "./patch.ts";
import { pixelsOf } from "./pictures.ts";
import { digests, frame, labelled, mix, mixText, mixValues, significant, trace, untraced } from "./trace.ts";

type Encoder = GPURenderPassEncoder | GPUComputePassEncoder;

interface Pass {
  device: GPUDevice;
  /** Begins another on the same targets, for a trial. */
  repeat(commands: GPUCommandEncoder): Encoder;
  /** The calls that have set its state. */
  settings: [name: string, args: unknown[]][];
  pipeline?: object;
  /** The pixels that it may draw. A compute pass has none. */
  area?: Rectangle;
}

/** A dispatch of so few workgroups is run whole and untried, since a trial would change what it counts or sums up. */
const FEW_WORKGROUPS = 64;

/** Of `GPUMapMode`. */
const READ = 1;

const devices = new WeakMap<object, GPUDevice>();
const viewAreas = new WeakMap<object, Rectangle>();
const passes = new WeakMap<object, Pass>();
/** The pipeline that stands for a bundle, or for its encoder. */
const bundled = new WeakMap<object, object>();
const probes = new WeakMap<GPUDevice, GPUCanvasContext>();

function call(encoder: Encoder, name: string, args: unknown[]): void {
  Reflect.apply(Reflect.get(encoder, name), encoder, args);
}

/** WebGPU has only promises for this, but to read a canvas waits for all the work before it. */
function waitFor(device: GPUDevice): void {
  const probe = probes.get(device) ?? (new OffscreenCanvas(1, 1).getContext("webgpu") as GPUCanvasContext);
  probes.set(device, probe);
  probe.configure({ device, format: "rgba8unorm" });
  const commands = device.createCommandEncoder();
  const view = probe.getCurrentTexture().createView();
  commands.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] }).end();
  device.queue.submit([commands.finish()]);
  pixelsOf(probe.canvas);
}

function areaOf(view: GPUTextureView | GPUTexture): Rectangle | undefined {
  return view instanceof GPUTexture ? [0, 0, view.width, view.height] : viewAreas.get(view);
}

function renderPass(device: GPUDevice, descriptor: GPURenderPassDescriptor): Pass {
  const colours = [...descriptor.colorAttachments];
  const depth = descriptor.depthStencilAttachment;
  const view = (colours.find(Boolean) ?? depth)?.view;
  // A trial must not clear what commands before it have drawn.
  const loading = {
    colorAttachments: colours.map((colour) => colour && { ...colour, loadOp: "load" as const }),
    depthStencilAttachment: depth && { ...depth },
  };
  return {
    device,
    settings: [],
    area: view && areaOf(view),
    repeat: (commands) => commands.beginRenderPass(loading),
  };
}

/** Workgroups can't be passed over, so a part of a dispatch is always its first ones. */
function fewerWorkgroups(counts: number[], share: number): number[] {
  const sides = counts.filter((count) => count > 1).length;
  return counts.map((count) => Math.min(count, Math.ceil(count * share ** (1 / sides)) || 1));
}

function runPart(encoder: Encoder, { area }: Pass, name: string, args: unknown[], share: number): void {
  const part = share < 1 && area && partOf(area, share);
  if (part) call(encoder, "setScissorRect", part);
  call(encoder, name, share < 1 && !area ? fewerWorkgroups(args as number[], share) : args);
  if (part) call(encoder, "setScissorRect", area);
}

function canBeCut({ area }: Pass, name: string, args: unknown[]): boolean {
  const workgroups = (): number => args.reduce((product: number, count) => product * Number(count ?? 1), 1);
  return area !== undefined || (name === "dispatchWorkgroups" && workgroups() > FEW_WORKGROUPS);
}

function runGauged(encoder: Encoder, pass: Pass, name: string, args: unknown[], tracing: Tracing): void {
  const { device } = pass;
  const pipeline = name === "executeBundles" ? bundled.get([...(args[0] as object[])][0]) : pass.pipeline;
  shading.hasDrawn = true;
  if (pipeline && isDrawnAlways(pipeline) && !frame.isPainted && !keepsReading(device)) return;
  function run(share: number): void {
    const commands = device.createCommandEncoder();
    const twin = pass.repeat(commands);
    for (const setting of pass.settings) call(twin, ...setting);
    runPart(twin, pass, name, args, share);
    twin.end();
    device.queue.submit([commands.finish()]);
  }
  const trial = { run, wait: () => waitFor(device) };
  const share = pipeline && canBeCut(pass, name, args) ? shareFor(numberOf(pipeline), trial, tracing) : 1;
  runPart(encoder, pass, name, args, share);
}

/** Options are left out, since a build drops those that are the default. Of a copy's options only its image counts. */
function traceCall(name: string, args: unknown[]): void {
  const isOptions = (value: unknown): boolean => Object.getPrototypeOf(value ?? 0) === Object.prototype;
  const values = args.map((value) => (isOptions(value) ? (value as { source?: unknown }).source : value));
  // One instance, or one layer of workgroups, is the default too.
  const counts = /^(draw|dispatch)/.test(name) ? values.map((value) => (value === 1 ? 0 : value)) : values;
  trace.drawing = mix(trace.drawing, mixValues(mixText(0, name), significant(counts, 0)));
}

function afterEach<Self extends object>(
  prototype: Self,
  names: RegExp,
  then: (self: Self, args: unknown[], result: object, name: string) => void,
): void {
  for (const name of membersOf(prototype).methods.filter((method) => names.test(method))) {
    wrapMethod(prototype, name, (self, args, original) => {
      const result = original(...args);
      if (!trace.isPaused) then(self, args, result as object, name);
      return result;
    });
  }
}

function followObjects(): void {
  afterEach(GPUDevice.prototype, /^create(Buffer|CommandEncoder)$/, (device, _args, made) => {
    devices.set(made, device);
  });
  afterEach(GPUDevice.prototype, /^create(Buffer|BindGroup|\w+Pipeline)$/, (_device, _args, made) => {
    labelled(made);
  });
  afterEach(GPUTexture.prototype, /^createView$/, ({ width, height }, [options], view) => {
    const level = (options as GPUTextureViewDescriptor | undefined)?.baseMipLevel ?? 0;
    viewAreas.set(view, [0, 0, width >> level || 1, height >> level || 1]);
  });
  afterEach(GPUBuffer.prototype, /^mapAsync$/, (buffer, [mode]) => {
    if (mode === READ) noteRead(devices.get(buffer) ?? buffer);
  });
  afterEach(GPUCommandEncoder.prototype, /^begin/, (commands, [descriptor], encoder, name) => {
    const device = devices.get(commands);
    if (device && name === "beginRenderPass")
      passes.set(encoder, renderPass(device, descriptor as GPURenderPassDescriptor));
    else if (device)
      passes.set(encoder, { device, settings: [], repeat: (other) => other.beginComputePass() });
  });
  afterEach(GPURenderBundleEncoder.prototype, /^setPipeline$/, (encoder, [pipeline]) => {
    bundled.set(encoder, pipeline as object);
  });
  afterEach(GPURenderBundleEncoder.prototype, /^finish$/, (encoder, _args, bundle) => {
    bundled.set(bundle, bundled.get(encoder) ?? bundle);
  });
  afterEach(GPUCanvasContext.prototype, /^getCurrentTexture$/, ({ canvas }) => {
    shading.hasDrawn = true;
    digests.set(canvas, trace.drawing);
  });
}

export function traceWebgpu(tracing: Tracing): void {
  // A look at `navigator.gpu` would count as the program's own.
  if (!("GPU" in globalThis)) return;
  followObjects();
  afterEach(GPUQueue.prototype, /^(write|copy)/, (_queue, args, _result, name) => traceCall(name, args));
  for (const { prototype } of [GPURenderPassEncoder, GPUComputePassEncoder]) {
    afterEach<Encoder>(prototype, /^set/, (encoder, args, _result, name) => {
      traceCall(name, args);
      const pass = passes.get(encoder);
      pass?.settings.push([name, args]);
      if (pass && name === "setPipeline") pass.pipeline = args[0] as object;
      if (pass && name === "setScissorRect") pass.area = args.slice(0, 4) as Rectangle;
    });
    for (const name of membersOf(prototype).methods.filter((method) =>
      /^(draw|dispatch|execute)/.test(method),
    )) {
      wrapMethod<Encoder>(prototype, name, (encoder, args, original) => {
        const pass = passes.get(encoder);
        if (trace.isPaused || !pass) return original(...args);
        traceCall(name, args);
        return untraced(() => runGauged(encoder, pass, name, args, tracing));
      });
    }
  }
}
