// A program's AudioContext is an offline one in disguise. Its time is the virtual clock's, what the program
// does "now" is scheduled for that time, and the samples are rendered once the frames are over.
import { HEARD_SECONDS, SAMPLE_SCALE, type Track } from "../replay.ts";
import { clock, schedule } from "./clock.ts";
import { hashWords, toBase64 } from "./encoding.ts";
import { journal, record } from "./journal.ts";
import { wrapAccessor, wrapMethod } from "./patch.ts";

/** Some programs make a context for every note. */
const MOST_RENDERED = 6;

let keptSeconds = HEARD_SECONDS;

export function keepSound(seconds: number): void {
  keptSeconds = seconds;
}

const contexts: VirtualAudioContext[] = [];
const births = new WeakMap<BaseAudioContext, number>();

class VirtualAudioContext extends OfflineAudioContext {
  constructor(options?: AudioContextOptions) {
    const sampleRate = options?.sampleRate ?? 44100;
    super(2, Math.max(1, Math.ceil((keptSeconds - clock.now / 1000) * sampleRate)), sampleRate);
    births.set(this, clock.now);
    contexts.push(this);
  }
}

const states = new WeakMap<BaseAudioContext, AudioContextState>();

/** The rendered sound goes on, so it is the call that is compared. A browser may hold a context back until it is resumed. */
function changingState(name: string, state: AudioContextState): (this: BaseAudioContext) => Promise<void> {
  return async function () {
    if (states.get(this) === state || states.get(this) === "closed") return;
    states.set(this, state);
    record(journal.sounds, name, []);
  };
}

const virtualMembers = {
  get currentTime(): number {
    return (clock.now - (births.get(this as unknown as BaseAudioContext) ?? 0)) / 1000;
  },
  get state(): AudioContextState {
    return states.get(this as unknown as BaseAudioContext) ?? "running";
  },
  baseLatency: 0,
  outputLatency: 0,
  resume: changingState("resume", "running"),
  suspend: changingState("suspend", "suspended"),
  close: changingState("close", "closed"),
  getOutputTimestamp: () => ({ contextTime: contexts.at(-1)?.currentTime, performanceTime: clock.now }),
  createMediaElementSource(this: BaseAudioContext): AudioNode {
    return this.createGain();
  },
  createScriptProcessor,
};

/** A real one asks for samples in real time. This one asks on the virtual clock, and plays what it is given. */
function createScriptProcessor(this: BaseAudioContext, size = 0, inputs = 2, outputs = 2): AudioNode {
  const bufferSize = size || 2048;
  const node = Object.assign(this.createGain(), { bufferSize, onaudioprocess: null as EventListener | null });
  node.addEventListener("audioprocess", (event) => node.onaudioprocess?.(event));
  const period = bufferSize / this.sampleRate;
  let playbackTime = this.currentTime;
  const process = () => {
    const inputBuffer = this.createBuffer(inputs || 1, bufferSize, this.sampleRate);
    const outputBuffer = this.createBuffer(outputs || 1, bufferSize, this.sampleRate);
    node.dispatchEvent(Object.assign(new Event("audioprocess"), { inputBuffer, outputBuffer, playbackTime }));
    const source = new AudioBufferSourceNode(this, { buffer: outputBuffer });
    source.connect(node);
    source.start(playbackTime);
    playbackTime += period;
  };
  schedule(0, process, period * 1000);
  return node;
}

export function installWebAudio(): void {
  const { prototype } = VirtualAudioContext;
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(virtualMembers));
  // A program that hashes member names must not find those that only an offline context has.
  for (const name of ["length", "oncomplete", "startRendering"]) {
    Object.defineProperty(prototype, name, { writable: true, enumerable: false });
  }
  Reflect.set(window, "AudioContext", VirtualAudioContext);

  for (const source of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
    wrapMethod(source.prototype, "start", (node, [when, ...rest], original) => {
      if (!births.has(node.context)) return original(when, ...rest);
      // The real end comes while the sound is rendered, long after the virtual one.
      node.addEventListener("ended", (event) => event.isTrusted && event.stopImmediatePropagation(), true);
      const time = notBeforeNow(node, when);
      original(time, ...rest);
      if (!(node instanceof AudioBufferSourceNode && node.buffer)) return undefined;
      // The whole buffer counts, though only its first seconds are rendered.
      record(journal.sounds, "buffer", [hashSamples(node.buffer)]);
      if (!node.loop) endAt(node, time + node.buffer.duration / node.playbackRate.value);
      return undefined;
    });
  }
  wrapMethod(AudioScheduledSourceNode.prototype, "stop", (node, [when], original) => {
    original(notBeforeNow(node, when));
    if (births.has(node.context)) endAt(node, notBeforeNow(node, when));
  });
  // Every node that is connected costs time throughout the rendering, even one that comes after its end.
  wrapMethod(AudioNode.prototype, "connect", (node, args, original) => {
    const isTooLate = births.has(node.context) && clock.now > 1000 * keptSeconds;
    if (isTooLate && args[0] instanceof AudioNode) return args[0];
    return original(...args);
  });
  // Done for real, it would take the node's past out of the rendering as well.
  wrapMethod(AudioNode.prototype, "disconnect", (node, args, original) =>
    births.has(node.context) ? void record(journal.sounds, "disconnect", [node]) : original(...args),
  );

  const values = new WeakMap<AudioParam, number>();
  wrapAccessor(AudioParam.prototype, "value", {
    get: (parameter, _args, original) => values.get(parameter) ?? original(),
    set(parameter, [value], original) {
      // A parameter does not tell its context, and nearly every program has just one.
      const time = contexts.at(-1)?.currentTime;
      if (time) parameter.setValueAtTime(value as number, time);
      else original(value);
      values.set(parameter, Math.fround(Number(value)));
    },
  });
}

function notBeforeNow(node: AudioNode, when: unknown): number {
  return Math.max(Number(when ?? 0), node.context.currentTime);
}

const ended = new WeakSet<AudioNode>();

function endAt(node: AudioNode, time: number): void {
  schedule((time - node.context.currentTime) * 1000, () => {
    if (ended.has(node)) return;
    ended.add(node);
    node.dispatchEvent(new Event("ended"));
  });
}

function channelsOf(buffer: AudioBuffer): Float32Array[] {
  return Array.from({ length: buffer.numberOfChannels }, (_, channel) => buffer.getChannelData(channel));
}

function quantise(samples: Float32Array): Int16Array {
  const result = new Int16Array(samples.length);
  for (let index = 0; index < samples.length; index++) {
    result[index] = Math.max(-0x7fff, Math.min(0x7fff, Math.round(samples[index] * SAMPLE_SCALE)));
  }
  return result;
}

export function hashSamples(buffer: AudioBuffer): string {
  return channelsOf(buffer).map(quantise).map(hashWords).join();
}

function render(context: BaseAudioContext): Promise<AudioBuffer> {
  return OfflineAudioContext.prototype.startRendering.call(context);
}

/** Each context's output, cut to where it sounds, with the virtual seconds of its start and end. */
export async function* renderContexts(): AsyncGenerator<{ buffer: AudioBuffer; start: number; end: number }> {
  // Taken out of the list, so that a program with a context for each note has just one whole in memory.
  for (let context = contexts.shift(); context; context = contexts.shift()) {
    const channels = channelsOf(await render(context));
    const length = Math.max(...channels.map((samples) => samples.findLastIndex(Boolean) + 1));
    if (length === 0) continue;
    const buffer = new AudioBuffer({ length, numberOfChannels: 2, sampleRate: context.sampleRate });
    for (const [index, samples] of channels.entries())
      buffer.getChannelData(index).set(samples.subarray(0, length));
    const start = (births.get(context) ?? 0) / 1000;
    yield { buffer, start, end: start + buffer.duration };
  }
}

/** The last seconds of the contexts' output, without the silence at its end. Contexts that stayed silent are left out. */
export async function renderTracks(): Promise<Track[]> {
  const tracks: Track[] = [];
  const early = contexts.filter((context) => (births.get(context) ?? 0) < 1000 * keptSeconds);
  for (const context of keptSeconds > HEARD_SECONDS
    ? early.slice(-MOST_RENDERED)
    : early.slice(0, MOST_RENDERED)) {
    const buffer = await render(context);
    const { sampleRate, length } = buffer;
    const first = Math.max(0, length - HEARD_SECONDS * sampleRate);
    const channels = channelsOf(buffer)
      .map((samples) => quantise(samples.subarray(first)))
      .map((samples) => toBase64(samples.subarray(0, samples.findLastIndex((sample) => sample !== 0) + 1)));
    if (channels.some(Boolean)) tracks.push({ sampleRate, start: first / sampleRate, channels });
  }
  return tracks;
}
