import type { Cause } from "../../../program/obstacles.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Texts } from "../texts.ts";
import type { Thing } from "../thing.ts";
import type { Value } from "../value.ts";

/** A string that is given to something that reads names in it. */
export interface Sink {
  /**
   * `compiled` text is given to `eval` or `Function`, and `code` to a timer or an attribute. A `script` is loaded
   * from elsewhere. A `global` is a key of the window, and an `unsure` one of what may be the window.
   */
  kind: "compiled" | "code" | "script" | "markup" | "id" | "global" | "unsure";
  texts: Texts;
  cause: Cause;
}

/** A value that a string is made of. Unless `surely`, it may be a number that is made. */
export interface TextMade {
  value: Value;
  surely: boolean;
  cause: Cause;
}

/** What the flow analysis finds that doesn't belong to any one node. */
export class Findings {
  /** It changes the letter case of a string that isn't known whole. */
  changesCase = false;
  readonly sinks = new Map<Node, Sink[]>();
  /** Keys used on the window. */
  readonly windowKeys = new Map<string, Cause>();
  /** Those that are assigned by name, as in `window.game = game`, which is how a program hands a value to others. */
  readonly exports = new Map<string, Cause>();
  /** Keys used on a `this` or an event's target that may be the window. */
  readonly unsureWindowKeys = new Map<string, Cause>();
  /** Keys used on unknown objects, which count too if the window escapes. */
  readonly foreignKeys = new Map<string, Cause>();
  /** The window's keys are listed. */
  windowIsListed: Cause | undefined;
  /** Keys that are used by value, rather than by a literal that could be renamed. */
  readonly computedKeys = new Set<string>();
  readonly textsMade = new Map<Node, TextMade[]>();
  /** Functions and classes whose text the program looks at. */
  readonly inspected = new Map<Thing, Cause>();
  /** Those whose length it looks at, and those whose name. */
  readonly askedForLength = new Map<Thing, Cause>();
  readonly askedForName = new Map<Thing, Cause>();
  /** It reads the `name` of something unknown, which may be any function that has escaped. */
  asksUnknownForName: Cause | undefined;
  /** It reads these of something unknown that it also calls. */
  readonly askedOfCallee = new Map<"name" | "length", Cause>();
  /** Some `try` or promise takes an error. */
  handlesErrors = false;
}
