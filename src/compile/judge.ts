import type { Platform } from "../platform/platform.ts";
import type { BrowserName, Verdict, Verifier, VerifierOptions } from "../platform/verdict.ts";
import type { Optimised } from "../program/optimised.ts";
import type { Source } from "../program/program.ts";
import type { Job } from "./job.ts";
import { referenceSite } from "./reference.ts";

/** No `browsers` at all leave only the unpack check. */
export type JudgeOptions = VerifierOptions;

export interface Fault {
  /** A sentence on what is wrong. */
  message: string;
  /** Missing for a file that does not even unpack. */
  browser?: BrowserName;
  /** The source throws an error that the result doesn't. */
  isSourceError?: boolean;
}

export interface Finding {
  verdict: Verdict;
  fault?: Fault;
}

/** Checks any number of results against one source, in browsers that start when first needed and stay open. */
export class Judge {
  readonly job: Job;
  readonly options: JudgeOptions;
  private readonly source: Source;
  private readonly platform: Pick<Platform, "openVerifier">;
  private verifier: Verifier | undefined;
  /** Other settings often give the same file, which is not worth another replay. */
  private readonly findings = new Map<string, Finding>();

  constructor(job: Job, source: Source, platform: Pick<Platform, "openVerifier">, options: JudgeOptions) {
    this.job = job;
    this.source = source;
    this.platform = platform;
    this.options = options;
  }

  get hasBrowsers(): boolean {
    return this.options.browsers?.length !== 0;
  }

  /** Unpacks a result, then replays it beside its source: in all the browsers, or `only` in one. */
  async examine(result: Optimised, only?: BrowserName): Promise<Finding> {
    const unverified = { verified: [], notes: [], timings: [] };
    if (!unpacks(this.job, result)) {
      const message = `The ${result.packer} packer's output does not unpack to the text that it was given.`;
      return { verdict: unverified, fault: { message } };
    }
    if (!this.hasBrowsers) return { verdict: unverified };
    const key = JSON.stringify([result.packed.file.join(), result.values]);
    const finding =
      this.findings.get(key) ?? this.findings.get(key + only) ?? (await this.replay(result, only));
    this.findings.set(key + (only ?? ""), finding);
    return finding;
  }

  /** Whether a result is shown to be free of this fault. No answer from the browser shows nothing. */
  async clears(result: Optimised, { browser }: Fault): Promise<boolean> {
    if (!browser) return unpacks(this.job, result);
    return (await this.examine(result, browser)).verdict.verified.includes(browser);
  }

  async close(): Promise<void> {
    // The verdicts are in by now, and a browser that won't close changes none of them.
    await this.verifier?.close().catch(() => {});
  }

  private async replay({ packed, values }: Optimised, only?: BrowserName): Promise<Finding> {
    const { target } = this.job;
    this.verifier ??= await this.platform.openVerifier({ ...this.options });
    const reference = referenceSite(target, this.source, values);
    const verdict = await this.verifier.verify(reference, target.hostFile(packed.file), only && [only]);
    if (!verdict.difference) return { verdict };
    const { browser, sourceError } = verdict.difference;
    const message = `The result differs from its source in ${browser}: ${verdict.difference.message}`;
    return { verdict, fault: { message, browser, isSourceError: sourceError !== undefined } };
  }
}

function unpacks(
  { program, target, codecs }: Job,
  { text, needs, packed, solution, page = program.page }: Optimised,
): boolean {
  const packer = target.packers.find(({ id }) => id === solution.packer);
  try {
    const { pictures } = program;
    return packer?.unpack(packed.file, { text, needs, page, codecs, pictures }) === text;
  } catch {
    return false;
  }
}
