// Events and elements for `host.js`, with the ways in which a browser reads and calls what it is given.
// biome-ignore lint/suspicious/noRedundantUseStrict: this is run as a script.
"use strict";

(coerced) => {
  const EVENTS = ["click", "mousemove", "keydown"];

  class Event {
    #cancelable;
    defaultPrevented = false;
    target = null;
    constructor(type, options) {
      this.type = `${type}`;
      this.bubbles = Boolean(options?.bubbles);
      this.#cancelable = Boolean(options?.cancelable);
    }
    preventDefault() {
      this.defaultPrevented = this.#cancelable;
    }
  }

  class CustomEvent extends Event {
    constructor(type, options) {
      super(type, options);
      this.detail = options?.detail ?? null;
    }
  }

  const inputEvent = (type, clientX, target) =>
    Object.assign(new Event(type, { cancelable: true }), { clientX, x: clientX, target });

  /** For each target, what gives the calls that an event from the user leads to. */
  const dispatchers = [];
  const eventTarget = (target) => {
    let listeners = [];
    const callsFor = (event) =>
      listeners
        .filter(([type]) => type === event.type)
        .map(([, listener]) => () => {
          if (typeof listener === "function") listener.call(target, event);
          else listener.handleEvent(event);
        });
    const isEntry = (type, listener) => (entry) => entry[0] === type && entry[1] === listener;
    target.addEventListener = (type, listener) => {
      const entry = [`${type}`, listener];
      if (listener && !listeners.some(isEntry(...entry))) listeners.push(entry);
    };
    target.removeEventListener = (type, listener) => {
      const isGone = isEntry(`${type}`, listener);
      listeners = listeners.filter((entry) => !isGone(entry));
    };
    target.dispatchEvent = (event) => {
      event.target = target;
      for (const call of callsFor(event)) call();
      return !event.defaultPrevented;
    };
    for (const type of EVENTS) {
      const key = `on${type}`;
      const listener = (event) => {
        if (typeof target[key] === "function" && target[key](event) === false) event.preventDefault();
      };
      coerced(target, key, null, (handler) => {
        const isObject = Object(handler) === handler;
        listeners = listeners.filter((entry) => isObject || entry[1] !== listener);
        if (isObject && !target[key]) listeners.push([type, listener]);
        return isObject ? handler : null;
      });
    }
    dispatchers.push(callsFor);
    return target;
  };

  const asText = (value) => `${value}`;

  class HTMLElement {
    #attributes = new Map();
    #isClicking = false;
    #child = null;
    constructor() {
      const style = {};
      for (const key of ["color", "left"]) coerced(style, key, "", asText);
      const dataset = new Proxy({}, { set: (data, key, value) => Reflect.set(data, key, asText(value)) });
      Object.defineProperties(eventTarget(this), { style: { value: style }, dataset: { value: dataset } });
      for (const key of ["title", "textContent"]) coerced(this, key, "", asText);
      coerced(this, "innerHTML", "", (markup) => this.#parse(asText(markup)));
    }
    get firstChild() {
      return this.#child;
    }
    appendChild(child) {
      this.#child ??= child;
      return child;
    }
    append(child) {
      this.#child ??= child;
    }
    getAttribute(name) {
      return this.#attributes.get(asText(name)) ?? null;
    }
    setAttribute(givenName, givenValue) {
      const [name, value] = [asText(givenName).toLowerCase(), asText(givenValue)];
      this.#attributes.set(name, value);
      if (name.startsWith("data-")) this.dataset[name.slice(5)] = value;
      if (name.startsWith("on")) this[name] = Function("event", `with(document)with(this){${value}\n}`);
    }
    click() {
      if (this.#isClicking) return;
      this.#isClicking = true;
      this.dispatchEvent(inputEvent("click", 0, this));
      this.#isClicking = false;
    }
    /** It knows only a first tag, with attributes in single quotes. */
    #parse(markup) {
      const tag = /^<\w+((?: [\w-]+='[^']*')*)>/.exec(markup);
      this.#child = tag && new HTMLElement();
      for (const [, name, value] of tag?.[1].matchAll(/ ([\w-]+)='([^']*)'/g) ?? [])
        this.#child.setAttribute(name, value.replaceAll("&#39;", "'").replaceAll("&amp;", "&"));
      return markup;
    }
  }

  class DOMPoint {
    constructor(x = 0, y = 0, z = 0, w = 1) {
      for (const [key, value] of Object.entries({ x, y, z, w }))
        coerced(this, key, +value, (given) => +given);
    }
    /** A dictionary's members are read in alphabetical order, and each is converted at once. */
    static fromPoint(point) {
      const [w, x, y, z] = ["w", "x", "y", "z"].map((key) => {
        const value = point?.[key];
        return value === undefined ? value : +value;
      });
      return new DOMPoint(x, y, z, w);
    }
  }

  class DOMMatrix {
    #parts;
    constructor(parts = [1, 0, 0, 1, 0, 0]) {
      this.#parts = Array.from(parts, (part) => +part);
    }
    transformPoint(point) {
      const [a, b, c, d, e, f] = this.#parts;
      const { x, y, z, w } = DOMPoint.fromPoint(point);
      return new DOMPoint(a * x + c * y + e * w, b * x + d * y + f * w, z, w);
    }
  }

  const copyOf = (value, copies) => {
    if (typeof value === "function" || typeof value === "symbol") throw new TypeError("It can't be cloned");
    if (Object(value) !== value) return value;
    if (copies.has(value)) return copies.get(value);
    const copy = value instanceof Map ? new Map() : Array.isArray(value) ? Array(value.length) : {};
    copies.set(value, copy);
    if (value instanceof Map)
      value.forEach((item, key) => void copy.set(copyOf(key, copies), copyOf(item, copies)));
    else for (const key of Object.keys(value)) copy[key] = copyOf(value[key], copies);
    return copy;
  };

  return {
    eventTarget,
    /** The calls that the user's input leads to after this frame. */
    *input(frame, target) {
      const event = inputEvent(EVENTS[frame % EVENTS.length], 40 * frame, target);
      for (const callsFor of [...dispatchers]) yield* callsFor(event);
    },
    globals: {
      Event,
      CustomEvent,
      HTMLElement,
      DOMPoint,
      DOMMatrix,
      structuredClone: (value) => copyOf(value, new Map()),
    },
  };
};
