const QUOTED_LENGTH = 120;

/** A program's text, made safe for a terminal and cut down to the place where it parts from `other`. */
export function quote(text = "", other = ""): string {
  let common = 0;
  while (common < text.length && text[common] === other[common]) common++;
  const start = text.length > QUOTED_LENGTH ? Math.max(0, common - QUOTED_LENGTH / 2) : 0;
  const end = start + QUOTED_LENGTH;
  const part = text.slice(start, end).replace(/\p{Cc}/gu, escaped);
  return `'${start > 0 ? "..." : ""}${part}${end < text.length ? "..." : ""}'`;
}

/** As a string literal has it. JSON leaves the controls above U+007E as they are. */
function escaped(control: string): string {
  const code = control.charCodeAt(0);
  return code < 0x20 ? JSON.stringify(control).slice(1, -1) : `\\u00${code.toString(16)}`;
}
