import type { PageNeeds, ReadPage } from "../../packers/packer.ts";
import type { Program } from "../../program/program.ts";
import { viewOf } from "./view.ts";

/** What a program needs of the page that it is packed in. A script entry stands alone in an empty one. */
export function pageNeedsOf(program: Program, keep: string[]): PageNeeds {
  const page: ReadPage | undefined = program.page;
  if (page) return page.needs ?? {};
  const { parsing, encoding } = viewOf([program], [], keep.length > 0);
  return { deferred: parsing && program.kind === "module" ? "module" : undefined, encoding };
}
