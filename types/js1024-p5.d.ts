/// <reference types="p5/global" />

/** The page's body. */
declare const b: HTMLBodyElement;
/** The entry's title. */
declare const title: string;
