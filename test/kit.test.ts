import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ALLOWANCE, readPairs, writePair } from "../bench/pairs.ts";
import { type BuildOptions, type BuildResult, build, nodePlatform } from "../src/index.ts";
import * as kit from "../src/kit/index.ts";
import { kitFileName } from "../src/program/kit-paths.ts";
import { loadSource } from "../src/source/load.ts";
import { targets } from "../src/targets/index.ts";
import { type Contents, folderWith } from "./support/folder.ts";
import { sessionForTests } from "./support/session.ts";

const QUICK = { effort: "quick", verify: false, budget: 9999 } as const;

/** Builds `main.ts`, in a folder with no node_modules above it. */
async function built(
  contents: Contents,
  options: Partial<BuildOptions> = {},
): Promise<BuildResult & { text: string }> {
  const folder = folderWith(contents);
  const emitMin = join(folder, "min.js");
  const entry = "bytekiln.json" in contents ? folder : join(folder, "main.ts");
  const result = await build({ ...QUICK, entry, emitMin, ...options });
  return { ...result, text: readFileSync(emitMin, "utf8") };
}

test("unused parts cost nothing, even where the bundler may shake nothing out", async () => {
  const program = "export function draw() { c.fillRect(1, 2, 3, 4); } draw();";
  const names = Object.keys(kit).join();
  const importing = `import { ${names} } from "bytekiln/kit"; if (1 > 2) console.log(${names}); ${program}`;
  for (const keep of [[], ["draw"]]) {
    const { text } = await built({ "main.ts": program }, { keep });
    expect((await built({ "main.ts": importing }, { keep })).text.length).toBe(text.length);
  }
});

test("positions lead into the kit's files, which are not among the files to watch", async () => {
  const entry = join(
    folderWith({ "main.ts": 'import { shuffled } from "bytekiln/kit"; alert(shuffled(3))' }),
    "main.ts",
  );
  const source = await loadSource(entry, nodePlatform());
  const position = source.locate(source.code.indexOf("splice"));
  expect(kitFileName(position?.file ?? "")).toBe("shuffle.ts");
  expect(position?.lineText.slice(position.column - 1)).toMatch(/^splice/);
  expect(source.files).toEqual([entry]);
});

test("a name or a file that the kit lacks is refused at the import", async () => {
  await expect(
    built({ "main.ts": 'import { nothing } from "bytekiln/kit"; nothing()' }),
  ).rejects.toMatchObject({
    message: expect.stringContaining('"nothing"'),
    position: { line: 1, column: 10 },
  });
  await expect(built({ "main.ts": 'import "bytekiln/kit/absent.ts"' })).rejects.toThrow(
    "The kit has no file absent.ts",
  );
});

test("the stage takes a custom shim's letters", async () => {
  const globals = { screen2: "canvas", pen2: "context2d" };
  const { text } = await built({
    "bytekiln.json": JSON.stringify({ entry: "main.ts", shim: "shim.html", globals }),
    "shim.html": "<canvas id=screen2></canvas><script>pen2 = screen2.getContext('2d')</script>",
    "main.ts": `import { stage } from "bytekiln/kit";
      const { canvas, context } = stage();
      context.fillRect(0, 0, canvas.width, 9);`,
  });
  expect(text).toBe("pen2.fillRect(0,0,screen2.width,9)");
});

test.each(readPairs())("the pair $name is within the allowance", async (pair) => {
  const sizes: number[] = [];
  for (const entry of writePair(pair, folderWith({}))) {
    sizes.push((await build({ ...QUICK, entry, target: pair.target })).bytes);
  }
  expect(sizes[0] - sizes[1]).toBeLessThanOrEqual(ALLOWANCE);
});

describe("in a browser", async () => {
  const session = await sessionForTests();

  async function logsOf(code: string, targetName = "js1024"): Promise<string[]> {
    const { out } = await built({ "main.ts": code }, { target: targetName });
    const [target] = targets.filter(({ name }) => name === targetName);
    const { logs, errors } = await session.replay(target.hostFile(readFileSync(out)), { frames: 100 });
    expect(errors).toEqual([]);
    return logs;
  }

  const scriptTargets = targets.map(({ name }) => name).filter((name) => name !== "js1024-shader");

  test.each(scriptTargets)(
    "one source fills the screen, keeps state and tells the time on %s",
    async (target) => {
      const code = `import { loop, stage } from "bytekiln/kit";
      const { canvas, context } = stage();
      let frames = 0;
      loop((time) => {
        if (++frames !== 61) return;
        context.fillRect(0, 0, 1, 1);
        const onTop = document.elementFromPoint(1, 1) === canvas && document.elementFromPoint(798, 400) === canvas;
        console.log([time.toFixed(1), onTop, context.canvas === canvas, context.getImageData(0, 0, 1, 1).data[3]].join());
      });`;
      expect(await logsOf(code, target)).toEqual(["1.0,true,true,255"]);
    },
  );

  test.each(["js1024", "js1k-webgl", "dwitter"])("there is a WebGL stage on %s", async (target) => {
    const code = `import { loop, webglStage } from "bytekiln/kit";
      const { canvas, gl } = webglStage();
      console.log([gl.drawingBufferWidth, document.elementFromPoint(400, 300) === canvas].join());
      loop(() => gl.clear(gl.COLOR_BUFFER_BIT));`;
    expect(await logsOf(code, target)).toEqual(["800,true"]);
  });

  test("only the first of several clicks starts it", async () => {
    const code = `import { startOnClick } from "bytekiln/kit";
      addEventListener("mouseup", () => console.log("click"));
      startOnClick(() => console.log("start"));`;
    const logs = await logsOf(code);
    expect(logs.slice(0, 3)).toEqual(["click", "start", "click"]);
    expect(logs.lastIndexOf("start")).toBe(1);
  });

  test("gradients add up, a reflection is flipped, and a sprite comes from its own place", async () => {
    const code = `import { addGradient, clear, drawReflection, drawSprite, offscreen, spriteSheet } from "bytekiln/kit";
      const show = (x: number, y: number) => console.log(c.getImageData(x, y, 1, 1).data.join());
      addGradient(c, 0, 100, ["#000", "#f00", "#400"]);
      addGradient(c, 100, 0, ["#000", "#008"]);
      show(200, 200);
      clear(a);
      const { canvas, context } = offscreen();
      context.fillRect(0, 0, 40, 40);
      drawReflection(c, canvas, 100, 1);
      show(20, 180);
      show(20, 20);
      const sheet = spriteSheet(9, (pen, left, diameter) => {
        pen.fillStyle = "rgb(" + diameter + " 0 0)";
        pen.fillRect(left, 0, diameter, diameter);
      });
      drawSprite(c, sheet, 9, 50, 50);
      show(50, 50);
      show(58, 58);
      show(59, 58);`;
    expect(await logsOf(code)).toEqual([
      "68,0,136,255",
      "0,0,0,255",
      "0,0,0,0",
      "9,0,0,255",
      "9,0,0,255",
      "0,0,0,0",
    ]);
  });
});

test("the timer is one of the search's decisions, and verification follows it", async () => {
  const entry = folderWith({
    "bytekiln.json": '{ "entry": "main.ts" }',
    "main.ts": 'import { loop } from "bytekiln/kit"; loop((time) => c.fillRect(time * 60, 0, 1, 9));',
  });
  const [lock, emitMin] = [join(entry, "bytekiln.lock"), join(entry, "min.js")];
  await build({ ...QUICK, entry, emitMin });
  expect(readFileSync(emitMin, "utf8")).toMatch(/^(?!.*requestAnimationFrame).*setInterval/);

  writeFileSync(lock, readFileSync(lock, "utf8").replace(/("oneOf loop.*": )0/, "$11"));
  const { verified } = await build({ entry, emitMin, frozen: true, browsers: ["chromium"] });
  expect(readFileSync(emitMin, "utf8")).toMatch(/^(?!.*setInterval).*requestAnimationFrame/);
  expect(verified).toEqual(["chromium"]);
});
