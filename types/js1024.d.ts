/// <reference path="./js1k.d.ts" />

/** True on a phone or a tablet, in the shims of 2024 and later. */
declare const M: boolean;
/** The page's title, in the shims of 2024 and later. */
declare const title: string;
