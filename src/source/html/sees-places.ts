import { sightOf } from "../../js/analysis/uses/page-sight.ts";
import { usesIn } from "../../js/script.ts";
import type { Page } from "../../packers/packer.ts";
import { findsScripts } from "../../packers/page/sight.ts";
import type { SourceContext } from "../script.ts";
import { asClassic } from "./lift.ts";
import type { Script } from "./scripts.ts";

/** A style that counts the children of the body, or that has no more than a tag to go by. */
const COUNTS_IN_BODY =
  /(?:\bbody\s*>[^{,]{0,80}|[{},]\s*(?:canvas|div|\*)?):(?:first|last|only|nth|nth-last)-child/;

/** Whether the page could tell that a script has left its place. */
export function seesPlaces(
  scripts: Script[],
  styles: string[],
  written: Pick<Page, "markup" | "handlers" | "ids">,
  { host, keep }: SourceContext,
): boolean {
  if (COUNTS_IN_BODY.test(`}${styles.join("")}`)) return true;
  if (scripts.length === 0) return false;
  // The scripts share their globals, so they are followed as one.
  const code = scripts.map(({ compiled }) => `;${asClassic(compiled).code}\n`).join("");
  const page = { ...written, doctype: "", markupAfter: "", assets: {} };
  try {
    const uses = usesIn({ code, kind: "script", hot: [], page }, host, keep);
    return findsScripts({ needs: { sight: sightOf(uses, page.markup) } });
  } catch (error) {
    // Some scripts can't be read as one, as when two declare the same constant.
    if (error instanceof SyntaxError) return true;
    throw error;
  }
}
