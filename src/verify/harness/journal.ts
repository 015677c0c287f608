import type { Journal, Utterance } from "../../replay/protocol.ts";
import { clock } from "./clock.ts";
import { describe } from "./describe.ts";
import { hashText, steadyText } from "./encoding.ts";
import { wrapMethod } from "./patch.ts";

/** Past these, each frame's entries are folded into one, where any difference still shows. */
const MOST_ENTRIES = 20_000;

const CONSOLE_METHODS = ["log", "info", "warn", "error", "debug", "table", "dir", "trace", "group", "count"];

export const journal: Journal = { utterances: [], sounds: [], effects: [] };

export const notices = new Set<string>();

const counts = new Map<Utterance[], number>();

export function record(list: Utterance[], channel: string, values: unknown[]): Utterance {
  const text = steadyText(values.map((value) => describe(value)).join(" "));
  const utterance = { frame: clock.frame, channel, text };
  const count = (counts.get(list) ?? 0) + 1;
  counts.set(list, count);
  if (count > MOST_ENTRIES && list.at(-1)?.frame === clock.frame)
    utterance.text = `(and more: ${hashText(list.pop()?.text + text)})`;
  list.push(utterance);
  return utterance;
}

/** What has been recorded since the last call. */
export function takeJournal(): Journal {
  const { utterances, sounds, effects } = journal;
  return { utterances: utterances.splice(0), sounds: sounds.splice(0), effects: effects.splice(0) };
}

export function installConsole(): void {
  for (const name of CONSOLE_METHODS) {
    wrapMethod(window.console, name, (_self, args) => {
      // The JS1024 shim prints the entry's text when its play button is pressed.
      const isEntryText =
        clock.frame === 0 &&
        args[0] &&
        args[0] === window.document?.querySelector("script#entry")?.textContent;
      if (!isEntryText) record(journal.utterances, `console.${name}`, args);
    });
  }
  wrapMethod(window.console, "assert", (_self, [holds, ...args]) => {
    if (!holds) record(journal.utterances, "console.assert", args);
  });
}
