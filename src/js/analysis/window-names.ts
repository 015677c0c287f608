import globals from "globals";
import type { Host } from "../../program/host.ts";

const LANGUAGE = new Set(Object.keys(globals.builtin));
const BROWSER = new Set(Object.keys(globals.browser));

/** Whether some browser has, or may come to have, a global of this name. Names of one or two letters are safe. */
export function isWindowName(name: string): boolean {
  return (
    LANGUAGE.has(name) ||
    BROWSER.has(name) ||
    name in {} ||
    /^(?:on[a-z]{3,}$|webkit|WebKit|moz[A-Z]|chrome$|opera$|safari$|orientation$)/.test(name)
  );
}

/** A constructor or namespace of the language itself, which every browser has. */
export function isBuiltInConstant(name: string): boolean {
  return Object.hasOwn(globals.es2015, name) && name !== "NaN" && name !== "Infinity" && name !== "undefined";
}

/** Whether the window or the contest's page has a global of this name. */
export function isHostName(name: string, { globals, library }: Pick<Host, "globals" | "library">): boolean {
  return isWindowName(name) || Object.hasOwn(globals, name) || library?.defines.includes(name) === true;
}
