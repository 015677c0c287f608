// Runs in the browser: draws shaders in pairs with the same seeded inputs, and logs how they differ.

export interface Drawing {
  vertex: string;
  fragment: string;
  /** The source's name for each uniform that was renamed. */
  sourceNames?: Record<string, string>;
}

export interface Pair {
  source: Drawing;
  result: Drawing;
  /** Values for uniforms that a random one would not suit. */
  uniforms?: Record<string, number[]>;
}

export interface Comparison {
  /** What the compiler or linker said of the source or the result. */
  sourceError?: string;
  resultError?: string;
  /** The greatest difference in any channel of any pixel, of 255. */
  difference: number;
  /** The most distinct colours that the source drew with any seed. */
  colours: number;
}

export interface Job {
  pairs: Pair[];
  size: number;
  seeds: number;
}

type Context = WebGL2RenderingContext;

function stream(name: string, seed: number): () => number {
  let state = seed;
  for (const letter of name) state = Math.imul(state ^ letter.charCodeAt(0), 0x01000193);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return ((state ^ (state >>> 15)) >>> 0) / 2 ** 32;
  };
}

function open(kind: "webgl" | "webgl2", size: number): Context {
  const canvas = new OffscreenCanvas(size, size);
  const gl = canvas.getContext(kind, { antialias: false }) as Context;
  gl.getExtension("OES_standard_derivatives");
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  for (let unit = 0; unit < 8; unit++) {
    const next = stream("texture", unit);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    const texels = Uint8Array.from({ length: 8 * 8 * 4 }, () => next() * 256);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    // No mipmaps: many shaders look textures up inside branches, where the choice of level is undefined.
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  }
  return gl;
}

/** The program, or what is wrong with it. */
function link(gl: Context, { vertex, fragment }: Drawing): WebGLProgram | string {
  const program = gl.createProgram();
  for (const [kind, text] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ] as const) {
    const shader = gl.createShader(kind) as WebGLShader;
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) return `${gl.getShaderInfoLog(shader)}`;
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  return gl.getProgramParameter(program, gl.LINK_STATUS) ? program : `${gl.getProgramInfoLog(program)}`;
}

function setUniforms(gl: Context, program: WebGLProgram, drawing: Drawing, pair: Pair, seed: number): void {
  const floats: number[] = [gl.FLOAT, gl.FLOAT_VEC2, gl.FLOAT_VEC3, gl.FLOAT_VEC4];
  const ints: number[] = [gl.INT, gl.INT_VEC2, gl.INT_VEC3, gl.INT_VEC4];
  const matrices: number[] = [gl.FLOAT_MAT2, gl.FLOAT_MAT3, gl.FLOAT_MAT4];
  for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
    const { name, type, size } = gl.getActiveUniform(program, index) as WebGLActiveInfo;
    const location = gl.getUniformLocation(program, name);
    const source = name.replace(/^\w+/, (own) => drawing.sourceNames?.[own] ?? own);
    const next = stream(source, seed);
    const values = (count: number, scale = 1): number[] =>
      pair.uniforms?.[source] ?? Array.from({ length: count * size }, () => (0.1 + 0.8 * next()) * scale);
    const width = (Math.max(floats.indexOf(type), ints.indexOf(type)) + 1) as 1;
    const side = (matrices.indexOf(type) + 2) as 2;
    if (floats.includes(type)) gl[`uniform${width}fv`](location, values(width));
    else if (ints.includes(type)) gl[`uniform${width}iv`](location, values(width, 10).map(Math.ceil));
    else if (matrices.includes(type)) gl[`uniformMatrix${side}fv`](location, false, values(side * side));
    else if (type === gl.BOOL) gl.uniform1iv(location, values(1).map(Math.round));
    else if (type === gl.SAMPLER_2D) gl.uniform1iv(location, values(1, 8).map(Math.floor));
  }
}

function draw(gl: Context, drawing: Drawing, pair: Pair, { size, seeds }: Job): Uint8Array[] | string {
  const program = link(gl, drawing);
  if (typeof program === "string") return program;
  gl.useProgram(program);
  const pictures = Array.from({ length: seeds }, (_, seed) => {
    const pixels = new Uint8Array(size * size * 4);
    setUniforms(gl, program, drawing, pair, seed + 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  });
  gl.deleteProgram(program);
  return pictures;
}

export function compare(job: Job): Comparison[] {
  const [old, recent] = [open("webgl", job.size), open("webgl2", job.size)];
  return job.pairs.map((pair) => {
    const gl = /^\s*#version 300/.test(pair.source.fragment) ? recent : old;
    const [source, result] = [draw(gl, pair.source, pair, job), draw(gl, pair.result, pair, job)];
    if (typeof source === "string") return { sourceError: source, difference: 255, colours: 0 };
    if (typeof result === "string") return { resultError: result, difference: 255, colours: 0 };
    let difference = 0;
    source.forEach((pixels, seed) => {
      pixels.forEach((value, at) => {
        difference = Math.max(difference, Math.abs(value - result[seed][at]));
      });
    });
    return {
      difference,
      colours: Math.max(...source.map((pixels) => new Set(new Uint32Array(pixels.buffer)).size)),
    };
  });
}
