import { effect } from "./expressions.ts";
import { exercise, fill, specimen } from "./patterns.ts";
import type { Form, Scope } from "./scope.ts";

const ELEMENTS = [
  "document.createElement('div')",
  "document.body.appendChild(document.createElement('button'))",
  "Object.assign(document.createElement('p'),{speed:@,title:@})",
  "document.body",
];

/** The handlers have no holes, since what goes in one could fire the handler again. */
const ELEMENT_USES = [
  "($$.speed=@)",
  "$$.speed",
  "($$.state={life:@},$$.state.life++)",
  "$$.state?.life",
  "($$[#]='a',$$.speed)",
  "($$.title=@,$$.title)",
  "($$.textContent={toString:()=>'a'+~~~},$$.textContent)",
  "($$.style.left=@+'px',$$.style.left)",
  "Object.assign($$.style,{color:'red',left:0}).left",
  "($$.dataset.speed=@,$$.dataset.speed)",
  "($$.dataset.life=1,$$.getAttribute('data-speed'))",
  "($$.setAttribute('data-life',@),$$.dataset.life)",
  "Object.keys(Object.assign($$.dataset,{life:@})).join()",
  "($$.onclick=function(event){this.speed=event.type;return false},$$.click(),$$.speed)",
  "($$.onkeydown=by=>(console.log('key'),typeof by),$$.onkeydown(@))",
  "($$.onclick=null,typeof $$.onclick)",
  "($$.onclick=@,$$.onclick)",
  "(handler=>($$.onmousemove=handler,$$.onmousemove===handler))(()=>{})",
  "(count=>($$.addEventListener('ping',()=>count++),$$.dispatchEvent(new Event('ping')),count))(0)",
  "(seen=>($$.addEventListener('pass',event=>{seen=event.detail.life}),$$.dispatchEvent(new CustomEvent('pass',{detail:{life:@}})),seen))('none')",
  "(seen=>($$.addEventListener('tag',event=>{seen=event.life+event.target.speed}),$$.dispatchEvent(Object.assign(new Event('tag'),{life:@})),seen))('none')",
  "(listener=>($$.addEventListener('click',listener),$$.click(),$$.removeEventListener('click',listener),listener.count))({count:0,handleEvent(){this.count++}})",
  "($$.onkeydown=()=>false,$$.dispatchEvent(new Event('keydown',{cancelable:true})))",
];

/** A handler in a string sees the program's globals, and its element's properties as if they were variables. */
function inlineHandler(scope: Scope): string {
  const name = scope.unique("node");
  const inner = scope.callback("any", 8, { ownNames: [], callables: [] });
  const code = `${effect(inner)};console.log(${scope.one("this.speed", "typeof speed", "event.type")})`;
  const markup = `<b onclick='${code.replaceAll("&", "&amp;").replaceAll("'", "&#39;")}'>`;
  const [quoted, tag] = [JSON.stringify(code), JSON.stringify(markup)];
  const setUp = scope.one(
    `${name}.setAttribute("onclick",${quoted});`,
    `${name}.setAttribute("on"+"click",${quoted});`,
    `${name}.innerHTML=${tag};${name}=${name}.firstChild;`,
    `${name}.innerHTML=${tag}+${fill(scope, name, "@")}+"</b>";${name}=${name}.firstChild;`,
    `${name}=Object.assign(${name},{innerHTML:${tag}}).firstChild;`,
  );
  const uses = ["($$.click(),@)", "($$.speed=@,$$.click())", "$$.dispatchEvent(new Event('click'))"];
  return `let ${name}=document.createElement("div");\n${setUp}\n${exercise(scope, name, uses)}`;
}

/** The browser reads some of their keys, and has to find them under their names. */
const DICTIONARIES = [
  "{x:@,y:@,life:@}",
  "{x:@,w:2,inner:{life:@}}",
  "{get y(){return ~~~},z:@}",
  "{x:@,list:[@,{life:1}]}",
  "Object.create({x:@,y:1})",
  "new class{x=@;life=2;get y(){return this.life}}",
];

const DICTIONARY_USES = [
  "new DOMMatrix([1,2,3,4,5,@]).transformPoint($$).x",
  "new DOMMatrix().transformPoint($$).y",
  "new DOMMatrix().transformPoint({...$$,y:{valueOf:()=>~~~}}).w",
  "DOMPoint.fromPoint($$).z",
  "structuredClone($$).life",
  "structuredClone([$$])[0].inner?.life",
  "structuredClone(new Map([[1,$$]])).get(1).x",
  "JSON.stringify(structuredClone($$))",
  "($$.x=@)",
  "$$.life",
];

export const DOM: Form[] = [
  [10, "dom", (scope) => specimen(scope, "node", ELEMENTS, ELEMENT_USES)],
  [5, "dom", (scope) => scope.global && inlineHandler(scope)],
  [6, "dom", (scope) => specimen(scope, "point", DICTIONARIES, DICTIONARY_USES)],
];
