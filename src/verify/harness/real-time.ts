// The browser's own clock and tasks, taken before the virtual ones replace them.

export const realNow = window.performance.now.bind(window.performance);

const realTimeout = window.setTimeout.bind(window);
const realFrame = window.requestAnimationFrame?.bind(window);

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => realTimeout(resolve, milliseconds));
}

export function afterPaint(): Promise<unknown> {
  return new Promise((resolve) => realFrame(() => realFrame(resolve)));
}

const channel = new MessageChannel();
const waiting: (() => void)[] = [];
channel.port1.onmessage = () => waiting.shift()?.();
const { postMessage } = MessagePort.prototype;

/** Resolves in a new task, so after every promise that is ready. Timers would be held to 4 ms each. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    postMessage.call(channel.port2, 0);
  });
}
