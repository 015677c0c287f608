// An unpacked entry, laid out to be read.
import { dirname } from "pathe";
import { fromUtf8, toUtf8 } from "../../packers/bytes.ts";
import { fitsInPage } from "../../packers/pasted/literal.ts";
import type { Bundler } from "../../platform/platform.ts";
import { editedText } from "../../text/edit.ts";
import { ignoreInputError } from "../../text/input-error.ts";
import { translate } from "../esbuild.ts";
import type { Finished } from "./open.ts";
import { lookUp } from "./overlay.ts";
import { extentOf, PackedPage } from "./page.ts";

/** Code that doesn't parse by itself, as a dweet may not, stays as it is. */
async function formatted(code: string, folder: string, bundler: Bundler): Promise<string> {
  const options = {
    stdin: { contents: code },
    minifyWhitespace: false,
    legalComments: "inline",
    tsconfigRaw: {},
  } as const;
  const translation = await translate(bundler, folder, new Map(), options).catch(ignoreInputError);
  // Unpacking leaves empty statements where the decoders were.
  return translation?.code.replaceAll("/* @__PURE__ */ ", "").replace(/^(;\n)+|(?<=\n)(;\n)+$/g, "") ?? code;
}

/**
 * The entry as one `text`, which for a page has its scripts inside, and as `files` by path, where each script is
 * where it was.
 */
export async function formatEntry(
  { form, entry, unpacked }: Pick<Finished, "form" | "entry" | "unpacked">,
  folder: string,
  bundler: Bundler,
): Promise<{ text: string; files: Map<string, Uint8Array> }> {
  const files = new Map(unpacked);
  const bytes = unpacked.get(entry) as Uint8Array;
  if (form === "script") {
    const text = await formatted(fromUtf8(bytes), folder, bundler);
    return { text, files: files.set(entry, toUtf8(text)) };
  }
  const page = new PackedPage(entry, toUtf8(`\ufeff${new TextDecoder().decode(bytes)}`), async (path) =>
    lookUp(unpacked, path),
  );
  await page.edit(async ({ code, path }) => {
    const text = code.trim() && (await formatted(code, folder, bundler));
    return path || !text ? text : `\n${text}`;
  });
  // Whatever charset the page declares, it is UTF-8 now.
  const marked = (text: string): string => (/[^\0-~]/.test(text) ? `\ufeff${text}` : text);
  files.set(entry, toUtf8(marked(page.text)));
  for (const [path, code] of page.scripts) files.set(path, toUtf8(code ?? ""));

  const apart = (await page.pieces()).pieces.filter(
    ({ path, code, kind }) =>
      path && fitsInPage(code) && (kind === "script" || dirname(path) === dirname(entry)),
  );
  const edits = apart.map(({ element, code, kind }) => {
    const script = `<script${kind === "module" ? " type=module" : ""}>\n${code}</script>`;
    const waits = kind === "script" && (element.properties.defer || element.properties.async);
    const end = { start: page.text.length, end: page.text.length, text: script };
    return waits ? [{ ...extentOf(element), text: "" }, end] : [{ ...extentOf(element), text: script }];
  });
  return { text: marked(editedText(page.text, edits.flat())), files };
}
