// Text as the value of an attribute.
import { decodeHTMLAttribute } from "entities/decode";

/** The quotes that a value may stand in, and the characters that would end it there. */
const FORMS = [
  { quote: "", ends: /^["']|[ \t\n\f>]/ },
  { quote: '"', ends: /"/ },
  { quote: "'", ends: /'/ },
];

/** The longest name of a character reference has 31 letters. */
const REFERENCE = /&[#\da-z]{1,32}[;=]?/iy;

/** What stands for the character at this offset of a value. Most ampersands in code start no reference, and stay. */
function escapeAt(character: string, at: number, value: string): string {
  if (character === "&") {
    REFERENCE.lastIndex = at;
    const [start = ""] = REFERENCE.exec(value) ?? [];
    if (decodeHTMLAttribute(start) === start) return character;
  }
  const next = value[at + 1] ?? "";
  if (character === ">" && !/[\da-z=;]/i.test(next)) return "&gt";
  return `&#${character.charCodeAt(0)}${/[\d;]/.test(next) ? ";" : ""}`;
}

export interface AttributeForm {
  quote: string;
  /** The characters that may need an escape. */
  escaped: RegExp;
  escape: typeof escapeAt;
}

const SPELLINGS: AttributeForm[] = FORMS.map(({ quote, ends }) => ({
  quote,
  escaped: new RegExp(`[&\\r]|${ends.source}`, "g"),
  escape: escapeAt,
}));

const spelled = (value: string, { quote, escaped }: AttributeForm): string =>
  quote + value.replace(escaped, escapeAt) + quote;

/** The shortest. `bonus` is what quotes save elsewhere. */
export function attributeForm(value: string, bonus = 0): AttributeForm {
  // With nothing after the `=`, the next attribute would be the value.
  const forms = value === "" ? SPELLINGS.slice(1) : SPELLINGS;
  const lengths = forms.map((form) => spelled(value, form).length - (form.quote ? bonus : 0));
  return forms[lengths.indexOf(Math.min(...lengths))];
}

/** With its quotes, if it has any. */
export function attributeValue(value: string): string {
  return spelled(value, attributeForm(value));
}

/** What the parser makes of a value that stands in these quotes. */
export function readAttribute(written: string, quote: string): string {
  if (FORMS.some((form) => form.quote === quote && form.ends.test(written)))
    throw new Error("The file's attribute ends early.");
  return decodeHTMLAttribute(written.replace(/\r\n?/g, "\n").replaceAll("\0", "\ufffd"));
}
