import { Calls } from "./calls.ts";
import { ANY_KEY, INDEX, type Thing } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";

/** The flow analysis's record of the functions whose text, name or length the program looks at. */
export abstract class Inspections extends Calls {
  /** It reads the `name` or `length` of something that we can't see, which may be a function that has escaped. */
  protected readonly askedOfForeign = new Set<string>();
  /** Functions that were only among what was looked at, with the set that each is a candidate for. */
  private readonly suspects = new Map<Set<Thing>, Set<Thing>>([
    [this.inspected, new Set()],
    [this.askedForName, new Set()],
  ]);

  /** Arrays that a string is made of, and so of their elements. */
  private readonly joined = new Set<Thing>();

  /** Notes that a string is made of the value. Unless `surely`, it may be a number that is made. */
  protected inspect(value: Value, surely = true): void {
    const isAlone = !(value.kinds & ~V.NULLISH) && value.things.every(({ kind }) => kind === "function");
    if (!isAlone && !surely) return;
    for (const thing of value.things) {
      if (thing.kind === "function") this.note(this.inspected, thing, isAlone);
      else if (thing.kind === "array") this.joined.add(thing);
    }
  }

  /** A function's name and length are wanted even where the value might have come from elsewhere too. */
  protected inspectSignature({ kinds, things }: Value, key: string): void {
    if (key !== "name" && key !== "length") return;
    const mayBeText = kinds & V.STRING && !(kinds & V.FOREIGN);
    const isAlone = !mayBeText && things.every(({ isCallable }) => isCallable);
    for (const thing of things.flatMap((one) => one.bound?.targets.read(this.current).things ?? one)) {
      if (thing.kind !== "function") continue;
      if (key === "name") this.note(this.askedForName, thing, isAlone || thing.classNode !== undefined);
      else this.note(this.inspected, thing, isAlone);
    }
  }

  private note(wanted: Set<Thing>, thing: Thing, isCertain: boolean): void {
    (isCertain ? wanted : this.suspects.get(wanted))?.add(thing);
  }

  /** Once the analysis has settled, and so knows how each function got to where it is looked at. */
  protected settleInspections(): void {
    for (const { fields } of this.joined) this.inspect(fields.get(INDEX)?.cell.value ?? V.NOTHING);
    // A computed key brings up every method of its object, where it most likely meant a value beside them.
    const sweptUp = new Set(
      [...this.swept].flatMap(({ fields }) =>
        [...fields].flatMap(([key, { cell }]) => (key === INDEX || key === ANY_KEY ? [] : cell.value.things)),
      ),
    );
    for (const [wanted, things] of this.suspects)
      for (const thing of things) if (!sweptUp.has(thing)) wanted.add(thing);
    for (const thing of this.escapedThings) {
      if (thing.kind !== "function") continue;
      if (this.askedOfForeign.has("length")) this.inspected.add(thing);
      if (this.askedOfForeign.has("name")) this.mayBeAskedForName.add(thing);
    }
  }
}
