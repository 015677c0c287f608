/** The canvas, 1920 by 1080. It is never cleared. */
declare const c: HTMLCanvasElement;
/** The canvas's context. */
declare const x: CanvasRenderingContext2D;
/** The seconds so far, at 60 frames to one. After the first frame, a millionth more. */
declare const t: number;
/** The number of this frame, from 1. */
declare const frame: number;
/** `Math.sin`. */
declare function S(angle: number): number;
/** `Math.cos`. */
declare function C(angle: number): number;
/** `Math.tan`. */
declare function T(angle: number): number;
/** A CSS colour, from channels of 0 to 255 and an opacity of 0 to 1. */
declare function R(red?: number, green?: number, blue?: number, alpha?: number): string;
