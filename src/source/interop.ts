import type { AnyNode, CallExpression, VariableDeclarator } from "acorn";
import type { Edit } from "../text/edit.ts";
import { isName, type Parsed } from "../text/syntax.ts";

/** The bundler's helpers, for a plain function in place of a method that is named after the module's path. */
const WRAPPERS = {
  __commonJS: "(run,module)=>()=>(module||run((module={exports:{}}).exports,module),module.exports)",
  __esm: `(run,result,failure)=>()=>{if(failure)throw failure[0];
    try{if(run)result=run(run=0);return result}catch(error){failure=[error];throw error}}`,
};

/** The bundler's glue between modules costs some 300 packed bytes, and puts paths in the code. This does with less. */
export function leanInterop(parsed: Parsed): Edit[] {
  const declarators = parsed.nodes.filter((node) => node.type === "VariableDeclarator");
  // The helpers have no position, which tells them from an author's variables of the same names.
  const helper = (name: string): VariableDeclarator | undefined =>
    declarators.find(({ id }) => isName(id, name) && !parsed.locate(id.start));
  const edits: Edit[] = [];
  for (const [name, text] of Object.entries(WRAPPERS)) {
    const init = helper(name)?.init;
    if (!init) continue;
    edits.push({ start: init.start, end: init.end, text });
    edits.push(
      ...parsed.nodes.flatMap((node) => (isCallOf(node, name) ? asFunction(node.arguments[0]) : [])),
    );
  }
  const converter = helper("__toESM");
  if (!converter) return edits;
  const mayBeMarked = parsed.code.includes("__esModule", converter.end);
  return [
    ...edits,
    ...declarators.flatMap((declarator) => withoutNamespace(declarator, mayBeMarked, parsed)),
  ];
}

/** The helpers that nothing uses any more. Each uses only those before it. */
export function unusedHelpers({ nodes, locate }: Parsed): Edit[] {
  let names = nodes.filter((node) => node.type === "Identifier" && node.name.startsWith("__"));
  const edits: Edit[] = [];
  for (const node of nodes.toReversed()) {
    if (node.type !== "VariableDeclaration" || node.declarations.length > 1) continue;
    const [{ id }] = node.declarations;
    if (id.type !== "Identifier" || !id.name.startsWith("__") || locate(id.start)) continue;
    if (names.some((other) => other !== id && isName(other, id.name))) continue;
    names = names.filter(({ start }) => start < node.start || start >= node.end);
    edits.push({ start: node.start, end: node.end, text: "" });
  }
  return edits;
}

function isCallOf(node: AnyNode | null | undefined, name: string): node is CallExpression {
  return node?.type === "CallExpression" && isName(node.callee, name);
}

function asFunction(wrapper: AnyNode): Edit[] {
  const method = wrapper.type === "ObjectExpression" ? wrapper.properties[0] : undefined;
  if (method?.type !== "Property" || method.value.type !== "FunctionExpression") return [];
  return [
    {
      start: wrapper.start,
      end: method.value.start,
      text: method.value.async ? "async function" : "function",
    },
    { start: method.end, end: wrapper.end, text: "" },
  ];
}

/** Where only its members are used, a CommonJS module's exports can stand in for the namespace made of them. */
function withoutNamespace({ id, init }: VariableDeclarator, mayBeMarked: boolean, { nodes }: Parsed): Edit[] {
  if (id.type !== "Identifier" || !isCallOf(init, "__toESM")) return [];
  const { name } = id;
  const members = nodes.filter(
    (node) => node.type === "MemberExpression" && isName(node.object, name) && !node.computed,
  );
  if (nodes.filter((node) => isName(node, name)).length > members.length + 1) return [];

  const [required, asNodeDoes] = init.arguments;
  const fallback = mayBeMarked && !asNodeDoes ? `(${name}?.__esModule?${name}.default:${name})` : name;
  return [
    { start: init.start, end: required.start, text: "" },
    { start: required.end, end: init.end, text: "" },
    ...members
      .filter((member) => member.type === "MemberExpression" && isName(member.property, "default"))
      .map(({ start, end }) => ({ start, end, text: fallback })),
  ];
}
