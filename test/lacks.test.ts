import { resolve } from "pathe";
import { expect, test } from "vitest";
import { type Finished, start } from "./support/cli.ts";
import { folderWith } from "./support/folder.ts";
import { SKIP_NOTHING_SETTING } from "./support/lacks.ts";

const IMPORTS = `import { execFileSync } from "node:child_process";
  import { launchBrowser } from "${resolve("src/verify/browsers/launch.ts")}";
  const launch = (name) => launchBrowser(name, { proxyPort: 0 });`;

const NEEDY = {
  "tests.test.js": `${IMPORTS}
    test("sums", () => expect(1 + 1).toBe(2));
    test("draws", () => launch("firefox"));
    test("decodes", () => execFileSync("jsc", [], { env: { PATH: "/absent" } }));
    describe("in a tab", () => {
      beforeAll(() => launch("chromium"));
      test("clicks", () => {});
    });`,
  "loading.test.js": `${IMPORTS} await launch("chromium"); test("films", () => {});`,
};

/** Runs these tests with our runner and reporter, and with no browser. */
function runWithoutBrowsers(files: Record<string, string>, skipNothing = ""): Promise<Finished> {
  const folder = folderWith({
    ...files,
    "vitest.config.mjs": `import { LacksReporter } from "${resolve("test/support/lacks-reporter.ts")}";
      const runner = "${resolve("test/support/lacks-runner.ts")}";
      export default { test: { globals: true, maxWorkers: 1, runner, reporters: ["default", new LacksReporter()] } }`,
  });
  return start(folder, process.execPath, [resolve("node_modules/vitest/vitest.mjs"), "run"], {
    BYTEKILN_CHROMIUM: "absent",
    BYTEKILN_FIREFOX: "absent",
    NO_COLOR: "1",
    [SKIP_NOTHING_SETTING]: skipNothing,
  }).finished;
}

test("a run passes without browsers and tools, and names what it left out", async () => {
  const { status, stdout } = await runWithoutBrowsers(NEEDY);
  expect(stdout).toContain("Not run without firefox:\n  tests.test.js > draws\n");
  expect(stdout).toContain("Not run without jsc:\n  tests.test.js > decodes\n");
  expect(stdout).toMatch(/Not run without chromium:\n( {2}(tests.* in a tab|loading.* all its tests)\n){2}/);
  expect(stdout).toContain("1 passed | 3 skipped");
  expect(status).toBe(0);
});

test("a failure that no lack explains is still a failure", async () => {
  const { status, stdout } = await runWithoutBrowsers({
    "a.test.js": `${IMPORTS} test("draws", () => launch("firefox")); test("sums", () => expect(1).toBe(2));`,
  });
  expect([status, stdout]).toEqual([1, expect.stringContaining("1 failed | 1 skipped")]);
});

test.each([
  ["a lack", `${IMPORTS} test("draws", () => launch("firefox"))`, "BYTEKILN_FIREFOX is absent"],
  ["a skip", 'test.skip("draws", () => {})', "these were skipped:\n  draws"],
])("where nothing may be skipped, %s fails the run", async (_what, code, message) => {
  const { status, stderr } = await runWithoutBrowsers({ "a.test.js": code }, "1");
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});
