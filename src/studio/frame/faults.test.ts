import { expect, test, vi } from "vitest";
import { guardLoops } from "./faults.ts";
import { LOOP_GUARD } from "./names.ts";
import { type Fault, SLOW_ALLOWANCE } from "./protocol.ts";

const time = vi.hoisted(() => ({ now: 0 }));
vi.mock("../../verify/harness/real-time.ts", () => ({ realNow: () => time.now }));
vi.mock("../../verify/harness/patch.ts", () => ({}));

test("the endless loop is blamed, and not one inside it, though the system stalls the page", () => {
  const [OUTER, INNER] = [1, 2];
  const page: Record<string, (loop: number) => void> = {};
  vi.stubGlobal("window", page);
  const faults: Fault[] = [];
  guardLoops(0, (fault) => faults.push(fault));
  const guard = page[LOOP_GUARD];
  /** By turn. The first makes the demo overdue, and the second comes as the watch has begun. */
  const stalls: Record<number, number> = { 100: SLOW_ALLOWANCE, 150: 1000 };
  function demo(): void {
    for (let turns = 0; ; ) {
      guard(OUTER);
      guard(-INNER);
      for (let inner = 0; inner < 999; inner++) {
        time.now += stalls[++turns] ?? 0.01;
        guard(INNER);
      }
    }
  }
  expect(demo).toThrow("stopped");
  expect(faults).toMatchObject([{ places: [{ loop: OUTER }], isEndless: true }]);
});
