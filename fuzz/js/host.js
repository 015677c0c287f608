// A small browser for generated programs, run inside each fresh context. The last value is its controls.
// biome-ignore lint/suspicious/noRedundantUseStrict: this is run as a script.
"use strict";

(runScript, makeDom) => {
  const FRAMES = 4;
  const MAX_LINES = 3000;
  const lines = [];
  let broken = "";

  const show = (value, depth = 0) => {
    // Programs may not rely on the dead zone.
    if (value instanceof ReferenceError) broken ||= "a ReferenceError was caught";
    if (value instanceof Error) return value.name;
    if (typeof value === "function") return "function";
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
    if (depth > 2 || "callee" in value) return "object";
    const members = Object.entries(Object.getOwnPropertyDescriptors(value));
    return `{${members.map(([key, member]) => `${key}:${show(member.value, depth + 1)}`)}}`;
  };
  const record = (...values) => {
    if (lines.length < MAX_LINES) lines.push(values.map((value) => show(value)).join(" "));
  };
  Function.prototype.toString = () => {
    broken ||= "a function's text was read";
    return "function";
  };

  let seed = 1;
  Math.random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };

  const coerced = (object, key, value, coerce, logged) =>
    Object.defineProperty(object, key, {
      configurable: true,
      get: () => value,
      set(given) {
        value = coerce(given);
        if (logged) record(key, value);
      },
    });

  const { eventTarget, input, globals } = makeDom(coerced);

  class CanvasRenderingContext2D {}
  const { prototype } = CanvasRenderingContext2D;
  const context = new CanvasRenderingContext2D();
  const METHODS = { fillRect: 4, clearRect: 4, rect: 4, beginPath: 0 };
  // As WebIDL does, it makes numbers of the arguments that it has a use for. -0 draws like 0.
  for (const [name, count] of Object.entries(METHODS)) {
    prototype[name] = (...args) => record(name, ...args.slice(0, count).map((value) => +value + 0));
  }
  prototype.fill = (...args) => record("fill", ...args);
  prototype.fillText = (text, x, y) => record("fillText", `${text}`, +x + 0, +y + 0);
  // CSS closes a bracket that is left open.
  coerced(context, "fillStyle", "#000000", (value) => `${value}`.replace(/^rgb\([^)]*$/, "$&)"), true);
  coerced(
    context,
    "lineWidth",
    1,
    (value) => (+value > 0 && +value < Infinity ? +value : context.lineWidth),
    true,
  );
  const canvas = coerced(
    eventTarget({ height: 150 }),
    "width",
    300,
    (value) => (value >>> 0 < 2 ** 31 ? value >>> 0 : 300),
    true,
  );
  const page = eventTarget({
    body: new globals.HTMLElement(),
    createElement: () => new globals.HTMLElement(),
  });

  let timers = [];
  let now = 0;
  const timer =
    (repeats) =>
    (handler, delay, ...args) =>
      timers.push({
        args,
        handler: typeof handler === "function" ? handler : `${handler}`,
        repeats,
        delay: delay | 0,
      });
  Object.assign(eventTarget(globalThis), {
    window: globalThis,
    self: globalThis,
    document: page,
    a: canvas,
    b: page.body,
    c: context,
    d: page,
    M: false,
    ...globals,
    CanvasRenderingContext2D,
    console: { log: record },
    setTimeout: timer(false),
    setInterval: timer(true),
    requestAnimationFrame: (callback) => timer(false)(() => callback(now), 16),
    queueMicrotask: (callback) => void Promise.resolve().then(() => callback()),
  });
  for (const key of ["name", "status"]) coerced(globalThis, key, "", (value) => `${value}`);
  Object.defineProperty(globalThis, "top", { get: () => globalThis });

  /** Each step is one task of the event loop. */
  function* tasks() {
    for (let frame = 0; frame < FRAMES; frame++) {
      now += 50;
      const due = timers.toSorted((first, second) => first.delay - second.delay).slice(0, 50);
      timers = due.filter(({ repeats }) => repeats);
      for (const { handler, args } of due)
        yield typeof handler === "string" ? () => runScript(handler) : () => handler.apply(globalThis, args);
      yield* input(frame, canvas);
    }
  }

  return { tasks, lines, broken: () => broken };
};
