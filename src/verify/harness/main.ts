// Runs in the page before anything of its own, and takes over time, chance and the user's part.
import {
  type Cue,
  HARNESS_KEY,
  type Harness,
  NO_WEBGPU,
  type Setup,
  START_BUTTON,
  type Start,
} from "../../replay/protocol.ts";
import { alarms, webgpuAlarms } from "./alarms.ts";
import { hideCaret, holdAnimations, holdSvgAnimations, installAnimations } from "./animations.ts";
import { traceAudio } from "./audio-calls.ts";
import { traceCanvases } from "./canvas-calls.ts";
import { installChance } from "./chance.ts";
import { clock, hasLoneTurn, installClock, runLoneTurn } from "./clock.ts";
import { fillStorage, installEffects, storedValues } from "./effects.ts";
import { installGamepad } from "./gamepad.ts";
import { gauges } from "./gauges.ts";
import { orderImages } from "./image-order.ts";
import { muteRealInput, setCues } from "./input.ts";
import { installConsole, journal, notices } from "./journal.ts";
import { installMedia, watchMedia } from "./media.ts";
import { mixDown } from "./mixdown.ts";
import { readOffers, watchListeners } from "./offers.ts";
import { tracePage, watchPageChanges } from "./page-changes.ts";
import { readFacts, watchPage } from "./page-facts.ts";
import { keepListeners } from "./patch.ts";
import { installTracking, settle, trackImage } from "./pending.ts";
import { installPictures, lacking } from "./pictures.ts";
import { endFrame, play, roll } from "./player.ts";
import { realNow, sleep } from "./real-time.ts";
import { orderRequests, pageLoaded } from "./request-order.ts";
import { installWebAudio, keepSound, loosenAfterReads, renderTracks } from "./web-audio.ts";
import { traceWebgl } from "./webgl-calls.ts";
import { expectWebgpu, finishWebgpu, installWebgpu } from "./webgpu.ts";
import { traceWebgpu } from "./webgpu-calls.ts";
import { installWorkers } from "./workers.ts";

/** Real milliseconds of calm that end the start, for work that can't be tracked, such as `import()`. */
const CALM = 25;

const { load: loadFont } = FontFace.prototype;
const openedAt = realNow();
let isTracing = false;
let hasWebgpu = false;

function prepare(setup: Setup): void {
  if (setup.soundSeconds !== undefined) keepSound(setup.soundSeconds, setup.soundFrom);
  if (setup.roundsFreely) loosenAfterReads();
  fillStorage(setup);
  hasWebgpu = Boolean(setup.webgpu);
  if (hasWebgpu) expectWebgpu();
  alarms.isWebgpuElsewhere = Boolean(setup.isWebgpuElsewhere);
  if (!setup.tracing) return;
  isTracing = true;
  traceCanvases();
  traceWebgl(setup.tracing);
  traceWebgpu(setup.tracing);
  traceAudio();
  tracePage();
  watchListeners();
}

/** A browser would fetch each when it is first used, and draw without it until it came. */
function loadFonts(): Promise<unknown> {
  return Promise.allSettled([...document.fonts].map((font) => loadFont.call(font)));
}

/** Lets the page load and unpack with the clock at zero. */
async function begin(startTurns: number, cues: Cue[]): Promise<Start> {
  setCues(cues);
  await pageLoaded();
  for (let turn = 0; ; turn++) {
    do await Promise.all([sleep(CALM), loadFonts()]);
    while (await settle());
    if (turn === startTurns || !hasLoneTurn()) break;
    await runLoneTurn();
  }
  const start = {
    startTime: realNow() - openedAt,
    mayBeUnpacking: hasLoneTurn() && journal.utterances.length === 0,
  };
  holdAnimations();
  await finishWebgpu();
  await endFrame(isTracing);
  if (isTracing) watchPageChanges();
  return start;
}

const harness: Harness = {
  prepare,
  begin,
  play: (stretch) => play(stretch, isTracing),
  look(inFull) {
    holdSvgAnimations();
    hideCaret();
    return { frame: clock.frame, seconds: clock.now / 1000, facts: readFacts(inFull) };
  },
  offers: readOffers,
  async finish() {
    const ending = {
      gauges,
      webgpu: hasWebgpu,
      lacks: lacking(),
      storage: storedValues(),
      tracks: await renderTracks(),
    };
    // Rejections are reported a little late.
    await sleep(CALM);
    return ending;
  },
  roll,
  mixDown,
  notices: () => [...notices, ...(lacking() === "WebGPU" ? [NO_WEBGPU] : [])],
};

if (window === window.top) {
  keepListeners();
  installWorkers();
  installTracking();
  orderImages();
  orderRequests();
  installClock();
  installChance();
  installConsole();
  installEffects();
  installGamepad();
  installPictures();
  installWebgpu(webgpuAlarms);
  installWebAudio();
  installMedia();
  muteRealInput();
  installAnimations();
  watchPage((element) => {
    if (element instanceof HTMLImageElement) trackImage(element);
    if (element instanceof HTMLMediaElement) watchMedia(element);
    // The click does not bubble, since only one of a source and its result may have had to wait for it.
    if (element.matches(START_BUTTON)) element.dispatchEvent(new MouseEvent("click"));
  });
  const { stringify } = JSON;
  Object.defineProperty(window, HARNESS_KEY, {
    value: async (name: keyof Harness, args: unknown[]) =>
      stringify((await Reflect.apply(harness[name], harness, args)) ?? null),
  });
}
