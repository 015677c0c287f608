import type { Named } from "../types.ts";

/** Printed text with holes for names, so that a change of names needs no new walk of the tree. */
export interface Template {
  /** One more than there are names: the text before, between and after them. */
  texts: string[];
  names: Named[];
  /** For each token in turn: its text or name, and the offset that it came from. Only when asked for. */
  trace?: { piece: string | Named; at: number }[];
}

export interface Printed extends Template {
  /** The places whose operands could go either way. */
  flippable: number[];
}

function isWordCode(code: number): boolean {
  return (
    code > 127 ||
    (code >= 48 && code <= 57) ||
    (code >= 65 && code <= 90) ||
    (code >= 97 && code <= 122) ||
    code === 95
  );
}

const [STAR, PLUS, MINUS, SLASH, LETTER] = [42, 43, 45, 47, 97];

/** Collects tokens, and puts a space only where two would run together. */
export class Output {
  /** Where the tokens being written came from. */
  at = -1;
  private readonly template: Template;
  private text = "";
  private last = 0;

  constructor(traced: boolean) {
    this.template = { texts: [], names: [], trace: traced ? [] : undefined };
  }

  write(token: string): void {
    this.separate(token.charCodeAt(0));
    this.text += token;
    this.last = token.charCodeAt(token.length - 1);
    this.template.trace?.push({ piece: token, at: this.at });
  }

  name(named: Named): void {
    if (named.kept) {
      this.write(named.source);
      return;
    }
    this.separate(LETTER);
    this.template.texts.push(this.text);
    this.template.names.push(named);
    this.template.trace?.push({ piece: named, at: this.at });
    this.text = "";
    this.last = LETTER;
  }

  finish(): Template {
    this.template.texts.push(this.text);
    return this.template;
  }

  private separate(next: number): void {
    const { last } = this;
    const joins = isWordCode(next)
      ? isWordCode(last)
      : next === last
        ? next === PLUS || next === MINUS
        : last === SLASH && next === STAR;
    if (!joins) return;
    this.text += " ";
    this.template.trace?.push({ piece: " ", at: this.at });
  }
}
