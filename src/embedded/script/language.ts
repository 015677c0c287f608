// JavaScript in a string, which a worker or a worklet runs.
import type { Embedding, Found, Language } from "../language.ts";
import { familiesOf } from "../wholes.ts";
import { type Compiled, codesOf } from "./codes.ts";
import { functionTextsIn } from "./function-texts.ts";
import { ADDRESS, threadSinks } from "./sinks.ts";
import { decisionsOf, Threads } from "./subject.ts";
import { directiveIn, hostOf, THREADS, type Thread } from "./threads.ts";

export const script: Language = {
  name: "JavaScript",
  rewriteNames: [THREADS],
  minifying: [THREADS],
  sinks: threadSinks,
  literalsFor: (read, program) =>
    read.settings.disable.includes(THREADS) ? new Map() : functionTextsIn(read, program),
  read,
};

function read({ texts, compile, leave }: Found): Embedding | undefined {
  const families = familiesOf(texts.map(({ shape }) => shape)).flatMap((family) => {
    const { pieces } = family;
    const [role, other] = new Set(pieces.flatMap(({ sinks }) => sinks.map((sink) => sink.role)));
    if (!role || other) return [];
    const thread = role.replace(ADDRESS, "") as Thread;
    const codes = codesOf(family, thread, role.startsWith(ADDRESS));
    if (typeof codes === "string") leave(pieces, { at: pieces[0].node.at, how: "unparsed", by: codes });
    if (typeof codes !== "object") return [];
    return {
      codes,
      thread,
      compilers: codes.programs.map(({ program, given }) => compile(program, hostOf(thread, given))),
    };
  });
  if (families.length === 0) return undefined;
  const all = families.flatMap(({ compilers }) => compilers);
  return {
    open(decisions, disable) {
      if (disable.includes(THREADS)) return { texts: new Map(), rewritesUsed: () => [] };
      const writers = all.map((compiler, index) => compiler.open(decisionsOf(decisions, index), disable));
      const subject = new Threads(writers);
      const compiledAt = (index: number, thread: Thread): Compiled => {
        const skipped = (): number => directiveIn(subject.text(index), thread);
        return {
          text: () => subject.text(index).slice(skipped()),
          origins: () => writers[index].finish().origins.slice(skipped()),
        };
      };
      const entries = families.flatMap(({ codes, thread, compilers }) => [
        ...codes.textsOf(compilers.map((compiler) => compiledAt(all.indexOf(compiler), thread))),
      ]);
      const rewritesUsed = (): string[] => [
        THREADS,
        ...writers.flatMap((writer) => writer.finish().rewritesUsed),
      ];
      return { texts: new Map(entries), subject, rewritesUsed };
    },
  };
}
