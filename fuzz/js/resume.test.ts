import { expect, test, vi } from "vitest";
import { ScriptSubject } from "../../src/js/subject.ts";
import { generateProgram } from "./generate/program.ts";
import { EXACT_REWRITES, forced } from "./recipe.ts";
import { checkResuming } from "./resume.ts";

test("a subject that saves less than it has decided is noticed", () => {
  const check = () => checkResuming(generateProgram(1), { lines: [], fault: "" }, forced(EXACT_REWRITES));
  expect(check()).toBeUndefined();
  const save = vi.spyOn(ScriptSubject.prototype, "save").mockReturnValue({});
  const fault = check();
  save.mockRestore();
  expect(fault?.difference).toContain("resumed");
});
