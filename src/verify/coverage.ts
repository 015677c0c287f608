// Which characters of a page's scripts have run, from V8's block coverage.
import type { CDPSession, Page, Protocol } from "puppeteer-core";
import type { ScriptPlace, ScriptRun } from "../platform/verdict.ts";
import { HARNESS_KEY } from "../replay/protocol.ts";

/** What ran since the last time of asking, in characters. */
export interface Yield {
  ran: number;
  /** For the first time. */
  gained: number;
  /** Each weighed by how seldom it has run. */
  rarity: number;
}

interface Script extends Omit<ScriptRun, "ranges"> {
  /** For each character, in how many of the spans between two askings it has run. */
  counts: Uint16Array;
  /** The functions that have never been called, by where they start. V8 tells of them only while the code round them runs. */
  uncalled: Map<number, number>;
}

/** One program's, over any number of visits. */
export class Coverage {
  /** Where the first uncaught error was thrown. */
  firstThrow?: ScriptPlace;
  /** By the hash of their text. Undefined for the harness's own. */
  private readonly scripts = new Map<string, Promise<Script | undefined>>();
  private readonly known: Script[] = [];
  private parsed = new Map<string, Protocol.Debugger.ScriptParsedEvent>();
  private thrown?: Protocol.Runtime.ExceptionDetails;
  private devtools?: CDPSession;

  /** Before the page loads. */
  async watch(page: Page): Promise<void> {
    const devtools = await page.createCDPSession();
    this.devtools = devtools;
    this.parsed = new Map();
    this.thrown = undefined;
    devtools.on("Debugger.scriptParsed", (script) => {
      if (!script.url.startsWith("pptr:")) this.parsed.set(script.scriptId, script);
    });
    devtools.on("Runtime.exceptionThrown", ({ exceptionDetails }) => {
      this.thrown ??= exceptionDetails;
    });
    await Promise.all([
      devtools.send("Runtime.enable"),
      devtools.send("Profiler.enable"),
      devtools.send("Profiler.startPreciseCoverage", { callCount: true, detailed: true }),
      devtools.send("Debugger.enable"),
      devtools.send("Debugger.setSkipAllPauses", { skip: true }),
    ]);
  }

  async take(): Promise<Yield> {
    const total: Yield = { ran: 0, gained: 0, rarity: 0 };
    const { result = [] } = (await this.devtools?.send("Profiler.takePreciseCoverage")) ?? {};
    const seen = new Set<Script>();
    for (const { scriptId, functions } of result) {
      const script = await this.scriptOf(scriptId);
      if (!script) continue;
      const ran = whatRan(script, functions);
      // A timer's string is a new script each time.
      const isRepeat = seen.has(script);
      seen.add(script);
      const { counts } = script;
      for (let at = 0; at < ran.length; at++) {
        if (!ran[at] || (isRepeat && counts[at] > 0)) continue;
        total.ran++;
        if (counts[at]++ === 0) total.gained++;
        total.rarity += 1 / counts[at] ** 2;
      }
    }
    if (this.thrown) this.firstThrow ??= await this.placeOf(this.thrown);
    return total;
  }

  get texts(): string[] {
    return this.known.map(({ text }) => text);
  }

  /** The characters that have not run. */
  get left(): number {
    return this.known.reduce(
      (sum, { counts }) => counts.reduce((own, count) => own + Number(count === 0), sum),
      0,
    );
  }

  get runs(): ScriptRun[] {
    return this.known.map(({ text, isFromString, counts }) => {
      const ranges: ScriptRun["ranges"] = [];
      for (const [at, count] of counts.entries()) {
        if (count > 0 && !counts[at - 1]) ranges.push({ start: at, end: at });
        if (count > 0) ranges[ranges.length - 1].end++;
      }
      return { text, isFromString, ranges };
    });
  }

  private async scriptOf(scriptId: string): Promise<Script | undefined> {
    const hash = this.parsed.get(scriptId)?.hash;
    if (hash === undefined) return undefined;
    if (!this.scripts.has(hash)) this.scripts.set(hash, this.read(scriptId));
    return this.scripts.get(hash);
  }

  private async read(scriptId: string): Promise<Script | undefined> {
    // One that has been collected has no text any more.
    const source = await this.devtools?.send("Debugger.getScriptSource", { scriptId }).catch(() => undefined);
    const text = source?.scriptSource;
    if (!text || text.includes(HARNESS_KEY)) return undefined;
    const script = {
      text,
      isFromString: !this.parsed.get(scriptId)?.url,
      counts: new Uint16Array(text.length),
      uncalled: new Map(),
    };
    this.known.push(script);
    return script;
  }

  /** The innermost call that is not the harness's. */
  private async placeOf(details: Protocol.Runtime.ExceptionDetails): Promise<ScriptPlace | undefined> {
    for (const { scriptId = "", lineNumber, columnNumber } of [
      ...(details.stackTrace?.callFrames ?? []),
      details,
    ]) {
      const script = await this.scriptOf(scriptId);
      const { startLine = 0, startColumn = 0 } = this.parsed.get(scriptId) ?? {};
      if (!script) continue;
      // An inline script's lines are counted in its page.
      const lines = script.text.split(/(?<=\r\n|\r(?!\n)|[\n\u2028\u2029])/).slice(0, lineNumber - startLine);
      return {
        text: script.text,
        offset: lines.join("").length + columnNumber - (lines.length === 0 ? startColumn : 0),
      };
    }
    return undefined;
  }
}

/** Functions come outermost first, and so do the ranges of each. */
function whatRan({ text, uncalled }: Script, functions: Protocol.Profiler.FunctionCoverage[]): Uint8Array {
  const ran = new Uint8Array(text.length);
  for (const { ranges } of functions) {
    const [{ startOffset, endOffset, count }] = ranges;
    if (count > 0) uncalled.set(startOffset, startOffset);
    else if (!uncalled.has(startOffset)) uncalled.set(startOffset, endOffset);
    for (const range of ranges) ran.fill(Math.sign(range.count), range.startOffset, range.endOffset);
  }
  for (const [start, end] of uncalled) ran.fill(0, start, end);
  return ran;
}
