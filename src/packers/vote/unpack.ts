import { launchedText } from "../pasted/launch.ts";
import { FIRST_CHARACTER } from "./decoder.ts";
import { Model } from "./model.ts";
import { RATES, type Rates } from "./rates.ts";
import { MOST_SYMBOLS } from "./sweep.ts";

/** The outer `eval`, of the loop's own source. A payload never holds that word. */
const LOOP = /eval\((?<text>.)=(?<source>(['"`])(?:\\.|(?!\3)[^\\])*\3)\)/s;

/** The loop over every place, up to the loop over the candidates, with the variables that it reads and writes. */
const POLL = /\{for\([^+]*=(?<last>.)\+[^{]*?\)(?<total>.)-=[^{]*;(?=for\(. in (?<votes>.)\))/;

/**
 * Runs a vote script, and gives the text that it would launch, less the comment that hides the primer.
 * Only its poll, which would be most of a quick build's time, is replaced by the model that tests hold equal to it.
 */
export function decodedText(script: string): string {
  const call = LOOP.exec(script);
  const loop = launchedText(`eval(${call?.groups?.source})`);
  const poll = POLL.exec(loop);
  const rates = poll && ratesIn(poll[0]);
  if (!call?.groups || !poll?.groups || !rates) throw new Error("This is not a vote script");

  const model = new Model(loop, MOST_SYMBOLS + 99, rates);
  const quickPoll = (unit: string): [Record<string, number>, number] => {
    model.prepend(`${unit}`);
    const total = model.poll();
    const votes: Record<string, number> = Object.create(null);
    for (const symbol of model.order) votes[model.characters[symbol]] = model.votes[symbol];
    return [votes, -total];
  };
  const { text, source } = call.groups;
  const { last, total, votes } = poll.groups;
  const quickLoop = loop.replace(
    POLL,
    () => `{${text}=${last}+${text};[${votes},${total}]=quickPoll(${last});`,
  );
  const history = launchedText(
    script.replace(LOOP, () => `${text}=${source};${quickLoop}`),
    { quickPoll },
  );
  return history.slice(0, -(FIRST_CHARACTER + loop).length).replace(/(\/\/|\n\/\*)$/, "");
}

/** Reads the rates off a poll, whichever way round its operands stand. */
function ratesIn(poll: string): Rates | undefined {
  const numberAt = (pattern: RegExp): number => Number(pattern.exec(poll)?.[0]);
  const decay = numberAt(/(?<=\*\*)\.\d+/);
  const boost = numberAt(/(?<=<<|\)\*)\d/);
  const floor = numberAt(/(?<==)\d(?=\|)|(?<=\|)\d/);
  return RATES.find((rates) => rates.decay === decay && rates.boost === boost && rates.floor === floor);
}
