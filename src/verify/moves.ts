// The things that the explorer can try. Each writes a short stretch of cues.

import { ALL_KEYS, keyNamed } from "../replay/keys.ts";
import { type Key, type Offers, type Signal, type Spot, VIEWPORT } from "../replay/protocol.ts";
import { CENTRE, type Point, type Timeline } from "../replay/timeline.ts";
import type { Random } from "../search/random.ts";

/** What a move may choose from. */
export interface Scene {
  random: Random;
  events: Set<string>;
  spots: Spot[];
  scrolls: Offers["scrolls"];
  /** The keys that the program seems to name. */
  named: Key[];
  /** Picks the option that has been tried least, or has paid best. */
  choose<Option>(
    options: Option[],
    nameOf: (option: Option) => string,
    worth: (option: Option) => number,
  ): Option;
}

export interface Move {
  name: string;
  /** How often it is tried before anything is known, against the others. 0 where nothing would hear it. */
  weight(scene: Scene): number;
  write(timeline: Timeline, scene: Scene): void;
}

const keysOf = (names: string): Key[] =>
  names
    .split(" ")
    .map(keyNamed)
    .filter((key) => key !== undefined);

const [LEFT, UP, RIGHT, DOWN] = ["ArrowLeft a", "ArrowUp w", "ArrowRight d", "ArrowDown s"].map(keysOf);
const STEERING = [LEFT, UP, RIGHT, DOWN].flat();
const CONFIRMING = keysOf("Space Enter");
/** By custom these pause, restart or mute, which ends the play that the other keys are for. */
const INTERRUPTING = keysOf("Escape p r m Backspace Tab");

const KEY_EVENTS = ["keydown", "keyup", "keypress"];
const PRESS_EVENTS = ["click", "mousedown", "mouseup", "pointerdown", "pointerup"];
const MOVE_EVENTS = ["mousemove", "pointermove", "mouseover", "mouseenter"];
const TOUCH_EVENTS = ["touchstart", "touchend", "touchmove"];

const SPOT_WORTH: Record<Spot["kind"], number> = { control: 8, field: 4, text: 3, shape: 1 };

const hears = ({ events }: Scene, types: string[]): number => Number(types.some((type) => events.has(type)));

const between = (random: Random, least: number, most: number): number =>
  least + random.below(most - least + 1);

function anywhere({ random }: Scene): Point {
  // Half of them nearer the centre, where most happens.
  const along = (size: number): number =>
    Math.floor(size * (random.chance(0.5) ? random.fraction() : (random.fraction() + random.fraction()) / 2));
  return [along(VIEWPORT.width), along(VIEWPORT.height)];
}

/** A label first, so that a hundred tiles of one kind don't crowd out the one button. */
function chooseSpot(scene: Scene): Spot {
  const nameOf = ({ label }: Spot): string =>
    `spot ${label.replace(/\d+(?=\D*$)/, (digits) => (label.length > 3 ? "" : digits))}`;
  const kinds = [...new Map(scene.spots.map((spot) => [nameOf(spot), spot])).values()];
  const name = nameOf(scene.choose(kinds, nameOf, ({ kind }) => SPOT_WORTH[kind]));
  return scene.random.pick(scene.spots.filter((spot) => nameOf(spot) === name));
}

function somewhere(scene: Scene): Point {
  if (scene.spots.length === 0 || scene.random.chance(0.4)) return anywhere(scene);
  const { x, y } = scene.random.pick(scene.spots);
  return [x, y];
}

/** Many games look at the pointer once a frame, so each part of a click has a frame of its own. */
function click(timeline: Timeline, scene: Scene, place: Point, isRight = false): void {
  if (!hears(scene, PRESS_EVENTS) && hears(scene, TOUCH_EVENTS)) {
    timeline.drag(place, place, 2, true);
    return;
  }
  timeline.moveTo(place);
  timeline.wait(2);
  timeline.add({ action: "down", isRight });
  timeline.wait(2);
  timeline.add({ action: "up", isRight });
  timeline.wait(2);
}

/** Steers one way for a while, and acts and aims on the way. */
function play(timeline: Timeline, scene: Scene): void {
  const { random, named } = scene;
  const across = scene.choose(
    [RIGHT, LEFT, []],
    ([key]) => `across ${key}`,
    (keys) => (keys === RIGHT ? 2 : 1),
  );
  const along = scene.choose(
    [UP, DOWN, []],
    ([key]) => `along ${key}`,
    (keys) => (keys === DOWN ? 0.7 : 1),
  );
  const actions = [
    CONFIRMING[0],
    ...named.filter((key) => !STEERING.includes(key) && !INTERRUPTING.includes(key)),
  ];
  const action = scene.choose(
    actions,
    ([, code]) => `action ${code}`,
    (key) => (key === CONFIRMING[0] ? actions.length / 2 : 1),
  );
  const fires =
    hears(scene, PRESS_EVENTS) &&
    scene.choose(
      [true, false],
      (choice) => `fires ${choice}`,
      () => 1,
    );
  const tapsAlong = random.chance(0.5);
  const beat = between(random, 6, 24);
  const held = [...across, ...(tapsAlong ? [] : along)];
  timeline.keys("keydown", held);
  for (let left = between(random, 30, 110); left > 0; left -= beat + 2) {
    if (hears(scene, MOVE_EVENTS) || fires) timeline.moveTo(somewhere(scene));
    if (fires) timeline.add({ action: "down" });
    timeline.hold([...(random.chance(0.8) ? [action] : []), ...(tapsAlong ? along : [])], beat);
    if (fires) timeline.add({ action: "up" });
  }
  timeline.keys("keyup", held);
}

function signalsHeard({ events }: Scene): (Signal | "right click")[] {
  const all: [string, Signal | "right click"][] = [
    ["wheel", "wheelup"],
    ["wheel", "wheeldown"],
    ["dblclick", "dblclick"],
    ["resize", "resize"],
    ["blur", "blur"],
    ["contextmenu", "right click"],
  ];
  return all.flatMap(([type, signal]) => (events.has(type) ? signal : []));
}

export const MOVES: Move[] = [
  {
    name: "wait",
    weight: () => 0.5,
    write: (timeline, { random }) => timeline.wait(between(random, 60, 180)),
  },
  { name: "play", weight: (scene) => 4 * hears(scene, KEY_EVENTS), write: play },
  {
    name: "key",
    weight: (scene) => 3 * hears(scene, KEY_EVENTS),
    write(timeline, scene) {
      const worth = (key: Key): number =>
        CONFIRMING.includes(key) ? 3 : scene.named.includes(key) ? 1 : 0.03;
      timeline.hold([scene.choose(ALL_KEYS, ([, code]) => `key ${code}`, worth)], 4);
      timeline.wait(6);
    },
  },
  {
    name: "menu keys",
    weight: (scene) => 1.5 * hears(scene, KEY_EVENTS),
    write(timeline, { random }) {
      for (let count = between(random, 3, 8); count > 0; count--) {
        timeline.hold(
          random.chance(0.35) ? [random.pick(CONFIRMING)] : random.pick([LEFT, UP, RIGHT, DOWN]),
          3,
        );
        timeline.wait(random.below(8));
      }
    },
  },
  {
    name: "typing",
    weight: (scene) => 0.3 * hears(scene, KEY_EVENTS),
    write(timeline, { random, spots }) {
      const words = spots.flatMap(({ kind, label }) => (kind === "text" && label.match(/\w+/g)) || []);
      const keys =
        words.length > 0 && random.chance(0.6)
          ? keysOf([...random.pick(words)].join(" "))
          : random.shuffled(ALL_KEYS).slice(0, 12);
      for (const key of [...keys, CONFIRMING[1]]) timeline.hold([key], 1);
    },
  },
  {
    name: "spot",
    weight: (scene) => (scene.spots.length > 0 ? 5 * hears(scene, [...PRESS_EVENTS, ...TOUCH_EVENTS]) : 0),
    write(timeline, scene) {
      const { x, y, kind } = chooseSpot(scene);
      click(timeline, scene, [x, y]);
      if (kind === "field") {
        timeline.add({ action: "fill", text: scene.random.pick(["7", "a", "13", "help", "go north"]) });
        timeline.hold([CONFIRMING[1]], 1);
      }
      timeline.wait(8);
    },
  },
  {
    name: "scroll",
    weight: ({ scrolls }) => Math.min(2, scrolls.length),
    write(timeline, { random, scrolls }) {
      timeline.add({ action: "scroll", ...random.pick(scrolls) });
      timeline.wait(2);
    },
  },
  {
    name: "clicks",
    weight: (scene) => 2 * hears(scene, [...PRESS_EVENTS, ...TOUCH_EVENTS]),
    write(timeline, scene) {
      const again = scene.random.chance(0.2) ? somewhere(scene) : undefined;
      for (let count = between(scene.random, 4, 10); count > 0; count--)
        click(timeline, scene, again ?? somewhere(scene));
    },
  },
  {
    name: "drag",
    weight: (scene) => hears(scene, PRESS_EVENTS.slice(1)) + 0.3 * hears(scene, MOVE_EVENTS),
    write(timeline, scene) {
      const from = somewhere(scene);
      timeline.moveTo(from);
      timeline.wait(1);
      timeline.drag(from, somewhere(scene), between(scene.random, 4, 40));
      timeline.wait(10);
    },
  },
  {
    name: "touch",
    weight: (scene) => 0.5 * hears(scene, TOUCH_EVENTS),
    write(timeline, scene) {
      for (let count = 3; count > 0; count--) {
        const from = somewhere(scene);
        timeline.drag(
          from,
          scene.random.chance(0.5) ? from : anywhere(scene),
          between(scene.random, 2, 12),
          true,
        );
      }
    },
  },
  {
    name: "signal",
    weight: (scene) => 0.2 * signalsHeard(scene).length,
    write(timeline, scene) {
      const signal = scene.choose(
        signalsHeard(scene),
        (name) => `signal ${name}`,
        () => 1,
      );
      if (signal === "right click") return click(timeline, scene, somewhere(scene), true);
      timeline.moveTo(scene.random.chance(0.5) ? CENTRE : somewhere(scene));
      timeline.add({ action: "signal", signal });
      timeline.wait(4);
      if (signal === "blur") timeline.add({ action: "signal", signal: "focus" });
    },
  },
  {
    name: "gamepad",
    weight: (scene) => 0.3 * hears(scene, ["gamepad"]),
    write(timeline, { random }) {
      const axes = [0, 1, 2, 3].map(() => random.below(3) - 1);
      timeline.add({ action: "gamepad", axes, buttons: [random.below(4), 12 + random.below(4)] });
      timeline.wait(20);
      timeline.add({ action: "gamepad", axes: [0, 0, 0, 0], buttons: [] });
    },
  },
];
