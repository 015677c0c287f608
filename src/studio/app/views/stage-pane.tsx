import { useSignal } from "@preact/signals";
import { Pause, Play, RotateCcw, StepForward, Volume2, VolumeX } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { FRAMES_PER_SECOND } from "../../../replay/protocol.ts";
import { MOD } from "../shortcuts.ts";
import type { View } from "../studio.ts";
import { IconButton, Tabs, useSize, type WithStudio } from "./parts.tsx";

const VIEWS: Record<View, string> = { source: "Source", packed: "Packed", both: "Both" };
const WINDOWS = ["1920 × 1080", "1280 × 720", "800 × 600", "512 × 512", "390 × 844"];
/** The scrubber grows by this many frames when the time reaches its end. */
const STRETCH = 30 * FRAMES_PER_SECOND;
const RESIZE_MILLISECONDS = 150;
const GAP = 2;

export function StagePane({ studio }: WithStudio): JSX.Element {
  const { player } = studio;
  const view = studio.view.value;
  const chosen = useSignal("");
  const [stage, source, packed] = [
    useRef<HTMLDivElement>(null),
    useRef<HTMLDivElement>(null),
    useRef<HTMLDivElement>(null),
  ];
  const room = useSize(stage).value;
  const cell = { width: view === "both" ? (room.width - GAP) >> 1 : room.width, height: room.height };
  const isDweet = studio.workspace.value?.target?.name === "dwitter";
  const [width, height] = chosen.value ? chosen.value.split("×").map(Number) : fitted(cell, isDweet);
  const scale = Math.min(1, cell.width / width, cell.height / height) || 1;

  // A demo reads its window's size as it starts.
  useLayoutEffect(() => {
    if (!width || !height || !source.current || !packed.current) return undefined;
    const delay = player.cells ? RESIZE_MILLISECONDS : 0;
    player.cells = { source: source.current, packed: packed.current };
    const timer = setTimeout(() => player.reload(), delay);
    return () => clearTimeout(timer);
  }, [width, height]);

  const packedSize = player.shown.value?.packed?.size;
  const labels = studio.build.value?.fitEdits.length ? ["Before", "After"] : ["Source", "Packed"];
  const fault = studio.fault.value;
  const stopped = fault?.isEndless
    ? "Stopped"
    : studio.problem.value &&
      (player.shown.value ? "The last version that built" : "The source does not build");
  return (
    <section class="pane demo" aria-label="Demo">
      <div class="bar">
        <Tabs
          label="What runs"
          class="segments"
          names={Object.keys(VIEWS) as View[]}
          chosen={view}
          show={(name) => VIEWS[name]}
          onChoose={(name) => {
            studio.view.value = name;
          }}
        />
        <Rate studio={studio} />
        <select
          aria-label="Window size"
          value={chosen}
          onChange={({ currentTarget }) => {
            chosen.value = currentTarget.value;
          }}
        >
          <option value="">Fit the pane</option>
          {WINDOWS.map((size) => (
            <option key={size}>{size}</option>
          ))}
        </select>
      </div>
      <div
        class="stage"
        data-view={view}
        ref={stage}
        style={{ "--width": `${width}px`, "--height": `${height}px`, "--scale": scale }}
      >
        <div
          class="cell source"
          ref={source}
          inert={view === "packed"}
          data-label={view === "both" ? labels[0] : undefined}
        />
        <div class="cell packed" ref={packed} data-label={packedSize && `${labels[1]} · ${packedSize}`} />
        {stopped && <p class="veil">{stopped}</p>}
      </div>
      <Transport studio={studio} />
    </section>
  );
}

/** A dweet's canvas keeps its shape, so a wider window would cut off its foot. */
function fitted({ width, height }: { width: number; height: number }, isDweet: boolean): number[] {
  const part = Math.floor(Math.min(width / 16, height / 9));
  return isDweet ? [16 * part, 9 * part] : [width, height];
}

function Rate({ studio }: WithStudio): JSX.Element {
  const rate = studio.player.rate.value;
  const sides = studio.view.value === "both" ? (["source", "packed"] as const) : [studio.view.value];
  const busy = sides.map((side) => rate?.busy[side]?.toFixed(1) ?? "–").join(" / ");
  return (
    <span class="rate" title="Frames a second, and the time that the demo takes for one">
      {rate && `${Math.round(rate.frames)} fps · ${busy} ms`}
    </span>
  );
}

function Transport({ studio: { player } }: WithStudio): JSX.Element {
  const [frame, isPlaying, isMuted] = [player.frame.value, player.isPlaying.value, player.isMuted.value];
  const end = useSignal(STRETCH);
  useEffect(() => {
    if (frame > end.peek() || frame === 1) end.value = STRETCH * Math.ceil(frame / STRETCH);
  }, [frame]);
  const wasPlaying = useRef(false);
  const seconds = `${(frame / FRAMES_PER_SECOND).toFixed(2)} s`;
  const isRough = player.isRough.value;
  function hold(): void {
    wasPlaying.current = player.isPlaying.peek();
    player.setPlaying(false);
  }
  return (
    <div class="bar transport">
      <IconButton
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? "Pause" : "Play"}
        keys={`${MOD}+P`}
        onClick={() => player.setPlaying(!isPlaying)}
      />
      <IconButton icon={StepForward} label="Step" keys={`${MOD}+.`} onClick={() => player.step()} />
      <IconButton icon={RotateCcw} label="Restart" keys={`${MOD}+Enter`} onClick={() => player.restart()} />
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={seconds}
        min={1}
        max={Math.max(end.value, frame)}
        value={frame}
        onInput={({ currentTarget }) => player.scrub(currentTarget.valueAsNumber)}
        onPointerDown={hold}
        onPointerUp={() => player.setPlaying(wasPlaying.current)}
      />
      <time title={`Frame ${frame}${isRough ? ". Some frames were left out on the way here." : ""}`}>
        {isRough ? `≈ ${seconds}` : seconds}
      </time>
      <IconButton
        icon={isMuted ? VolumeX : Volume2}
        label={isMuted ? "Unmute" : "Mute"}
        onClick={() => player.setMuted(!isMuted)}
      />
    </div>
  );
}
