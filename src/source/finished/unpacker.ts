// Takes the decoders out of one piece of code, layer by layer.
import { editedText } from "../../text/edit.ts";
import { isInside, isName, type Parsed, plainText } from "../../text/syntax.ts";
import { type Decoder, decodersIn, headOf, isMember, launchAt, statementsOf, tryParse } from "./decoders.ts";
import { inlinings, type Place } from "./inline.ts";
import { Leftovers, markersIn } from "./leftovers.ts";
import { namesOf } from "./names.ts";
import { type Decode, GIVE, NOTHING_DONE, type Stage } from "./sandbox/contract.ts";

/** A text that decodes to itself would never end. */
const MOST_LAYERS = 16;
const MOST_INSTALLING_NODES = 200;

/** Writes `eval(W='…')` out as `W='…';…`. Our `vote` decoder is such a string, and learns from its own text. */
function withQuotedDecoder({ launch }: Decoder, parsed: Parsed): string | undefined {
  const { kind, node, text } = launch;
  const last = statementsOf(parsed).at(-1);
  if (kind !== "direct" || text.type !== "AssignmentExpression" || last?.type !== "ExpressionStatement")
    return undefined;
  const decoder = last.expression === node && text.operator === "=" ? plainText(text.right) : undefined;
  const inner = decoder === undefined ? undefined : tryParse(decoder);
  if (!inner || namesOf(inner).lexical.length > 0) return undefined;
  return `${parsed.code.slice(0, last.start)}${parsed.code.slice(text.start, text.end)};${decoder}`;
}

/** What the steps of unpacking one entry share. */
export class Unpacker {
  readonly decode: Decode;
  readonly leftovers = new Leftovers();
  /** How many decoders were taken out. */
  layers = 0;
  /** One of them was a page's bootstrap. */
  hadBootstrap = false;
  /** That one read the entry's own file. */
  readsFile = false;
  /** Why a decoder that was found had to stay. */
  readonly faults = new Set<string>();
  private readonly tried = new Set<string>();

  constructor(decode: Decode) {
    this.decode = decode;
  }

  /** One that leaves every decoder where it is. */
  static refusing(fault: string): Unpacker {
    const unpacker = new Unpacker(async () => [{ ...NOTHING_DONE, fault }]);
    unpacker.faults.add(fault);
    return unpacker;
  }

  /** The code with the markers of its leftovers in it. */
  async unpack(code: string, place: Place): Promise<string> {
    const found =
      this.layers < MOST_LAYERS && decodersIn(code, place.kind === "module" ? "module" : "script");
    if (!found) return code;
    for (const decoder of found.decoders) {
      const opened = withQuotedDecoder(decoder, found.parsed);
      const inner = opened && (await this.unpack(opened, place));
      if (inner && inner !== opened) return inner;
      if (opened) continue;
      const unpacked = await this.without(decoder, found.parsed, place);
      if (unpacked === undefined) continue;
      this.layers++;
      return this.unpack(unpacked, place);
    }
    return code;
  }

  /** For unpacked code that only writes markup and adds a module, from strings that it holds: the two, and its leftovers. */
  async installed(code: string): Promise<{ markup: string; module: string; markers: string } | undefined> {
    const parsed = tryParse(code);
    const mayInstall = parsed?.nodes.some((node) => isMember(node, "appendChild"));
    if (!parsed || !mayInstall || parsed.nodes.length > MOST_INSTALLING_NODES) return undefined;
    const [stage] = await this.decode({ decoder: code, lexical: namesOf(parsed).lexical });
    const written = stage.launched.slice(0, -1);
    const last = stage.launched.at(-1);
    if (stage.fault || last?.by !== "module" || written.some(({ by }) => by !== "write")) return undefined;
    const markers = markersIn(code) + this.leftovers.marker(stage);
    return { markup: written.map(({ text }) => text).join(""), module: last.text, markers };
  }

  private async without(decoder: Decoder, parsed: Parsed, place: Place): Promise<string | undefined> {
    const { code } = parsed;
    const { launch, before, payloads } = decoder;
    const key = code.slice(before[0]?.start ?? launch.node.start, launch.node.end);
    if (this.tried.has(key)) return undefined;
    const ran = await this.run(decoder, parsed);
    if (!ran) return void this.tried.add(key);
    const text = ran.stage.launched.map((launched) => launched.text).join("");
    const used = payloads.filter(({ start }) => start >= Math.min(ran.start, launch.node.start));
    // A text that was only pieced together is an ordinary program's.
    const strings = used.map((string) => plainText(string) ?? "");
    const isPieced = strings.includes(text)
      ? launch.kind === "write"
      : strings.length > 0 && strings.every((string) => text.includes(string));
    const unpacked = isPieced ? undefined : this.replaced(decoder, ran.start, ran.stage, text, parsed, place);
    if (unpacked === undefined) return void this.tried.add(key);
    return unpacked;
  }

  /** Runs as few of the statements before the launch as it needs. */
  private async run(
    { launch, before, needs }: Decoder,
    parsed: Parsed,
  ): Promise<{ stage: Stage; start: number } | undefined> {
    const { code, nodes } = parsed;
    const text = plainText(launch.text);
    if (text !== undefined)
      return { stage: { ...NOTHING_DONE, launched: [{ by: "value", text }] }, start: Infinity };
    const expression = code.slice(launch.text.start, launch.text.end);
    for (let first = before.length - needs; first >= 0; ) {
      const start = before[first]?.start ?? Infinity;
      const steps = code.slice(start, before.at(-1)?.end ?? 0);
      const decoder = `${steps}${steps.endsWith(",") ? "" : "\n;"}${launch.kind === "opaque" ? "" : GIVE}((${expression}))`;
      const script = tryParse(decoder);
      if (!script) return undefined;
      const [stage] = await this.decode({ decoder, lexical: namesOf(script).lexical });
      if (stage.isOverLimit && stage.fault) this.faults.add(stage.fault);
      const expected = launch.kind === "opaque" ? "write" : "value";
      if (!stage.fault)
        return stage.launched.length > 0 && stage.launched.every(({ by }) => by === expected)
          ? { stage, start }
          : undefined;
      const uses = nodes.filter((node) => isName(node, stage.missing ?? ""));
      first = before.slice(0, first).findLastIndex((step) => uses.some((use) => isInside(use, step)));
    }
    return undefined;
  }

  private replaced(
    { launch, before }: Decoder,
    start: number,
    stage: Stage,
    text: string,
    parsed: Parsed,
    place: Place,
  ): string | undefined {
    const { code, kind } = parsed;
    const statements = statementsOf(parsed);
    // Dwitter puts a dweet's text in the place of its `eval`, so it need not parse by itself.
    const isAll =
      statements.length === 1 && headOf(statements[0]) === launch.node && stage.leftovers.length === 0;
    if (place.kind === "dweet" && isAll && launch.kind === "direct" && !tryParse(text)) return text;

    const last = before.at(-1);
    const steps = last && start < last.end ? { start, end: last.end } : undefined;
    // Variables that the text's expression alone sets may be local ones, unless it stands at the top.
    if (!last && stage.leftovers.length > 0 && headOf(statements[0]) !== launch.node) return undefined;
    const at = steps ?? { start: last?.end ?? 0, end: last?.end ?? 0 };
    const inner = markersIn(code.slice(at.start, at.end));
    const marker = stage.leftovers.length > 0 ? this.leftovers.marker(stage) : "";
    const stepless = marker || steps ? editedText(code, [{ ...at, text: `;${inner}${marker}` }]) : code;
    const script = tryParse(stepless, kind);
    const shift = stepless.length - code.length;
    const moved = script?.nodes
      .filter((node) => node.end === launch.node.end + shift)
      .map(launchAt)
      .find(Boolean);
    if (!script || !moved) return undefined;
    return inlinings(moved, text, script, place)
      .slice(0, plainText(launch.text) === undefined ? undefined : -1)
      .map((edit) => editedText(stepless, [edit]))
      .find((candidate) => tryParse(candidate, kind));
  }
}
