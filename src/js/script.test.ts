import { createContext, runInContext } from "node:vm";
import { expect, test } from "vitest";
import type { Written } from "../program/compiler.ts";
import type { RewriteSettings } from "../program/optimised.ts";
import type { Program } from "../program/program.ts";
import type { Decisions } from "../search/contract.ts";
import { dwitter } from "../targets/dwitter.ts";
import { js1024 } from "../targets/js1024.ts";
import { readScript } from "./script.ts";
import { ScriptSubject } from "./subject.ts";

type Options = Partial<Pick<Program, "kind" | "hot"> & RewriteSettings & { decisions: Decisions }>;

function finish(
  code: string,
  { kind = "script", hot = [], decisions = {}, ...settings }: Options = {},
): Written {
  const script = readScript({ code, kind, hot }, js1024, {
    rewrite: true,
    keep: [],
    allow: [],
    disable: [],
    ...settings,
  });
  return new ScriptSubject(script, decisions).finish();
}

test.each([
  [
    "a timer's string",
    'let speed=1,other=2;setTimeout("var copy=speed++");setTimeout(()=>console.log(speed,other++))',
  ],
  [
    "markup in a string",
    'let speed=1,other=2;b.innerHTML="<p onclick=speed++>";setTimeout(()=>console.log(speed,other++))',
  ],
  ["eval", 'setTimeout(()=>{let speed=1,other=2;eval("speed++");console.log(speed,other++,other)})'],
  ["the global object", "var speed=1,other=2;window.speed++;setTimeout(()=>console.log(speed,other++))"],
  ["with", "let speed=1,other=2;with(c)speed++;setTimeout(()=>console.log(speed,other++))"],
])("only what %s names keeps its name", (_, code) => {
  const { text } = finish(code);
  expect(text).toContain("speed=1");
  expect(text).not.toContain("other");
});

test.each([
  ["a function that nobody calls", "function debug(code){return eval(code)}"],
  ["a class that is never made", "class Cloud{crypto(){return eval(Function(b.title)())}}"],
  ["a branch that is switched off", "const DEBUG=false;if(DEBUG)window.eval(b.title);"],
])("an eval in %s costs nothing", (_, dormant) => {
  const rest = "let speed=1;setInterval(()=>console.log(speed++))";
  expect(finish(dormant + rest).text).toBe(finish(rest).text);
});

test("a var that repeats a parameter with a default hides nothing from the analysis", () => {
  const code =
    "function load(level=1){var level={speed:level};return level}setInterval(()=>console.log(load(b.id).speed,load().speed))";
  expect(finish(code).text).not.toMatch(/level|speed/);
});

test.each([
  "var Ship=function(){return{n:1}}",
  "function Ship(){return{n:1}}",
  "self.Ship=function(){return{n:1}}",
])("a kept function can be used with new: %s", (code) => {
  const { text } = finish(code, { keep: ["Ship"], decisions: { "global-functions": 1 } });
  expect(runInContext(`self=this;${text};new Ship().n`, createContext())).toBe(1);
});

test("a dweet that closes its function still starts in the one that the site declares", () => {
  const code = "function u(t){x.fillRect(t,self.f(),2,3)};function f(){return 1}";
  const settings = { rewrite: true, keep: [], allow: [], disable: [] };
  const script = readScript({ code, kind: "script", hot: [], closesFrame: true }, dwitter, settings);
  expect(new ScriptSubject(script, { "global-functions": 1 }).print()).toMatch(/^x\.fillRect/);
});

test("a string finds the top-level names, although JS1024 runs the entry by a global eval", () => {
  const code = `var time=1,speed;for(var turn of[5]);function step(){log(time++,speed,turn);speed=2}
    setTimeout("step();step();log(time,speed,turn)")`;
  const logged: unknown[] = [];
  const context = createContext({
    entry: finish(code).text,
    log: (...values: unknown[]) => logged.push(values),
    setTimeout: (text: string) => runInContext(text, context),
  });
  runInContext("(0, eval)(entry)", context);
  expect(logged).toEqual([
    [1, undefined, 5],
    [2, 2, 5],
    [3, 2, 5],
  ]);
});

test("a hot function keeps a parameter that is always the same global", () => {
  const code = "function f(k){for(let i=0;i<9;i++)console.log(k*i)}let t=0;setInterval(()=>{t++;f(t);f(t)})";
  expect(finish(code).text).toMatch(/\w\(\)/);
  expect(finish(code, { hot: [0] }).text).not.toMatch(/\w\(\)/);
});

test("a hot function reads its table as it stands", () => {
  const code =
    "function f(){for(const r of T)console.log(r.x*r.y)}const T=[{x:10,y:1},{x:30,y:2},{x:50,y:7},{x:20,y:3},{x:70,y:1}];setInterval(f)";
  const decisions = { "table-rows": 3 };
  expect(finish(code, { decisions }).text).not.toContain("70");
  expect(finish(code, { decisions, hot: [0] }).text).toContain("70");
});

test("a frame with a loop gets `with (Math)` only if that is allowed", () => {
  const code = "setInterval(()=>{for(let i=0;i<9;i++)console.log(Math.sin(i),Math.cos(i),Math.random())})";
  const decisions = { "with-math": 1 };
  expect(finish(code, { decisions }).text).not.toContain("with(Math)");
  expect(finish(code, { decisions, allow: ["with"] }).text).toContain("with(Math)");
});

test("a kept constant becomes a real global, and an unused kept function stays", () => {
  expect(
    finish("const gain=4;function show(){}function hide(){}", { kind: "module", keep: ["gain", "show"] })
      .text,
  ).toMatch(/^gain=4;function show\(\w?\)\{\}$/);
});

test("a function whose text is looked at keeps it", () => {
  expect(finish("function art(){ /* a  picture */ }console.log(art+'')").text).toContain(
    "function art(){ /* a  picture */ }",
  );
});

test("a function whose text is run elsewhere is minified, but stays self-contained", () => {
  const { text } = finish(
    "function work(){const total=Math.random();postMessage(total+total)}new Worker(URL.createObjectURL(new Blob(['('+work+')()'])))",
  );
  expect(text).toMatch(/\((\w)\)(?:=>)?\{.*\1=Math\.random\(\)|^.*\b(\w)=>\{?.*\2=Math\.random\(\)/);
  expect(text).not.toContain("total");
});

test("a class whose name is asked for keeps that, and is still minified", () => {
  const { text } = finish("class Oops extends Error{ /* why */ }console.log(new Oops().constructor.name)");
  expect(text).toContain("class Oops extends Error{}");
});

test("a hot function keeps its locals, and stays a function", () => {
  const code =
    "function draw(){const size=Math.random();c.fillRect(size,size,size,size)}setInterval(()=>draw())";
  const declaresLocal = /(\w)=>\{?c\.fillRect\(\1=/;
  expect(finish(code, { decisions: { fillers: 0 } }).text).not.toMatch(declaresLocal);
  expect(finish(code, { hot: [0], decisions: { fillers: 0 } }).text).toMatch(declaresLocal);
});

test("a module is strict only where that shows", () => {
  const code =
    "function kind(){return typeof this}let n=0;setInterval(()=>console.log(kind(),kind.call(n++)))";
  expect(finish(code, { kind: "module" }).text).toMatch(
    /^[^"]*function\(\w?\)\{"use strict";return typeof this\}[^"]*$/,
  );
  const plain = "const o={n:0,step(){return this.n++}};onclick=async()=>{a.title=await o.step()}";
  expect(finish(plain, { kind: "module" }).text).not.toContain("use strict");
});

test.each([
  'new Worker(URL.createObjectURL(new Blob([`(${work})()`.replace("/*MORE*/","v=5")])))',
  'const code="("+work+")()";new Worker(URL.createObjectURL(new Blob([code.replace("/*MORE*/","v=5")])))',
  "document.body.innerHTML='<b onclick=\"('+work+')()\">'",
  'new Worker("data:,("+work+")()")',
])("a function keeps its text where that is edited or quoted: %s", (use) => {
  const work = "function work(){let v='a';/*MORE*/postMessage(v)}";
  expect(finish(`${work};${use}`).text).toContain(work);
});

test.each([
  "Function.prototype.doc=function(){return this+''};console.log((WORK).doc())",
  "console.log(JSON.stringify({f:WORK},(k,v)=>typeof v=='function'?v.toString():v))",
  "class G extends EventTarget{f=WORK;run(){postMessage('('+this.f+')(2)')}}new G().run()",
  "console.log([WORK,{a:1},history.state].map(v=>{if('function'===typeof v)return`${v}`}))",
  "self.keep(WORK);const part=self.give();console.log(part[part.constructor])",
])("a function that is only an unknown value keeps its text in %s", (use) => {
  const work = "value => value * 3";
  expect(finish(use.replace("WORK", work)).text).toContain(work);
});

test.each([
  "onkeydown=e=>e.currentTarget[e.key]()",
  "addEventListener('message',({target,data})=>target[data]())",
  "b.innerHTML=unescape('%3Cp%20onclick%3D%22jumpHigh()%22%3E')",
  "b.innerHTML=decodeURIComponent('%3Cp%20onclick%3D%22'+Date.now()+'%2C%6AumpHigh()%22%3E')",
  `b.innerHTML=atob("${btoa('<p onclick="jumpHigh()">')}")`,
])("a global function keeps its name for %s", (use) => {
  expect(finish(`function jumpHigh(){console.log(1)}${use}`).text).toContain("function jumpHigh");
});

test("a value that is made a string only where it is no function keeps no text", () => {
  const code = "self.keep(value => value * 3);const v=self.give();console.log(typeof v=='function'?v():v+'')";
  expect(finish(code).text).not.toContain("value");
});

test.each([
  ["document.body.innerHTML=1", false],
  ['document.body.removeChild(document.body.appendChild(document.createElement("canvas")))', false],
  ['document.createElement("div").append(document.body)', true],
  ['document.createElement("p").appendChild(b)', true],
  ["document.adoptNode(b)", true],
  ['b.before(document.createElement("body"))', true],
  ['document.documentElement.prepend(document.createElement("body"))', true],
  ["onclick=e=>e.target.textContent=1", true],
  ["const root=document.documentElement;root.innerHTML=root.title", true],
  ['document.querySelector("html").innerHTML=1', true],
  ["document.lastChild.textContent=1", true],
  ["with(document.documentElement)innerHTML=1", true],
  ["with(document)write(1)", true],
])("after %s the body has to be looked up again: %s", (code, mayBeNew) => {
  expect(finish(`${code};document.body.append(2)`).text.includes(".body.append")).toBe(mayBeNew);
});

test("a colour stays as written for a setter of the program's", () => {
  const code = 'Object.defineProperty(c,"fillStyle",{set(v){console.log(v)}});c.fillStyle="white"';
  expect(finish(code).text).toContain("white");
});

test("a style keeps a value under a name that is no property of CSS", () => {
  expect(finish("b.style.target={speed:7};console.log(b.style.target.speed)").text).toContain("7");
});

test("--mangle-props without a value renames all but the browser's properties and what it shows", () => {
  const code =
    "const ship={throttle:1,width:2};self.keep(ship);document.body.dataset.throne=ship.throttle+ship.width;self.keep({throne:1})";
  expect(finish(code).text).toContain("throttle");
  const { text } = finish(code, { mangleProps: true });
  expect(text).not.toContain("throttle");
  expect(text).toContain("width:2");
  expect(text).toContain("dataset.throne");
});

test("--mangle-props renames what the analysis can't vouch for", () => {
  const code = "const ship={_speed:1,size:2};self.keep(ship);console.log(ship._speed,'_speed'in ship)";
  expect(finish(code).text).toContain("_speed");
  expect(finish(code, { mangleProps: "^_" }).text).toMatch(/\{(\w):1,size:2\}.*\.\1,"\1"in/);
});

test.each([
  ["console.log(1)", { anyGlobal: false, ownScript: false, loadEvents: false, parser: false }],
  ["console.log(window[prompt()])", { anyGlobal: true }],
  ["console.log(window[prompt()+'AudioContext'])", { anyGlobal: false }],
  ["onload=()=>console.log(1)", { loadEvents: true }],
  ["new Image().onload=()=>console.log(1)", { loadEvents: false }],
  ["addEventListener('lo'+'ad',()=>console.log(1))", { loadEvents: true }],
  ["Object.assign(document.body,{onload(){console.log(1)}})", { loadEvents: true }],
  ["function onload(){console.log(1)}", { loadEvents: true }],
  [
    "const game={load(){},readyState:1};game.load();console.log('load',game.readyState)",
    { loadEvents: false, parser: false },
  ],
  ["console.log(new XMLHttpRequest().readyState)", { parser: false }],
  ["const{readyState}=document;console.log(readyState)", { parser: true }],
  ["document.write('hello')", { parser: true }],
  [
    '"use strict";const gain=4;console.log(function(){return this}());setTimeout("gain")',
    { ownScript: true },
  ],
  ["console.log(typeof q)", { reserved: expect.arrayContaining(["a", "q"]) }],
])("%s tells the packer what it needs", (code, needs) => {
  expect(finish(code).needs).toMatchObject(needs);
});

test.each([
  ["a read that restarts an animation", 'a.className="";void a.offsetWidth;a.className="on"', /offsetWidth/],
  ["a read of a computed style", "getComputedStyle(a).opacity", /opacity/],
  [
    "a handler in a string of its own",
    `function go(){}b.innerHTML='<p '+'onclick="go()">'`,
    /^function go\(/,
  ],
  [
    "a handler whose event is put in",
    'function go(){}b.innerHTML=`<p on${prompt()}="go()">`',
    /^function go\(/,
  ],
  [
    "a handler whose name is a key",
    'function go(){}for(const[k,v]of Object.entries({onclick:"go()"}))b.innerHTML="<p "+k+"="+v+">"',
    /^function go\(/,
  ],
  [
    "a function among the parts of a worker",
    'function sq(x){return x*x}new Blob([["const K=1;",sq].map(p=>p+"\\n").join("")])',
    /function sq\(x\)\{return x\*x\}/,
  ],
  [
    "a handler under a computed name",
    'function go(){}b.setAttribute("on"+prompt(),"go()")',
    /^function go\(/,
  ],
  ["a variable reached through the top window", "var speed=1;console.log(window.top.speed)", /^var speed=1/],
  [
    "a body that was replaced",
    'document.documentElement.innerHTML="<body>";document.body.append("hi")',
    /\.body\.append/,
  ],
  [
    "a listener beside computed handlers",
    'a["on"+prompt()]=alert;a.addEventListener("click",()=>{alert()})',
    /addEventListener/,
  ],
  ["a setting for the host", 'console.log(c.getImageData(0,0,1,1,{colorSpace:"display-p3"}))', /colorSpace/],
  [
    "timed work",
    "const start=Date.now(),work=n=>n?work(n-1)+work(n-1):1,sum=work(9),end=Date.now();console.log(end-start,sum)",
    /\(9\).*Date\.now\(\)/,
  ],
  [
    "a worker's test for a window",
    'function work(){typeof window=="undefined"&&postMessage(1)}new Worker("data:,("+work+")()")',
    /typeof window/,
  ],
  ["a worker's code", 'function work(){postMessage(1)}new Blob(["(".concat(work,")()")])', /postMessage/],
  [
    "a worker's helper",
    'function help(){}function work(){help()}new Blob([help,";(",work,")()"])',
    /function help\(\)\{\}/,
  ],
  [
    "the braces of a handler whose callee may give false",
    "let on;const flip=()=>{on=Math.random()<on};onkeydown=()=>{flip()};setInterval(flip)",
    /onkeydown=[^{,]*\{/,
  ],
])("%s stays", (_, code, expected) => {
  expect(finish(code).text).toMatch(expected);
});

test("a string that is stepped is never added to", () => {
  const code = 'let digit="5"+Math.random();setTimeout(()=>{digit++});setTimeout(()=>console.log(digit))';
  expect(finish(code, { decisions: { operators: 2 } }).text).not.toContain("+=");
});

test("--mangle-props leaves a property that a string names", () => {
  expect(
    finish('self.o={_x:1};console.log(Object.hasOwn(self.o,"_x"))', { mangleProps: "^_" }).text,
  ).toContain("_x:1");
});
