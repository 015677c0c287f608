import { glsl } from "./glsl/program/language.ts";
import type { Language } from "./language.ts";
import { page } from "./page/language.ts";
import { script } from "./script/language.ts";
import { wgsl } from "./wgsl/program/language.ts";

/** The languages that may stand in a script's strings. */
export const LANGUAGES: Language[] = [page, script, glsl, wgsl];
