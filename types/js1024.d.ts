/// <reference path="./js1k.d.ts" />

/** `Math`, in the shims of 2024 and later. */
declare const M: Math;
/** The page's title, in the shims of 2024 and later. */
declare const title: string;
