// Puts CSS animations and transitions, and SVG's, on the virtual clock. Their events would come with the browser's own
// frames, so the harness sends them.
import { clock, runTask } from "./clock.ts";
import { addEventListener, getComputedStyle, listen, wrapMethod } from "./patch.ts";
import { untraced } from "./trace.ts";

interface Held {
  /** The virtual time of the last frame, and how far it had got then. */
  seen: number;
  time: number;
  turn: number;
}

const EVENTS =
  "transitionrun transitionstart transitionend transitioncancel animationstart animationiteration animationend animationcancel";

const DEEPEST_PAGE = 32;

const held = new WeakMap<Animation, Held>();
const mute = (event: Event): unknown => event.isTrusted && event.stopImmediatePropagation();

/** The events that are to be sent in this frame. */
const due: (() => void)[] = [];

/** Stops those that are new. It also settles the styles, which the browser would do after one task and not after another. */
function adoptAnimations(): Animation[] {
  const animations = document.getAnimations();
  for (const animation of animations) if (!held.has(animation)) adopt(animation);
  return animations;
}

function adopt(animation: Animation): Animation {
  // Whether the page was styled before its script ran, and so has a transition at all, is a matter of luck.
  const isOver = clock.frame === 0 && animation instanceof CSSTransition;
  held.set(animation, {
    seen: clock.now,
    time: isOver ? Number(animation.effect?.getComputedTiming().endTime) : 0,
    turn: 0,
  });
  addEventListener.call(animation, "finish", mute, true);
  animation.pause();
  animation.currentTime = 0;
  due.push(() => send(animation, "start"));
  return animation;
}

/** Moves each on to the clock's time. */
export function holdAnimations(): void {
  moveAnimations();
  // An inherited style that ends its transition starts one in each child.
  const hasNew = (): boolean => document.getAnimations().some((animation) => !held.has(animation));
  for (let depth = 0; clock.frame === 0 && depth < DEEPEST_PAGE && hasNew(); depth++) moveAnimations();
}

function moveAnimations(): void {
  for (const animation of adoptAnimations()) {
    const own = held.get(animation) as Held;
    const { endTime = 0, duration = 0, delay = 0 } = animation.effect?.getComputedTiming() ?? {};
    if (own.time > Number(endTime)) continue;
    own.time += isPausedByStyle(animation) ? 0 : (clock.now - own.seen) * Math.abs(animation.playbackRate);
    own.seen = clock.now;
    const turn = Math.max(0, Math.floor((own.time - delay) / Number(duration)));
    if (own.time >= Number(endTime)) {
      own.time = Number.POSITIVE_INFINITY;
      due.push(() => send(animation, "end"));
      if (animation.playbackRate !== 0) animation.finish();
      continue;
    }
    if (turn > own.turn) due.push(() => send(animation, "iteration"));
    own.turn = turn;
    animation.currentTime = animation.playbackRate < 0 ? Math.min(Number(endTime), 1e9) - own.time : own.time;
  }
}

export async function playAnimations(): Promise<void> {
  holdAnimations();
  if (due.length === 0) return;
  await runTask(() => {
    for (const sendEvent of due.splice(0)) sendEvent();
  });
}

/** Only when the page is looked at, since SVG's own animations send no event that games wait for. */
export function holdSvgAnimations(): void {
  for (const svg of document.querySelectorAll("svg")) {
    svg.pauseAnimations?.();
    svg.setCurrentTime?.(clock.now / 1000);
  }
}

/** It blinks by the real clock. */
export function hideCaret(): void {
  const field = document.activeElement;
  if (field?.matches(":read-write"))
    untraced(() => field.animate({ caretColor: "transparent" }, { fill: "forwards" }));
}

function targetOf({ effect }: Animation): Element | null {
  return effect instanceof KeyframeEffect ? effect.target : null;
}

function isPausedByStyle(animation: Animation): boolean {
  const target = animation instanceof CSSAnimation && targetOf(animation);
  return Boolean(target && getComputedStyle(target).animationPlayState === "paused");
}

function send(animation: Animation, phase: "start" | "iteration" | "end"): void {
  const target = targetOf(animation);
  if (animation instanceof CSSAnimation) {
    const init = { bubbles: true, animationName: animation.animationName };
    target?.dispatchEvent(new AnimationEvent(`animation${phase}`, init));
  } else if (animation instanceof CSSTransition) {
    const init = { bubbles: true, propertyName: animation.transitionProperty };
    target?.dispatchEvent(new TransitionEvent(`transition${phase}`, init));
  }
  if (phase === "end") animation.dispatchEvent(new AnimationPlaybackEvent("finish"));
}

export function installAnimations(): void {
  clock.afterTask = adoptAnimations;
  wrapMethod(Element.prototype, "animate", (_element, args, original) =>
    adopt(original(...args) as Animation),
  );
  for (const type of EVENTS.split(" ")) listen(type, mute);
}
