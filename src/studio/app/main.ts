// The studio as `bytekiln dev` serves it.
import { effect } from "@preact/signals";
import type { ChannelOptions } from "birpc";
import { asText, connectOver } from "../remote.ts";
import { showStudio } from "./mount.tsx";
import { Studio } from "./studio.ts";

const RETRY_MILLISECONDS = 1000;

let socket: WebSocket | undefined;
let receive: (text: string) => void;
let rejectCalls: () => void;

const channel: ChannelOptions = {
  ...asText,
  post(text) {
    if (socket?.readyState !== WebSocket.OPEN) throw new Error("bytekiln dev is not running.");
    socket.send(text);
  },
  on(handler) {
    receive = handler;
  },
};

const studio = new Studio((listener) => {
  const backend = connectOver(channel, listener);
  rejectCalls = () =>
    backend.$rejectPendingCalls(({ reject }) => reject(new Error("bytekiln dev has stopped.")));
  return backend;
});
showStudio(document.body, studio);

// An empty folder has nothing to show yet.
const stopWaiting = effect(() => {
  const workspace = studio.workspace.value;
  if (!workspace) return;
  studio.showsStart.value = workspace.listing.length === 0;
  queueMicrotask(() => stopWaiting());
});

function connect(): void {
  socket = new WebSocket(`ws://${location.host}/`);
  socket.onopen = () => studio.notices.attempt(() => studio.open());
  socket.onmessage = ({ data }) => receive(data);
  socket.onclose = () => {
    studio.isConnected.value = false;
    rejectCalls();
    setTimeout(connect, RETRY_MILLISECONDS);
  };
}
connect();
