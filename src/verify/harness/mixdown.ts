// All that a page played, from Web Audio and from audio elements, as one stereo sound.
import type { Mixdown } from "../../replay/protocol.ts";
import { toBase64 } from "./encoding.ts";
import { notices } from "./journal.ts";
import { passagesHeard } from "./media.ts";
import { renderContexts } from "./web-audio.ts";

/** The one rate of Opus, for WebM. */
const SAMPLE_RATE = 48_000;

/** Null for silence. */
export async function mixDown(from: number, to: number): Promise<Mixdown | null> {
  const mixer = new OfflineAudioContext(2, Math.ceil((to - from) * SAMPLE_RATE), SAMPLE_RATE);

  function place(
    options: AudioBufferSourceOptions,
    start: number,
    end: number,
    position = 0,
    volume = 1,
  ): void {
    const { buffer, loop, playbackRate = 1 } = options;
    if (!buffer || end <= from) return;
    const offset = position + Math.max(0, from - start) * playbackRate;
    const source = new AudioBufferSourceNode(mixer, options);
    source.connect(new GainNode(mixer, { gain: volume })).connect(mixer.destination);
    source.start(Math.max(0, start - from), loop ? offset % buffer.duration : offset);
    source.stop(end - from);
  }

  for await (const { buffer, start, end } of renderContexts()) place({ buffer }, start, Math.min(end, to));

  const decoded = new Map<string, AudioBuffer | null>();
  for (const { address, start, end, position, volume, playbackRate, loop } of passagesHeard()) {
    if (!decoded.has(address)) decoded.set(address, await decode(mixer, address));
    place({ buffer: decoded.get(address), loop, playbackRate }, start, end, position, volume);
  }

  const samples = interleave(await mixer.startRendering());
  return samples.some(Boolean) ? { sampleRate: SAMPLE_RATE, samples: toBase64(samples) } : null;
}

async function decode(mixer: BaseAudioContext, address: string): Promise<AudioBuffer | null> {
  try {
    return await mixer.decodeAudioData(await (await window.fetch(address)).arrayBuffer());
  } catch {
    notices.add(
      `The file of an audio element can't be read or decoded, so it is left out: ${address.slice(0, 40)}`,
    );
    return null;
  }
}

function interleave(buffer: AudioBuffer): Int16Array {
  const result = new Int16Array(buffer.length * 2);
  let clipped = 0;
  for (const channel of [0, 1]) {
    const samples = buffer.getChannelData(channel);
    for (let index = 0; index < samples.length; index++) {
      if (Math.abs(samples[index]) > 1) clipped++;
      result[index * 2 + channel] = Math.round(Math.max(-1, Math.min(1, samples[index])) * 0x7fff);
    }
  }
  const percent = (100 * clipped) / result.length;
  if (percent >= 0.1)
    notices.add(`The sound clips: ${percent.toFixed(1)}% of its samples are above full volume.`);
  return result;
}
