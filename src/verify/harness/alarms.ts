// What has to reach the driver at once, from the page or a worker, goes by the browser's own console.
import { ALARM_MARK, type Alarm } from "../../replay/protocol.ts";
import type { WebgpuEvents } from "./webgpu.ts";

const { debug } = window.console;
const { stringify } = JSON;

function send(alarm: Alarm): void {
  debug(ALARM_MARK + stringify(alarm));
}

/** As the setup has it. */
export const alarms = { isWebgpuElsewhere: false };

export const webgpuAlarms: WebgpuEvents = {
  onError: (message) => send({ kind: "error", message }),
  refuses() {
    if (alarms.isWebgpuElsewhere) send({ kind: "wants WebGPU" });
    return alarms.isWebgpuElsewhere;
  },
};
