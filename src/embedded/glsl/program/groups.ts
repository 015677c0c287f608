// The ways in which each family of a script's strings can be made shorter.
import type { Piece } from "../../../js/analysis/strings/shape.ts";
import { InputError } from "../../../text/input-error.ts";
import type { Found } from "../../language.ts";
import { type Family, familiesOf, type Whole, wholesOf } from "../../wholes.ts";
import { parseShader } from "../front/parse.ts";
import { ALWAYS_DEFINED } from "../front/preprocess.ts";
import { tokenise } from "../front/tokens.ts";
import type { Shader } from "../tree.ts";
import { LooseShaders } from "./loose/loose.ts";
import { CODE } from "./loose/marks.ts";
import { type Scanned, scan } from "./loose/scan.ts";
import { readsBackAt, usesOf } from "./webgl.ts";

/** Once the copies of shared pieces would add this share to a family's tokens, the search starts without making them. */
const MOST_COPIED = 0.25;

export interface WholeShader extends Whole {
  label: string;
  /** A new tree each time. */
  parse(): Shader;
}

/** With neither way, its strings stay as they are. */
export interface Group {
  family: Family;
  label: string;
  wholes?: WholeShader[];
  loose?: LooseShaders;
  prefersLoose: boolean;
  /** A tag or a file's extension tells its language. */
  isTold: boolean;
  /** Some of its text can't be seen. */
  isOpen: boolean;
}

export function groupsOf({ texts, declared, uses, leave }: Found): Group[] {
  const shapes = texts.flatMap(({ sink, shape }) => (sink.role === "source" ? shape : []));
  const told = new Set(declared.flatMap(({ pieces }) => pieces));
  const readsBack = readsBackAt(uses);
  const feedsBack = usesOf(uses, "transformFeedbackVaryings").length > 0;
  let count = 0;
  const nextLabel = (): string => (++count > 1 ? `string~${count}` : "string");

  return familiesOf([...told, ...shapes]).map((family): Group => {
    const { pieces } = family;
    const isTold = pieces.length > 0 && pieces.every((piece) => told.has(piece));
    const label = isTold ? "" : nextLabel();
    if (readsBack !== undefined && !isTold) {
      leave(pieces, { at: readsBack, how: "read", by: "WebGLRenderingContext.getShaderSource" });
      return { family, label, isTold, prefersLoose: false, isOpen: true };
    }
    const found = wholesOf(family, (text) => tryToParse(text) !== undefined);
    const wholes = found?.map((whole, index) =>
      shaderOf(whole, index ? `${label}.${index + 1}` : label, declared),
    );
    const compiles = ({ text }: Whole): boolean => {
      const shader = tryToParse(text);
      // A vertex shader that only feeds back need not have a word that tells its stage.
      const isStageSure = shader?.stage === "vertex" || !feedsBack || /\bgl_Frag/.test(text);
      return shader !== undefined && isStageSure && !asksForExtension(text);
    };
    const isWhole = wholes !== undefined && (isTold || wholes.every(compiles));
    const isShared = isWhole && wholes.length > 1;
    const scanned = isWhole && !isShared ? undefined : scan(family.shapes);
    if (!isWhole && !scanned) leaveUnread(pieces, leave);
    return {
      family,
      label,
      isTold,
      wholes: isWhole ? wholes : undefined,
      loose: scanned && new LooseShaders(scanned),
      prefersLoose: scanned !== undefined && (!isWhole || copiesMuch(scanned, wholes)),
      isOpen:
        readsBack !== undefined ||
        pieces.some(({ sinks }) => sinks.length === 0) ||
        (!isWhole && (scanned?.hasUnknownText ?? true)),
    };
  });
}

function leaveUnread(pieces: Piece[], leave: Found["leave"]): void {
  const [sink] = pieces.flatMap(({ sinks }) => sinks);
  if (sink)
    leave(pieces, {
      at: sink.node.at,
      how: "unparsed",
      by: "is put together in ways that the optimiser can't follow",
    });
}

function tryToParse(text: string): Shader | undefined {
  try {
    return parseShader({ name: "", text }).shader;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function shaderOf(whole: Whole, label: string, declared: Found["declared"]): WholeShader {
  const told = declared.find(({ text }) => text === whole.text);
  const file = { name: told?.label ?? "", text: whole.text, numbers: told?.numbers };
  const skipped = skippedIn(whole.text);
  return {
    ...whole,
    label: told?.label ?? label,
    origin: (index) => whole.origin(index + skipped),
    parse: () => parseShader(file).shader,
  };
}

/** An extension's macro is defined only if the script has enabled it. */
function asksForExtension(text: string): boolean {
  return tokenise(text).some(
    ({ text: word }, index, tokens) =>
      word.startsWith("GL_") && !ALWAYS_DEFINED.includes(word) && tokens[index - 1]?.text !== "extension",
  );
}

/** The preprocessor drops what comes before `#version`. */
function skippedIn(text: string): number {
  const [first, second] = tokenise(text);
  return first?.text === "#" && second?.text === "version" ? first.at : 0;
}

function copiesMuch({ marks }: Scanned, wholes: Whole[]): boolean {
  const hosts = new Set(wholes.flatMap((whole) => whole.hosts));
  const sizeOf = (own: boolean): number =>
    marks.reduce(
      (sum, { piece, ranks }) =>
        sum + (hosts.has(piece) === own ? ranks.filter((rank) => rank >= CODE).length : 0),
      0,
    );
  return sizeOf(false) * (wholes.length - 1) > MOST_COPIED * (sizeOf(true) + sizeOf(false));
}
