// The script of the frame that `openSandbox` adds.
import type { Answer, Request } from "./sandbox.ts";

const RUNNER = "onmessage = ({ data }) => postMessage((0, eval)(data))";

function run({ data, ports: [port] }: MessageEvent<Request>): void {
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(RUNNER)}`);
  const answer = (outcome: Answer): void => {
    clearTimeout(timer);
    worker.terminate();
    port.postMessage(outcome);
  };
  const fault = `it ran for more than ${data.milliseconds / 1000} s`;
  const timer = setTimeout(() => answer({ fault }), data.milliseconds);
  worker.onmessage = (event) => answer({ value: String(event.data) });
  worker.onerror = (event) => {
    event.preventDefault();
    answer({ fault: event.message ?? "its worker did not start" });
  };
  worker.postMessage(data.script);
}

// Opened any other way, this page has the site's origin, and must run nothing.
if (origin === "null") {
  addEventListener("message", ({ source, ports: [port] }) => {
    if (source === parent && port) port.onmessage = run;
  });
}
