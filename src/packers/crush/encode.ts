import type { Needs } from "../packer.ts";
import { decodeAndLaunch, decoderScope } from "../pasted/launch.ts";
import { literal, literalBytes, shortest, shortestLiteral } from "../pasted/literal.ts";
import { BREAK, type Parser, TOKEN } from "./parser.ts";
import { LOOPS, type Shape, tokensOf } from "./shapes.ts";

/** A parser's stream, cut up: the text's symbols, and each token's definition, shortest phrase first. */
interface Grammar {
  body: number[];
  definitions: Map<number, number[]>;
}

function grammarOf({ symbols, length, live }: Parser): Grammar {
  const parts: number[][] = [[]];
  for (const symbol of symbols.subarray(0, length - 1)) {
    if (symbol === BREAK) parts.push([]);
    else parts[parts.length - 1].push(symbol);
  }
  const definitions = live.map((number, index): [number, number[]] => [TOKEN + number, parts[index + 1]]);
  return { body: parts[0], definitions: new Map(definitions.reverse()) };
}

/** The shortest script that any of the shapes makes of what the parser last parsed. */
export function crushedScript(parser: Parser, shapes: Shape[], needs: Needs, sound: boolean): string {
  const grammar = grammarOf(parser);
  const { names, local } = decoderScope(needs, 2);
  const variables = names.slice(0, 2);
  const roomy = shapes.filter(({ room }) => room >= grammar.definitions.size);
  // Of the classes in one kind of quote, only the shortest can win.
  const rivals = roomy
    .sort((one, other) => one.pattern.length - other.pattern.length)
    .filter(
      (shape) => shape === roomy.find(({ kind, quote }) => kind === shape.kind && quote === shape.quote),
    );
  const statements = shortest(rivals.map((shape) => decoderFor(grammar, shape, variables)));
  return decodeAndLaunch({ statements, variables, local }, needs, sound);
}

function decoderFor(grammar: Grammar, shape: Shape, [text, token]: string[]): string {
  const { body, definitions } = grammar;
  const characters = assignTokens(grammar, tokensOf(shape));
  const spell = (symbols: number[]): string =>
    symbols.map((symbol) => String.fromCodePoint(characters.get(symbol) ?? symbol)).join("");
  const defined = (symbol: number): number[] => definitions.get(symbol) ?? [];
  /** The string for a decoder that takes phrases off the end, in the given order. */
  const popped = (order: number[]): string =>
    literal(
      spell(body.concat(order.toReversed().flatMap((symbol) => [symbol, ...defined(symbol)]))),
      shape.quote,
    );
  const all = [...definitions.keys()];

  if (shape.kind === "list") return LOOPS.list(text, token, popped(all), shortestLiteral(spell(all)));

  if (shape.kind === "class") {
    const met = new Set<number>();
    const expand = (symbols: number[]): void => {
      for (const symbol of symbols) {
        if (symbol < TOKEN || met.has(symbol)) continue;
        met.add(symbol);
        expand(defined(symbol));
      }
    };
    expand(body);
    return LOOPS.class(text, token, popped([...met]), shape.pattern);
  }

  const limit = shortestLiteral(shape.pattern);
  const inBody = new Set(body.filter((symbol) => symbol >= TOKEN));
  if (all.length - inBody.size <= 1) {
    return LOOPS.below(text, token, popped([...new Set([...inBody, ...all])]), limit);
  }
  const shifted = all.flatMap((symbol) => [...defined(symbol), symbol]).concat(body);
  return LOOPS.below(text, token, literal(spell(shifted), shape.quote), limit, "shift");
}

/** Gives each token a character, keeping `$` away from a following `{`, which a template would have to escape. */
function assignTokens({ body, definitions }: Grammar, free: number[]): Map<number, number> {
  const [DOLLAR, BRACE] = [0x24, 0x7b];
  const beforeBrace = new Set<number>();
  for (const [token, symbols] of [[BREAK, body] as const, ...definitions]) {
    symbols.forEach((symbol, index) => {
      if (symbol === BRACE) beforeBrace.add(index > 0 ? symbols[index - 1] : token);
    });
  }
  const tokens = [...definitions.keys()].sort(
    (one, other) => +beforeBrace.has(other) - +beforeBrace.has(one),
  );
  const characters = free.toSorted((one, other) => +(one === DOLLAR) - +(other === DOLLAR));
  return new Map(tokens.map((token, index) => [token, characters[index]]));
}

/** What each UTF-16 unit of the text costs: a use of a phrase pays for its token and its share of the definition. */
export function unitCosts(parser: Parser): Float64Array {
  const { body, definitions } = grammarOf(parser);
  const shares = new Map<number, number[]>();
  const costsOf = (symbols: number[]): number[] =>
    symbols.flatMap((symbol) => shares.get(symbol) ?? (symbol > 0xffff ? [2, 2] : [literalBytes(symbol)]));
  for (const [token, symbols] of definitions) {
    const costs = costsOf(symbols);
    const uses = parser.uses[token - TOKEN];
    shares.set(
      token,
      costs.map((cost) => cost / uses + (1 + 1 / uses) / costs.length),
    );
  }
  return Float64Array.from(costsOf(body));
}
