/** A place in a file that the author wrote. Lines and columns count from 1. */
export interface Position {
  file: string;
  line: number;
  column: number;
  lineText: string;
}

/** A fault in what the user gave us, as opposed to one of ours: shown without a stack, exit status 2. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly position: Position | undefined;

  constructor(message: string, position?: Position) {
    super(message);
    this.position = position;
  }
}

/** For `catch`, where a variant of the program that is refused merely drops out. */
export function ignoreInputError(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error;
}
