import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compile, jobFor } from "../../../test/support/compile.ts";
import type { Contents } from "../../../test/support/folder.ts";
import { heatMap } from "../../report/heat-map.ts";
import type { Advice } from "../../report/heat-types.ts";
import type { Options } from "../options.ts";
import { type Advised, advise } from "./advice.ts";
import { literalsOf } from "./literals.ts";
import { nearRepeats } from "./near-repeats.ts";

async function advisedOf(contents: Contents, options: Options): Promise<Advised & { entry: string }> {
  const compiled = await compile(contents, options);
  const jobWith: Advised["jobWith"] = async (path, text) => {
    writeFileSync(path, text);
    return (await jobFor(compiled.entry, options)).job;
  };
  return { ...compiled, jobWith };
}

const textsAt = (text: string, { places }: Advice): string[] =>
  places.map(({ start, end }) => text.slice(start, end));

test("near repeats and loose constants come with their places and the saving of a real build", async () => {
  const text = "c.fillRect(1100.25, 1e3, 7, 0xff);\nc.fillRect(19876, 44, 0, 256);";
  const advised = await advisedOf({ "main.js": text }, { packer: "plain" });
  const told: number[] = [];
  const advice = await advise(advised, { onAdvice: ({ length }) => told.push(length) });

  const repeat = advice.find(({ kind }) => kind === "repeat") as Advice;
  expect(repeat).toMatchObject({ replacement: "1000", saves: "1100.25".length - "1e3".length });
  expect(textsAt(text, repeat)).toEqual(["1100.25", "1e3"]);
  const loose = advice.find(({ replacement }) => replacement === "about(20000, 0.01)");
  expect(loose).toMatchObject({ kind: "about", saves: "19876".length - "2e4".length, places: [{ line: 2 }] });
  expect(advice.flatMap((one) => textsAt(text, one))).not.toContain("0xff");
  expect(advice.map(({ saves }) => saves)).toEqual(advice.map(({ saves }) => saves).sort((a, b) => b - a));
  expect(told).toEqual(advice.map((_, index) => index + 1));
});

test("no change is advised twice, nor together with its opposite", async () => {
  const text = "c.fillRect(1000.25, 1e3, 5.123, 5.678);";
  const advice = await advise(await advisedOf({ "main.js": text }, { packer: "plain" }));
  expect(advice.filter((one) => textsAt(text, one)[0] === "1000.25")).toMatchObject([{ kind: "about" }]);
  const { source, optimised } = await compile({ "main.js": "c.fillRect(5.123, 5.678, 0, 0);" });
  const ideas = nearRepeats(literalsOf(heatMap(source, optimised)));
  expect(ideas).toHaveLength(1);
});

test("a shader's float stays one, and a number that has a tolerance gets no advice", async () => {
  const text = "void mainImage(out vec4 c, in vec2 p) {\nc = p.xyxy / 29.97;\nc.x += 7.777; // @about 0\n}";
  const advice = await advise(await advisedOf({ "main.glsl": text }, { target: "js1024-shader" }));
  expect(advice).toMatchObject([{ kind: "about", replacement: "30. /* @about 0.01 */", saves: 2 }]);
});

test("a fragile trick points at the code that it shortens", async () => {
  const names = "beginPath closePath stroke fill save restore clip resetTransform".split(" ");
  const text = [...names, ...names].map((name) => `c.${name}();`).join("\n");
  const advised = await advisedOf({ "main.js": text }, { packer: "plain" });
  const [first] = await advise(advised);
  const allowed = await jobFor(advised.entry, { packer: "plain", allow: first.allow?.split(",") });
  const { packed } = await allowed.job.optimise({ effort: "replay" });
  expect(first.saves).toBe(advised.optimised.packed.file.length - packed.file.length);
  expect(first.places.length).toBeGreaterThan(0);
});

test("an abort ends the work after the build in hand", async () => {
  const advised = await advisedOf(
    { "main.js": "c.fillRect(1000.25, 1e3, 19876, 5.001)" },
    { packer: "plain" },
  );
  const stop = new AbortController();
  let builds = 0;
  const jobWith: Advised["jobWith"] = (path, text) => {
    builds++;
    stop.abort();
    return advised.jobWith(path, text);
  };
  await expect(advise({ ...advised, jobWith }, { signal: stop.signal })).rejects.toThrow("aborted");
  expect(builds).toBe(1);
});

test("the edges of a smoothstep get no advice, which could make them meet", async () => {
  const text = `const float OUTER = 0.4987;
void mainImage(out vec4 c, in vec2 p) {
  c = vec4(smoothstep(0.4871, OUTER, p.x / 29.97), smoothstep(max(p.y, 0.3123), 0.3124, p.x), OUTER, 1);
}`;
  const advice = await advise(await advisedOf({ "main.glsl": text }, { target: "js1024-shader" }));
  expect(advice.map((one) => textsAt(text, one)[0])).toEqual(["29.97"]);
});

test.each([
  ["size = 19876; onclick = () => c.fillRect(0, 0, size++, 9)", "20000"],
  ["with (c) fillRect(0, 0, 19876, 9)", "20000"],
  ['function draw() { c.fillRect(0, 0, 19876, 9) } setInterval("draw()")', "20000"],
  ["this.onclick = () => c.fillRect(0, 0, 19876, 9)", "20000"],
  ["onclick = function () { c.fillRect(0, 0, 19876, this.innerHeight) }", "about(20000, 0.01)"],
])("no advice needs an import that would break %s", async (text, replacement) => {
  const advice = await advise(await advisedOf({ "main.js": text }, { packer: "plain" }));
  expect(advice.filter((one) => textsAt(text, one)[0] === "19876")).toMatchObject([{ replacement }]);
});
