// Finds the names in the strings that become code, markup or keys of the window.
import type { Cause } from "../../program/obstacles.ts";
import type * as T from "../syntax/tree.ts";
import type { Flow } from "./flow.ts";
import { hostKeys } from "./host/interfaces.ts";
import {
  CODE_IN_MARKUP,
  mayContain,
  mayMakeUnseenName,
  NAMES_IN_MARKUP,
  namesCutFrom,
  namesJoinedOf,
  namesMadeOf,
  SCRIPT_URLS,
} from "./pieces.ts";
import { isNarrow, type Pins } from "./pins.ts";
import type { Sink } from "./solver/findings.ts";
import type { Sources } from "./solver/sources.ts";
import { type CodeReach, givesWindow, reachOfCode, reachOfPieces } from "./string-code.ts";
import type { Surroundings } from "./surroundings.ts";
import { ANY_TEXT, mayBe, OUTSIDE, type Texts, wordsOf } from "./texts.ts";

export class SinkReader {
  private readonly pins: Pins;
  private readonly surroundings: Surroundings;
  /** These three hold for one flow analysis. */
  private byStem: Map<string, string[]> | undefined;
  private readonly cutNames = new Map<string, string[]>();
  private changesCase = false;

  constructor(pins: Pins) {
    this.pins = pins;
    this.surroundings = pins.surroundings;
  }

  read({ findings, sources }: Flow): void {
    this.byStem = undefined;
    this.cutNames.clear();
    this.changesCase = findings.changesCase;
    const evals = new Map<T.Node, T.Binding[]>(
      this.pins.resolved.evals.map(({ call, visible }) => [call, visible]),
    );
    const markup = new Map<string, Cause>();
    for (const [site, sinks] of findings.sinks) {
      for (const sink of sinks) {
        this.pins.cause = sink.cause;
        const pieces = sources.wholesOrPieces(sink.texts);
        if (sink.kind === "compiled") this.exposeCompiled(sink.texts, sources, evals.get(site));
        else if (sink.kind !== "markup") this.applySink(sink, pieces, sources);
        // An id of the page's names an element already.
        else for (const piece of pieces) if (!this.surroundings.ids.has(piece)) markup.set(piece, sink.cause);
      }
    }
    // Markup may be written in several steps.
    const [hasCode, hasNames] = [CODE_IN_MARKUP, NAMES_IN_MARKUP].map((forms) =>
      mayContain([...markup.keys()], forms),
    );
    if (hasCode) this.pins.admit("runsStrings");
    for (const [piece, cause] of markup) {
      this.pins.cause = cause;
      if (hasCode) this.exposeCode([piece]);
      else if (hasNames) for (const word of wordsOf(piece)) this.pins.exposeProperty(word, "lost");
    }
    if (hasCode) this.exposePieces([...markup.keys()], sources);
    else if (hasNames) this.exposeIds([...markup.keys()]);
    this.pins.cause = undefined;
    const given = sources.piecesOf(ANY_TEXT);
    if (!given.some((piece) => mayContain([piece], SCRIPT_URLS))) return;
    this.pins.admit("runsStrings");
    this.exposePieces(given, sources);
  }

  /** Whether the code could name anything, since it compiles more or hides a name behind escapes. */
  exposeCode(pieces: readonly string[], areWhole = false): boolean {
    const words = pieces.flatMap(wordsOf);
    for (const word of words) {
      this.pins.add(this.surroundings.words, word);
      this.pins.exposeName(word);
    }
    for (const reach of areWhole ? pieces.map(reachOfCode) : [reachOfPieces(pieces)]) this.noteReach(reach);
    const isOpaque =
      words.includes("eval") || words.includes("Function") || pieces.some((piece) => /\\u[\d{]/.test(piece));
    if (isOpaque) this.pins.exposeEverything();
    return isOpaque;
  }

  private noteReach({ held, assigned, computesKeys }: CodeReach): void {
    for (const name of held) this.pins.add(this.surroundings.heldNames, name);
    for (const key of assigned) this.pins.add(this.surroundings.replacedKeys, key);
    if (!computesKeys) return;
    this.pins.admit("computesKeys");
    if (held.some(givesWindow)) this.pins.exposeByKey(ANY_TEXT);
  }

  /** Code that is put together from these. */
  private exposePieces(pieces: readonly string[], sources: Sources): void {
    this.exposeCode(pieces);
    const made = namesMadeOf(pieces, this.pins.globalNames, this.changesCase);
    for (const name of [...made, ...this.globalsCutFrom(pieces, sources)]) this.pins.exposeName(name);
  }

  private globalsCutFrom(pieces: readonly string[], sources: Sources): string[] {
    return sources.cutAmong(pieces).flatMap((piece) => {
      const names = this.cutNames.get(piece) ?? namesCutFrom(piece, this.pins.globalNames);
      this.cutNames.set(piece, names);
      return names;
    });
  }

  /** The globals that are called by the stem and a number. */
  private numbered(stem: string): string[] {
    if (!this.byStem) {
      this.byStem = new Map();
      for (const name of this.pins.globalNames) {
        const start = name.replace(/\d+$/, "");
        this.byStem.set(start, [...(this.byStem.get(start) ?? []), name]);
      }
    }
    return this.byStem.get(stem) ?? [];
  }

  private exposeIds(pieces: readonly string[]): void {
    for (const name of namesMadeOf(pieces, [...this.pins.resolved.free.keys()], this.changesCase))
      this.pins.exposeProperty(name, "lost");
  }

  private applySink({ kind, texts }: Sink, pieces: readonly string[], sources: Sources): void {
    if (kind === "script") this.pins.exposeEverything();
    else if (kind === "global") this.pins.exposeByKey(texts);
    else if (kind === "code") {
      // An unknown callback is far more likely a function than a string that has escaped.
      if (texts.exact || texts.sources > OUTSIDE || texts.end !== "") this.pins.admit("runsStrings");
      if (texts.exact) this.exposeCode(texts.exact, true);
      else this.exposePieces(pieces, sources);
    } else {
      // A name is written whole, or with a number after it.
      const whole = new Set(pieces);
      const others = isNarrow(texts)
        ? this.pins.globalNames.filter((name) => whole.has(name) || mayBe(texts, name))
        : pieces.flatMap((piece) =>
            this.numbered(piece.replace(/\d+$/, "")).filter((name) => name === piece || !/\d$/.test(piece)),
          );
      const cut = texts.exact
        ? []
        : this.globalsCutFrom(pieces, sources).filter((name) => mayBe(texts, name));
      for (const name of [...(texts.exact ?? others), ...cut]) this.pins.exposeProperty(name, "lost");
      if (kind === "id" && !texts.exact) this.exposeIds(pieces);
    }
  }

  /** `visible` is given for a direct `eval`. */
  private exposeCompiled(texts: Texts, sources: Sources, visible: T.Binding[] | undefined): void {
    this.pins.admit("runsStrings");
    const codes =
      texts.exact ?? (texts.isJoined ? this.joinedCode(sources.piecesOf(texts), visible) : undefined);
    // Even code that may use any name changes only the built-ins that it spells.
    const isOpaque = this.exposeCode(codes ?? sources.ownPiecesOf(texts), Boolean(texts.exact)) || !codes;
    if (isOpaque) this.pins.exposeEverything();
    this.pins.result.hasEval ||= visible !== undefined;
    for (const binding of visible ?? [])
      if (isOpaque || binding.name === "eval" || this.surroundings.words.has(binding.name))
        this.pins.pin(binding);
  }

  /** The pieces, with each name that joining them may make. Undefined if that may be one which we give out. */
  private joinedCode(pieces: readonly string[], visible: T.Binding[] = []): string[] | undefined {
    if (mayMakeUnseenName(pieces)) return undefined;
    const names = [
      ...this.pins.globalNames,
      ...visible.map(({ name }) => name),
      ...this.surroundings.ownKeys,
    ];
    return [...pieces, ...namesJoinedOf(pieces, [...names, ...hostKeys(), "eval", "Function"])];
  }
}
