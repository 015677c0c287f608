// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are code.
import { specimen } from "./patterns.ts";
import type { Form } from "./scope.ts";

/** Each makes a few primitives, and then ends. */
const ITERABLES = [
  "(function*(){const sent=yield @;yield sent;return 'end'})()",
  "(function*(){try{yield @;yield 'a'}finally{~~~}})()",
  "(function*(){yield yield*(function*(){return yield @})()})()",
  "(function*(){yield*[@,'a'];yield*'bc';yield*new Set([true])})()",
  "(function*(){for(let at=0;at<3;at++)at+=(yield at)>0})()",
  "(function*(){yield yield*{[Symbol.iterator]:()=>({next:sent=>({done:true,value:sent??@})})}})()",
  "{left:3,[Symbol.iterator](){return this},next(){return{value:@,done:this.left--<1}},return(){~~~;return{}}}",
  "new class{left=2;[Symbol.iterator](){return this}next(){return this.left-->0?{value:'a'}:{done:true}}}",
  "[@,'a',@].values()",
  "new Map([[@,'a']]).keys()",
  "'ab'[Symbol.iterator]()",
];

const STEPS = [
  "$$.next().value",
  "$$.next(@).value",
  "$$.next('sent').value",
  "$$.next().done",
  "$$.return?.('early').value",
  "[...$$][0]",
  "Math.max(...$$)",
  "Array.from($$,item=>item+1)[0]",
  "new Set($$).size",
  "(([first,second='none'])=>first+second)($$)",
  "(([,...rest])=>rest[0])($$)",
  "(()=>{for(const item of $$)return item})()",
  "(function*(){return yield*$$})().next().value",
];

/** Objects whose methods the language calls by a symbol. */
const HOOKED = [
  "{[Symbol.toPrimitive](hint){~~~;return hint=='number'?@:hint}}",
  "{[Symbol.hasInstance]:item=>(~~~,item>1),[Symbol.toStringTag]:'Tagged'}",
  "{[Symbol.isConcatSpreadable]:true,length:1,0:@}",
  "{[Symbol.for('speed')]:@,speed:'a'}",
  "Object.create({get [Symbol.toStringTag](){~~~;return 'Got'}})",
];

const HOOK_USES = [
  "+$$",
  "`${$$}`",
  "($$+1)",
  "($$==1)",
  "({default:1,string:2})[$$]",
  "(!!$$[Symbol.hasInstance]&&@ instanceof $$)",
  "typeof [].concat($$)[0]",
  "({...$$})[Symbol.for('speed')]",
  "Object.getOwnPropertySymbols($$).length",
  "Object.keys($$).join()",
];

const VARIADIC = [
  "function(){return arguments[arguments.length-1]}",
  "function(first){arguments[0]=@;return first}",
  "function(first,second){second='b';return arguments[1]}",
  "function(first=@){first++;return arguments[0]}",
  "function(first){[].shift.call(arguments);return first}",
  "function(first){(list=>list[0]='c')(arguments);return first}",
  "function(){let sum=0;for(const item of arguments)sum+=item;return sum}",
  "function(){return(()=>arguments[1])(1,2)}",
  "function(){return Math.max.apply(null,arguments)}",
  "function(){return Array.from(arguments).join()+Object.keys(arguments)}",
];

const CALLS = ["$$()", "$$(@)", "$$(@,'a')", "$$(...[@,@,true])", "$$.apply(null,[@])", "$$.bind(null,@)(2)"];

export const ITERATORS: Form[] = [
  [10, "iterators", (scope) => specimen(scope, "steps", ITERABLES, STEPS)],
  [4, "iterators", (scope) => specimen(scope, "hooked", HOOKED, HOOK_USES)],
  [5, "iterators", (scope) => specimen(scope, "variadic", VARIADIC, CALLS)],
];
