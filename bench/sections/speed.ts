import { type CorpusEntry, corpusOf, materialise, terser } from "../corpus.ts";
import { buildQuickly, targetNamed } from "../ours.ts";
import { candidatesFor, regpack, roadroller } from "../rivals.ts";
import { type Row, ratio, type Section, type Tools, timed } from "../section.ts";
import { hostScript, staged } from "../stage.ts";

/** Both sides run in this process, one after the other, with their modules already loaded. */
function speedSection(
  targetName: string,
  title: string,
  kind: string,
  pack: (text: string) => unknown,
): Section {
  async function measure(entry: CorpusEntry, { verifier }: Tools): Promise<Row> {
    const { code, keep } = await materialise(entry);
    const target = targetNamed(targetName);
    // An open browser would take time from both.
    await verifier.close();
    const theirs = await timed(async () => pack(await terser(code, keep)));
    const { result, seconds } = await buildQuickly(entry, targetName);

    const [source, built] = [hostScript(target, code), target.hostFile(result.file)];
    const { verified } = await verifier.verify(staged(source, entry), staged(built, entry), ["chromium"]);
    const rival = Math.min(...(await candidatesFor(targetName, code, keep)).map(({ bytes }) => bytes));
    return {
      "our seconds": seconds,
      "rival's seconds": theirs.seconds,
      "time ratio": ratio(seconds, theirs.seconds),
      ours: result.bytes,
      "best rival": rival,
      "size ratio": verified.length > 0 ? ratio(result.bytes, rival) : undefined,
      verified: verified.join() || "NO",
    };
  }

  let warmed: Promise<unknown> | undefined;
  async function warmUp(): Promise<void> {
    const [entry] = corpusOf(["1k"]);
    await pack(await terser((await materialise(entry)).code, []));
    await buildQuickly(entry, targetName);
  }

  return {
    name: `speed-${targetName}`,
    title,
    measurements: () =>
      corpusOf([kind]).map((entry) => ({
        input: entry.name,
        async measure(tools) {
          warmed ??= warmUp();
          await warmed;
          return measure(entry, tools);
        },
      })),
  };
}

export const speedSections: Section[] = [
  speedSection("js1024", "`--effort quick` against Terser and RegPack's six settings", "1k", regpack),
  speedSection("js13k", "`--effort quick` against Terser and Roadroller -O1", "13k", (text) =>
    roadroller(text, 1),
  ),
];
