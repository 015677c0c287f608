import { launchedText } from "../pasted/launch.ts";
import { FIRST_CHARACTER } from "./decoder.ts";

/** The outer `eval`, of the loop's own source. A payload never holds that word. */
const LOOP = /eval\((.)=(('|"|`)(?:\\.|(?!\3)[^\\])*\3)\)/s;

/** Runs a vote script's own loop, and gives the text that it would launch, less the comment that hides the primer. */
export function decodedText(script: string): string {
  const [call, variable, source] = LOOP.exec(script) ?? [];
  if (!call) throw new Error("This is not a vote script");
  const loop = launchedText(`eval(${source})`);
  const history = launchedText(script.replace(call, () => `${variable}=${source};${loop}`));
  return history.slice(0, -(FIRST_CHARACTER + loop).length).replace(/(\/\/|\n\/\*)$/, "");
}
