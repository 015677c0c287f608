import type { AnyNode } from "acorn";
import { WORLD } from "../js/analysis/act.ts";
import { analyseFlow } from "../js/analysis/flow.ts";
import { ANY_KEY, keyOf } from "../js/analysis/keys.ts";
import { holdsOf, keyName } from "../js/analysis/queries.ts";
import { surroundingsOf } from "../js/analysis/surroundings.ts";
import type { Thing } from "../js/analysis/thing.ts";
import * as V from "../js/analysis/value.ts";
import type { Mention, Outline } from "../js/syntax/outline.ts";
import type * as T from "../js/syntax/tree.ts";
import { walk } from "../js/syntax/walk.ts";
import { InputError } from "../text/input-error.ts";
import { type Extent, isInside } from "../text/syntax.ts";
import type { Slice } from "./slice.ts";

const CHANGES_ITS_OBJECT =
  /^(?:push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|set|add|delete|clear)$/;
const CHANGES_ITS_ARGUMENT = /^(?:assign|definePropert\w+|setPrototypeOf|set|deleteProperty)$/;

/** A place that may change an object, and the key that it changes. */
interface Change {
  object: T.Expression;
  key: string;
}

/** A constant's name stays with its object, but other code may have changed the object by the time of the call. */
export function refuseChangedObjects(all: Slice[], outline: Outline): void {
  const readsObjects = ({ call, definitions }: Slice): boolean => {
    const callee = call.type === "CallExpression" ? outline.bindingOf(call.callee) : undefined;
    const mayBeObject = (node: AnyNode): boolean =>
      node.type === "VariableDeclarator"
        ? node.init?.type !== "Literal"
        : namesOf(node, outline)[0]?.binding !== callee;
    return definitions.some(mayBeObject) || outline.mentionsIn(call).some(({ binding }) => binding.free);
  };
  const slices = all.filter(readsObjects);
  if (slices.length === 0) return;
  analyseFlow(outline.root, surroundingsOf({ isModule: true }));
  const values = new Map<T.Binding, readonly Thing[]>();
  const changes: Change[] = [];
  walk(outline.root, (node) => {
    if (node.type === "Name" && node.holds?.things.length) values.set(node.binding, node.holds.things);
    changes.push(...changesBy(node));
  });
  for (const slice of slices) {
    const lasting = usedAtRunTime(slice, outline);
    const lies = (at: number, { start, end }: Extent): boolean => start <= at && at < end;
    const later = changes.filter(({ object }) => {
      const home = [slice.call, ...slice.definitions].findLast((part) => lies(object.at, part));
      return !home || (lasting.has(home) && !isBeingBuilt(object, home, outline));
    });
    const refuse = ({ binding }: Mention, change: Change | undefined): void => {
      if (!change) return;
      const message = `\`${binding.name}\` is read at build time, but this may change it at run time.`;
      throw new InputError(message, outline.parsed.locate(change.object.at));
    };
    for (const mention of [...lasting].flatMap((node) => namesOf(node, outline))) {
      const things = allHeldBy(values.get(mention.binding) ?? []);
      refuse(
        mention,
        later.find((change) => rootOf(change.object) === mention.binding || mayHit(change, things)),
      );
    }
    for (const mention of [slice.call, ...slice.definitions].flatMap((part) => outline.mentionsIn(part)))
      if (mention.binding.free)
        refuse(
          mention,
          later.find((change) => patches(change, mention, outline)),
        );
  }
}

function namesOf(definition: AnyNode, outline: Outline): Mention[] {
  return "id" in definition && definition.id ? outline.mentionsIn(definition.id) : [];
}

/** The slice's definitions that the rest of the program uses too. Nothing can reach the others. */
function usedAtRunTime({ call, definitions }: Slice, outline: Outline): Set<AnyNode> {
  const used = new Set<AnyNode>();
  const reach = (mentions: Mention[]): void => {
    const bindings = new Set(mentions.map(({ binding }) => binding));
    for (const node of definitions)
      if (namesOf(node, outline).some(({ binding }) => bindings.has(binding))) used.add(node);
  };
  reach(outline.mentions.filter(({ node }) => ![call, ...definitions].some((part) => isInside(node, part))));
  for (const node of used) reach(outline.mentionsIn(node).filter((mention) => !isInside(mention.node, call)));
  return used;
}

/** Whether it is a local that starts as a new object, as in a function that fills a table and returns it. */
function isBeingBuilt(object: T.Expression, home: AnyNode, outline: Outline): boolean {
  const definition = object.type === "Name" ? outline.definitionOf(object.binding) : undefined;
  const isLocal =
    definition?.type === "VariableDeclarator" && definition !== home && isInside(definition, home);
  return isLocal && /^(?:Array|Object|New)Expression$/.test(definition.init?.type ?? "");
}

function allHeldBy(start: readonly Thing[]): Set<Thing> {
  const things = new Set(start.filter(({ kind, hostName }) => kind !== "host" || hostName === "typed"));
  for (const { fields } of things)
    for (const { cell } of fields.values())
      for (const thing of cell.value.things)
        if (thing.kind !== "host" || thing.hostName === "typed") things.add(thing);
  return things;
}

function mayHit({ object, key }: Change, things: Set<Thing>): boolean {
  const { kinds, things: targets } = object.holds ?? V.NOTHING;
  // What a host's global holds was not put there by the program.
  const isUnknown = kinds & V.FOREIGN && !(object.type === "Name" && object.binding.free);
  const mayBeIt = ({ escaped, kind, fields }: Thing): boolean =>
    escaped !== undefined && (key === ANY_KEY ? kind === "array" : fields.has(key));
  return targets.some((thing) => things.has(thing)) || (Boolean(isUnknown) && [...things].some(mayBeIt));
}

/** Whether the change replaces the member of a built-in that this mention reads. */
function patches({ object, key }: Change, { node, binding }: Mention, outline: Outline): boolean {
  const parent = outline.parentOf(node);
  const read =
    parent?.type === "MemberExpression" &&
    !parent.computed &&
    parent.property.type === "Identifier" &&
    parent.property.name;
  return rootOf(object) === binding && (key === ANY_KEY || key === read);
}

function changesBy(node: T.Node): Change[] {
  const isTyped = (value: T.Expression): boolean =>
    holdsOf(value).things.some(({ hostName }) => hostName === "typed");
  if (node.type === "Member" && node.use === "write")
    return [{ object: node.object, key: keyOf(holdsOf(node.key)) }];
  const objects: T.Expression[] = [];
  if (node.type === "Member" && keyName(node) === "buffer" && isTyped(node.object)) objects.push(node.object);
  if (node.type === "Call") {
    const method = keyName(node.callee) ?? "";
    const owner = node.callee.type === "Member" ? node.callee.object : undefined;
    const isReflection = owner?.type === "Name" && /^(?:Object|Reflect)$/.test(owner.binding.name);
    if (isReflection && CHANGES_ITS_ARGUMENT.test(method)) objects.push(...node.args.slice(0, 1));
    else if (owner && CHANGES_ITS_OBJECT.test(method)) objects.push(owner);
    // The browser fills the typed arrays that it is given, as `getRandomValues` does.
    if (node.act && node.act.writes & WORLD && /^(?:get|read|copy)/.test(method))
      objects.push(...node.args.filter(isTyped));
  }
  return objects.map((object) => ({ object, key: ANY_KEY }));
}

function rootOf(node: T.Expression): T.Binding | undefined {
  return node.type === "Member" ? rootOf(node.object) : node.type === "Name" ? node.binding : undefined;
}
