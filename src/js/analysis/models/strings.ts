import { ANY_KEY, SYMBOL_KEY, VALUES } from "../keys.ts";
import { argumentAt, argumentsFrom } from "../solver/arguments.ts";
import { call } from "../solver/calls.ts";
import { coerce, textOf } from "../solver/coercion.ts";
import { callForeign } from "../solver/foreign.ts";
import { define, fix, implicitMethods, newArray, thingAt } from "../solver/heap.ts";
import { bySignature } from "../solver/signatures.ts";
import type { Invocation, Model, Models, Solver } from "../solver/solver.ts";
import { madeOf, soleText, type Texts, withSources } from "../texts.ts";
import type { Value } from "../value.ts";
import * as V from "../value.ts";
import { forKeys } from "./table.ts";

/** A method that takes a string or a regular expression. Any other object may bring a method of its own for it. */
function searching(work: (solver: Solver, subject: Texts, call: Invocation) => Value): Model {
  return (solver, invocation) => {
    const { self, args } = invocation;
    const pattern = argumentAt(args, 0);
    const isOdd = pattern.things.some(
      (thing) =>
        thing.kind !== "host" &&
        (implicitMethods(solver, thing, [SYMBOL_KEY, ANY_KEY]).length > 0 || thing.escaped),
    );
    const unknown = isOdd || pattern.kinds & V.FOREIGN ? callForeign(solver, self, args) : V.NOTHING;
    coerce(solver, pattern);
    // A regular expression keeps its place, and `RegExp` the latest match.
    if (V.mayBeObject(pattern) || invocation.member.key.startsWith("match")) solver.changeWorld();
    solver.mayThrow();
    return V.join(unknown, work(solver, textOf(solver, self), invocation));
  };
}

/** A part of the subject, or a group that matched nothing. */
const partOf = ({ sources }: Texts): Value => V.join(V.ofTexts(madeOf(sources)), V.ANY_UNDEFINED);

/** What `exec` gives when it finds something. */
function matchIn(solver: Solver, subject: Texts): Value {
  const match = newArray(solver, partOf(solver.sources.inWords(subject)), "match");
  solver.sources.escape(subject.sources);
  const extras = {
    index: V.join(V.ANY_COUNT, V.ANY_UNDEFINED),
    input: partOf(subject),
    groups: V.UNKNOWN,
    indices: V.UNKNOWN,
  };
  for (const [key, value] of Object.entries(extras)) {
    define(solver, match, key, value, false);
    fix(solver, match, key);
  }
  return match.value;
}

/** Known strings stay known, since the result may be a name that the source doesn't spell. */
function respelling(change: (text: string) => string): Model {
  return (solver, invocation) => {
    const { self } = invocation;
    const { exact, numerals } = self.texts;
    if (V.isOnly(self, V.STRING) && exact && !numerals)
      return V.joinAll(exact, (text) => solver.sources.literal(change(text)));
    solver.findings.changesCase = true;
    const result = bySignature(solver, invocation);
    return V.withTexts(result, withSources(result.texts, solver.sources.inAnyCase(self.texts).sources));
  };
}

/** What is left of a string may be one of its words. */
const cutting: Model = (solver, invocation) => {
  const result = bySignature(solver, invocation);
  return V.withTexts(
    result,
    withSources(result.texts, solver.sources.inWords(invocation.self.texts).sources),
  );
};

/** Each literal that it is given counts as spelled in its decoded form too, unless that is binary data. */
function decoding(decode: (text: string) => string): Model {
  const decoded = (text: string): string[] => {
    try {
      const plain = decode(text);
      return plain === text || /[^\P{Cc}\s]/u.test(plain) ? [] : [plain];
    } catch {
      // A piece of a valid text need not be valid.
      return [unescape(text)];
    }
  };
  return (solver, invocation) => {
    const { texts } = argumentAt(invocation.args, 0);
    const pieces = solver.sources.ownPiecesOf(texts);
    const result = bySignature(solver, invocation);
    const more = pieces.flatMap(decoded).map((text) => solver.sources.literal(text).texts.sources);
    return V.withTexts(result, more.reduce(withSources, result.texts));
  };
}

export const STRINGS: Models = {
  "window.unescape": decoding(unescape),
  ...forKeys("window", "decodeURI decodeURIComponent", decoding(decodeURIComponent)),
  "Window.atob": decoding(atob),
  "string.toLowerCase": respelling((text) => text.toLowerCase()),
  "string.toUpperCase": respelling((text) => text.toUpperCase()),
  ...forKeys("string", "at charAt slice substring substr trim trimStart trimEnd", cutting),
  "String.@call": (solver, { args }) =>
    V.join(
      V.ofTexts(textOf(solver, argumentAt(args, 0))),
      args.values.length > 0 ? V.NOTHING : V.ofConstant(""),
    ),
  "Number.@call": (solver, { args }) => {
    coerce(solver, argumentAt(args, 0));
    return V.ANY_NUMBER;
  },
  "string.split": searching((solver, subject, { args }) => {
    coerce(solver, argumentsFrom(args, 1));
    const pattern = argumentAt(args, 0);
    const separator = V.isOnly(pattern, V.STRING) ? soleText(pattern.texts) : undefined;
    const whole = subject.numerals ? undefined : subject.exact;
    if (separator === undefined || !whole) {
      const cut = solver.sources.inWords(subject);
      return newArray(solver, V.mayBeObject(pattern) ? partOf(cut) : V.ofTexts(madeOf(cut.sources))).value;
    }
    const parts = new Set(whole.flatMap((text) => text.split(separator)));
    return newArray(
      solver,
      V.joinAll(parts, (part) => V.ofTexts(withSources(solver.sources.literal(part).texts, subject.sources))),
    ).value;
  }),
  ...forKeys(
    "string",
    "replace replaceAll",
    searching((solver, whole, { args }) => {
      const subject = solver.sources.inWords(whole);
      const given = argumentAt(args, 1);
      const callbacks = V.callablesOf(given);
      // After the groups come a position, the whole text and an object of the named groups.
      const more = [
        partOf(subject),
        V.ANY_COUNT,
        solver.survey.mayNameGroups ? V.ANY_FOREIGN : V.NOTHING,
      ].reduce(V.join);
      const made = V.isNothing(callbacks)
        ? V.NOTHING
        : call(
            solver,
            callbacks,
            V.ANY_UNDEFINED,
            { values: [V.ofTexts(madeOf(subject.sources))], more },
            true,
          );
      const texts = V.withThings(
        given,
        given.things.filter(({ isCallable }) => !isCallable),
      );
      const [template, filling] = [subject, textOf(solver, texts)].map((part) =>
        solver.sources.atPlaces(part),
      );
      return V.ofTexts(madeOf(template.sources | filling.sources | textOf(solver, made).sources));
    }),
  ),
  "string.search": searching(() => V.ANY_POSITION),
  "string.match": searching((solver, subject) => V.join(matchIn(solver, subject), V.ofKinds(V.NULL))),
  "string.matchAll": searching((solver, subject) => {
    const iterator = thingAt(solver, solver.site, "iterator");
    iterator.field(VALUES).cell.add(matchIn(solver, subject));
    return iterator.value;
  }),
  "regexp.exec": (solver, { args }) => {
    solver.changeWorld();
    return V.join(matchIn(solver, textOf(solver, argumentAt(args, 0))), V.ofKinds(V.NULL));
  },
};
