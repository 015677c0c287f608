/** The canvas, as large as the window. */
declare const a: HTMLCanvasElement;
/** `document.body`. */
declare const b: HTMLBodyElement;
/** `document`. */
declare const d: Document;
/** The canvas's context. */
declare const g: WebGLRenderingContext;
