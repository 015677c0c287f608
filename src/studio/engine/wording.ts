// The compiler's messages speak of flags and absolute paths. In the studio there are controls, a config and a root.
import { optionsSchema } from "../../compile/options.ts";
import { CONFIG } from "../file-kinds.ts";

/** A flag, and the value of one that a message gives a value. */
const FLAG = /(?<![\w-])--(?:(packer|disable|external|allow) (?!to )(\S*[^\s.,])|(no-)?([a-z][a-z-]*))/g;

function asSetting(flag: string, listed?: string, value?: string, no?: string, name = ""): string {
  if (listed && value)
    return `"${listed}": ${JSON.stringify(listed === "packer" ? value : value.split(","))} in ${CONFIG}`;
  const key = name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  return key in optionsSchema.shape ? `"${key}"${no ? ": false" : ""} in ${CONFIG}` : flag;
}

export function inStudioWords(message: string, root: string): string {
  return message
    .replaceAll(`${root}/`, "")
    .replace(/Use --target (?:with )?/g, "Choose another contest: ")
    .replaceAll("--target", "the contest")
    .replace(/^--fit /, "Fitting ")
    .replace(/, as in --define .*'/, "")
    .replace(FLAG, asSetting);
}
