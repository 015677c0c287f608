/** Whatever could be a name in JavaScript. */
export const WORDS = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
