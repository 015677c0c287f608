import type { AnyNode } from "acorn";
import { percentEscape } from "../../packers/bytes.ts";
import type { Edit } from "../edit.ts";
import { markedImports, moduleAddressOf } from "../file-imports.ts";
import { childrenOf, isName, isString, parseAs, plainText } from "../syntax.ts";
import type { Assets, Holding } from "./assets.ts";
import { type Code, sliceOf, stitch } from "./code.ts";
import { ComputedNames, idleStartOf, partsOf } from "./computed-names.ts";
import { escapeName } from "./page-file.ts";

/** Where a string goes straight to the browser as an address, and how its file then has to be held. */
function addressOf(node: AnyNode): [AnyNode, Holding][] {
  if (node.type === "AssignmentExpression") {
    return node.left.type === "MemberExpression" && isName(node.left.property, "src")
      ? [[node.right, "smaller"]]
      : [];
  }
  if (node.type !== "CallExpression" && node.type !== "NewExpression") return [];
  const callee = node.callee.type === "MemberExpression" ? node.callee.property : node.callee;
  if (isName(callee, "Audio")) return [[node.arguments[0], "smaller"]];
  if (isName(callee, "fetch", "Worker", "addModule")) return [[node.arguments[0], "inside"]];
  return isName(callee, "open") ? [[node.arguments[1], "inside"]] : [];
}

/** Sees through `new URL(name, base)` and its `href`. */
function nameIn(address: AnyNode | undefined): AnyNode | undefined {
  if (address?.type === "MemberExpression" && isName(address.property, "href")) return nameIn(address.object);
  return address?.type === "NewExpression" && isName(address.callee, "URL") ? address.arguments[0] : address;
}

/** A file's name in the markup or the style that a string holds, as the code spells it. */
const NAME_WITHIN = /(?<=(?:\burl\(|\bsrc=)\\?["']?)[\w./-]+\.\w+(?=[\\"'`)\s>])/g;

/** Takes in the files that the code imports or names. In a zip, a name that the code may take apart stays. */
export async function withAssets(compiled: Code, assets: Assets): Promise<Code> {
  const { code, kind, locate } = compiled;
  const { nodes } = parseAs(code, [kind], locate);
  const holdings = new Map(nodes.flatMap(addressOf).map(([node, holding]) => [nameIn(node), holding]));
  const folders = new Map(
    nodes.flatMap((node) => moduleAddressOf(node, locate) ?? []).map(({ name, folder }) => [name, folder]),
  );
  const imports = new Map(markedImports(nodes).map((mark) => [mark.node, mark]));
  const computed = new ComputedNames(nodes, assets, locate);
  /** Strings that are no file's name, whatever they say. */
  const passed = new Set(nodes.flatMap(notAnAddress));
  const edits: Edit[] = [];
  for (const node of nodes.sort((one, other) => one.start - other.start)) {
    const { start, end } = node;
    if (node.type === "TemplateLiteral" && node.quasis.length > 1) {
      for (const { value } of node.quasis) assets.noteFragment(value.raw);
    }
    if (passed.has(node)) continue;
    const mark = imports.get(node);
    const imported = mark && `./${escapeName(assets.page.nameOf(mark.path))}`;
    const [sheet, file] = mark?.isSheet ? [imported] : [undefined, imported];
    if (sheet) assets.importedSheets.push(sheet);
    if (sheet || file) {
      edits.push({ start, end, text: file ? JSON.stringify(await assets.addressOfImport(file)) : "0" });
      for (const child of childrenOf(node)) passed.add(child);
      continue;
    }

    const table = await computed.takeIn(node, holdings.get(node), folders.get(node));
    if (table) for (const part of partsOf(node)) passed.add(part);
    if (table?.size) {
      const lookUp = `(name=>(${JSON.stringify(Object.fromEntries(table))})[name]||name)(`;
      edits.push({ start, end: start, text: lookUp }, { start: end, end, text: ")" });
    }
    const idle = holdings.has(node) ? idleStartOf(node) : undefined;
    if (idle)
      edits.push({ start: idle.start, end: idle.end, text: idle.type === "TemplateElement" ? "" : '""' });
    const text = node.type === "TemplateElement" ? undefined : plainText(node);
    const address =
      text && (await assets.addressInCode(text, holdings.get(node) ?? "entry", folders.get(node)));
    if (address) {
      edits.push({ start, end, text: JSON.stringify(address) });
      for (const child of childrenOf(node)) passed.add(child);
    } else if (isString(node) || node.type === "TemplateElement") {
      edits.push(...(await editsWithin(code.slice(start, end), start, assets)));
    }
  }

  const parts: (Code | string)[] = [];
  let copied = 0;
  for (const { start, end, text } of edits.sort((one, other) => one.start - other.start)) {
    parts.push(sliceOf(compiled, copied, start), text);
    copied = end;
  }
  return stitch(kind, [...parts, sliceOf(compiled, copied)]);
}

async function editsWithin(written: string, offset: number, assets: Assets): Promise<Edit[]> {
  const edits: Edit[] = [];
  for (const { 0: name, index } of written.matchAll(NAME_WITHIN)) {
    const address = await assets.addressInCode(name, "smaller");
    const start = offset + index;
    // It may stand without quotes, in a template.
    if (address)
      edits.push({ start, end: start + name.length, text: address.replace(/[ ()>&`$]/g, percentEscape) });
  }
  return edits;
}

/** A tag is given its template's pieces, and `download` names a file that is yet to be. */
function notAnAddress(node: AnyNode): AnyNode[] {
  if (node.type === "TaggedTemplateExpression") return [node.quasi];
  const saves =
    node.type === "AssignmentExpression" &&
    node.left.type === "MemberExpression" &&
    isName(node.left.property, "download");
  return saves ? [node.right] : [];
}
