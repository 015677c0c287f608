import type { HostValue } from "../../program/host.ts";
import type { Cause } from "../../program/obstacles.ts";
import type { Binding, ClassNode, FunctionNode } from "../syntax/tree.ts";

/** What the analyses know of the world around the program. `exposure.ts` fills in the sets. */
export interface Surroundings {
  globals: Record<string, HostValue>;
  isModule: boolean;
  /** Whether a global that every window has may be missing, as in a worker. */
  mayLack(name: string): boolean;
  /** It is a handler's code, with an element or the window as its `this`, and a result that counts. */
  isHandler: boolean;
  /** Other scripts run beside it, as with `--keep`, and may use any global that it doesn't declare. */
  hasOutsideCode: boolean;
  /** The code in the page's attributes that can be followed. Any other counts as outside code. */
  handlers: FunctionNode[];
  /** The ids of the page's elements. */
  ids: ReadonlySet<string>;
  /** What the markup spells: its texts and attributes' values, and apart from those each handler as an attribute. */
  page: { texts: readonly string[]; handlers: readonly string[] };
  /** The names that a form's controls may have. */
  controls: ReadonlySet<string>;
  /** Code that we can't see runs, made from strings. */
  runsStrings: boolean;
  /** Such code may use any name at all. */
  anyName: boolean;
  /** It may use keys that it computes. */
  computesKeys: boolean;
  /** The globals and members whose values such code may change or hand on. */
  heldNames: Set<string>;
  /** The keys that it may assign to on any built-in that reaches it. */
  replacedKeys: Set<string>;
  /** The words of code that we can't see, each of which it may use as a global or as a key. */
  words: Set<string>;
  /** The globals whose values can't be followed. */
  lostGlobals: Set<string>;
  /** The globals that the program makes, other than by assigning a name. */
  madeGlobals: Set<string>;
  /** The names that the source gives to properties, even where a rewrite has since dropped that. */
  ownKeys: Set<string>;
  /** Why a variable is pinned, or a function keeps its text, where that is the program's own doing. */
  causes: Map<Binding | FunctionNode | ClassNode, Cause>;
}

export function surroundingsOf(given: Pick<Surroundings, "isModule"> & Partial<Surroundings>): Surroundings {
  return {
    globals: {},
    mayLack: () => false,
    isHandler: false,
    hasOutsideCode: false,
    handlers: [],
    ids: new Set(),
    page: { texts: [], handlers: [] },
    controls: new Set(),
    runsStrings: false,
    anyName: false,
    computesKeys: false,
    heldNames: new Set(),
    replacedKeys: new Set(),
    words: new Set(),
    lostGlobals: new Set(),
    madeGlobals: new Set(),
    ownKeys: new Set(),
    causes: new Map(),
    ...given,
  };
}
