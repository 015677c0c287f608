// Audio elements load for real but play on the virtual clock. What is recorded is the file that they play.
import { clock, schedule } from "./clock.ts";
import { hashWords } from "./encoding.ts";
import { journal, record } from "./journal.ts";
import { wrapAccessor, wrapMethod } from "./patch.ts";
import { trackUntil } from "./pending.ts";

interface Playback {
  /** Seconds into the file at `since`. */
  position: number;
  /** The virtual time at which it last began to play. Undefined while paused. */
  since?: number;
}

const realPause = HTMLMediaElement.prototype.pause;
const playbacks = new WeakMap<HTMLMediaElement, Playback>();
const watched = new WeakSet<HTMLMediaElement>();

function positionOf(media: HTMLMediaElement): number {
  const { position = 0, since = clock.now } = playbacks.get(media) ?? {};
  const seconds = position + ((clock.now - since) / 1000) * media.playbackRate;
  if (!(seconds > media.duration)) return seconds;
  return media.loop ? seconds % media.duration : media.duration;
}

function isPlaying(media: HTMLMediaElement): boolean {
  return playbacks.get(media)?.since !== undefined;
}

function seek(media: HTMLMediaElement, position: number, playing: boolean): void {
  const playback = { position, since: playing ? clock.now : undefined };
  playbacks.set(media, playback);
  const endOnTime = () =>
    schedule(((media.duration - position) / media.playbackRate) * 1000, () => {
      if (playbacks.get(media) !== playback || media.loop) return;
      seek(media, media.duration, false);
      media.dispatchEvent(new Event("ended"));
    });
  // A frame later the file has loaded, and its length is known.
  if (playing) schedule(0, endOnTime);
}

function play(media: HTMLMediaElement): void {
  if (isPlaying(media)) return;
  seek(media, positionOf(media) >= media.duration ? 0 : positionOf(media), true);
  const sound = record(journal.sounds, "play", []);
  // Settings count as they stand after the task, in whatever order the program made them.
  schedule(0, () => {
    const address = media.currentSrc || media.src;
    const settings = `loop ${media.loop}, volume ${media.muted ? 0 : media.volume}, rate ${media.playbackRate}`;
    nameFile(address).then((name) => {
      sound.text = `${name}, ${settings}`;
    });
    for (const type of ["play", "playing"]) media.dispatchEvent(new Event(type));
  });
}

/** A file that the program made is known by its bytes, and one beside the page by its name. */
async function nameFile(address: string): Promise<string> {
  if (!/^(data|blob):/.test(address)) return address.slice(address.lastIndexOf("/") + 1);
  try {
    return hashWords(new Uint8Array(await (await window.fetch(address)).arrayBuffer()));
  } catch {
    return "an unreadable file";
  }
}

/** Holds the clock while the element loads, and takes its autoplay over. */
export function watchMedia(media: HTMLMediaElement): void {
  const hasSource = media.src !== "" || media.querySelector("source") !== null;
  if (hasSource && !media.error && media.readyState < media.HAVE_ENOUGH_DATA && media.preload !== "none") {
    media.preload = "auto";
    trackUntil(media, "canplaythrough", "error");
  }
  if (watched.has(media)) return;
  watched.add(media);
  media.addEventListener("canplay", () => media.autoplay && play(media));
  for (const type of ["play", "playing", "pause", "timeupdate"]) {
    media.addEventListener(type, (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      realPause.call(media);
    });
  }
}

export function installMedia(): void {
  const { prototype } = HTMLMediaElement;
  wrapMethod(prototype, "play", async (media) => play(media));
  wrapMethod(prototype, "pause", (media) => {
    if (isPlaying(media)) record(journal.sounds, "pause", []);
    seek(media, positionOf(media), false);
  });
  wrapAccessor(prototype, "currentTime", {
    get: positionOf,
    set(media, [seconds]) {
      record(journal.sounds, "seek", [Number(seconds)]);
      seek(media, Number(seconds), isPlaying(media));
    },
  });
  wrapAccessor(prototype, "paused", { get: (media) => !isPlaying(media) });
  wrapAccessor(prototype, "ended", { get: (media) => !media.loop && positionOf(media) >= media.duration });
  wrapAccessor(prototype, "src", {
    set(media, args, original) {
      original(...args);
      playbacks.delete(media);
      watchMedia(media);
    },
  });
  window.Audio = new Proxy(Audio, {
    construct(target, args, subclass) {
      const media = Reflect.construct(target, args, subclass);
      watchMedia(media);
      return media;
    },
  });
  wrapMethod(window.SpeechSynthesis?.prototype ?? {}, "speak", (_self, [utterance]) => {
    const { text, pitch, rate, lang } = utterance as SpeechSynthesisUtterance;
    record(journal.sounds, "speak", [text, pitch, rate, lang]);
  });
}
