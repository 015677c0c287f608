/** A whole GLSL ES shader, checked and minified with the script. It is replaced by its text when the demo is built. */
declare function glsl(text: TemplateStringsArray): string;

declare module "*.glsl" {
  /** The shader's text, for `shaderSource`. */
  const text: string;
  export default text;
}

declare module "*.frag" {
  /** The shader's text, for `shaderSource`. */
  const text: string;
  export default text;
}

declare module "*.vert" {
  /** The shader's text, for `shaderSource`. */
  const text: string;
  export default text;
}
