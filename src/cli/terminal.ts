import { styleText } from "node:util";
import { relative } from "pathe";

type Style = Parameters<typeof styleText>[0];

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text, { validateStream: false }) : text;
}

/** Keeps a source's or a demo's control characters from acting on the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, (control) => (control === "\t" ? " " : "\ufffd"));
}

/** Relative to the working folder, if it is inside it. */
export function shortPath(path: string): string {
  const short = relative(process.cwd(), path);
  return short.startsWith("..") ? path : short;
}

export function printNotices(notices: string[]): void {
  for (const notice of notices) console.error(paint("yellow", printable(notice), process.stderr));
}
