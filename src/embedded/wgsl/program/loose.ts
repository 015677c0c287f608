// Shaders with numbers that are put in as the script runs. They can't be typed, so only their tokens are shortened.
import { type Form, formsOf, type Piece, type Unknown } from "../../../js/analysis/strings/shape.ts";
import * as V from "../../../js/analysis/value.ts";
import { Fault } from "../../shader/fault.ts";
import { SHORT_NAMES } from "../../shader/naming.ts";
import type { Family } from "../../wholes.ts";
import { WGSL } from "../dialect.ts";
import { type Token, tokenise } from "../front/tokens.ts";

const MOST_FORMS = 64;
/** Each way in which a number's text can start and end. */
const NUMBERS = ["1", "-0.5", "1e-7"];
/** Words that mean something of their own in some place, so that a declaration of one doesn't tell what each use is. */
const CONTEXTUAL =
  /^([xyzw]{1,4}|[rgba]{1,4}|function|private|workgroup|uniform|storage|immediate|read|write|read_write|(r|rg|rgba?|bgra)\d.*|whole|old_value|exchanged)$/;

function tokensOf(text: string): Token[] | undefined {
  try {
    return tokenise(text);
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

/** What a hole may hold: a number, or one of a few words. Undefined if it may be code. */
function fillingsOf(hole: Unknown): readonly string[] | undefined {
  if (hole.isNumber) return NUMBERS;
  const { exact } = hole.value.texts;
  const isText = V.isOnly(V.without(hole.value, V.NULLISH), V.STRING);
  return isText && exact?.length && exact?.every((text) => /^\w+$/.test(text)) ? exact : undefined;
}

/** With a space at an end only where `keeps` says so of the character there. */
function joined(piece: Piece, tokens: Token[], rename: (token: Token) => string, keeps: RegExp): string {
  let text = "";
  let end = 0;
  for (const token of tokens) {
    const word = rename(token);
    const pair = text.slice(-1) + word[0];
    const isApart = text
      ? /^([\p{XID_Continue}]{2}|--|\+\+|&&|\/\*|>[>=])$/u.test(pair)
      : keeps.test(word[0]);
    text += (token.at > end && isApart ? " " : "") + word;
    end = token.at + token.text.length;
  }
  return end < piece.text.length && keeps.test(text.slice(-1) || "a") ? `${text} ` : text;
}

/** Whether a hole may be a part of a name, as in `light${index}`, which may then be any name that starts so. */
function buildsNames(form: Form): boolean {
  const leaves = form.filter((leaf) => leaf.kind === "unknown" || leaf.text !== "");
  return leaves.some((leaf, index) => {
    const next = leaves[index + 1];
    if (leaf.kind === "piece") return next?.kind === "unknown" && /\p{XID_Continue}$/u.test(leaf.text);
    return next?.kind === "unknown" || (!leaf.isNumber && /^\p{XID_Continue}/u.test(next?.text ?? ""));
  });
}

/** The names that the text declares, and that stand for nothing else in it. The most frequent come first. */
function ownNames(texts: Token[][], kept: (name: string, isInterface: boolean) => boolean): string[] {
  const counts = new Map<string, number>();
  const [declared, barred] = [new Set<string>(), new Set<string>()];
  for (const tokens of texts) {
    let [inWords, isEntry] = [false, false];
    tokens.forEach(({ kind, text }, index) => {
      const [before, after] = [tokens[index - 1]?.text, tokens[index + 1]?.text];
      if (text === ")" || text === ";") inWords = false;
      if (kind !== "name") return;
      counts.set(text, (counts.get(text) ?? 0) + 1);
      if (
        after === ":" ||
        /^(fn|var|let|const|override|struct|alias)$/.test(before) ||
        tokens[index - 1]?.kind === "close"
      )
        declared.add(text);
      const isInterface = before === "override" || (before === "fn" && isEntry);
      if (
        inWords ||
        before === "@" ||
        WGSL.isBuiltin(text) ||
        CONTEXTUAL.test(text) ||
        kept(text, isInterface)
      )
        barred.add(text);
      isEntry =
        before === "@" ? isEntry || /^(vertex|fragment|compute)$/.test(text) : isEntry && before !== "fn";
      inWords ||=
        /^(enable|requires|diagnostic)$/.test(text) ||
        (before === "@" && /^(builtin|interpolate)$/.test(text));
    });
  }
  const names = [...declared].filter((name) => !barred.has(name));
  return names.sort((one, other) => (counts.get(other) ?? 0) - (counts.get(one) ?? 0));
}

/**
 * The family's pieces without comments and needless spaces, and if asked with short names. Undefined unless each of
 * its texts is then seen to have the same tokens as before.
 */
export function squeezed({ shapes, pieces }: Family, shortensNames: boolean): Map<Piece, string> | undefined {
  const forms = formsOf({ kind: "choice", items: shapes }, MOST_FORMS);
  const tokens = new Map(pieces.map((piece) => [piece, tokensOf(piece.text)]));
  const holes = forms?.flat().filter((leaf) => leaf.kind === "unknown") ?? [];
  const fillings = holes.map(fillingsOf);
  const isKept = (piece: Piece): boolean =>
    piece.obstacle !== undefined || piece.isTested || !tokens.get(piece);
  if (!forms || forms.some(({ trims }) => trims) || fillings.includes(undefined) || pieces.some(isKept))
    return undefined;

  const rounds = Math.max(1, ...fillings.map((all) => all?.length ?? 0));
  const spell = (form: Form, round: number, textOf: (piece: Piece) => string): Token[] | undefined => {
    const filling = (hole: Unknown): string =>
      fillingsOf(hole)?.at(round % (fillingsOf(hole)?.length ?? 1)) ?? "";
    return tokensOf(form.map((leaf) => (leaf.kind === "piece" ? textOf(leaf) : filling(leaf))).join(""));
  };
  const all = forms.flatMap((form) =>
    Array.from({ length: rounds }, (_, round) => ({
      form,
      round,
      before: spell(form, round, ({ text }) => text) ?? [],
    })),
  );
  const words = new Set(all.flatMap(({ before }) => before.map(({ text }) => text)));
  const filled = new Set(fillings.flat());
  const own = ownNames(
    all.map(({ before }) => before),
    (name, isInterface) => isInterface || filled.has(name),
  );
  const pool = SHORT_NAMES.filter(
    (name) => !WGSL.keywords.includes(name) && (!words.has(name) || own.includes(name)),
  );
  const renaming = new Map(own.slice(0, pool.length).map((name, index) => [name, pool[index]]));

  // A name that is put together from pieces, or a sign before a hole, shows in the tokens, and a plainer way is tried.
  for (const names of shortensNames && !forms.some(buildsNames)
    ? [renaming, new Map<string, string>()]
    : [new Map<string, string>()]) {
    const rename = ({ text }: Token): string => names.get(text) ?? text;
    for (const keeps of [/[\p{XID_Continue}-]/u, /./]) {
      const texts = new Map(
        pieces.map((piece) => [piece, joined(piece, tokens.get(piece) ?? [], rename, keeps)]),
      );
      const isSame = all.every(({ form, round, before }) => {
        const after = spell(form, round, (piece) => texts.get(piece) ?? "");
        return (
          before.length > 0 &&
          after?.length === before.length &&
          after.every((token, index) => token.text === rename(before[index]))
        );
      });
      if (isSame) return texts;
    }
  }
  return undefined;
}
