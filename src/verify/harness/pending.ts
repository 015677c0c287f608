// Work that the browser does in real time. The virtual clock stands still until it is done, so a fetch, a
// stream or an image takes no time at all, and a bootstrap made of them ends before the first frame.
import { addEventListener, wrapAccessor, wrapMethod } from "./patch.ts";
import { afterPaint, nextTask, sleep } from "./real-time.ts";

/** Work may itself be waiting for the virtual clock, so it is given up after this many real milliseconds. */
const PATIENCE = 5000;

const pending = new Set<Promise<unknown>>();

/** Sums that are sure to end, however long they take. */
const SURE = ["startRendering", "decodeAudioData", "compile", "instantiate"];
let sureCount = 0;

export const BODY_READERS = ["arrayBuffer", "blob", "bytes", "json", "text"];

/** Returns a promise for the caller, so that a rejection that it ignores is still reported. */
export function track<T>(work: Promise<T>): Promise<T> {
  const done: Promise<unknown> = Promise.allSettled([work]).then(() => pending.delete(done));
  pending.add(done);
  return work.then((value) => value);
}

/** For work that is sure to end, and so is never given up. */
export function trackSure<T>(work: Promise<T>): Promise<T> {
  sureCount++;
  return track(work.finally(() => sureCount--));
}

export function until(target: EventTarget, ...types: string[]): Promise<Event> {
  return new Promise((resolve) => {
    // Ahead of the element's own handler, which may write the page anew and so drop this listener.
    for (const type of types) addEventListener.call(target, type, resolve, { once: true, capture: true });
  });
}

export function trackUntil(target: EventTarget, ...types: string[]): void {
  track(until(target, ...types));
}

/** Lets promises and real work finish. Says whether there was any such work. */
export async function settle(): Promise<boolean> {
  await nextTask();
  const busy = pending.size > 0;
  while (pending.size > 0) {
    if (!(await Promise.race([...pending, sleep(PATIENCE)])) && sureCount === 0) pending.clear();
    await nextTask();
  }
  return busy;
}

export function trackImage(image: HTMLImageElement): void {
  if (!image.complete && image.loading !== "lazy") trackUntil(image, "load", "error");
}

export function installTracking(): void {
  const promising: [object | undefined, string[]][] = [
    [window, ["createImageBitmap"]],
    [window.Permissions?.prototype, ["query"]],
    [window.MediaDevices?.prototype, ["getUserMedia", "enumerateDevices"]],
    [Blob.prototype, BODY_READERS],
    [ReadableStream.prototype, ["pipeTo"]],
    [ReadableStreamDefaultReader.prototype, ["read"]],
    [
      Object.getPrototypeOf(Reflect.get(ReadableStream.prototype, "values").call(new ReadableStream())),
      ["next"],
    ],
    [window.HTMLImageElement?.prototype, ["decode"]],
    [OffscreenCanvas.prototype, ["convertToBlob"]],
    [window.BaseAudioContext?.prototype, ["decodeAudioData"]],
    [window.OfflineAudioContext?.prototype, ["startRendering"]],
    [window.Worklet?.prototype, ["addModule"]],
    [window.SubtleCrypto?.prototype, ["digest"]],
    [FontFace.prototype, ["load"]],
    [window.FontFaceSet?.prototype, ["load"]],
    [WebAssembly, ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]],
  ];
  for (const [owner = {}, names] of promising) {
    for (const name of names) {
      wrapMethod(owner, name, (_self, args, original) => {
        const work = original(...args) as Promise<unknown>;
        return SURE.includes(name) ? trackSure(work) : track(work);
      });
    }
  }

  afterCall(FileReader.prototype, ["readAsArrayBuffer", "readAsDataURL", "readAsText"], (reader) =>
    trackUntil(reader, "loadend"),
  );
  wrapMethod(IDBFactory.prototype, "open", (_self, args, original) => {
    const request = original(...args) as IDBRequest;
    trackUntil(request, "success", "error", "blocked");
    return request;
  });
  wrapMethod(IDBDatabase.prototype, "transaction", (_self, args, original) => {
    const transaction = original(...args) as IDBTransaction;
    trackUntil(transaction, "complete", "abort");
    return transaction;
  });
  if (window.document) trackElements();
}

function trackElements(): void {
  for (const observer of [ResizeObserver, IntersectionObserver]) {
    afterCall(observer.prototype, ["observe"], () => track(afterPaint()));
  }
  wrapMethod(HTMLCanvasElement.prototype, "toBlob", (_self, [callback, ...rest], original) => {
    track(new Promise<Blob | null>((resolve) => original(resolve, ...rest))).then(callback as BlobCallback);
  });
  for (const { prototype } of [HTMLImageElement, HTMLScriptElement]) {
    wrapAccessor<HTMLElement>(prototype, "src", {
      set(element, args, original) {
        original(...args);
        // A script that has started loads nothing more.
        if (element !== document.currentScript) trackUntil(element, "load", "error");
      },
    });
  }
}

function afterCall<Self extends object>(owner: Self, names: string[], then: (self: Self) => void): void {
  for (const name of names) {
    wrapMethod(owner, name, (self, args, original) => {
      original(...args);
      then(self);
    });
  }
}
