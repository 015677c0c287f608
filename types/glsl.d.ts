/** GLSL ES, minified with the script, and checked if it is a whole shader. It is replaced by its text when the demo is built. */
declare function glsl(text: TemplateStringsArray, ...holes: (string | number)[]): string;

declare module "*.glsl" {
  /** Of a shader with a `main`: its text, for `shaderSource`. */
  const text: string;
  export default text;
  /** Of Shadertoy code: draws one frame over the whole window. `time`, in seconds, is its `iTime`. */
  export function draw(time: number): void;
  /** Of Shadertoy code with a `mainSound`: computes the sound, starts it, and rewinds the picture. Call it in a click. */
  export function play(): AudioContext;
}

declare module "*.frag" {
  /** Of a shader with a `main`: its text, for `shaderSource`. */
  const text: string;
  export default text;
  /** Of Shadertoy code: draws one frame over the whole window. `time`, in seconds, is its `iTime`. */
  export function draw(time: number): void;
  /** Of Shadertoy code with a `mainSound`: computes the sound, starts it, and rewinds the picture. Call it in a click. */
  export function play(): AudioContext;
}

declare module "*.vert" {
  /** The shader's text, for `shaderSource`. */
  const text: string;
  export default text;
}
