// The texts whose language the author has told, by a file's extension or a tag.
import { basename } from "pathe";
import { LANGUAGES } from "../embedded/index.ts";
import type { Language } from "../embedded/language.ts";
import { isEdited } from "../js/analysis/uses/declared-texts.ts";
import { usesIn } from "../js/script.ts";
import type { Host } from "../program/host.ts";
import type { EmbeddedText, Source, Translated } from "../program/program.ts";
import { parseAs, plainText } from "../text/syntax.ts";
import { positionIn, type TextFile } from "../text/text-file.ts";
import type { Reader } from "./reader.ts";
import type { SourceContext } from "./script.ts";

interface Declared extends Pick<EmbeddedText, "label" | "text"> {
  language: Language;
  /** The file that it is all of, if that is yet to be checked. */
  file?: TextFile;
  /** Where the author wrote the character at this offset of the text. */
  locate: Source["locate"];
}

/** Those that each program has met, by their text. That is how their literals are found after bundling. */
const met = new WeakMap<Reader, Map<string, Declared>>();

export function declare(declared: Declared, reader: Reader): void {
  met.set(reader, (met.get(reader) ?? new Map()).set(declared.text, declared));
}

/** By extension, for the languages whose files give just their text. Each gives a module's code. */
export const TEXT_IMPORTERS = Object.fromEntries(
  LANGUAGES.flatMap((language) =>
    (language.files?.extensions ?? []).map((extension) => [
      extension,
      async (path: string, { reader }: SourceContext): Promise<string> => {
        const file = await reader.text(path);
        const { text } = file;
        declare(
          { language, label: basename(path), text, locate: (at) => positionIn(file, at), file },
          reader,
        );
        return `export default ${JSON.stringify(text)}`;
      },
    ]),
  ),
);

/**
 * Lists the program's declared texts, less any that the script edits. The offset `at + 1 + n`
 * then stands for such a text's `n`th character, whatever escapes its literal has.
 */
export function withDeclared<Read extends Translated>(
  source: Read,
  reader: Reader,
  host: Host,
  keep: string[],
): Read {
  const known = met.get(reader);
  if (!known) return source;
  const { nodes } = parseAs(source.code, [source.kind], source.locate);
  const uses = usesIn(source, host, keep);
  const labels = new Map<string, number>();
  const found = [...known.values()]
    .flatMap((declared) => {
      const { text, language } = declared;
      const literal = nodes.find((node) => node.type !== "TemplateElement" && plainText(node) === text);
      return literal && !isEdited(text, uses, language.compiledBy ?? [])
        ? { ...declared, at: literal.start }
        : [];
    })
    .sort((first, second) => first.at - second.at);
  // One that the script edits may be only a part of a text.
  for (const { language, file } of found) if (file) language.files?.check(file);
  const embedded = found.map(({ language, label, text, at }): EmbeddedText => {
    const count = (labels.get(label) ?? 0) + 1;
    labels.set(label, count);
    return { language: language.name, label: count > 1 ? `${label}~${count}` : label, text, at };
  });
  const locate: Source["locate"] = (offset) => {
    const declared = found.find(({ at, text }) => at < offset && offset <= at + text.length);
    return declared ? declared.locate(offset - declared.at - 1) : source.locate(offset);
  };
  return { ...source, embedded, locate };
}
