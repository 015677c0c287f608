import type { Needs } from "../packer.ts";
import { decodeAndLaunch, decoderScope, launch } from "../pasted/launch.ts";
import { shortestLiteral } from "../pasted/literal.ts";
import type { Numerals } from "./digits.ts";

/** How the likeness of two places moves on: `likeness * decay + (boost if they hold the same character)`, truncated. */
export interface Rates {
  decay: number;
  boost: number;
}

/** None lets a likeness pass 15, so that a vector lookup can hold every state. */
export const RATES: Rates[] = [
  { decay: 0.7, boost: 5 },
  { decay: 0.6, boost: 5 },
  { decay: 0.6, boost: 6 },
  { decay: 0.7, boost: 4 },
  { decay: 0.8, boost: 3 },
  { decay: 0.67, boost: 5 },
  { decay: 0.75, boost: 4 },
];

export const VARIABLE_COUNT = 13;

/** The decoder's free choices: its variables' names, and then three digits. Each can bring the alphabet a character. */
export const SLOT_COUNT = VARIABLE_COUNT + 3;

/** What a text's own characters call for. */
export interface Traits {
  surrogates: boolean;
  lineBreaks: boolean;
  sound: boolean;
}

/** All that decides a decoder's text. */
export interface Design {
  needs: Needs;
  traits: Traits;
  rates: Rates;
  numerals: Numerals;
  /** The decoder reads on until the square of its precision passes about ten to this power. */
  lookahead: number;
  slots: string[];
  /** The text's characters that the decoder has no other place for. */
  spares: string;
}

/**
 * The decoder's loop, which is also the history that its first votes come from.
 * The text is made from its last character to its first, so that an index into it is a distance.
 */
export function primer({ needs, traits, rates, numerals, lookahead, slots, spares }: Design): string {
  const [
    text,
    likeness,
    last,
    code,
    precision,
    digit,
    votes,
    total,
    distance,
    voter,
    weight,
    candidate,
    share,
  ] = slots;
  const [margin, filler, tailDigit] = slots.slice(VARIABLE_COUNT);

  // Take in a digit. The template is only there to hold the spare characters: as an index it means 0.
  const read = `${code}-=${digit}.charCodeAt\`${asIndexZero(spares)}\`${numerals.reduce}/(${precision}*=${numerals.base(digit)})`;
  // Decode while the code is known well enough. The precision changes sign with each character.
  const ready = `${votes}=[${total}=${distance}=0],${precision}*${precision}>${margin}e${lookahead}`;
  // A place's vote doubles with each step of its likeness to the place being decoded.
  const state = `${likeness}[${distance}]*${`${rates.decay}`.slice(1)}+${rates.boost}*(${text}[${distance}]==${last})|0`;
  const weigh = `${total}-=${weight}=1<<(${likeness}[++${distance}]=${state})`;
  const tally = `${votes}[${voter}]=~~${votes}[${voter}]+${weight}`;
  const poll = traits.surrogates
    ? `for(${text}=${last}+${text};${voter}=${text}[${distance}];${tally})${weigh};`
    : `for(${voter} of ${text}=${last}+${text})${weigh},${tally};`;
  // Take each character's share off the code: the one that uses it up is next.
  const choose = `for(${candidate} in ${votes})${code}>0?${code}+=${share}=${votes}[${last}=${candidate}]/${total}:${filler}`;
  // Stretch that share back over the whole interval.
  const zoom = `${code}/=${share},${precision}*=${share}`;

  const loop = `for(${digit} of ${likeness}+${tailDigit})for(${read};${ready};${zoom}){${poll}${choose}}`;
  const run = decoderScope(needs, VARIABLE_COUNT).local ? "" : launch(text, needs, false);
  return loop + run + (traits.lineBreaks ? "/**/" : "");
}

/** Pads a template's inside where it would otherwise read as a number, or escape its closing quote. */
function asIndexZero(spares: string): string {
  const couldBeNumber = /\d/.test(spares) && !/[^\s\d\\a-fA-FoOxXnrtuv]/.test(spares);
  return couldBeNumber || spares.endsWith("\\") ? `${spares}_` : spares;
}

/** Follows the text, so that the primer behind it is a comment when the two are run together. */
export function commentOpener({ lineBreaks }: Traits): string {
  return lineBreaks ? "\n/*" : "//";
}

/** The first value of the decoder's `last`, which it puts before the primer. */
export const FIRST_CHARACTER = "1";

/** The payload shares an array with a 1, so these follow it for free as the decoder's last look ahead. */
export function freeDigits({ slots }: Design): string {
  return `,1${slots[SLOT_COUNT - 1]}`;
}

export function readyThreshold({ slots, lookahead }: Design): number {
  return Number(`${slots[VARIABLE_COUNT]}e${lookahead}`);
}

/** The whole script, around a payload that is already a literal. */
export function script(design: Design, payload: string): string {
  const { needs, slots } = design;
  const [text, likeness, last, code, precision] = slots;
  // Here the shim may turn `eval` into `throw`: its trial run ends at the outer one.
  const loop = shortestLiteral(primer(design)).replace("ev\\al(", "eval(");
  const statements = `${likeness}=[${payload},${last}=${code}=${precision}=1];eval(${text}=${loop})`;
  const { local } = decoderScope(needs, VARIABLE_COUNT);
  if (!local) return statements;
  return decodeAndLaunch({ statements, variables: slots.slice(0, VARIABLE_COUNT), local }, needs, false);
}

/** The string that the decoder ends up running, and how much of its start comes from the payload. */
export function historyOf(text: string, design: Design): { history: string; coded: number } {
  const coded = text + commentOpener(design.traits);
  return { history: coded + FIRST_CHARACTER + primer(design), coded: coded.length };
}
