/** Scripts of a page that can't be a part of its program. */
export interface ApartScript {
  file: string;
  line: number;
  reason: string;
  /** As it stands in the result. */
  text: string;
  /** It runs before the program. */
  isBefore: boolean;
}

/** The program's text among those of the scripts that stay apart, in the order in which they run. */
export function allScripts(text: string, apart: ApartScript[] = []): string {
  const texts = (isBefore: boolean): string[] =>
    apart.flatMap((script) => (script.isBefore === isBefore ? script.text : []));
  return [...texts(true), text, ...texts(false)].filter(Boolean).join(";\n");
}
