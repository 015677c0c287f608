// Audio elements load for real but play on the virtual clock. What is recorded is the file that they play.
import { clock, schedule } from "./clock.ts";
import { hashFile } from "./files.ts";
import { journal, record } from "./journal.ts";
import { wrapAccessor, wrapConstructor, wrapMethod } from "./patch.ts";
import { track, trackUntil } from "./pending.ts";

interface Playback {
  /** Seconds into the file at `since`. */
  position: number;
  /** The virtual time at which it last began to play. Undefined while paused. */
  since?: number;
}

/** Virtual seconds in which an element played one file, with the same settings. */
export interface Passage {
  address: string;
  start: number;
  end: number;
  /** Seconds into the file at `start`. */
  position: number;
  volume: number;
  playbackRate: number;
  loop: boolean;
}

/** Milliseconds in which a letter is spoken. */
const LETTER_TIME = 60;

const passages = new Map<Playback, Passage[]>();
const playing = new Set<HTMLMediaElement>();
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

/** Notes what the element has played since it was last heard, with the settings that it has now. */
function hear(media: HTMLMediaElement): void {
  const playback = playbacks.get(media);
  if (playback?.since === undefined) return;
  const { playbackRate, loop } = media;
  const volume = media.muted ? 0 : media.volume;
  const end = clock.now / 1000;
  const heard = passages.get(playback) ?? [];
  passages.set(playback, heard);
  const last = heard.at(-1);
  if (last?.volume === volume && last.playbackRate === playbackRate && last.loop === loop) {
    last.end = end;
    return;
  }
  const start = last?.end ?? playback.since / 1000;
  const position = last ? last.position + (last.end - last.start) * last.playbackRate : playback.position;
  heard.push({ address: media.src || media.currentSrc, start, end, position, volume, playbackRate, loop });
}

export function hearMedia(): void {
  for (const media of playing) hear(media);
}

export function passagesHeard(): Passage[] {
  return [...passages.values()].flat();
}

function seek(media: HTMLMediaElement, position: number, plays: boolean): void {
  hear(media);
  const playback = { position, since: plays ? clock.now : undefined };
  playbacks.set(media, playback);
  if (plays) playing.add(media);
  else playing.delete(media);
  const endOnTime = () =>
    schedule(((media.duration - position) / media.playbackRate) * 1000, () => {
      if (playbacks.get(media) !== playback || media.loop) return;
      seek(media, media.duration, false);
      media.dispatchEvent(new Event("ended"));
    });
  // A frame later the file has loaded, and its length is known.
  if (plays) schedule(0, endOnTime);
}

function play(media: HTMLMediaElement): void {
  if (isPlaying(media)) return;
  seek(media, positionOf(media) >= media.duration ? 0 : positionOf(media), true);
  // Settings count as they stand after the task, in whatever order the program made them.
  schedule(0, () => {
    const sound = record(journal.sounds, "play", []);
    const settings = `loop ${media.loop}, volume ${media.muted ? 0 : media.volume}, rate ${media.playbackRate}`;
    track(hashFile(media.src || media.currentSrc)).then((hash) => {
      sound.text = `${hash}, ${settings}`;
    });
    for (const type of ["play", "playing"]) media.dispatchEvent(new Event(type));
  });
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
  for (const setting of ["volume", "muted", "playbackRate", "loop"]) {
    wrapAccessor(prototype, setting, {
      set(media, args, original) {
        original(...args);
        // Those of the task that starts it are recorded with the start.
        if ((playbacks.get(media)?.since ?? clock.now) < clock.now)
          record(journal.sounds, setting, [Reflect.get(media, setting)]);
      },
    });
  }
  wrapAccessor(prototype, "paused", { get: (media) => !isPlaying(media) });
  wrapAccessor(prototype, "ended", { get: (media) => !media.loop && positionOf(media) >= media.duration });
  wrapAccessor(prototype, "src", {
    set(media, args, original) {
      hear(media);
      original(...args);
      playbacks.delete(media);
      watchMedia(media);
    },
  });
  wrapConstructor<HTMLAudioElement>("Audio", (args, original) => {
    const media = original(...args);
    watchMedia(media);
    return media;
  });
  const speech = window.SpeechSynthesis?.prototype;
  wrapMethod(speech, "speak", (_self, [given]) => {
    const utterance = given as SpeechSynthesisUtterance;
    const { text, pitch, rate, lang, volume } = utterance;
    record(journal.sounds, "speak", [text, pitch, rate, lang, volume]);
    schedule(0, () => utterance.dispatchEvent(new Event("start")));
    schedule(text.length * LETTER_TIME, () => utterance.dispatchEvent(new Event("end")));
  });
  wrapMethod(speech, "cancel", () => void record(journal.sounds, "cancel speech", []));
}
