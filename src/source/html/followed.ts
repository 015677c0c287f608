import { readHandler } from "../../js/analysis/handlers.ts";
import type { MemberUses } from "../../js/analysis/uses/members.ts";
import { PageUses } from "../../js/analysis/uses/page-uses.ts";
import { followScripts } from "../../js/prepare/page-scripts.ts";
import type { Page } from "../../packers/packer.ts";
import { ignoreInputError } from "../../text/input-error.ts";
import { type Parsed, parseAs } from "../../text/syntax.ts";
import type { SourceContext } from "../script.ts";
import { asClassic } from "./lift.ts";

export type ScriptText = Pick<Parsed, "code" | "kind">;

const nowhere = (): undefined => undefined;

function parsed({ code, kind }: ScriptText): Parsed | undefined {
  try {
    return parseAs(code, [kind], nowhere);
  } catch (error) {
    return ignoreInputError(error);
  }
}

/** The flow analysis of all the code of a page, before any of it has moved. Each answer is worked out once, when asked for. */
export class FollowedPage {
  private readonly scripts: ScriptText[];
  private readonly written: Pick<Page, "markup" | "handlers" | "ids">;
  private readonly context: Pick<SourceContext, "host" | "keep">;
  private known: { uses: MemberUses | undefined } | undefined;

  constructor(scripts: ScriptText[], written: FollowedPage["written"], context: FollowedPage["context"]) {
    this.scripts = scripts;
    this.written = written;
    this.context = context;
  }

  /** Undefined if the scripts can't be read as one. */
  get uses(): MemberUses | undefined {
    this.known ??= { uses: this.follow(this.scripts, this.written.handlers) };
    return this.known.uses;
  }

  pageUses(hasOutsideCode: boolean): PageUses {
    if (hasOutsideCode) return new PageUses(undefined, { hasOutsideCode });
    const { handlers } = this.written;
    // Of a handler with more than plain calls in it, `uses` knows only the words. As a listener it can be followed.
    const intricate = handlers.filter((code) => !readHandler(code) && parsed({ code, kind: "script" }));
    const listeners = intricate.map(
      (code): ScriptText => ({
        code: `self.addEventListener("",function(event){${code}\n})`,
        kind: "script",
      }),
    );
    const plain = handlers.filter((code) => !intricate.includes(code));
    const uses = listeners.length > 0 ? this.follow([...this.scripts, ...listeners], plain) : this.uses;
    return new PageUses(uses, { hasOutsideCode, hasBareNames: listeners.length > 0 });
  }

  private follow(scripts: ScriptText[], handlers: string[]): MemberUses | undefined {
    const classic = scripts.map((script) => asClassic({ ...script, hot: [], locate: nowhere }));
    try {
      return followScripts(classic, { ...this.written, handlers }, this.context.host, this.context.keep).uses;
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      throw error;
    }
  }
}
