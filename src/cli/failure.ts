import { DifferenceError } from "../compile/blame.ts";
import { WHAT_TO_REPORT } from "../compile/way-round.ts";
import { InputError, type Position } from "../text/input-error.ts";
import { Status } from "./status.ts";
import { paint, printable, shortPath } from "./terminal.ts";

/** How much of a long line is shown on each side of the fault. */
const CONTEXT = 50;

const BUG_REPORT = `This is a fault in bytekiln. ${WHAT_TO_REPORT}`;

/** Prints what went wrong, and gives the exit status for it. */
export function reportFailure(error: unknown, json: boolean): number {
  const { status, text } = describeFailure(error);
  console.error(`${paint(["red", "bold"], "error:", process.stderr)} ${printable(text)}`);
  if (json) {
    const message = error instanceof Error ? error.message : String(error);
    const position = error instanceof InputError ? error.position : undefined;
    console.log(
      JSON.stringify({
        error: { message, file: position?.file, line: position?.line, column: position?.column },
      }),
    );
  }
  return status;
}

export function describeFailure(error: unknown): { status: number; text: string } {
  if (error instanceof InputError) {
    return {
      status: Status.badInput,
      text: error.position ? located(error.message, error.position) : error.message,
    };
  }
  if (error instanceof DifferenceError) {
    const advice = error.avoidWith ? ` Build with ${error.avoidWith} to avoid it.` : "";
    const report = error.isOurs ? `\n${BUG_REPORT}` : "";
    return { status: Status.differs, text: `${error.message}\nNothing was written.${advice}${report}` };
  }
  return { status: Status.crashed, text: `${error instanceof Error ? error.stack : error}\n${BUG_REPORT}` };
}

function located(message: string, { file, line, column, lineText }: Position): string {
  const heading = `${shortPath(file)}:${line}:${column}: ${message}`;
  if (!lineText) return heading;
  const from = Math.max(0, column - 1 - CONTEXT);
  const to = column - 1 + CONTEXT;
  const before = (from > 0 ? "…" : "") + lineText.slice(from, column - 1);
  const after = lineText.slice(column - 1, to) + (to < lineText.length ? "…" : "");
  const gutter = " ".repeat(String(line).length);
  return `${heading}\n  ${line} | ${before}${after}\n  ${gutter} | ${" ".repeat([...before].length)}^`;
}
