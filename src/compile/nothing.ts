// Builds that would give a file which does nothing.

import { keyName } from "../js/analysis/queries.ts";
import { isHostName } from "../js/analysis/window-names.ts";
import { readScript } from "../js/script.ts";
import { parse } from "../js/syntax/parse.ts";
import { resolve } from "../js/syntax/resolve.ts";
import { walk } from "../js/syntax/walk.ts";
import type { Optimised } from "../program/optimised.ts";
import type { Source } from "../program/program.ts";
import { js1024P5 } from "../targets/js1024-p5.ts";
import { P5_DEFINES } from "../targets/p5-names.ts";
import { InputError } from "../text/input-error.ts";
import { isEmpty } from "../text/syntax.ts";
import type { Project } from "./project.ts";

const STARTERS = ["setup", "draw"];

export function nothingToBuild({ entry, target }: Project): InputError {
  const ways = target.library
    ? `p5 starts a sketch that has a function called ${STARTERS.join(" or ")}.`
    : `If other code calls its functions, name them with --keep. A p5.js sketch needs --target ${js1024P5.name}.`;
  return new InputError(
    `${entry} holds no code that runs to any effect, so there is nothing to build. ${ways}`,
  );
}

export function refuseEmptyResult(project: Project, source: Source, { text }: Optimised): void {
  if (!source.page && !source.isAlone && isEmpty(text)) throw nothingToBuild(project);
}

/** Refuses a script that uses p5's globals and waits for p5 to call it, in a host that has no p5. */
export function refuseStraySketch({ entry, target, options }: Project, source: Source): void {
  if (target.library || source.page || source.isAlone || options.shim || options.keep?.length) return;
  const { root } = parse(source.code, source.kind);
  resolve(root, source.kind);
  const [read, written, undeclared] = [new Set<string>(), new Set<string>(), new Set<string>()];
  walk(root, (node) => {
    if (node.type === "Store") written.add(node.binding.name);
    if (node.type === "Member") (node.use === "write" ? written : read).add(keyName(node) ?? "");
    if (node.type !== "Name") return;
    read.add(node.binding.name);
    if (node.binding.free && !node.binding.dynamic) undeclared.add(node.binding.name);
  });
  const starter = STARTERS.find((name) => written.has(name) && !read.has(name));
  const needed = [...undeclared].find(
    (name) => P5_DEFINES.includes(name) && !written.has(name) && !isHostName(name, target),
  );
  if (!starter || !needed) return;
  // Strings of code may call the one, and computed names may define the other.
  const settings = { rewrite: false, keep: [], allow: [], disable: [] };
  const { exposure, surroundings } = readScript(source, target, settings);
  if (exposure.anyGlobal || surroundings.runsStrings) return;
  throw new InputError(
    `${entry} is a p5.js sketch: nothing in it calls ${starter} or defines ${needed}, and ${target.name} has no p5. Use --target ${js1024P5.name}.`,
  );
}
