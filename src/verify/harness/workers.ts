// Workers play each frame in step with the page, which gets their messages at the start of its own. So nothing depends on
// which thread is quicker.

import { HARNESS_KEY } from "../../replay/protocol.ts";
import { workerScript, workletScript } from "../generated/scopes.ts";
import { alarms } from "./alarms.ts";
import { clock, runTask } from "./clock.ts";
import { journal, notices } from "./journal.ts";
import { addEventListener, wrapConstructor, wrapMethod } from "./patch.ts";
import { sleep } from "./real-time.ts";
import { mixValues, trace } from "./trace.ts";
import { type StartWorker, type Tick, type Tock, unwrapped, wrapped } from "./worker-protocol.ts";

/** Real milliseconds after which a worker counts as one that never rests. */
const PATIENCE = 15_000;

interface Hand {
  worker: Worker;
  /** The program's messages and errors since the last frame. */
  inbox: Event[];
  tocks: Tock[];
  onTock?(): void;
  state: "in step" | "running free" | "ended";
}

const { origin } = window;
const { createObjectURL } = URL;
const { postMessage } = Worker.prototype;
const blobs = new Map<string, Blob>();
const hands: Hand[] = [];

const scriptAddress = (text: string): string =>
  createObjectURL(new Blob([text], { type: "text/javascript" }));

/** A script that starts the harness and then the worker's own, which the program may revoke at once. */
function starterFor(address: string, isModule: boolean): string {
  const blob = blobs.get(address);
  const own = JSON.stringify(blob ? createObjectURL(new Blob([blob], { type: "text/javascript" })) : address);
  const start: Parameters<StartWorker>[0] = {
    seed: 2 + hands.length,
    now: clock.now,
    frame: clock.frame,
    address,
    ...alarms,
  };
  const harness = `${workerScript};globalThis["${HARNESS_KEY}"](${JSON.stringify(start)});`;
  return scriptAddress(
    isModule ? `import "${scriptAddress(harness)}";import ${own}` : `${harness}importScripts(${own})`,
  );
}

function adopt(worker: Worker): void {
  const hand: Hand = { worker, inbox: [], tocks: [], state: "in step" };
  hands.push(hand);
  addEventListener.call(worker, "message", (event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    const { data, ports } = event as MessageEvent;
    const tock = unwrapped<Tock>(event as MessageEvent);
    if (!tock) return void hand.inbox.push(new MessageEvent("message", { data, ports: [...ports] }));
    hand.tocks.push(tock);
    if (tock.isLast) hand.state = "ended";
    hand.onTock?.();
  });
  // A plain event says that a module did not load, and then no harness is there to answer.
  addEventListener.call(worker, "error", (event) => {
    if (event instanceof ErrorEvent) return;
    hand.state = "ended";
    hand.onTock?.();
  });
}

async function step(hand: Hand, tick: Tick): Promise<void> {
  const answer = new Promise<boolean>((resolve) => {
    hand.onTock = () => resolve(true);
  });
  postMessage.call(hand.worker, wrapped(tick));
  if (await Promise.race([answer, sleep(PATIENCE)])) return;
  hand.state = "running free";
  notices.add("A worker never rests, so it could not be kept in step with the page.");
}

export async function playWorkers(time: number): Promise<void> {
  if (hands.length === 0) return;
  const tick = { frame: clock.frame, time };
  await Promise.all(hands.filter(({ state }) => state === "in step").map((hand) => step(hand, tick)));
  // Taken all at once, since an answer to one of them belongs to the next frame.
  const mail = hands.map(({ worker, inbox, tocks }) => ({
    worker,
    inbox: inbox.splice(0),
    tocks: tocks.splice(0),
  }));
  for (const { worker, inbox, tocks } of mail) {
    for (const list of ["utterances", "effects"] as const)
      journal[list].push(
        ...tocks.flatMap((tock) => tock[list]).map((entry) => ({ ...entry, frame: clock.frame })),
      );
    for (const event of inbox) await runTask(() => worker.dispatchEvent(event));
  }
}

export function installWorkers(): void {
  wrapMethod(URL, "createObjectURL", (_self, [blob], original) => {
    const address = original(blob) as string;
    if (blob instanceof Blob) blobs.set(address, blob);
    return address;
  });
  wrapMethod(URL, "revokeObjectURL", (_self, [address], original) => {
    blobs.delete(String(address));
    original(address);
  });
  wrapConstructor<Worker>("Worker", ([given, options], original) => {
    const address = URL.parse(String(given), document.baseURI);
    // The browser refuses these, or only has them from disk.
    const isOwn = address && (/^(blob|data):/.test(address.href) || address.origin === origin);
    if (!isOwn || address.protocol === "file:") return original(given, options);
    const worker = original(
      starterFor(address.href, (options as WorkerOptions | undefined)?.type === "module"),
      options,
    );
    adopt(worker);
    return worker;
  });
  wrapMethod(Worker.prototype, "terminate", (worker, _args, original) => {
    const hand = hands.find((one) => one.worker === worker);
    if (hand) Object.assign(hand, { state: "ended", inbox: [], tocks: [] });
    original();
  });

  const prepared = new WeakMap<Worklet, unknown>();
  wrapMethod(window.Worklet?.prototype, "addModule", async (worklet, [address, options], original) => {
    const blob = blobs.get(String(address));
    const own = blob ? createObjectURL(blob) : address;
    if (!prepared.has(worklet))
      prepared.set(worklet, original(`data:text/javascript,${encodeURIComponent(workletScript)}`));
    await prepared.get(worklet);
    return original(own, options);
  });
  // A worklet hears of these only when the sound is rendered.
  wrapMethod(MessagePort.prototype, "postMessage", (_port, args, original) => {
    trace.sound = mixValues(trace.sound, args.slice(0, 1));
    return original(...args);
  });
}
