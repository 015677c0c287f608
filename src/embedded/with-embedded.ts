// Finds the strings of a script that are in other languages, and gives each language its own.
import { type Followed, followStrings } from "../js/analysis/strings/follow.ts";
import { type Piece, piecesOf, type Sink } from "../js/analysis/strings/shape.ts";
import { putTexts } from "../js/prepare/put-texts.ts";
import type { Script } from "../js/script.ts";
import { ScriptSubject } from "../js/subject.ts";
import { nodesOf } from "../js/syntax/walk.ts";
import type { Compiler } from "../program/compiler.ts";
import type { Cause, Kept } from "../program/obstacles.ts";
import type { Decisions } from "../search/contract.ts";
import { LANGUAGES } from "./index.ts";
import { JointWriter, type Opened } from "./joint-writer.ts";
import type { Embedding, Found, Language } from "./language.ts";

type Setting = Pick<Found, "program" | "host" | "settings" | "compile">;

export function withEmbedded(script: Script, setting: Setting): Compiler {
  const { settings } = setting;
  let found: ReturnType<typeof embeddingsIn> | undefined;
  // The text as given needs none of this.
  const read = (): ReturnType<typeof embeddingsIn> => (found ??= embeddingsIn(script, setting));
  return {
    get functions() {
      return [...script.functions, ...read().embeddings.flatMap(({ functions = [] }) => functions)];
    },
    asGiven: script.asGiven,
    open(decisions, disable = settings.disable) {
      const { embeddings, kept } = read();
      const open = (decided: Decisions): Opened => {
        const parts = embeddings.map((embedding) => embedding.open(decided, disable));
        const texts = new Map(parts.flatMap((part) => [...part.texts]));
        const root = texts.size > 0 ? putTexts(script.root, texts) : script.root;
        return {
          parts,
          script: new ScriptSubject({ ...script, root, settings: { ...settings, disable } }, decided),
        };
      };
      return embeddings.length + kept.length > 0
        ? new JointWriter(open, decisions, kept)
        : open(decisions).script;
    },
  };
}

function embeddingsIn({ uses }: Script, setting: Setting): { embeddings: Embedding[]; kept: Kept[] } {
  const { code, embedded = [] } = setting.program;
  const owners = new Map<Sink, Language>(
    LANGUAGES.flatMap((language) => language.sinks(uses).map((sink) => [sink, language] as const)),
  );
  if (owners.size + embedded.length === 0) return { embeddings: [], kept: [] };
  const diagnostics = LANGUAGES.flatMap((language) => language.diagnostics ?? []);
  const followed = followStrings(uses, [...owners.keys()], code, diagnostics);
  for (const piece of piecesOf(...followed.texts.map(({ shape }) => shape))) {
    const other = piece.sinks.find((sink) => owners.get(sink) !== owners.get(piece.sinks[0]));
    if (other) piece.obstacle ??= { at: other.node.at, how: "read", by: owners.get(other)?.name };
  }

  const left = new Map<Piece, { cause: Cause; language: string }>();
  const embeddings = LANGUAGES.flatMap((language) => {
    const leave = (pieces: Piece[], cause: Cause): void => {
      for (const piece of pieces) if (!left.has(piece)) left.set(piece, { cause, language: language.name });
    };
    const texts = followed.texts.filter(({ sink }) => owners.get(sink) === language);
    const declared = declaredIn(language, setting, followed, uses);
    if (texts.length + declared.length === 0) return [];
    for (const piece of piecesOf(...texts.map(({ shape }) => shape)))
      if (piece.obstacle) leave([piece], piece.obstacle);
    return language.read({ ...setting, texts, declared, uses, pieceOf: followed.pieceOf, leave }) ?? [];
  });
  return { embeddings, kept: keptOf(left) };
}

function declaredIn(
  { name }: Language,
  { program }: Setting,
  { pieceOf }: Followed,
  uses: Script["uses"],
): Found["declared"] {
  const texts = program.embedded?.filter(({ language }) => language === name) ?? [];
  const literals = texts.length > 0 ? nodesOf(uses.root).filter((node) => node.type === "Literal") : [];
  return texts.map((declared) => {
    const pieces = literals.filter(({ value }) => value === declared.text).map(pieceOf);
    for (const piece of pieces) {
      if (piece.obstacle?.how !== "inspected") piece.obstacle = undefined;
      piece.origin = (index) => declared.at + 1 + index;
    }
    return { ...declared, pieces };
  });
}

function keptOf(left: Map<Piece, { cause: Cause; language: string }>): Kept[] {
  const all = new Map<string, Required<Kept>>();
  for (const [{ text }, { cause, language }] of left) {
    if (cause.at < 0) continue;
    const key = `${cause.at} ${language}`;
    const kept = all.get(key) ?? { cause, names: [], functions: [], texts: { language, texts: [] } };
    kept.texts.texts.push(text);
    all.set(key, kept);
  }
  return [...all.values()];
}
