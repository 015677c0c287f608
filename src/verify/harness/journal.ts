import { HIDDEN_ERROR, type Recording, type Utterance } from "../replay.ts";
import { clock } from "./clock.ts";
import { describe } from "./describe.ts";
import { hashWords, steadyText } from "./encoding.ts";
import { listen, wrapMethod } from "./patch.ts";

const MOST_UTTERANCES = 20_000;

const CONSOLE_METHODS = ["log", "info", "warn", "error", "debug", "table", "dir", "trace", "group", "count"];

export const journal: Pick<Recording, "utterances" | "sounds" | "errors" | "firstError"> = {
  utterances: [],
  sounds: [],
  errors: [],
};

export function record(list: Utterance[], channel: string, values: unknown[]): Utterance {
  const text = steadyText(values.map((value) => describe(value)).join(" "));
  const utterance = { frame: clock.frame, channel, text };
  // A flood is folded into its last line, where any difference still shows.
  if (list.length >= MOST_UTTERANCES) {
    utterance.text = `(and more: ${hashWords(new TextEncoder().encode(list.pop()?.text + text))})`;
  }
  list.push(utterance);
  return utterance;
}

function recordError(kind: string, message: string): void {
  journal.errors.push(kind);
  journal.firstError ??= message;
}

export function installJournal(): void {
  for (const name of CONSOLE_METHODS) {
    wrapMethod(window.console, name, (_self, args) => {
      // The JS1024 shim prints the entry's text when its play button is pressed.
      const isEntryText = args[0] && args[0] === document.querySelector("script#entry")?.textContent;
      if (!isEntryText) record(journal.utterances, `console.${name}`, args);
    });
  }
  wrapMethod(window.console, "assert", (_self, [holds, ...args]) => {
    if (!holds) record(journal.utterances, "console.assert", args);
  });

  // Each of these would wait for a person, or take the replay away from the page.
  const answers: [object, string, unknown][] = [
    [window, "alert", undefined],
    [window, "confirm", true],
    [window, "prompt", "7"],
    [window, "print", undefined],
    [window, "open", null],
    [window, "close", undefined],
    [Element.prototype, "requestFullscreen", Promise.resolve()],
    [Element.prototype, "requestPointerLock", Promise.resolve()],
  ];
  for (const [owner, name, answer] of answers) {
    wrapMethod(owner, name, (_self, args) => {
      record(journal.utterances, name, args);
      return answer;
    });
  }
  Reflect.get(window, "navigation")?.addEventListener("navigate", (event: NavigateEvent) => {
    if (event.destination.sameDocument) return;
    event.preventDefault();
    record(journal.utterances, "navigate", [event.destination.url]);
  });

  listen("error", (event) => {
    if (!(event instanceof ErrorEvent)) return;
    recordError(event.message === "Script error." ? HIDDEN_ERROR : describe(event.error), event.message);
  });
  // Behind an asynchronous bootstrap, an error of the program's first run arrives as a rejection.
  listen("unhandledrejection", (event) => {
    const { reason } = event as PromiseRejectionEvent;
    recordError(describe(reason), reason instanceof Error ? String(reason) : describe(reason));
  });
}
