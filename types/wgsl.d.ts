declare module "*.wgsl" {
  /** The module's text, for `createShaderModule`. It is checked and minified with the script. */
  const text: string;
  export default text;
}
