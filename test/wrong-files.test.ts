import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { bytekiln, type Finished } from "./support/cli.ts";
import { type Contents, folderWith } from "./support/folder.ts";
import cases from "./wrong-files.json" with { type: "json" };

const NAMES = {
  js1024: ["source.js", "built.js"],
  html: ["source.html", "built.html"],
  js13k: ["index.html", "built.zip"],
};

function verify(
  target: string,
  source: string,
  built: string | Uint8Array,
  others: Contents = {},
  flags = "",
): Promise<Finished> {
  const [sourceName, builtName] = NAMES[target];
  const folder = folderWith({ ...others, [sourceName]: source, [builtName]: built });
  return bytekiln(
    folder,
    `verify ${sourceName} ${builtName} --target ${target} --browsers chromium ${flags}`.trim(),
  );
}

const zipOf = (files: Record<string, string>): Uint8Array =>
  zipSync(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, new TextEncoder().encode(text)])),
  );

test.each(cases)("$name: $kind", async ({ target, source, built }) => {
  expect(await verify(target, source, built)).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("differs from its source"),
  });
});

describe("the summary", () => {
  test("leads with an error at the start, and gives its line", async () => {
    const source = "c.fillRect(0, 0, 9, 9);\r\n\r\nnull.x;\r\nconsole.log(1);";
    const { status, stdout } = await verify("js1024", source, "c.fillRect(0,0,9,9);null.x");
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^The source throws as it starts.*: source\.js:3: TypeError: Cannot read properties of null/,
    );
    expect(stdout).not.toContain("Verified");
  });

  test("tells of a later error in a page's script", async () => {
    const page = "<p>text\n<script>\nsetTimeout(() =>\n  missing(), 5000)</script>";
    const { stdout } = await verify("html", page, page);
    expect(stdout).toMatch(
      /^Verified in chromium\.\nThe source throws by frame \d+.*: source\.html:4: ReferenceError/,
    );
  });

  test("leads with a reach of less than half", async () => {
    const source = `console.log(1); if (Date.now() < 0) { ${"console.log(2);".repeat(9)} }`;
    const { stdout } = await verify("js1024", source, "console.log(1)");
    expect(stdout).toMatch(/^Only \d\d% of the source ran/);
    expect(stdout).not.toContain("Verified");
  });

  test("is no success without an answer", async () => {
    expect(await verify("js1024", "let unused = 1", "")).toMatchObject({
      status: 4,
      stdout: "Not verified.\n",
    });
  });
});

describe("a js13k zip", () => {
  test("is told what the rules forbid", async () => {
    const page = `<p>text<script>localStorage.clear(); console.error("oops")</script>`;
    const { status, stderr } = await verify("js13k", page, zipOf({ "index.html": page }));
    expect(status).toBe(0);
    expect(stderr).toMatch(/no errors in the console.*console\.error with 'oops'/);
    expect(stderr).toContain("forbid localStorage.clear()");
  });

  const fetching = `<script>fetch("level").then((got) => got.text()).then(console.log)</script>`;
  const zip = zipOf({ "index.html": fetching, level: "one" });

  test("has to start from disk if its source does", async () => {
    const { status, stderr } = await verify("js13k", `<script>console.log("one")</script>`, zip);
    expect({ status, stderr }).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("Opened from disk"),
    });
  });

  test("is served, and need not start from disk if its source doesn't", async () => {
    const { status, stderr } = await verify("js13k", fetching, zip, { level: "one" });
    expect({ status, stderr }).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("needs a web server"),
    });
  });
});
