import type { PageNeeds, ReadPage } from "../../packers/packer.ts";
import type { Program } from "../../program/program.ts";
import { handlerScope } from "./handler-scope.ts";
import { hidesItsSeat, viewOf } from "./view.ts";

/** What a program needs of the page that it is packed in. A script entry stands alone in an empty one. */
export function pageNeedsOf(program: Program, keep: string[]): PageNeeds {
  const page: ReadPage | undefined = program.page;
  if (page) return page.needs ?? {};
  const view = viewOf([program], [], keep.length > 0);
  const handler = { scope: handlerScope("body", "load"), startsPage: true };
  return {
    deferred: view.parsing && program.kind === "module" ? "module" : undefined,
    encoding: view.encoding,
    seats: hidesItsSeat(view) ? [{ markup: "<body onload=", markupAfter: ">", handler }] : [],
  };
}
