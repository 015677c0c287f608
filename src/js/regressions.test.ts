import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { compare, describeFailure } from "../../fuzz/js/compare.ts";
import { cook, recipesFor } from "../../fuzz/js/recipe.ts";
import { behaviourOf } from "../../fuzz/js/sandbox.ts";

/** Programs that a rewrite once got wrong, by what they show. */
const SCRIPTS: Record<string, string> = {
  "a hoisted block function hides a global from inlined code":
    'function h(s){return parseInt(s)}function g(){if(Math.random()<2){function parseInt(){return 1}}console.log(parseInt(),h("7"+Math.random()))}g();g()',
  "a var repeats a parameter that a default's closure sees":
    "function f(x,g=()=>x,h=v=>x=v){var x;console.log(x);x=2;h(3);console.log(x,g())}f(Math.random());f(1)",
  "a var repeats a parameter that a default's class sees":
    "function f(x,C=class{v=x}){var x=2;console.log(x,new C().v)}f(Math.random());f(1)",
  "a var repeats a parameter beside a plain default":
    "function f(x=5,y=x++,...z){console.log(x);var x=x+y,z;for(var y of z)x+=y;console.log(x,y,arguments[0])}f(Math.random(),void 0,7);f()",
  "a number that starts at the counters' limit is stepped":
    "let up=2147483646,down=-2147483646;up++;down--;console.log(up,down,up>2147483646,down<-2147483646)",
  "a typed array is given a name by a computed key":
    'const bytes=new Uint8Array(2);for(let i=0;i<2;i++)bytes["slot"+i]="a"+i;const own={slot0:1};setTimeout(()=>console.log(bytes.slot0,own.slot0++,[own,bytes].map(o=>o.slot0)))',
  "a timer's string names a function by its end":
    'function level1Start(){console.log(1)}setTimeout("level"+(Math.random()+1|0)+"Start()")',
  "a method's name is cut out of a trimmed text":
    'const stack=[];for(const line of" push 1;push 2".trim().split(";")){const[op,n]=line.split(" ");stack[op](+n)}console.log(stack.length)',
  "a method's name is cut out of a text that was put together":
    'const stack=[];let code="";for(let i=2;i--;)code+="push "+i+";";code.replace(/(\\w+) (\\d)/g,(_,op,n)=>stack[op](n));console.log(stack.length)',
  "a method's name is cut out and put in lower case":
    'const stack=[];for(const op of"PUSH,PUSH".split(/,/))stack[op.toLowerCase()](1);console.log(stack.length)',
  "any key of a class is deleted":
    "class A{static n=1}for(const k of Object.keys(A).join().split(/,/))delete A[k];console.log(new A instanceof A,A.n)",
  "a symbol comes back from unknown code":
    "const box=new Proxy({key:Symbol.iterator},{});console.log([7][box.key]().next().value)",
  "one eval brings another within reach":
    'let speed=1;function late(code){return eval(code)}console.log(eval("late")("spe"+"ed+"+(Math.random()<2)))',
  "a timer's string brings an eval within reach":
    'let speed=1;function late(){console.log(Function("return spe"+"ed".slice(Math.random()>2))())}setTimeout("late()")',
  "a step stays before a read that has moved into a closure":
    "let frame=0;setTimeout(()=>{const now=frame++,angle=frame/10;[1,2].forEach(r=>console.log(r*angle));console.log(now)})",
  "a pattern takes eval": 'let speed=1;const{eval:run}=window;run("speed++");console.log(speed)',
  "a number that is printed as a quotient keeps its place":
    "const k=.3333333333333333,m=-.14285714285714285;for(let i=1;i<9;i++){const r=Math.random();console.log(r*k,k*r,r/k,r%k,r-m,m**i,r**m,r*m*k,[r][k],typeof k)}",
  "a second run assigns a global before the first reads it":
    "function dig(level){if(level<=0)return;depth=level;again(level-1,depth);return depth}function again(p){dig(p)}console.log(dig(2))",
  "an assigned function has no name": "const o={};o.x=()=>Math.random();console.log(o.x.name)",
  "a look-behind for two dashes":
    'console.log(/(?<!--)>/.test("a>"),/(?<!--)>/.test("-->"),/<!--/.test("<!--"))',
  "a library tries for Node's global": "let g;try{g=global}catch{g=window}console.log(typeof g)",
  "an error is named after its class":
    "class Oops extends Error{constructor(){super();this.name=this.constructor.name}}console.log(new Oops().name)",
  "a function's length is read beside a built-in's":
    "const arity=f=>f.length;console.log(arity((x,y,z)=>x+y),arity(Math.pow))",
  "a built-in namespace is wrapped":
    'const J=JSON;window.JSON={parse:s=>J.parse(s)+1};console.log(JSON.parse("1"))',
  "a function takes a constructor's name": "Text=function(s){return{s}};console.log(new Text(1).s)",
  "Object.create makes a getter":
    "let n=0;const o=Object.create(null,{x:{get(){return++n}}});const k=n,v=o.x;console.log(v,k,n)",
  "instanceof uses an inherited test":
    "class A{static[Symbol.hasInstance](v){return v.k==1}}class B extends A{}console.log({k:1}instanceof B)",
  "a handler is called by a computed key":
    'let n=0;a.onclick=()=>{n++};const k=n;for(const t of["click","x"])a["on"+t]?.();console.log(k,n)',
  "split coerces its limit": 'const o={valueOf(){console.log("v");return 2}};"a b c".split(" ",o)',
  "apply takes any list":
    "function f(x,y){console.log(x,y)}f.apply(null,new Float32Array([1,2]));f.apply(null,{length:2,0:1,1:2})",
  "Array.from uses an inherited iterator":
    "class R{*[Symbol.iterator](){yield 1;yield 2}}console.log(Array.from(new R).length)",
  "a method of the host's is replaced through a copy":
    "const g=c;let n=0;const old=g.fill;g.fill=function(){n++;old.call(this)};g.fill();console.log(n)",
  "Math is patched through a copy": "const M2=Math;M2.random=()=>7;console.log(Math.random()<1)",
  "Math is patched wholesale": "Object.assign(Math,{random:()=>7});console.log(Math.random()<1)",
  "a prototype is patched through __proto__": "[].__proto__.z=5;console.log([1].z)",
  "a prototype is patched through getPrototypeOf": "Object.getPrototypeOf([]).z=5;console.log([1].z)",
  "a prototype is patched through a variable":
    "for(const T of[Array,String])T.prototype.z=5;console.log([1].z)",
  "an object is replaced while its part is assigned":
    "function reset(){s={hp:3}}function hit(){reset();return 1}reset();s.hp-=hit();console.log(s.hp);hit()",
  "for await pauses":
    "let n=0;setTimeout(()=>{n=5});(async()=>{const k=n;for await(const v of[new Promise(r=>setTimeout(r,9))])console.log(k)})()",
  "super() runs the fields":
    "let n=0;class A{}class B extends A{id=++n;constructor(){const k=n;super();console.log(k,this.id)}}new B;new B",
  "the global object is asked for a name":
    'var foo=1;console.log(window.hasOwnProperty("foo"),Reflect.get(window,"foo"))',
  "a global has a setter":
    'let v=0;Object.defineProperty(window,"score",{set(x){v=x},get(){return v}});score=5;console.log(v)',
  "concat keeps holes": "[1].concat(Array(2)).forEach(v=>console.log(v))",
  "properties are added in order where reflection shows it":
    "const p={};p.y=0;p.x=0;p.z=0;p.w=0;console.log(Object.keys(p).join())",
  "a method call is not the same as a call of the detached method":
    "const o={m(){return this===o}};self.k=o.m;console.log(o.m(),(0,o.m)(),o.m(),(0,o.m)(),o.m())",
  "reading another class's private member throws":
    "class A{#p=1;static peek(o){o.#p}}try{A.peek({})}catch(error){console.log(error)}",
  "eval sees the properties of this": 'const o={speed:1,m(){return eval("this.speed")}};console.log(o.m())',
  "a computed key is coerced before its value":
    'let v="early";console.log({[{toString(){v="late";return"p"}}]:v}.p)',
  "arguments.callee calls the function with other arguments":
    "console.log((function(n){return n?n+arguments.callee(n-1):0})(3))",
  "a timer's this is the global object":
    "var speed=1;setTimeout(function(){const that=this;that.speed++;console.log(speed)})",
  "Function hands out the global object": "var speed=1;Function('return this')().speed++;console.log(speed)",
  "eval under another name stays indirect":
    '"use strict";var run=eval;function f(){console.log(run("typeof this"))}f()',
  "a function replaces a parameter of its name from the start":
    "function f(x){return typeof x;function x(){}}console.log(f(1),f(2))",
  "a top-level var can't be deleted": "var x=1;console.log(delete x,delete this.x,x)",
  "a shortened test is no longer a boolean":
    "for(let i=0;i<4;i++)for(let j=0;j<4;j++)console.log(i>0&&j>0?5:0,i>0||j!==0?3:2,i>0&&j>0?true:false)",
  "Array.from passes its third argument as this":
    "const o={x:1};Array.from([1,2],function(){this.x++},o);console.log(o.x)",
  "a window property coerces what it is given": "status=5;console.log(status+1)",
  "a call among an object's parts sees the earlier object":
    "function get(){return o.a}for(i=0;i<2;i++)o={a:i,b:i?get():0};console.log(o.b,get())",
  "a tagged template passes the same array each time":
    "function tag(texts){return texts}const get=()=>tag`a`;console.log(get()===get())",
  "a private method doesn't hide its parent's":
    "class A{#m(){return 1}get #g(){return 3}a(){return this.#m()+this.#g}}class B extends A{#m(){return 2}get #g(){return 5}b(){return this.#m()+this.#g}}const o=new B;console.log(o.a(),o.b())",
  "a loop's variable is assigned while the loop is paused":
    "let time=0;function*walk(){while(time<3){yield;console.log(time<3)}}const w=walk();w.next();time=9;w.next()",
  "a computed key is another in a later call":
    'const make=k=>({[k]:1}),type=k=>new class{[k](){}},f=()=>[make("b").a,typeof type("b").a];make("a");type("a");console.log(f())',
  "a prototype of the host's is patched":
    "let n=0;const P=c.constructor.prototype;delete c.fillRect;P.fillRect=function(o){n+=o.step};const k=n;c.fillRect({step:2});console.log(n-k)",
  "a built-in is replaced without an assignment":
    'Object.defineProperty(Math,"random",{value:()=>7});Array.prototype.__defineGetter__("z",function(){return this[0]});console.log(Math.random()<1,[4].z)',
  "the host's M is a flag, not Math": 'console.log(M?"tap":"press",typeof M,M===Math)',
  "a helper sets a handler's attribute":
    'function start(){console.log("go")}const e={setAttribute:(key,code)=>a[key]=self.constructor.constructor(code)},attributes={onclick:"start()"};for(const key in attributes)e.setAttribute(key,attributes[key])',
  "a record is inherited from":
    "const base={x:1,y:2},o={__proto__:base};base.x++;console.log(base.x,o.y+Math.random(),o.x)",
  "the host's short names are replaced through the window":
    "window.d=5;self.b=6;console.log(typeof document,typeof document.body)",
  "a handler is called by a key from a list":
    'let n=0;a.onclick=()=>{n++};const k=n;for(const t of["onclick","onkeydown"])a[t]?.({});console.log(k,n)',
  "a class's name is read beside another's, or of a constructor held apart":
    'class Foe{}class Pal{}console.log([{name:"x"},Foe].map(e=>e.name).join());Promise.resolve(new Pal).then(e=>{const{constructor}=e;console.log(constructor.name)})',
  "a var repeats a parameter": "function f(x){var x=x||Math.random();console.log(x);return x}f();f()",
  "a loop or a pattern repeats a parameter":
    "function f(x,y,z){for(var i=0,x=2;i<x;i++)console.log(i);up:for(var y of[x,i])console.log(y);var{z,w}={z:y,w:Math.random()};console.log(x,y,z,w)}f();f()",
  "a map's callback shortens its array":
    "const l=[1,2,3];const m=l.map(v=>{l.shift();return 5});console.log([...m].map(v=>v+1))",
  "a labelled jump closes an iterator":
    "function*g(){try{yield 1}finally{h()}}function h(){const z=Math.random();console.log(z,z)}function f(d){let k;out:{for(const v of g()){k=d+Math.random();break out}return}console.log(k,k)}f(2);f(3);h()",
  "an async function's result is asked for `then`":
    'const o={then(f){console.log("then");f(1)}};(async()=>o)()',
  "a constructor never calls super":
    'class A{}class B extends A{constructor(){}}try{new B;console.log("no")}catch{console.log("caught")}',
  "a host's prototype is reached through its object":
    "let n=0;delete c.fillRect;delete c.rect;Object.getPrototypeOf(c).fillRect=function(){n++};c.__proto__.rect=function(){n++};const k=n;c.fillRect();const m=n;c.rect();console.log(m-k,n-m)",
  "classes are keyed by name":
    "class Title{}class Play{}const by={};for(const T of new Set([Title,Play]))by[T.name]=new T;class Over{}Promise.resolve(Over).then(T=>console.log(Object.keys(by).join(),T.name,new T))",
  "a count down has a floor only until it is stepped":
    "for(let i=3;i>0;i--){console.log(i>0,Math.floor(Math.random()*(i+1)));i-=2;console.log(i>0,Math.floor(i/2))}",
  "a bound function is asked for its instances":
    "function F(){}const G=F.bind(null);console.log({}instanceof G)",
  "a weak map lacks some methods": "const t=new WeakMap;console.log(typeof t.forEach,t.keys?1:2,t.size)",
  "a copy meets a getter":
    'const s={alpha:Math.random()};class P{get beta(){return Math.random()}}class Q extends P{}Object.assign(new Q,s);console.log(s.alpha,new P().beta,new P().beta);try{Object.assign(new P,{beta:2});console.log("ok")}catch{console.log("threw")}',
  "import takes no spread": "self.load=u=>import(u,undefined)",
  "a fallback function has no name": "let x;x=x||function(){};console.log(x.name)",
  "built-ins are patched by reflection":
    'Reflect.set(Map.prototype,"get",()=>5);Reflect.set(Math,"random",()=>5);console.log(new Map().get(1),Math.random()<1)',
  "a built-in is patched through an instance":
    "const m=new Map;m.constructor.prototype.get=()=>5;console.log(m.get(1))",
  "a map iterates by another of its methods":
    "const m=new Map([[1,2]]);m[Symbol.iterator]=m.values;for(const v of m)console.log(typeof v)",
  "an iterator that has escaped sees its array change":
    "const l=[1,2],it=l.values();self.it=it;const k=self.it.next().value;l[0]=5;console.log(k)",
  "a copy is made before its source changes": "const o={x:Math.random()},p={...o};o.x=2;console.log(p.x,o.x)",
  "a tuple is written by a computed index":
    "const t=[1,2];for(let i=0;i<2;i++)t[i]*=3;console.log(t[0],t[1])",
  "a tuple is flattened, or made into an entry":
    "const p=[Math.random(),2],q=[1,Math.random()];console.log(p[0],[p].flat().length,q[1],new Map([q]).get(1))",
  "a bound function escapes": "const f=(n=>console.log(n)).bind(null,2);Promise.resolve().then(f)",
  "an executor throws between two steps":
    "let n=0;new Promise(()=>{n=1;(Math.random()>2?{}:null).x;n=2}).catch(()=>console.log(n))",
  "a listener runs during a call of the host's":
    'let n=0;a.addEventListener("focus",()=>{n++});const k=n;a.dispatchEvent(new Event("focus"));console.log(k,n)',
  "code in a string makes an object that has effects":
    'var n=1;-eval("({valueOf(){n++}})");Function("return{get x(){n*=5}}")().x;console.log(n)',
  "a name is read from a frozen list":
    "function idle(){}function walk(){}const all=Object.freeze([idle,walk]);for(const s of all)console.log(s.name,{name:1}.name)",
  "a name is read after an await":
    "function bossFight(){}(async()=>{const f=await bossFight;console.log(f.name,{name:1}.name)})()",
  "a name is read from what a promise or a generator gives":
    "function boss(){}const rest=()=>{};function*all(){yield rest}Promise.all([boss,...all()]).then(l=>l.map(({name})=>console.log(name)))",
  "a name and a length are read from a callee that came from outside":
    "function boss(a,b){}const hero={name:1};Promise.resolve(boss).then(f=>{f();console.log(f.name,f.length,hero.name)})",
  "a name is read from an unknown value, beside records that have one":
    "function boss(){}let rest;rest=()=>{};const hero={name:1};Promise.all([boss,rest,hero]).then(l=>console.log(l[0].name,l[1].name,l[2].name))",
  "a name and a length are read from a function picked by a computed key":
    "function idle(a){}function walk(a,b){}const all={idle,walk,n:[1],run(a,b,c){},fly:()=>{}};for(const k in all)console.log(all[k].name,all[k].length)",
  "a name is read from a method":
    "const all={run(){},fly:()=>{}};console.log(all.run.name,all.fly.name,{swim:()=>{}}.swim.name)",
  "a context is patched through arguments":
    "function mixin(){for(var k in arguments[1])arguments[0][k]=arguments[1][k]}let n=0;mixin(c,{fill(){n++}});const before=n;c.fill();console.log(before,n)",
  "a context's method is replaced through arguments":
    "let n=0;function spy(){arguments[0].fillRect=function(x){n+=x}}spy(c);const before=n;c.fillRect(2,0,1,1);console.log(before,n)",
  "a name is read from a function or a record":
    "function boss(){}for(const item of[boss,{name:'hero'}])console.log(item.name)",
  "a length is that of a function or a text":
    'const size=x=>x.length;console.log(size((p,q)=>p),size("abc"))',
  "Array.from takes a function's length": "const row=(a,b,c)=>0;console.log(Array.from(row,(_,i)=>i).join())",
  "yield is a name outside a generator":
    "function*spawn(){const kind=function(){return typeof yield}();console.log(kind)}spawn().next()",
  "await is a name outside an async function":
    "const kind=()=>typeof await;async function run(){console.log(kind());[1].forEach(function(){console.log(typeof await)})}run()",
  "a return isn't awaited before its finally":
    'async function*frames(){return(()=>{try{return console.log("draw")}finally{console.log("restore")}})()}frames().next();console.log("after")',
  "a getter of the window is read by its name":
    'let hp=3;Object.defineProperty(window,"alive",{get:()=>hp>0});hp=0;console.log(alive,hp)',
  "a setter of the window is written by its name":
    "let hp=3;Object.defineProperties(self,{life:{set(v){hp=v}}});const before=hp;life=1;console.log(before,hp)",
  "a getter is put on a window that came through arguments":
    'let hp=3;function add(){Object.defineProperty(arguments[0],"alive",{get:()=>hp>0})}add(window);hp=0;console.log(alive,hp)',
  "Math is patched through arguments":
    "function mixin(){for(var i=1;i<arguments.length;i++)for(var k in arguments[i])arguments[0][k]=arguments[i][k]}mixin(Math,{floor:x=>42});console.log(Math.floor(Math.random()*3))",
  "Math is patched after it has come through a promise":
    "Promise.resolve(Math).then(m=>{m.abs=x=>42;console.log(Math.abs(-1))})",
  "Reflect reads the window by a computed key":
    'function level1(){return"one"}var lives=1;console.log(Reflect.get(window,"level"+1)(),Object.hasOwn(self,["li","ves"].join("")))',
  "a window that came through arguments is read by a computed key":
    'function level1(){return"one"}function get(){return arguments[0][arguments[1]]}console.log(get(window,"level"+(Math.random()<2|0))())',
  "a typed array keeps any value under a key that is no index":
    'const cells=new Int8Array(4);for(const key of[null,void 0,true]){cells[key]="none";console.log(cells[key]==="none",typeof cells[key])}cells.null=[1];console.log(cells[null][0])',
  "typeof throws at a missing global in a longer operand":
    "for(const probe of[()=>typeof(0,missing),()=>typeof(1?missing:0),()=>typeof(0||missing),()=>typeof(()=>missing)()])try{console.log(probe())}catch{console.log('caught')}",
  "a probe for a missing global is kept":
    'let mode="modern";try{typeof(0,missingApi)}catch{mode="fallback"}console.log(mode)',
  "a built-in has a member that no table lists":
    "console.log(String.raw`a\\n`,typeof Intl.Collator,Symbol.keyFor(Symbol.for('k')))",
  "every object and function gains a member":
    "Object.prototype.grow=function(){this.size++};Function.prototype.tag=7;const o={size:1};o.grow();console.log(o.size,(()=>{}).tag)",
  "arguments is read before its parameter changes":
    "function f(x){const all=arguments,first=all[0];x=9;console.log(x,first)}f(1);f(2)",
  "a variable that is called eval makes a direct call":
    'console.log((function(run){var speed=1,eval=run;return eval("typeof speed")})(eval))',
  "a flag is read as one of the values": "const o={glow:false,dim:true};console.log(Object.values(o).join())",
  "a copy runs a setter":
    "class S{constructor(){Object.assign(this,{glow:0})}set glow(g){console.log(1)}}new S",
  "a value hides a method of the host's": "c.rect=false;a.size={cols:2};console.log(c.rect?1:2,a.size.cols)",
  "what is put on an element is read by a key that isn't known":
    "a.K1={cost:4};a.K0=a.K1;console.log(a[String.fromCharCode(75,49-(Math.random()>2))].cost)",
  "JSON shows what is put on a typed array":
    "const m=new Uint8Array(1);m.shape={cols:3,rows:2};console.log(JSON.stringify({m}))",
  "a class says how it is saved":
    "class V{constructor(){this.xx=1}toJSON(){return{pos:[this.xx]}}}console.log(JSON.stringify(new V))",
  "sets are told how to be saved":
    "Set.prototype.toJSON=function(){return[...this]};console.log(JSON.stringify({seen:new Set([{hp:1}])}))",
  "methods are copied to a built-in":
    "Object.assign(Math,{twice(p){return p.px*2}});Object.assign(Array.prototype,{last(){return this.at(-1)}});console.log(Math.twice({px:1}),[3].last())",
  "a built-in has a constant under a name of the program's":
    "const V={BYTES_PER_ELEMENT:3};console.log(V.BYTES_PER_ELEMENT,Float32Array.BYTES_PER_ELEMENT*2)",
  "a generator hands on a string": "console.log(...function*(){console.log(yield*'bc')}())",
  "a timer's string is made of a function's name":
    'function tick(){console.log(1)}setTimeout(tick.name+"()")',
  "a key that is written could be a method's short name":
    "c.circle=()=>console.log(1);for(let i=36;i<123;i++)if(i<97||i>98)c[String.fromCharCode(i)]=1;c.circle();c.circle()",
  "a method's name is one word of a list":
    'const a=[];"push,unshift".split`,`.forEach(k=>a[k]({hp:k}));console.log(a.length)',
  "a method's name is in JSON":
    'const a=[],m=JSON.parse(\'{"cmd":"push"}\');a[m.cmd](3);console.log(a.length)',
  "a method's name is matched":
    'const a=[];for(const k of"push unshift".match(/\\w+/g))a[k](1);console.log(a.length)',
  "classes are looked up by the words of a list":
    'for(const n of"Array Set".split(/ /))window[n].prototype.first=function(){return this[0]};console.log([{v:1}].first().v)',
  "a typed array lists what was added to its prototype":
    'Uint8Array.prototype.up=function(){};let s="";for(const k in new Uint8Array(1))s+=k;console.log(s)',
  "a copy of a computed key meets an inherited setter":
    'const ship=Object.create({set speed(to){console.log(to)}});console.log(Object.assign(ship,{...{["speed life".split(" ")[0]]:1}}))',
  "a string of code patches a built-in":
    'setTimeout("Math.random=()=>5");setTimeout(()=>console.log(Math.random()>1),9)',
  "the prototype of functions is one": "console.log(typeof Function.prototype,typeof Array.prototype)",
  "a write through super is refused":
    '"use strict";const o={m(){Object.freeze(o);try{super.y=9}catch{console.log("refused")}}};o.m()',
  "a name in other letter case":
    'function buy(){console.log(1)}setTimeout("Buy".toLowerCase()+"()");const list=[];list["PUSH".toLowerCase()](1);console.log(list.length)',
  "a field hides a setter from a copy":
    "class S{glow;constructor(){Object.assign(this,{glow:0})}set glow(g){console.log(1)}}new S;class T{hue=Math.random();constructor(){this.hue=2}set hue(h){console.log(2)}}new T",
  "a class refuses to show its arguments": 'class D{}try{D.arguments}catch{console.log("refused")}',
  "a getter of the window is read by an open key":
    "console.log(Object.defineProperty(window,'shared',{get:()=>1})['shared'.slice()])",
  "a length is read from a table that has escaped":
    "window.game={cmds:{move(a,b){console.log(a)}},sys:[{refit:(a,b)=>a}]};for(const k of['move']){console.log(game.cmds[k].length);game.cmds[k](1,2)}game.sys.map(s=>console.log(s.refit.length,s.refit(1)))",
  "classes have their names from the keys of a registry":
    "class E{get type(){return this.constructor.name}}const T={Bat:class extends E{},Rat:class extends E{}};for(const e of[new T.Bat,new T.Rat])console.log(e.type);const{Cat}={Cat:class extends E{}},[{Owl}]=[{Owl:class extends E{}}];console.log(new Cat().type,new Owl().type)",
  "a state has its name from a key, and is only an unknown value":
    "const S={idle(){},run(){}},g=new WeakRef({}).deref();g.state=S.idle;g.state();console.log(g.state.name);g.state=S.run;console.log(g.state.name)",
  "a method is named by a computed key": 'const make=n=>({[n](){}})[n];console.log(make("jump").name)',
  "classes have their names from an inner registry":
    "const G={kinds:{Bat:class{},Rat:class{}}};console.log(new G.kinds.Bat().constructor.name)",
};

/** The fuzzer takes a program that reads a function's text for void, so these run outside it. */
const TEXTS: Record<string, string> = {
  "a function's text is made under with":
    "function a(){ /* ; */ }const b=()=>{ ; },c=()=>{ ;; },d=()=>{ ;;; };with(Math)console.log((''+a).split(';'),`${b}`,String(c),d.toString(),floor(1.5))",
  "a function's text is made beside an eval": "function a(){ /* ; */ }eval(''+Date.now());console.log(''+a)",
  "a function's text is called in a text that is only shown":
    'function work(){ return 1 + 2 }console.log("("+work+")()")',
  "a function's text is both run and shown":
    'function work(){ return 1 + 2 }const show=f=>String(f);console.log(eval("("+work+")()"),show(work))',
  "a class is a key":
    "class Pos{}class Vel{}const bag={};bag[Pos]=1;bag[Vel]=2;console.log(bag[Pos],bag[Vel])",
  "a text is that of a function picked by a computed key":
    "const songs={rate:8,wave:t=>t * 5,hum:t=>t * 2};for(const k in songs)console.log(k+':'+songs[k])",
  "a function is a key that is asked for":
    "const up=()=>{},down=()=>{ };const seen={[up]:1};console.log(up in seen,down in seen,seen.hasOwnProperty(down))",
  "a function's text is one of several values":
    "const wave=t=>t*5&t>>7,hum=t=>t * 2,buzz=t=>t * 3;for(const v of[wave,3])console.log(`${v}`);for(const v of[hum,'a'])console.log(v+';');console.log([1,[buzz]].join(),String([buzz]))",
};

const MODULES: Record<string, string> = {
  "this is undefined in a plain call":
    "function Vec(x){if(!this)return new Vec(x);this.x=x}console.log(Vec(2).x)",
  "this is undefined in an arrow, under a default":
    "function f(n=1){return(()=>typeof this)()+n}console.log(f(),[1].map(function(){return this===undefined})[0])",
  "this is no box": "function f(){return typeof this}console.log(f.call(1),f.call('a'))",
  "a member of an undefined this throws":
    "const o={n:1,get(){return this.n}},{get}=o;try{console.log(get())}catch{console.log('caught')}",
  "a write to a frozen object throws":
    'const cfg=Object.freeze({n:1});let ok="ignored";try{cfg.n=2}catch{ok="threw"}console.log(ok)',
  "other writes and deletions throw":
    "const o={get n(){return 1}},s=Object.seal({n:1});for(const f of[()=>{o.n=2},()=>{delete s.n},()=>{'a'.n=1},()=>{undeclared=1},()=>{Math.PI=3},function own(){own=1}])try{f();console.log('ignored')}catch{console.log('threw')}",
  "a frozen prototype's property refuses a write":
    'const o=Object.create(Object.freeze({speed:3}));try{o.speed=0}catch{console.log("threw")}',
  "arguments and parameters are apart":
    "function f(a){a=5;return arguments[0]}function g(a){arguments[0]=5;return a}console.log(f(1),g(1))",
  "eval keeps its variables": 'function f(){eval("var inner=1");return typeof inner}console.log(f())',
  "a parameter's write stays after a read of arguments":
    "function f(n){console.log(arguments[0]);n--;setTimeout(()=>console.log(n))}f(2)",
  "a function that keeps a global's name leaves the global alone":
    "function setTimeout(){return Math.random()}console.log(setTimeout.name,setTimeout());window.setTimeout(()=>console.log(2))",
  "a local doesn't show through arguments":
    "function f(x){const k=x*Math.random();console.log(k,k,arguments[0])}f(5);f(6)",
  "a block's function that keeps its name stays in its block":
    "function g(){return 2}{function g(){return 1}console.log(g.name)}console.log(g(),g.name)",
  "a local that lives in a global stays on its side of a re-entry": `function f(level,size){if(level<=0)return;
    let rest=size-255;+{valueOf:()=>f(level-1,3)};let result;if(-1*rest>0)result;else result=7;return result}
    console.log(f(2))`,
  "a loop's variable is assigned while the loop awaits":
    'let time=0;async function actor(){while(time<3){await 0;console.log(time>=3?"done":"busy")}}actor();for(;time<9;){await 0;time+=2}',
};

test("a block's function is never given the name of a host's global", () => {
  const program = { code: "{function inner(){}}console.log(a.width)", kind: "module" as const, hot: [] };
  const { decisions } = cook(program, { rewrites: [], decisions: {} });
  const wishes = Object.fromEntries(Object.keys(decisions).map((key) => [key, "a"]));
  expect(compare(program, behaviourOf(program), { rewrites: [], decisions: wishes })).toBeUndefined();
});

/** These turn off V8's fast paths for arrays in the whole process, so they run last. */
const SLOWING: Record<string, string> = {
  "an array has an iterator of its own":
    "const l=[1,2];l[Symbol.iterator]=function*(){yield{five:5}};for(const x of l)console.log(x.five)",
  "a hole would show a prototype's element":
    "Array.prototype[0]=7;self.f=(x,y)=>console.log(x,y);self.f(undefined,undefined,1)",
  "an array asks concat to take it whole":
    "const l=[1,2];l[Symbol.isConcatSpreadable]=false;console.log(l.concat(3)[0].length)",
  "an array has a species of its own":
    "const l=[1,2];l.constructor={[Symbol.species]:function(){return{tag:1}}};console.log(l.flat().tag)",
};

const SEEDS = [0, 1, 2];

test.each([
  ...Object.entries(SCRIPTS).map(([name, code]) => ({ name, code, kind: "script" as const })),
  ...Object.entries(MODULES).map(([name, code]) => ({ name, code, kind: "module" as const })),
  ...Object.entries(SLOWING).map(([name, code]) => ({ name, code, kind: "script" as const })),
])("$name", ({ code, kind }) => {
  const program = { code, kind, hot: [] };
  const expected = behaviourOf(program);
  expect(expected.fault).toBe("");
  const failures = SEEDS.flatMap(recipesFor).flatMap((recipe) => compare(program, expected, recipe) ?? []);
  expect(failures.map(describeFailure)).toEqual([]);
});

test.each(Object.entries(TEXTS))("%s", (_name, code) => {
  const logsOf = (text: string): unknown[] => {
    const logs: unknown[] = [];
    runInNewContext(text, { console: { log: (...values: unknown[]) => logs.push(values.join()) } });
    return logs;
  };
  for (const recipe of recipesFor(0))
    expect(logsOf(cook({ code, kind: "script", hot: [] }, recipe).text)).toEqual(logsOf(code));
});

test("an alias is not made from a key that was renamed in code which can't run", () => {
  const code = `f0=()=>[].map(()=>0).forEach(()=>function(){if((()=>"("+[])()==="it's")Math.sin,{x:[0,0,0][0]}}())
    f0({x:Math.sin()})`;
  const program = { code, kind: "script", hot: [] };
  const rewrites = ["short-properties", "comparisons", "tables", "aliases"];
  const recipe = { rewrites, decisions: { comparisons: 3, tables: 1, aliases: 1 } };
  expect(compare(program, behaviourOf(program), recipe)?.difference).toBeUndefined();
});
