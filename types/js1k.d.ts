/** The canvas, as large as the window. */
declare const a: HTMLCanvasElement;
/** `document.body`. */
declare const b: HTMLBodyElement;
/** The canvas's context. */
declare const c: CanvasRenderingContext2D;
/** `document`. */
declare const d: Document;
