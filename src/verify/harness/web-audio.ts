// A program's AudioContext is an offline one in disguise. Its time is the virtual clock's, what the program
// does "now" is scheduled for that time, and the samples are rendered once the frames are over.
import { FRAMES_PER_SECOND, FULL_FRAMES, SAMPLE_SCALE, type Track } from "../../replay/protocol.ts";
import { clock, schedule } from "./clock.ts";
import { hashWords, toBase64 } from "./encoding.ts";
import { journal, record } from "./journal.ts";
import { wrapAccessor, wrapMethod } from "./patch.ts";
import { trace } from "./trace.ts";

/** Some programs make a context for every note. */
const MOST_RENDERED = 6;

let keptSeconds = FULL_FRAMES / FRAMES_PER_SECOND;

let comparedFrom = 0;

export function keepSound(seconds: number, from = 0): void {
  keptSeconds = seconds;
  comparedFrom = from;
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

const resume = changingState("resume", "running");

function quietNode(this: BaseAudioContext): AudioNode {
  return this.createGain();
}

/** Of those that an offline context lacks. */
const OWN_MEMBERS: Record<string, unknown> = {
  baseLatency: 0,
  outputLatency: 0,
  resume,
  suspend: changingState("suspend", "suspended"),
  close: changingState("close", "closed"),
  getOutputTimestamp: () => ({ contextTime: contexts.at(-1)?.currentTime, performanceTime: clock.now }),
};

/** With the members of a real one in their order, since a program may name them by a hash or a count. */
function disguise(): void {
  const { prototype } = VirtualAudioContext;
  for (const name of Object.keys(OfflineAudioContext.prototype))
    if (!(name in AudioContext.prototype)) Object.defineProperty(prototype, name, { writable: true });
  for (const name of Object.keys(AudioContext.prototype)) {
    const value = OWN_MEMBERS[name] ?? (name.startsWith("create") ? quietNode : null);
    Object.defineProperty(prototype, name, { value, writable: true, enumerable: true, configurable: true });
  }
  const base = BaseAudioContext.prototype;
  // Firefox has it on the base class.
  if (Object.hasOwn(base, "resume"))
    wrapMethod<BaseAudioContext>(base, "resume", (context, _args, original) =>
      births.has(context) ? resume.call(context) : original(),
    );
  wrapAccessor(base, "currentTime", {
    get: (context, _args, original) =>
      births.has(context) ? (clock.now - (births.get(context) ?? 0)) / 1000 : original(),
  });
  wrapAccessor(base, "state", {
    get: (context, _args, original) =>
      births.has(context) ? (states.get(context) ?? "running") : original(),
  });
  wrapMethod(base, "createScriptProcessor", (context, args, original) =>
    births.has(context) ? Reflect.apply(createScriptProcessor, context, args) : original(...args),
  );
  Reflect.set(window, "AudioContext", VirtualAudioContext);
}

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
  disguise();
  wrapMethod(OfflineAudioContext.prototype, "startRendering", (_context, _args, original) => {
    const work = original() as Promise<AudioBuffer>;
    // The program has the same promise, and is told of a failure by it.
    work.then((buffer) => rendered.add(buffer), Boolean);
    return work;
  });
  for (const source of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
    wrapMethod(source.prototype, "start", (node, [when, ...rest], original) => {
      if (!births.has(node.context)) return original(when, ...rest);
      // The real end comes while the sound is rendered, long after the virtual one.
      node.addEventListener("ended", (event) => event.isTrusted && event.stopImmediatePropagation(), true);
      const time = notBeforeNow(node, when);
      original(time, ...rest);
      if (!(node instanceof AudioBufferSourceNode && node.buffer)) return undefined;
      // The whole buffer counts, though only its first seconds are rendered.
      const utterance = record(journal.sounds, "buffer", [hashSamples(node.buffer)]);
      if (isInexact(node.buffer)) utterance.samples = someSamples(node.buffer);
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

/** A prime, so that it keeps step with no note. */
const SAMPLE_STRIDE = 61;

let isRough = false;

/** From when the program reads what a shader has made, its sound may be that shader's. */
export function loosenAfterReads(): void {
  for (const [owner, name] of [
    [WebGLRenderingContext, "readPixels"],
    [WebGL2RenderingContext, "readPixels"],
    [window.GPUBuffer, "mapAsync"],
  ] as const) {
    wrapMethod<object>(owner?.prototype, name, (_self, args, original) => {
      isRough ||= !trace.isPaused;
      return original(...args);
    });
  }
}

/** What the browser has rendered differs in its last bits from run to run: it sums a node's inputs in no fixed order. */
const rendered = new WeakSet<AudioBuffer>();

function isInexact(buffer: AudioBuffer): boolean {
  return isRough || rendered.has(buffer);
}

function someSamples(buffer: AudioBuffer): string {
  const count = Math.ceil(buffer.length / SAMPLE_STRIDE);
  const channels = channelsOf(buffer);
  const sampleAt = (_: unknown, index: number): number =>
    channels[Math.floor(index / count)][(index % count) * SAMPLE_STRIDE];
  return toBase64(quantise(Float32Array.from({ length: count * channels.length }, sampleAt)));
}

export function hashSamples(buffer: AudioBuffer): string {
  if (isInexact(buffer)) return `${buffer.numberOfChannels} x ${buffer.length} samples`;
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

/** The contexts' output from where it is compared, without the silence at its end. Contexts that stayed silent are left out. */
export async function renderTracks(): Promise<Track[]> {
  const tracks: Track[] = [];
  const birthOf = (context: BaseAudioContext): number => (births.get(context) ?? 0) / 1000;
  const born = contexts.filter((context) => birthOf(context) < keptSeconds);
  // The first, which most programs keep using, and those that were made round that time.
  const next = born.findLastIndex((context) => birthOf(context) < comparedFrom);
  for (const context of new Set([
    ...born.slice(0, 1),
    ...born.slice(Math.max(0, next)).slice(0, MOST_RENDERED),
  ])) {
    const buffer = await render(context);
    const { sampleRate } = buffer;
    const first = Math.max(0, Math.floor((comparedFrom - birthOf(context)) * sampleRate));
    const channels = channelsOf(buffer)
      .map((samples) => quantise(samples.subarray(first)))
      .map((samples) => toBase64(samples.subarray(0, samples.findLastIndex((sample) => sample !== 0) + 1)));
    if (channels.some(Boolean))
      tracks.push({ sampleRate, start: birthOf(context) + first / sampleRate, channels, isRough });
  }
  return tracks;
}
