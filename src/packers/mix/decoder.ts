import type { Needs } from "../packer.ts";
import { decoderScope, SHORT_NAMES } from "../pasted/launch.ts";
import type { Carrier } from "./carrier.ts";
import { assemble, PARAMETERS } from "./fragments.ts";
import type { Outline } from "./outline.ts";
import { decodeBit, digitsOf } from "./payload.ts";
import type { Tuning } from "./tuning.ts";

export type Launcher = Pick<Carrier, "form" | "run">;

const VARIABLE = /\$[a-z]\w*/gi;

/** Letters that the decoder's keywords have anyway come first, then their neighbours: deflate likes both. */
const PREFERRED = "aeromptfhCdsnigulvSbcjkqwxyzABDEFGHIJKLMNOPQRTUVWXYZ_$";

/** Variables that the callbacks read, which their parameters must not hide. */
const CAPTURED = ["$table", "$inputs", "$sum", "$chance", "$bit", "$time"];

const runOf = ({ run }: Launcher, expression: string): string =>
  run ? run(expression) : `eval(${expression})`;

/** The decoder's script, with `PAYLOAD_SLOT` for the payload. */
export function decoderScript(
  tuning: Tuning,
  outline: Outline,
  needs: Needs,
  launcher: Launcher,
  shave = 0,
): string {
  const { form } = launcher;
  const { loop, result } = assemble(tuning, outline, {
    ...digitsOf(form).reader,
    code: decodeBit(tuning.rates.divisor, shave),
  });
  const array = form.kind === "bytes" ? form.array : "";
  const variables = byUse(loop).filter((name) => name !== "$bytes" && !PARAMETERS.includes(name));
  // One name may be the array's, and the parameters need no names of their own.
  const { names: free, local } = decoderScope(needs, variables.length + 1);
  const letters = [...PREFERRED].filter((letter) => free.includes(letter) && letter !== array);
  const spare = variables.map((_, index) => `_${index}`);
  const names = new Map(variables.map((name, index) => [name, letters[index] ?? spare[index]]));
  const declared = [...names.values()];
  const captured = CAPTURED.map((name) => names.get(name));
  const parameters = [...PREFERRED].filter((letter) => !captured.includes(letter));
  for (const [index, name] of PARAMETERS.entries()) names.set(name, parameters[index]);
  names.set("$bytes", array);
  const rename = (code: string): string => code.replace(VARIABLE, (name) => names.get(name) ?? name);
  if (local || variables.length > letters.length) {
    return runOf(launcher, `((${declared})=>{${rename(loop)}return ${rename(result)}})()`);
  }
  return `${rename(loop)}${runOf(launcher, rename(result))}`;
}

/** The variables of the code, the most used first. The parameters' letters go to those that they may hide. */
function byUse(code: string): string[] {
  const counts = new Map<string, number>();
  for (const name of code.match(VARIABLE) ?? []) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((one, other) => other[1] - one[1]).map(([name]) => name);
}

/** Runs a decoder's script, with its variables kept local, and gives the text that it would run. */
export function decodedText(script: string, launcher: Launcher, bytes?: Uint8Array): string {
  const [before, after] = runOf(launcher, "\0").split("\0");
  const body = script.slice(0, script.length - after.length);
  const launchAt = body.endsWith("})()")
    ? 0
    : Math.max(...[";", "}"].map((end) => body.lastIndexOf(end + before))) + 1;
  const code = `${body.slice(0, launchAt)}return ${body.slice(launchAt + before.length)}`;
  const array = launcher.form.kind === "bytes" ? launcher.form.array : "unused";
  return new Function(array, `var ${[...SHORT_NAMES]};${code}`)(bytes);
}
