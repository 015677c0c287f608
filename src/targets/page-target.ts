import { toUtf8 } from "../packers/bytes.ts";
import { attributeValue } from "../packers/page/attribute.ts";
import { fitsInPage } from "../packers/pasted/literal.ts";
import type { Site } from "../platform/site.ts";
import type { Program } from "../program/program.ts";
import type { Target } from "./target.ts";

type PageContest = Pick<Target, "name" | "budget" | "extension" | "packers" | "howToOpen"> & {
  via: Site["via"];
  /** What a browser is given of a finished file, if not just the file as its page. */
  filesOf?(file: Uint8Array): Site["files"];
};

/** A contest whose entry is the whole page, with no host around it. */
export function pageTarget({ via, filesOf, ...contest }: PageContest): Target {
  return {
    ...contest,
    unit: "bytes",
    globals: {},
    runs: "once",
    takesPages: true,
    measure: (file) => file.length,
    hostFile: (file) => ({ via, files: filesOf?.(file) ?? siteFiles({ "index.html": file }) }),
    hostSource,
  };
}

export function siteFiles(files: Record<string, Uint8Array>): Site["files"] {
  return Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, { bytes }]));
}

/** The author's page and folder. A program that has no `original` is run as it stands, in its minified page. */
function hostSource(program: Program): Site {
  const { page } = program;
  const original = program.original?.();
  const files = original?.files ?? siteFiles(page?.assets ?? {});
  const site: Site = { via: "http", files, beside: original?.beside };
  if (original && page) return site;
  const script = page?.handler
    ? attributeValue(program.code)
    : scriptElement(original?.scripts[0] ?? program, original?.module);
  // A script entry runs in an empty body, with no doctype, as it will when it is packed.
  const markup = page ? page.doctype + page.markup + script + page.markupAfter : `<body>${script}`;
  return { ...site, files: { ...files, "index.html": { bytes: toUtf8(`\ufeff${markup}`) } } };
}

function scriptElement({ code, kind }: Pick<Program, "code" | "kind">, module?: string): string {
  const tag = kind === "module" ? "<script type=module" : "<script";
  if (!module && fitsInPage(code)) return `${tag}>${code}</script>`;
  const address =
    module?.replace(/["&:]/g, encodeURIComponent) ??
    `data:text/javascript;charset=utf-8,${encodeURIComponent(code.replace(/\p{Surrogate}/gu, "\ufffd"))}`;
  return `${tag} src="${address}"></script>`;
}
