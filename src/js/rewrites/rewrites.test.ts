import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { behaviourOf } from "../../../fuzz/js/sandbox.ts";
import { dwitter } from "../../targets/dwitter.ts";
import { html } from "../../targets/html.ts";
import { js1024 } from "../../targets/js1024.ts";
import { byInitials, NAMING_PLANS } from "../layout/name-plans.ts";
import { NAMING_KEY } from "../layout/names.ts";
import { readScript } from "../script.ts";
import { STYLE, STYLES } from "../style.ts";
import { ScriptSubject } from "../subject.ts";
import { fragileNames, rewriteNames } from "./index.ts";

// A fixture lists cases: "fires" or "stays" with what it shows, the input, and for "fires" the text without
// and with the rewrite. `vitest -u` writes those two lines, and the table in docs/rewrites.md.

/** These have tests of their own, in src/js/layout. */
const LAYOUT = ["statement-order", "share-names"];
const names = rewriteNames.filter((name) => !LAYOUT.includes(name));
/** Where the first option isn't "leave it", or the second isn't the one to show. */
const FORCED = { homes: 0, separators: 0, strings: 0 };
const HOSTS = { "frame-functions": dwitter, "element-ids": html, gaps: html };
/** For the rewrites whose host is `html`. */
const PAGE = {
  markup: "<canvas id=c></canvas>",
  markupAfter: "",
  handlers: [],
  ids: ["c"],
  elements: [{ id: "c", tag: "canvas", isFirst: true, isOutermost: true }],
};

function compile(code, enabled, forced) {
  const disable = rewriteNames.filter((name) => !enabled.includes(name));
  const settings = { rewrite: true, keep: [], allow: fragileNames, disable };
  const decisions = {
    [NAMING_KEY]: NAMING_PLANS.indexOf(byInitials),
    [STYLE]: forced === "spare-brackets" ? STYLES.regular : STYLES.brief,
    [forced]: FORCED[forced] ?? 1,
  };
  const host = HOSTS[forced] ?? js1024;
  const program = { code, kind: "script", hot: [], page: host === html ? PAGE : undefined };
  return new ScriptSubject(readScript(program, host, settings), decisions).print();
}

function readFixture(name) {
  const paragraphs = readFileSync(new URL(`./fixtures/${name}.txt`, import.meta.url), "utf8")
    .trim()
    .split(/\r?\n\r?\n/);
  const heading = paragraphs[0].startsWith("beside: ") ? [paragraphs.shift()] : [];
  const others = ["slots", "statements", "homes", ...(heading[0]?.split(" ").slice(1) ?? [])].filter(
    (other) => other !== name,
  );
  const cases = paragraphs.map((paragraph) => {
    const [title, code] = paragraph.split(/\r?\n/);
    const [before, after] = [compile(code, others, name), compile(code, [...others, name], name)];
    return { title, code, before, after, fires: title.startsWith("fires: ") };
  });
  return { heading, cases };
}

describe.each(names)("%s", (name) => {
  const { heading, cases } = readFixture(name);

  test.each(cases)("$title", ({ code, before, after, fires }) => {
    if (fires) expect(after).not.toBe(before);
    else expect(after).toBe(before);
    // The sandbox's context isn't a browser's: test/canvas-rewrites.test.ts runs these in real ones.
    if (/^(?:hash|colours|full-circles|element-ids|canvas-\w+)$/.test(name) || code.includes("c.arc")) return;
    const run = (text) =>
      behaviourOf({
        code: name === "frame-functions" ? `function u(t){${text}}u(1);u(2)` : text,
        kind: "script",
      });
    const expected = run(code);
    expect(expected.fault).toBe("");
    expect(run(after)).toEqual(expected);
  });

  test("gives the texts in its fixture, which shows both outcomes", async () => {
    expect(new Set(cases.map(({ fires }) => fires)).size).toBe(2);
    const shown = cases.map(({ title, code, before, after, fires }) =>
      [title, code, ...(fires ? [`- ${before}`, `+ ${after}`] : [])].join("\n"),
    );
    await expect(`${[...heading, ...shown].join("\n\n")}\n`).toMatchFileSnapshot(`./fixtures/${name}.txt`);
  });
});

test("docs/rewrites.md shows each rewrite as its comment and its fixture do", async () => {
  const sources = readdirSync(new URL(".", import.meta.url), { recursive: true })
    .filter((path) => path.endsWith(".ts"))
    .map((path) => readFileSync(new URL(path, import.meta.url), "utf8"))
    .join("");
  const sections = names.map((name) => {
    const [, comment] = sources.match(
      new RegExp(`/\\*\\*((?:(?!\\*/)[^])*)\\*/\\nexport const \\w+: \\w+ = \\{\\n  name: "${name}"`),
    );
    const { before, after } = readFixture(name).cases[0];
    return `### ${name}\n\n${comment.replace(/^ ?\* /gm, "").trim()}\n\n\`\`\`diff\n- ${before}\n+ ${after}\n\`\`\`\n`;
  });
  const page = readFileSync(new URL("../../../docs/rewrites.md", import.meta.url), "utf8");
  await expect(`${page.slice(0, page.indexOf("### slots"))}${sections.join("\n")}`).toMatchFileSnapshot(
    "../../../docs/rewrites.md",
  );
});
