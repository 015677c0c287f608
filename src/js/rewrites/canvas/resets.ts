import { NO_ACT, WORLD } from "../../analysis/act.ts";
import { isInChain, keyName, numberOf, soleAssignment, stringOf } from "../../analysis/queries.ts";
import type { Draft } from "../../draft.ts";
import * as make from "../../syntax/make.ts";
import type * as T from "../../syntax/tree.ts";
import { eachBlock } from "../../syntax/walk.ts";
import { assignmentIn } from "../edits.ts";
import type { Rewrite } from "../rewrite.ts";
import { CarriedSettings, type ContextUses } from "./carried.ts";
import { FIRST_VALUES, NEEDS, SETTINGS } from "./settings.ts";
import { isSide, SIDES } from "./sides.ts";

const OPAQUE = /^#(?:[\da-f]{3}){1,2}$/i;

/** With any of these set, a fill may leave the old picture showing. */
const BLENDING = ["globalAlpha", "globalCompositeOperation", "filter"];

/**
 * `a.width|=0` for clearing the host's whole canvas, or for putting settings back before it is painted over. That resets
 * every setting, so nothing may be drawn with one from before.
 */
export const canvasResets: Rewrite = {
  name: "canvas-resets",
  apply(draft) {
    const [canvas, context] = [draft.hostGlobal("canvas"), draft.hostGlobal("context2d")];
    const uses = context && usesOf(context, draft);
    if (!canvas || !uses) return;
    const reading = new Reading(canvas, uses, draft);
    let isDone = false;
    eachBlock(draft.root, ({ body }) => {
      const start = body.findIndex((item) => reading.isReset(item));
      // The settings were followed with every other reset in its place.
      if (isDone || start < 0) return;
      const after = body.findIndex((item, index) => index > start && !reading.isReset(item));
      const resets = body.slice(start, after < 0 ? undefined : after);
      const restored = resets.flatMap((item) => reading.restoredBy(item) ?? []);
      const clears = restored.length < resets.length;
      if (!clears && !reading.paintsOver(body.slice(start + resets.length), restored)) return;
      const carried = new CarriedSettings(draft.scopes, uses, resets, restored);
      if (draft.scopes.barrierOf(resets[0]) || carried.matter(draft.script.host.runs === "once")) return;
      isDone = draft.offer(resets[0], clears || resets.length > 1);
      if (isDone) body.splice(start, resets.length, resetOf(canvas, resets[0].at));
    });
  },
};

function resetOf(canvas: T.Binding, at: number): T.Statement {
  const act = { ...NO_ACT, reads: WORLD, writes: WORLD };
  const width = { ...make.member(make.name(canvas, at), make.literal("width", at), "write"), act };
  return make.statement({ ...make.assign(width, make.literal(0, at)), operator: "|", act });
}

/** Undefined unless each use is by the host's name, and draws or sets something whose meaning is known. */
function usesOf(context: T.Binding, { scopes, script }: Draft): ContextUses | undefined {
  const { hasOutsideCode, runsStrings, handlers } = script.surroundings;
  if (hasOutsideCode || runsStrings || handlers.length > 0) return undefined;
  const uses: ContextUses = { calls: [], writes: [] };
  for (const read of scopes.variable(context).reads) {
    const member = scopes.parentOf(read);
    if (member?.type !== "Member" || member.object !== read) return undefined;
    const [key = "", parent] = [keyName(member), scopes.parentOf(member)];
    if (parent?.type === "Call" && parent.callee === member && NEEDS.has(key) && !isInChain(parent))
      uses.calls.push(parent);
    else if (parent?.type === "Assign" && parent.target === member && !parent.operator && SETTINGS.has(key))
      uses.writes.push(parent);
    else return undefined;
  }
  const isOwn = [...NEEDS.keys()].some((key) => script.surroundings.ownKeys.has(key));
  const isReachedOtherwise =
    [...scopes.variables.keys()].some(({ dynamic }) => dynamic) ||
    script.uses.of("HTMLCanvasElement", ["getContext"]).length > 0;
  return isOwn || isReachedOtherwise ? undefined : uses;
}

/** What single statements do to the canvas. */
class Reading {
  private readonly canvas: T.Binding;
  private readonly uses: ContextUses;
  private readonly draft: Draft;

  constructor(canvas: T.Binding, uses: ContextUses, draft: Draft) {
    this.canvas = canvas;
    this.uses = uses;
    this.draft = draft;
  }

  isReset(item: T.Statement): boolean {
    return this.restoredBy(item) !== undefined || this.covers(item, "clearRect");
  }

  /** The setting that the statement gives its first value. */
  restoredBy(item: T.Statement): string | undefined {
    const [key = "", value] = this.settingIn(item);
    return value?.type === "Literal" && FIRST_VALUES.has(key) && FIRST_VALUES.get(key) === value.value
      ? key
      : undefined;
  }

  /** Whether the statements begin by filling the canvas with an opaque colour. */
  paintsOver([first, second]: T.Statement[], restored: string[]): boolean {
    if (!second) return false;
    const [key, colour] = this.settingIn(first);
    const mayBlend = this.uses.writes.some(({ target }) => {
      const written = keyName(target) as string;
      return BLENDING.includes(written) && !restored.includes(written);
    });
    return (
      key === "fillStyle" &&
      OPAQUE.test(stringOf(colour) ?? "") &&
      this.covers(second, "fillRect") &&
      !mayBlend
    );
  }

  private settingIn(item: T.Statement): [string?, T.Expression?] {
    const write = assignmentIn(item);
    return write && this.uses.writes.includes(write) ? [keyName(write.target), write.value] : [];
  }

  private covers(item: T.Statement, method: string): boolean {
    const call = item.type === "Expression" && this.uses.calls.find((one) => one === item.value);
    if (!call || keyName(call.callee) !== method || call.args.length !== 4) return false;
    const [corner, size] = [call.args.slice(0, 2), call.args.slice(2)];
    return (
      corner.every((node) => numberOf(node) === 0) &&
      size.every((node, index) => this.isWhole(node, SIDES[index]))
    );
  }

  /** Whether it is the canvas's width or height, or a variable that was given that while the size never changes. */
  private isWhole(node: T.Expression, side: string): boolean {
    const { scopes, script } = this.draft;
    if (node.type !== "Name") return isSide(node, this.canvas, side);
    const given = soleAssignment(scopes.variable(node.binding), scopes)?.value;
    const resizes = [
      ...script.uses.of("HTMLCanvasElement", SIDES).filter(({ value }) => value),
      ...script.uses.of("Element", ["setAttribute", "removeAttribute", "attributes"]),
    ];
    return given !== undefined && isSide(given, this.canvas, side) && resizes.length === 0;
  }
}
