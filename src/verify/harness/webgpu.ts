// Puts WebGPU's promises and errors on the virtual clock.
import { FRAMES_PER_SECOND } from "../../replay/protocol.ts";
import { clock, schedule } from "./clock.ts";
import { addEventListener, wrapMethod } from "./patch.ts";
import { trackSure } from "./pending.ts";
import { untraced } from "./trace.ts";
import { endCanvasFrames, installWebgpuCanvases } from "./webgpu-canvas.ts";

/** So many waits for the GPU in a frame take no time. More take a frame, or a loop that only waits would stop the clock. */
const FREE_WAITS = 8;

const onSubmittedWorkDone = window.GPUQueue?.prototype.onSubmittedWorkDone;

/** The devices that have been given work or made something since the last frame's end. */
const busyQueues = new Set<GPUQueue>();

let waits = { frame: 0, count: 0 };
let isMissed = false;
let isGiven = false;

export interface WebgpuEvents {
  /** Is told of the first validation or compile error of each device. Later ones mostly follow from it. */
  onError(message: string): void;
  /** Is asked at each request for an adapter. One that it refuses is never answered. */
  refuses?(): boolean;
}

/** The program has looked for WebGPU, and never got it. */
export function lacksWebgpu(): boolean {
  return isMissed && !isGiven;
}

/** For a program that is known to want it, though it may fail before it asks. */
export function expectWebgpu(): void {
  isMissed ||= !navigator.gpu;
}

function waitForGpu(work: Promise<unknown>): Promise<unknown> {
  if (waits.frame !== clock.frame) waits = { frame: clock.frame, count: 0 };
  const done = trackSure(work);
  if (++waits.count <= FREE_WAITS) return done;
  const nextFrame = new Promise<void>((resolve) => schedule(1000 / FRAMES_PER_SECOND, resolve));
  return Promise.allSettled([done, nextFrame]).then(() => done);
}

/** A getter would make `"gpu" in navigator` true, so a link in the chain of prototypes watches instead. */
function watchForGpu(): void {
  const prototype = Object.getPrototypeOf(navigator);
  const watching =
    <Rest extends unknown[], Result>(act: (target: object, key: PropertyKey, ...rest: Rest) => Result) =>
    (target: object, key: PropertyKey, ...rest: Rest): Result => {
      isMissed ||= key === "gpu";
      return act(target, key, ...rest);
    };
  const link: object = Object.create(Object.getPrototypeOf(prototype));
  Object.setPrototypeOf(
    prototype,
    new Proxy(link, { get: watching(Reflect.get), has: watching(Reflect.has) }),
  );
}

export function installWebgpu(events: WebgpuEvents): void {
  if (navigator.gpu) wrapWebgpu(events);
  else watchForGpu();
}

function wrapWebgpu(events: WebgpuEvents): void {
  wrapMethod(GPU.prototype, "requestAdapter", (_gpu, args, original) => {
    if (events.refuses?.()) return trackSure(new Promise(() => {}));
    return trackSure(original(...args) as Promise<GPUAdapter | null>).then((adapter) => {
      if (adapter) isGiven = true;
      else isMissed = true;
      return adapter;
    });
  });
  wrapMethod(GPUAdapter.prototype, "requestDevice", (_adapter, args, original) =>
    trackSure(original(...args) as Promise<GPUDevice>).then((device) => {
      const tell = (event: Event): void => {
        const { error } = event as GPUUncapturedErrorEvent;
        events.onError(`${error.constructor.name}: ${error.message.split("\n")[0]}`);
      };
      addEventListener.call(device, "uncapturederror", tell, { once: true });
      return device;
    }),
  );
  const promising: [object, string[], typeof waitForGpu][] = [
    [
      GPUDevice.prototype,
      ["createRenderPipelineAsync", "createComputePipelineAsync", "popErrorScope"],
      trackSure,
    ],
    [GPUShaderModule.prototype, ["getCompilationInfo"], trackSure],
    [GPUBuffer.prototype, ["mapAsync"], waitForGpu],
    [GPUQueue.prototype, ["onSubmittedWorkDone"], waitForGpu],
  ];
  for (const [owner, names, follow] of promising) {
    for (const name of names)
      wrapMethod(owner, name, (_self, args, original) => follow(original(...args) as Promise<unknown>));
  }
  for (const name of ["createCommandEncoder", "createShaderModule"]) {
    wrapMethod(GPUDevice.prototype, name, (device, args, original) => {
      busyQueues.add(device.queue);
      return original(...args);
    });
  }
  installWebgpuCanvases();
}

/** Shows the frame's pictures and waits for its work, so that its time and its errors count towards it. */
export async function finishWebgpu(): Promise<void> {
  untraced(endCanvasFrames);
  const queues = [...busyQueues];
  busyQueues.clear();
  await Promise.allSettled(queues.map((queue) => onSubmittedWorkDone.call(queue)));
}
