// Runs in a worker before its own code, and gives it the page's virtual clock.
import { HARNESS_KEY } from "../../replay/protocol.ts";
import { alarms, webgpuAlarms } from "./alarms.ts";
import { installChance } from "./chance.ts";
import { advanceTo, clock, installClock } from "./clock.ts";
import { installConsole, journal, record, takeJournal } from "./journal.ts";
import { addEventListener, wrapMethod } from "./patch.ts";
import { installTracking, settle } from "./pending.ts";
import { type Canvas, installPictures, takePicture } from "./pictures.ts";
import { orderRequests } from "./request-order.ts";
import { finishWebgpu, installWebgpu } from "./webgpu.ts";
import { type StartWorker, type Tick, unwrapped, wrapped } from "./worker-protocol.ts";

const postMessage = window.postMessage.bind(window) as (message: unknown) => void;

/** The hash of each canvas's last picture. The page can't tell which of them show. */
const pictures = new Map<Canvas, string>();

async function play({ frame, time }: Tick): Promise<void> {
  await settle();
  clock.frame = frame;
  await advanceTo(time, true);
  await finishWebgpu();
  for (const [canvas, last] of pictures) {
    const { hash } = takePicture(canvas, false);
    if (hash !== last) record(journal.effects, "a worker's canvas", [hash]);
    pictures.set(canvas, hash);
  }
  postMessage(wrapped(takeJournal()));
}

/** The worker runs from a blob, which no address can be relative to. */
function resolveAgainst(base: string): void {
  const resolved = (address: unknown): unknown =>
    (typeof address === "string" && URL.parse(address, base)?.href) || address;
  wrapMethod(window, "importScripts", (_self, args, original) => original(...args.map(resolved)));
  wrapMethod(window, "fetch", (_self, [address, ...rest], original) => original(resolved(address), ...rest));
  wrapMethod(XMLHttpRequest.prototype, "open", (_self, [method, address, ...rest], original) =>
    original(method, resolved(address), ...rest),
  );
}

const start: StartWorker = ({ seed, now, frame, address, isWebgpuElsewhere }) => {
  Object.assign(clock, { now, frame });
  installTracking();
  orderRequests();
  installClock();
  installChance(seed);
  installConsole();
  installPictures((canvas) => pictures.set(canvas, ""));
  alarms.isWebgpuElsewhere = isWebgpuElsewhere;
  installWebgpu(webgpuAlarms);
  resolveAgainst(address);
  addEventListener.call(window, "message", (event) => {
    const tick = unwrapped<Tick>(event as MessageEvent);
    if (!tick) return;
    event.stopImmediatePropagation();
    play(tick);
  });
  // The page would wait in vain for one that has ended.
  wrapMethod(window, "close", (_self, _args, original) => {
    postMessage(wrapped({ ...takeJournal(), isLast: true }));
    original();
  });
};

Object.defineProperty(window, HARNESS_KEY, { value: start });
