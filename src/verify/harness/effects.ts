// What a program does that outlasts the frame or leaves the page.
import type { Setup } from "../../replay/protocol.ts";
import { schedule } from "./clock.ts";
import { journal, record } from "./journal.ts";
import { listen, wrapAccessor, wrapConstructor, wrapMethod } from "./patch.ts";
import { track, trackUntil } from "./pending.ts";

const { location, fetch } = window;

/** A page from a `data:` address has none, and says so with an error. */
const stores = (["localStorage", "sessionStorage"] as const).flatMap((name) =>
  window.origin === "null" && location.protocol !== "file:" ? [] : { name, store: window[name] },
);

/** `isOver`: the page has asked to be loaded again, or to be left. */
export const visit: { isOver: boolean; pointerLock: Element | null } = { isOver: false, pointerLock: null };

export function storedValues(): [string, string][] {
  return stores.slice(0, 1).flatMap(({ store }) => entriesOf(store));
}

function entriesOf(store: Storage): [string, string][] {
  return Object.keys(store)
    .sort()
    .map((key) => [key, Storage.prototype.getItem.call(store, key) ?? ""]);
}

let lastState = new Map<string, string>();

/** Records what the frame has changed. The order and the way of the changes are the program's own affair. */
export function noteState(): void {
  const state = new Map([
    ["the address", location.search + location.hash],
    ...stores.flatMap(({ name, store }) =>
      entriesOf(store).map(([key, value]): [string, string] => [`${name}[${JSON.stringify(key)}]`, value]),
    ),
  ]);
  for (const name of new Set([...state.keys(), ...lastState.keys()])) {
    const value = state.get(name);
    if (value !== (lastState.get(name) ?? FIRST_STATE[name])) record(journal.effects, name, [value]);
  }
  lastState = state;
}

const FIRST_STATE: Record<string, string | undefined> = {
  "the address": "",
};

const cancelled = new Map<string, boolean>();

/** Records an event whose default the program prevents, when that is news. */
export function noteOutcome(event: Event): void {
  const name = event instanceof KeyboardEvent ? `${event.type} of ${event.code}` : event.type;
  if (event.defaultPrevented === (cancelled.get(name) ?? false)) return;
  cancelled.set(name, event.defaultPrevented);
  record(journal.effects, event.defaultPrevented ? "preventDefault for" : "the default again for", [name]);
}

export function installEffects(): void {
  // Each of these would wait for a person, or take the replay away from the page.
  const done = Promise.resolve();
  const answers: [object | undefined, string, unknown][] = [
    [window, "alert", undefined],
    [window, "confirm", true],
    [window, "prompt", "7"],
    [window, "print", undefined],
    [window, "open", null],
    [window, "close", undefined],
    [History.prototype, "back", undefined],
    [History.prototype, "forward", undefined],
    [History.prototype, "go", undefined],
    [Element.prototype, "requestFullscreen", done],
    [Element.prototype, "webkitRequestFullscreen", undefined],
    [Element.prototype, "mozRequestFullScreen", done],
    [Document.prototype, "exitFullscreen", done],
    [Navigator.prototype, "share", done],
    [Navigator.prototype, "vibrate", true],
    [Navigator.prototype, "sendBeacon", true],
    [window.Clipboard?.prototype, "writeText", done],
    [window.Clipboard?.prototype, "write", done],
    [window.Clipboard?.prototype, "readText", Promise.resolve("7")],
    [window.Notification, "requestPermission", Promise.resolve("denied")],
  ];
  for (const [owner, name, answer] of answers) {
    wrapMethod(owner, name, (_self, args) => {
      record(journal.utterances, name, args);
      return answer;
    });
  }

  const noted: [object, string[]][] = [
    [Storage.prototype, ["clear"]],
    [IDBObjectStore.prototype, ["add", "put", "delete", "clear"]],
    // `history.length` can't stand in for these, since it differs between runs.
    [History.prototype, ["pushState", "replaceState"]],
    [Document.prototype, ["execCommand"]],
    [WebSocket.prototype, ["send"]],
  ];
  for (const [owner, names] of noted) {
    for (const name of names) {
      wrapMethod(owner, name, (self, args, original) => {
        const store = stores.find(({ store }) => store === self);
        record(journal.effects, `${store?.name ?? owner.constructor.name}.${name}`, args);
        return original(...args);
      });
    }
  }
  wrapAccessor(Document.prototype, "cookie", {
    set(_self, [text], original) {
      record(journal.effects, "a cookie", [`${text}`]);
      original(text);
    },
  });
  for (const name of ["WebSocket", "EventSource"]) {
    wrapConstructor<EventTarget>(name, (args, original) => {
      const connection = original(...args);
      record(journal.effects, name, args);
      trackUntil(connection, name === "WebSocket" ? "close" : "error");
      return connection;
    });
  }
  holdNavigation();
  grantPointerLock();
}

export function fillStorage({ storage = [] }: Setup): void {
  for (const [key, value] of storage) stores[0]?.store.setItem(key, value);
}

function holdNavigation(): void {
  Reflect.get(window, "navigation")?.addEventListener("navigate", (event: NavigateEvent) => {
    if (event.hashChange) trackUntil(window, "hashchange");
    if (event.destination.sameDocument) return;
    event.preventDefault();
    visit.isOver ||= event.destination.url.startsWith(new URL(".", location.href).href);
    record(journal.utterances, "navigate", [event.destination.url]);
  });

  // These links lead to another window or a download, of which this page's navigation is not told.
  function holdLink(event: Event): void {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link?.href || !(link.target || link.hasAttribute("download") || /^(mailto|tel):/.test(link.href)))
      return;
    event.preventDefault();
    const entry = record(journal.utterances, "a link to", [link.href, link.download]);
    if (!link.href.startsWith("blob:")) return;
    const read = fetch(link.href).then((response) => response.text());
    track(read).then(
      (text) => Object.assign(entry, record([], entry.channel, [text, link.download])),
      Boolean,
    );
  }
  listen("click", holdLink);
  wrapMethod(HTMLElement.prototype, "click", (element, _args, original) => {
    if (!element.isConnected) element.addEventListener("click", holdLink, { once: true });
    original();
  });
}

/** Games that steer with the mouse wait for it. */
function grantPointerLock(): void {
  function lockTo(element: Element | null): void {
    if (visit.pointerLock === element) return;
    record(journal.utterances, element ? "requestPointerLock" : "exitPointerLock", []);
    visit.pointerLock = element;
    schedule(0, () => document.dispatchEvent(new Event("pointerlockchange", { bubbles: true })));
  }
  wrapMethod(Element.prototype, "requestPointerLock", async (element) => lockTo(element));
  wrapMethod(Document.prototype, "exitPointerLock", () => lockTo(null));
  wrapAccessor(Document.prototype, "pointerLockElement", { get: () => visit.pointerLock });
}
