import { Calls } from "./calls.ts";
import { INDEX, type Thing } from "./thing.ts";
import type { Value } from "./value.ts";
import * as V from "./value.ts";

/** The flow analysis's record of the functions whose text, name or length the program looks at. */
export abstract class Inspections extends Calls {
  /** It reads the `name` or `length` of something that we can't see, which may be a function that has escaped. */
  protected readonly askedOfForeign = new Set<string>();
  /** Arrays that a string is made of, and so of their elements. */
  private readonly joined = new Set<Thing>();

  /** Notes that a string is made of the value. Unless `surely`, it may be a number that is made. */
  protected inspect(value: Value, surely = true): void {
    const isAlone = !(value.kinds & ~V.NULLISH) && value.things.every(({ kind }) => kind === "function");
    if (!isAlone && !surely) return;
    for (const thing of value.things) {
      if (thing.kind === "function") this.inspected.add(thing);
      else if (thing.kind === "array") this.joined.add(thing);
    }
  }

  /** A function's name and length are wanted even where the value might have come from elsewhere too. */
  protected inspectSignature({ things }: Value, key: string): void {
    if (key !== "name" && key !== "length") return;
    for (const thing of things.flatMap((one) => one.bound?.targets.read(this.current).things ?? one)) {
      if (thing.kind === "function") (key === "name" ? this.askedForName : this.inspected).add(thing);
    }
  }

  /** Once the analysis has settled, and so knows how each function got to where it is looked at. */
  protected settleInspections(): void {
    for (const { fields } of this.joined) this.inspect(fields.get(INDEX)?.cell.value ?? V.NOTHING);
    for (const thing of this.escapedThings) {
      if (thing.kind !== "function") continue;
      if (this.askedOfForeign.has("length")) this.inspected.add(thing);
      if (this.askedOfForeign.has("name")) this.mayBeAskedForName.add(thing);
    }
  }
}
