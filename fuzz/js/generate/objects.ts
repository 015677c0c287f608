import { specimen } from "./patterns.ts";
import type { Form, Scope } from "./scope.ts";

const OPEN = [
  "{speed:@,life:@}",
  "{speed:@,slot0:'a',slot1:true}",
  "{[#]:@,life:null}",
  "{__proto__:{speed:@,slot1:@},life:@}",
  "Object.create({speed:@,life:'a'})",
  "Object.create({get speed(){return this.life},set speed(to){this.life=to}})",
  "Object.assign(Object.create(null),{speed:@})",
  "Object.fromEntries([[#,@],['life','a']])",
  "Object.setPrototypeOf({speed:@},{life:@,slot0:@})",
  "Object.defineProperty({life:@},#,{value:@,writable:true,configurable:true})",
  "Object.assign([@,@],{speed:@})",
  "new class{speed=@;get life(){return this.slot0}set life(to){this.slot0=to}}",
];

const LOCKED = [
  "Object.freeze({speed:@,life:@})",
  "Object.seal({speed:@,slot0:'a'})",
  "Object.preventExtensions({life:@})",
  "Object.create(Object.freeze({speed:@}))",
  "Object.create({life:@},{speed:{value:@,enumerable:true}})",
  "Object.defineProperty({speed:@},#,{get(){return ~~~}})",
  "Object.defineProperty({speed:@,life:@},'life',{writable:false,enumerable:false})",
];

const READS = [
  "$$.speed",
  "$$.life",
  "$$.slot0",
  "$$[#]",
  "$$[#]",
  "(# in $$)",
  "Object.hasOwn($$,#)",
  "({}).hasOwnProperty.call($$,#)",
  "$$.hasOwnProperty?.(#)",
  "$$.propertyIsEnumerable?.(#)",
  "Object.keys($$).join()",
  "Object.values($$)[0]",
  "Object.entries($$).join()",
  "Object.getOwnPropertyNames($$)[0]",
  "Reflect.ownKeys($$).length",
  "Reflect.has($$,#)",
  "Reflect.get($$,#)",
  "Object.getPrototypeOf($$)?.speed",
  "Object.isFrozen($$)",
  "Object.create($$).life",
  "Object.assign({speed:'old'},$$).speed",
  "({life:'old',...$$}).life",
  "(({[#]:taken='none',...rest})=>taken+rest.speed)($$)",
  "(to=>{for(const key in $$)to[key]=$$[key];return to.speed+to.life})({life:1})",
  "(all=>{for(const key in $$)all+=key;return all})('')",
  "(Reflect.set($$,#,@),$$.speed)",
  "(Reflect.deleteProperty($$,#),$$.life)",
  "(Reflect.setPrototypeOf($$,{speed:'new',slot0:@}),$$.slot0)",
];

/** These throw in strict code, unless the object is open. */
const WRITES = [
  "($$.speed=@,$$.life)",
  "($$.life='b',$$.life)",
  "($$[#]=@,$$.speed)",
  "($$[#]??=@)",
  "($$[#]++,$$.life)",
  "(delete $$.speed,$$.speed)",
  "(delete $$[#],$$.life)",
  "(from=>{for(const key in from)$$[key]=from[key];return $$.speed})({speed:'c',slot1:@})",
];

function locked(scope: Scope): string {
  const caught = (write: string): string => `(()=>{try{return ${write}}catch{return 'refused'}})()`;
  const writes = scope.strict ? WRITES.map(caught) : WRITES;
  // Many of the reads pin the object's keys, which would hide a wrong model of the lock.
  return specimen(scope, "locked", LOCKED, scope.one(writes, [...READS, ...writes]));
}

/** Behaviour that is looked up by a key, as the states of a game are. */
function dispatchTable(scope: Scope): string {
  const makers = ["{speed(){return ~~~},life:by=>by+@,slot0(by){return this.life(by)},slot1:()=>'a'}"];
  const uses = ["$$[#]?.(@)", "$$.life(@)", "Object.values($$).map(act=>act.call($$,@)).join()"];
  return specimen(scope, "table", makers, uses);
}

export const OBJECTS: Form[] = [
  [
    12,
    "objects",
    (scope) =>
      specimen(scope, "bag", OPEN, [...READS, ...WRITES, ...WRITES, "Object.assign($$,{[#]:@}).life"]),
  ],
  [5, "objects", locked],
  [2, "objects", dispatchTable],
];
