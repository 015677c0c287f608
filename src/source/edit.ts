import { type Parsed, parseAs } from "./syntax.ts";

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** The edits must not overlap. Positions still lead to what the author wrote. */
export function applyEdits(parsed: Parsed, edits: Edit[]): Parsed {
  if (edits.length === 0) return parsed;
  let code = "";
  let copied = 0;
  const stretches = [{ now: 0, before: 0 }];
  for (const { start, end, text } of edits.toSorted((first, second) => first.start - second.start)) {
    code += parsed.code.slice(copied, start) + text;
    copied = end;
    stretches.push({ now: code.length, before: end });
  }
  return parseAs(code + parsed.code.slice(copied), [parsed.kind], (offset) => {
    const { now, before } = stretches.findLast((stretch) => stretch.now <= offset) ?? stretches[0];
    return parsed.locate(before + offset - now);
  });
}
