import { expect, test } from "vitest";
import { referenceSite } from "../src/compile/reference.ts";
import type { Site } from "../src/platform/site.ts";
import { compile } from "./support/compile.ts";
import type { Contents } from "./support/folder.ts";
import { sessionForTests } from "./support/session.ts";

const DOT = Buffer.from("R0lGODlhAgABAIAAAP8AAAAAACwAAAAAAgABAAACAgQKADs=", "base64");
const HEART = '<svg xmlns="http://www.w3.org/2000/svg"><path id="heart" d="M30 55L5 25H55Z"/></svg>';

const session = await sessionForTests();

/** The page's title once it has one, on the real clock and over HTTP. */
function titleOf(site: Site): Promise<string> {
  return session.visit({ ...site, via: "http" }, { harness: false }, async ({ page }) => {
    await page.waitForFunction("document.title", { polling: 20 });
    return page.title();
  });
}

const LEVEL: Contents = {
  "index.html": `<script>
    const load = async (name) => (await fetch(name)).json();
    load("l").then(({ tiles }) => {
      const image = new Image();
      image.onload = () => (document.title = tiles.split(".")[0] + image.width);
      image.src = "art/" + tiles;
    })</script>`,
  l: '{ "tiles": "cave.gif" }',
  "art/cave.gif": DOT,
};

test.each<[string, string, Contents, string]>([
  ["a level that names its tiles", "js13k", LEVEL, "cave2"],
  ["a level that names its tiles", "html", LEVEL, "cave2"],
  [
    "<use>",
    "js13k",
    {
      "index.html":
        "<svg><use id=icon href=a.svg#heart /></svg><script>setInterval(() => (document.title = icon.getBBox().width || ''))</script>",
      "a.svg": HEART,
    },
    "50",
  ],
  [
    "a worker's own scripts",
    "js13k",
    {
      "index.html":
        '<script>new Worker("work/a.js").onmessage = ({ data }) => (document.title = data)</script>',
      "work/a.js": 'importScripts("b.js"); postMessage(answer)',
      "work/b.js": "var answer = 42",
    },
    "42",
  ],
  [
    "a page in a folder of its own",
    "js13k",
    {
      "www/index.html": "<img id=dot src=../art/a.gif><script type=module src=../src/main.js></script>",
      "src/main.js": 'import { word } from "./word.js"; onload = () => (document.title = word + dot.width)',
      "src/word.js": 'export const word = "é"',
      "art/a.gif": DOT,
    },
    "é2",
  ],
])("%s works in %s as in its source", async (_, target, contents, title) => {
  const { job, source, optimised } = await compile(contents, { target });
  expect(await titleOf(referenceSite(job.target, source))).toBe(title);
  expect(await titleOf(job.target.hostFile(optimised.packed.file))).toBe(title);
});
