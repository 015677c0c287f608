// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are code.
import { exercise, fill } from "./patterns.ts";
import type { Form, Scope } from "./scope.ts";

/** Puts something on a built-in under a new name, by one of the patterns, and uses it. */
function addition(scope: Scope, stem: string, puts: string[], uses: string[]): string {
  const name = scope.unique(stem);
  return `${fill(scope, name, ...puts)};\n${exercise(scope, name, uses)}`;
}

/** The ways to give these prototypes a method. */
function waysToAdd(prototypes: string[], body: string): string[] {
  return prototypes.flatMap((prototype) => [
    `${prototype}.$$=function(by){${body}}`,
    `Object.assign(${prototype},{$$(by){${body}}})`,
    `Object.defineProperty(${prototype},'$$',{value(by){${body}},configurable:true})`,
    `((to,from)=>{for(const key in from)to[key]=from[key]})(${prototype},{$$(by){${body}}})`,
  ]);
}

const onArrays = (scope: Scope): string =>
  addition(
    scope,
    "helper",
    waysToAdd(
      ["Array.prototype", "Array.prototype", "[].__proto__", "Object.getPrototypeOf([])"],
      scope.one("return this[this.length-1]", "this[0]=by;return this.length", "return this.push(by)+@"),
    ),
    [
      "[@,'a'].$$(@)",
      "(list=>(list.$$('b'),list[0]+list.length))([@])",
      "'a b'.split(' ').$$(1)",
      "JSON.parse('[1]').$$(2)",
      "[[1],[@]].map(list=>list.$$(3)).join()",
      "('$$' in [])",
      "(all=>{for(const key in [1])all+=key;return all})('')",
    ],
  );

const onStrings = (scope: Scope): string =>
  addition(
    scope,
    "helper",
    waysToAdd(
      ["String.prototype", "''.constructor.prototype"],
      scope.one("return this+by", "return this.length*@"),
    ),
    ["'ab'.$$(@)", "(@+'').$$('c')", "`a${@}`['$$'](1)", "JSON.stringify(@).$$(2)", "typeof 'a'.$$"],
  );

/** The patterns' own functions hide no name, so `c` is the host's in all of them. */
const onContext = (scope: Scope): string | false =>
  scope.sees("c") &&
  addition(
    scope,
    "helper",
    waysToAdd(
      ["CanvasRenderingContext2D.prototype", "c.__proto__", "c"],
      "this.fillRect(by,@,1,1);return this.lineWidth+=1",
    ),
    ["c.$$(@)", "(context=>context.$$(@))(c)", "window.c['$$'](2)"],
  );

const GLOBAL_PUTS = [
  "window.$$=@",
  "self['$$']='a'",
  "globalThis.$$=@",
  "Object.assign(window,{$$:@})",
  "Reflect.set(window,'$$',@)",
  "(root=>{root.$$=@})(window)",
  "for(const key of ['$$'])window[key]=@",
  "Object.defineProperty(window,'$$',{get:()=>~~~,set(to){console.log(to)},configurable:true})",
];

const GLOBAL_USES = [
  "$$",
  "$$++",
  "($$='b')",
  "window.$$",
  "(self.$$=@,$$)",
  "window['$$'.slice(0)]",
  "typeof $$",
  "('$$' in window)",
  "(({$$:taken})=>taken)(window)",
  "(root=>root.$$)(top)",
  "window.window.$$",
];

const MATH_COPIES = [
  "for(const key of Object.getOwnPropertyNames(Math))window[key]=Math[key]",
  "Object.getOwnPropertyNames(Math).map(key=>self[key]=Math[key])",
  "for(const key of ['sin','max','floor','PI'])window[key]=Math[key]",
  "'sin max floor PI'.split(' ').forEach(key=>{window[key]=Math[key]})",
  "Object.assign(window,{sin:Math.cos,max:Math.min,floor:Math.floor,PI:3})",
];

const MATH_USES = ["sin(@)", "max(@,@)", "floor(@*PI)", "window.floor(@)", "[@,.5].map(floor).join()"];

export const ADDITIONS: Form[] = [
  [4, "additions", onArrays],
  [3, "additions", onStrings],
  [3, "additions", onContext],
  [7, "additions", (scope) => addition(scope, "shared", GLOBAL_PUTS, GLOBAL_USES)],
  [2, "additions", (scope) => addition(scope, "unused", MATH_COPIES, MATH_USES)],
];
