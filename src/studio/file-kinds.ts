// What the app and the engine both have to know of a project's files.

import { basename, dirname } from "pathe";
import { notationOf } from "../embedded/find-notation.ts";
import { NOTATIONS } from "../embedded/notations.ts";

export const CONFIG = "bytekiln.json";
export const LOCK = "bytekiln.lock";
/** The folder for the finished entries that were unpacked into the project. */
export const ORIGINALS = "out/originals";

export const isOriginal = (path: string): boolean => dirname(path) === ORIGINALS;

/** From the root. `lone` is a file that is opened without a folder's config. */
export const configName = (lone?: string): string => (lone ? `${basename(lone)}.${CONFIG}` : CONFIG);
export const historyName = (lone?: string): string => `out/${lone ? `${basename(lone)}.` : ""}history.json`;

export const isScript = (path: string): boolean => /\.[cm]?[jt]sx?$/i.test(path);
export const isPage = (path: string): boolean => /\.html?$/i.test(path);
const isShader = (path: string): boolean => notationOf(path) !== undefined;
/** For the name of a new shader. */
export const SHADER_EXTENSION = NOTATIONS[0].extensions[0];
export const isProgram = (path: string): boolean => isScript(path) || isPage(path) || isShader(path);
export const isSource = (path: string): boolean => isProgram(path) || /\.(json|txt|css)$/i.test(path);

/** Whether a path from the root is a hidden file's, a package's or a build's, and so no part of the project. */
export const isForeign = (path: string): boolean => /^out\/|(^|\/)(\.|node_modules(\/|$))/.test(path);

/** What one drop or one zip of a project may hold. */
export const MOST = { files: 1000, bytes: 16 * 2 ** 20 };

export const TOO_MANY = `That is more than the limit of ${MOST.files} files or ${MOST.bytes / 2 ** 20} MB.`;
