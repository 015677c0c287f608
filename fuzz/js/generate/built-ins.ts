// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are code.
import { specimen } from "./patterns.ts";
import type { Form } from "./scope.ts";

const DATA = [
  "{speed:@,inner:{life:@},list:[@,'a']}",
  "{speed:@,toJSON(key){~~~;return{life:this.speed,key}}}",
  "{speed:@,inner:{life:@,toJSON(){return this.life}}}",
  "{get speed(){return ~~~},lost:undefined,act(){}}",
  "new class{speed=@;life=1;toJSON(){return[this.speed]}}",
  "new class{speed=@;get life(){return 1}set life(to){}}",
  'JSON.parse(\'{"speed":1.5,"inner":{"life":"a"},"list":[null]}\')',
];

const DATA_USES = [
  "JSON.stringify($$)",
  "JSON.stringify([$$],['speed','life','inner'])",
  "JSON.stringify($$,(key,item)=>key=='speed'?@:item)",
  "JSON.stringify($$,function(key,item){return key=='life'?this.life+1:item},1)",
  "JSON.stringify($$.lost)",
  "JSON.parse(JSON.stringify($$)).speed",
  "JSON.parse(JSON.stringify({held:$$})).held.inner?.life",
  "JSON.parse(JSON.stringify($$),(key,item)=>key=='speed'?'revived':item).speed",
  'Object.assign({life:1},JSON.parse(\'{"life":"b"}\')).life',
  "$$.speed",
  "($$.life='c')",
  "$$.inner?.life",
];

const TEXTS = ["'a1 b22'", "'left-'+@", "`${@}px`", "['ab','b1'][@&1]", "''"];

const TEXT_USES = [
  "$$.replace(/\\d/g,digit=>digit*@)",
  "$$.replace(/(a)|(b)/g,(all,first,second,at,whole)=>(console.log(first,second,at,whole),all))",
  "$$.replace(/(?<letter>[a-z])/,(...parts)=>parts.pop().letter+'!')",
  "$$.replace('b',(all,at)=>(~~~,at))",
  "$$.replaceAll('b',()=>({toString:()=>'c'+~~~}))",
  "$$.replace(/./,'$&$&')",
  "$$.match(/(x)?\\d+/)?.[1]",
  "$$.match(/\\d/)?.index",
  "$$.match(/\\d/g)?.length",
  "/(?<speed>\\d)/.exec($$)?.groups.speed",
  "[...$$.matchAll(/[a-z](\\d)?/g)][0]?.[1]",
  "$$.split(/(x)?\\d/)[1]",
  "$$.split('')[@&7]",
  "$$.split(/(x)?\\d/).map(part=>typeof part).join()",
  "$$.search(/1/)",
  "$$[@]",
  "$$.at(@)",
  "$$.codePointAt(@)",
  "$$.padStart(8,@).slice(-7)",
  "($$+'!').endsWith('x!')",
];

const TYPED = [
  "new Uint8Array(4)",
  "new Int8Array([@,200,-1])",
  "new Float32Array([@,.1])",
  "new Uint8ClampedArray(3).fill(@)",
  "Uint16Array.from([1,2],item=>item*@)",
  "Float64Array.of(@,-0,NaN)",
  "new Int32Array(new ArrayBuffer(8))",
  "new Uint32Array({length:2,0:-1,1:{valueOf:()=>~~~}})",
];

const TYPED_USES = [
  "$$[0]",
  "$$[@]",
  "($$[1]=@)",
  "($$[1]=@,$$[1])",
  "($$[0]+=300,$$[0])",
  "$$[@&7]--",
  "($$[#]='a',$$[#])",
  "(key=>($$[key]='a',$$[key]))(@>1?0:null)",
  "$$.length",
  "$$.map(item=>item/2+@)[1]",
  "$$.filter((item,at)=>at>item).length",
  "$$.find(item=>item>@)",
  "$$.reduce((sum,item)=>sum+item)",
  "$$.sort((first,second)=>second-first)[0]",
  "($$.set([@],1),$$.join())",
  "($$.subarray(1)[0]=@,$$[1])",
  "(new Uint8Array($$.buffer)[0]=@,$$[0])",
  "(new DataView($$.buffer).setInt8(0,@),$$[0])",
  "($$.forEach((item,at,all)=>{all[at]=item+1}),$$[0])",
  "[...$$][1]",
  "Object.keys($$)[0]",
];

const LISTS = ["[@,@,@]", "[@,'a']", "[@,,@]", "[,'a']", "Array(2)", "[]", "Array.from('ab')"];

const LIST_USES = [
  "$$[0]",
  "$$[1]",
  "$$.length",
  "$$.pop()",
  "$$.shift()",
  "($$.length=@&3)",
  "($$[@&3]=true)",
  "(delete $$[0])",
  "($$.length<5&&$$.unshift(null))",
  "$$.splice(1,1,'b')[0]",
  "$$.sort()[0]",
  "$$.copyWithin(0,1)[0]",
  "$$.fill(false,1)[1]",
  "$$.indexOf($$[1])",
  "$$.findIndex(item=>item===undefined)",
  "$$.map((item,at,all)=>all.pop())[0]",
  "$$.reduce((last,item,at)=>at,'none')",
  "$$.flatMap(item=>[item,[item]])[0]",
  "[...$$][1]",
  "(all=>{for(const item of $$)all+=item;return all})('')",
  "Array.from($$,item=>typeof item).join()",
  "$$.forEach(item=>item)",
  "(0 in $$)",
];

export const BUILT_INS: Form[] = [
  [5, "builtIns", (scope) => specimen(scope, "data", DATA, DATA_USES)],
  [5, "builtIns", (scope) => specimen(scope, "text", TEXTS, TEXT_USES)],
  [5, "builtIns", (scope) => specimen(scope, "typed", TYPED, TYPED_USES)],
  [5, "builtIns", (scope) => specimen(scope, "items", LISTS, LIST_USES)],
];
