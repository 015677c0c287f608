import type { Version } from "../tree.ts";

/** The numbers that a bootstrap can hand to a shader, as JavaScript. `time` is in seconds. */
const VALUES = {
  one: "1",
  width: "a.width",
  height: "a.height",
  time: "time",
  delta: "time - before",
  frame: "frame++",
  mouseX: "mouseX",
  mouseY: "mouseY",
  clickX: "clickX",
  clickY: "clickY",
  year: "new Date().getFullYear()",
  month: "new Date().getMonth()",
  day: "new Date().getDate()",
  seconds: "(new Date() - new Date().setHours(0, 0, 0, 0)) / 1e3",
};

/** The same where `time` is the milliseconds that `requestAnimationFrame` gives. */
const FRAME_VALUES = { ...VALUES, time: "time / 1e3", delta: "(time - before) / 1e3" };

export type Value = keyof typeof VALUES;

export interface Needs {
  version: Version;
  /** Whether the host gives the canvas `a` and its context `g`. */
  hasContext: boolean;
  derivatives: boolean;
  fragment: string;
  vertex: string;
  /** Float uniforms, and what goes into each. */
  uniforms: { name: string; values: Value[]; isArray: boolean }[];
}

/** One triangle that covers the canvas. WebGL 2 can make its corners without a buffer. */
export const VERTEX_SHADERS: Record<Version, string> = {
  100: "attribute vec4 corner;\nvoid main() { gl_Position = corner; }\n",
  300: "#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }\n",
};

// Numbers stand for ARRAY_BUFFER, STATIC_DRAW and BYTE. The only attribute has location 0.
// The corners lie one byte apart, so they overlap: (1, -3), (-3, 1) and (1, 1).
const CORNERS = `g.bindBuffer(34962, g.createBuffer());
g.bufferData(34962, Int8Array.of(1, -3, 1, 1), 35044);
g.enableVertexAttribArray(0);
g.vertexAttribPointer(0, 2, 5120, 0, 1, 0);`;

// As on Shadertoy: xy follows a drag; z is where it began, negative once it has ended; w is negative after its first frame.
const DRAG = `let mouseX = 0, mouseY = 0;
onmousemove = onmousedown = (event) => { if (event.buttons) { mouseX = event.x; mouseY = a.height - event.y; } };`;
const CLICK = `let clickX = 0, clickY = 0;
onpointerdown = (event) => { clickX = event.x; clickY = a.height - event.y; };
onpointerup = (event) => { if (clickX > 0) clickX = -clickX; };`;
const AFTER_CLICK = "if (clickY > 0) clickY = -clickY;";

const ONLY_CANVAS = 'document.body.innerHTML = "<canvas id=a style=position:fixed;inset:0>";';
// A script may have a page of its own, which has to stay.
const ADDED_CANVAS = `const a = document.body.appendChild(document.createElement("canvas"));
a.style = "position:fixed;inset:0";`;

const when = (condition: boolean, code: string): string => (condition ? `${code}\n` : "");

function uses({ uniforms }: Needs, ...wanted: Value[]): boolean {
  return uniforms.some(({ values }) => values.some((value) => wanted.includes(value)));
}

/** All that comes before the first frame, with only the parts that the shader's inputs need. */
function setUp(needs: Needs, newCanvas: string): string {
  const { version, hasContext, derivatives, fragment, vertex } = needs;
  const canvas = `${newCanvas}
a.width = innerWidth;
a.height = innerHeight;
const g = a.getContext("${version === 300 ? "webgl2" : "webgl"}");`;
  // FRAGMENT_SHADER is 35632, and VERTEX_SHADER the next number.
  const link = `const program = g.createProgram();
[${JSON.stringify(fragment)}, ${JSON.stringify(vertex)}].map((text, kind) => {
  kind = g.createShader(35632 + kind);
  g.shaderSource(kind, text);
  g.compileShader(kind);
  g.attachShader(program, kind);
});
g.linkProgram(program);
g.useProgram(program);`;
  return [
    when(!hasContext, canvas),
    when(derivatives && !hasContext, 'g.getExtension("OES_standard_derivatives");'),
    when(true, link),
    when(version === 100, CORNERS),
    when(uses(needs, "delta"), "let before = 0;"),
    when(uses(needs, "frame"), "let frame = 0;"),
    when(uses(needs, "mouseX", "mouseY"), DRAG),
    when(uses(needs, "clickX", "clickY"), CLICK),
  ].join("");
}

function oneFrame(needs: Needs, spellings: typeof VALUES): string {
  const setters = needs.uniforms.map(({ name, values, isArray }) => {
    const list = values.map((value) => spellings[value]).join(", ");
    const location = `g.getUniformLocation(program, "${name}")`;
    return isArray
      ? `g.uniform1fv(${location}, [${list}]);\n`
      : `g.uniform${values.length}f(${location}, ${list});\n`;
  });
  return [
    ...setters,
    // 4 is TRIANGLES.
    "g.drawArrays(4, 0, 3);\n",
    when(uses(needs, "delta"), "before = time;"),
    when(uses(needs, "clickY"), AFTER_CLICK),
  ].join("");
}

/** A script that draws the shader over the whole window. */
export function bootstrap(needs: Needs): string {
  const draw = oneFrame(needs, FRAME_VALUES);
  const loop = `const render = (time) => {
${draw}requestAnimationFrame(render);
};
render(0);`;
  const values = needs.uniforms.flatMap((uniform) => uniform.values);
  const isStill = values.every((value) => ["width", "height", "one"].includes(value));
  return setUp(needs, ONLY_CANVAS) + (isStill ? draw : loop);
}

/** The same as a module, which leaves the loop and the clock to the script that imports it. */
export function drawingModule(needs: Needs): string {
  return `${setUp(needs, ADDED_CANVAS)}export function draw(time) {\n${oneFrame(needs, VALUES)}}\n`;
}
