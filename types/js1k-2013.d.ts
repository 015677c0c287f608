/** The canvas's context. */
declare const a: CanvasRenderingContext2D;
/** `document.body`. */
declare const b: HTMLBodyElement;
/** The canvas, still 300 by 150. */
declare const c: HTMLCanvasElement;
