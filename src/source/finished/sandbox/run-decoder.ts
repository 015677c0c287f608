// A stranger's decoder runs in QuickJS, compiled to WebAssembly. It has that module's memory and one function that
// takes and gives a string, and so none of the powers of the thread around it.
import variant from "@jitl/quickjs-singlefile-browser-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant } from "quickjs-emscripten-core";
import type { Codecs } from "../../../platform/codecs.ts";
import { editedText } from "../../../text/edit.ts";
import { InputError } from "../../../text/input-error.ts";
import { isLaterStage, tryParse } from "../decoders.ts";
import { answersFor } from "./answers.ts";
import { type DecoderOrder, GIVE, NOTHING_DONE, type Stage } from "./contract.ts";
import { GUEST } from "./guest.ts";

/** In pages of 64 KB. Roadroller's model takes 150 MB by default, and its author may give it up to 1 GB. */
const MEMORY = { initial: 256, maximum: 20_480 };
const STACK_BYTES = 2 ** 19;

/**
 * QuickJS ticks once in 10,000 calls and jumps. Work is counted in those, so that a result doesn't depend on the
 * machine. Context mixing takes a few for each byte of its payload.
 */
const TICKS = { least: 5000, perByte: 15 };
const MOST_STAGES = 4;

/** When it looks ahead, as in the head of a `for`, QuickJS takes a division after a template for a regular expression. */
function withPlainDivisions(code: string): string {
  const divisions = (/`\s*\//.test(code) ? (tryParse(code)?.nodes ?? []) : []).flatMap((node) =>
    node.type === "BinaryExpression" && node.operator === "/" && code[node.left.end - 1] === "`"
      ? [node.left]
      : [],
  );
  const edits = divisions.flatMap(({ start, end }) => [
    { start, end: start, text: "(" },
    { start: end, end, text: ")" },
  ]);
  return editedText(code, edits);
}

export async function runDecoder({ decoder, lexical, page }: DecoderOrder, codecs: Codecs): Promise<Stage[]> {
  // A module of its own each time: nothing passes from one decoder to the next, and its memory goes with it.
  const engine = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmMemory: new WebAssembly.Memory(MEMORY) }),
  );
  let ticks = TICKS.least + TICKS.perByte * (page?.file.length ?? decoder.length);
  const runtime = engine.newRuntime({ maxStackSizeBytes: STACK_BYTES, interruptHandler: () => --ticks < 0 });
  const context = runtime.newContext();
  const answers = answersFor(page?.file, codecs);
  let refusal: InputError | undefined;
  const ask = context.newFunction("ask", (question) => {
    const [name, ...given]: string[] = JSON.parse(context.getString(question));
    try {
      return context.newString(JSON.stringify({ answer: answers[name](...given) }));
    } catch (error) {
      if (error instanceof InputError) refusal = error;
      return context.newString(JSON.stringify({ fault: (error as Error).message }));
    }
  });
  const asJson = (value: unknown) => context.newString(JSON.stringify(value));
  const setUp = context.evalCode(GUEST, "guest.js", { type: "global" }).unwrap();
  const guest = context.callFunction(setUp, context.undefined, ask, asJson(page?.root ?? null)).unwrap();

  function run(code: string): Stage {
    try {
      context.callMethod(guest, "run", [asJson(withPlainDivisions(code))]);
      runtime.executePendingJobs().unwrap();
      const stage: Stage = JSON.parse(context.getString(context.callMethod(guest, "report").unwrap()));
      if (ticks >= 0 && !stage.fault?.includes("out of memory")) return stage;
    } catch {
      // The guest catches every error that it can.
    }
    const fault = `it takes more ${ticks < 0 ? "time" : "memory"} than a decoder may`;
    return { ...NOTHING_DONE, fault, isOverLimit: true };
  }

  const kept = lexical.map((name) => `\n;${GIVE}.keep(${JSON.stringify(name)},${name})`);
  const stages = [run(decoder + kept.join(""))];
  while (page && stages.length < MOST_STAGES) {
    const { fault, launched } = stages[stages.length - 1];
    if (fault || launched.length !== 1 || launched[0].by !== "eval" || !isLaterStage(launched[0].text)) break;
    stages.push(run(launched[0].text));
  }
  if (refusal) throw refusal;
  return stages;
}
