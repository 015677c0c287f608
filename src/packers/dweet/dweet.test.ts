import fc from "fast-check";
import { expect, test } from "vitest";
import { anyText, jobFor, packWith } from "../../../test/support/packing.ts";
import { fromUtf8 } from "../bytes.ts";
import { fitsInPage } from "../pasted/literal.ts";
import { countCodePoints, dweetPackers } from "./dweet.ts";

const [plain, pairs] = dweetPackers;

test.each(dweetPackers)("$name gives any text back from a dweet of the promised length", (packer) => {
  fc.assert(
    fc.property(anyText, (text) => {
      const job = jobFor(text);
      fc.pre(packer === plain || packer.open(job) !== undefined);
      const { file, costs, overhead, promised } = packWith(packer, job);
      expect(packer.unpack(file, job)).toBe(text);
      expect(fitsInPage(fromUtf8(file))).toBe(true);
      expect(countCodePoints(fromUtf8(file))).toBe(promised);
      expect(costs.reduce((sum, cost) => sum + cost, overhead)).toBeCloseTo(promised);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("194 characters fit in 140", () => {
  expect(packWith(pairs, jobFor("x".repeat(194))).promised).toBe(140);
  expect(packWith(pairs, jobFor("x".repeat(195))).promised).toBe(141);
});

test.each(dweetPackers)("under $name the body sees t, and may return early", (packer) => {
  for (const body of ['log(t+"</script>😀")', 'log(t+"</script>😀");if(t)return;log(0)']) {
    const logs: string[] = [];
    const host = globalThis as { log?: (line: string) => void };
    host.log = (line) => logs.push(line);
    new Function("t", fromUtf8(packWith(packer, jobFor(body)).file))(2);
    expect(logs).toEqual(["2</script>😀"]);
  }
});

test("a loop before an else is left as it is, since Dwitter's loop guard keeps it valid", () => {
  const body = "if(t)for(;i--;)S(i);else C(t)";
  expect(fromUtf8(packWith(plain, jobFor(body)).file)).toBe(body);
});

test("a body that overwrites what the decoder calls is not paired", () => {
  expect(pairs.open(jobFor("escape=t>9"))).toBeUndefined();
});
