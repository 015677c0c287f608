import { randomBytes } from "node:crypto";
import { deflateRawSync } from "node:zlib";
import { strFromU8, strToU8 } from "fflate";
import { expect, test } from "vitest";
import { VERSION_1_LINK } from "../../test/support/share-link.ts";
import { fromFragment, toFragment } from "./share-link.ts";

const linkOf = (data: unknown): string => `#1.${deflateRawSync(JSON.stringify(data)).toString("base64url")}`;

test("a link of version 1 opens, also with a sentence's punctuation after it", () => {
  const { files } = fromFragment(VERSION_1_LINK);
  expect(Object.keys(files)).toEqual(["bytekiln.json", "main.ts", "colour.ts"]);
  expect(strFromU8(files["colour.ts"])).toBe('// Grün.\nexport const colour: string = "#0c0";\n');
  expect(fromFragment(`${VERSION_1_LINK}).`)).toEqual({ files });
});

test("any file comes back from its link, with the project's name", () => {
  const files = {
    "a b/<ü>.ts": strToU8("\ufeff\0\r\n 🐝 </script>"),
    "empty.ts": new Uint8Array(),
    "noise.png": Uint8Array.from(randomBytes(9000)),
  };
  const link = toFragment({ name: "pond", files });
  expect(link).toMatch(/^#1\.[\w-]+$/);
  expect(fromFragment(link)).toEqual({ name: "pond", files });
});

test.each([
  ["cut short", VERSION_1_LINK.slice(0, -20), "damaged"],
  ["of another kind", "#top", "damaged"],
  ["of a later version", "#2.abc", "version 2"],
  ["with a path that leaves the project", linkOf({ files: { "../a.ts": "" } }), "damaged"],
  ["with an absolute path", linkOf({ files: { "/a.ts": "" } }), "damaged"],
  ["with no text for a file", linkOf({ files: { "a.ts": 1 } }), "damaged"],
  ["that inflates past the limit", linkOf({ files: { "a.ts": " ".repeat(5e6) } }), "at most 4 MB"],
  // Were it inflated to its end, the damage would be found first.
  [
    "as soon as it passes the limit",
    linkOf({ files: { "a.ts": " ".repeat(1e7) } }).slice(0, -20),
    "at most 4 MB",
  ],
])("a link %s is refused", (_kind, fragment, message) => {
  expect(() => fromFragment(fragment)).toThrow(message);
});

test("no link is made that would not open", () => {
  expect(() => toFragment({ files: { "a.bin": randomBytes(800_000) } })).toThrow("at most");
});
