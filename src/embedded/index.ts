import { glsl } from "./glsl/program/language.ts";
import type { Language } from "./language.ts";

/** The languages that may stand in a script's strings. */
export const LANGUAGES: Language[] = [glsl];
