// `comptime` runs the author's code, who may be a stranger with a link. So it runs in a frame that has no origin
// and no network, and there in a worker, which can be ended in the middle of a loop.
import type { Platform } from "../../platform/platform.ts";

export interface Request {
  script: string;
  milliseconds: number;
}

export type Answer = { value: string } | { fault: string };

/** For the page: adds the frame that runs `sandbox-main.ts`, and gives the port to it. */
export function openSandbox(page: string): MessagePort {
  const { port1, port2 } = new MessageChannel();
  const frame = document.createElement("iframe");
  frame.sandbox.add("allow-scripts");
  Object.assign(frame, { src: page, hidden: true });
  frame.addEventListener("load", () => frame.contentWindow?.postMessage("", "*", [port2]), { once: true });
  // Outside the body, which belongs to the app.
  document.documentElement.append(frame);
  return port1;
}

/** For whichever thread builds. */
export function evaluateOver(sandbox: MessagePort): Platform["evaluate"] {
  return (script, milliseconds) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }: MessageEvent<Answer>) => {
        port1.close();
        if ("value" in data) resolve(data.value);
        else reject(new Error(data.fault));
      };
      sandbox.postMessage({ script, milliseconds } satisfies Request, [port2]);
    });
}
