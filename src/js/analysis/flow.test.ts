import { expect, test } from "vitest";
import { compare, describeFailure } from "../../../fuzz/js/compare.ts";
import { cook, recipesFor } from "../../../fuzz/js/recipe.ts";
import { behaviourOf } from "../../../fuzz/js/sandbox.ts";

const SHIP =
  "class Ship{constructor(){this.shieldPower=Math.random()}hit(){return this.shieldPower-=Math.random()}}";

/** In each, nothing but the program's own code can see `shieldPower`. */
const PRIVATE: Record<string, string> = {
  "one helper picks both texts and classes": `${SHIP}
    const pick=list=>list[Math.random()*list.length|0];
    for(let i=3;i--;){const ship=new(pick([Ship,Ship]));console.log("a "+pick(["b","c"]),ship.hit(),ship.hit(),[ship].length)}`,
  "a helper picks by way of a variable": `${SHIP}
    function pick(list){const at=Math.floor(Math.random()*list.length),item=list[at];return item||list[0]}
    for(let i=3;i--;)console.log(JSON.stringify(pick([{a:1},{b:2}])),pick([new Ship,new Ship]).hit())`,
  "a helper hands back its argument": `${SHIP}
    function shuffled(list){list.sort(()=>Math.random()-.5);return list}
    for(let i=3;i--;)console.log(shuffled([{a:1},{a:2}]),shuffled([new Ship,new Ship])[0].hit())`,
  "a variable is used under with": `${SHIP}
    ships=[new Ship,new Ship];hurt=ship=>ship.hit();
    for(let i=2;i--;)with(Math)damage=hurt(ships[i]),console.log(floor(9*damage))`,
  "an object listens for events": `
    const game={shieldPower:2,handleEvent(){console.log(this.shieldPower+=Math.random())}};
    b.addEventListener("click",game);b.click();b.click()`,
  "parsed data is gone through": `${SHIP}
    const ships=JSON.parse("[[1,2],[3]]").map(row=>row.map(()=>new Ship));
    for(const row of ships)for(const ship of row)console.log(ship.hit())`,
  "a formula is put together and compiled": `${SHIP}
    var ships=[new Ship,new Ship];let formula="size";
    for(let i=2;i--;)formula="max("+formula+","+Math.random()+")",console.log(Function("size","max","return "+formula)(.5,Math.max),ships[i].hit())`,
  "it is an undeclared global, beside a try": `
    shieldPower=Math.random();setInterval(()=>{try{console.log(shieldPower*=JSON.parse("2"))}catch{}})`,
  "a key of the window is a letter of a string": `${SHIP}
    var ships=[new Ship,new Ship];
    for(let i=2;i--;)self["LURD"[Math.random()*4|0]]=1,console.log(ships[i].hit(),self.L,self.U)`,
};

/** In each, a name or a value is another than it first seems. */
const MISLEADING: Record<string, string> = {
  "a helper's parameter is assigned":
    "function first(list){if(Math.random()<2)list=[{deep:2}];return list[0]}console.log(first([{deep:1}]).deep,first([{}]).deep)",
  "a closure assigns a helper's parameter":
    "function same(item){(()=>{item={deep:2}})();return item}console.log(same({deep:1}).deep,same(0).deep)",
  "arguments replaces a helper's parameter":
    "function same(item){arguments[0]={deep:2};return item}console.log(same({deep:1}).deep,same(0).deep)",
  "a helper puts an element in before it picks one":
    "function first(list){list.unshift({deep:2});return list[0]}console.log(first([1]).deep,first(['a']).deep)",
  "getters hand on each other's values":
    "const o={n:2,get a(){return this.n-->0?this.b:this.end},get b(){return this.a},end:{deep:1}};console.log(o.a.deep)",
  "a variable under with is the built-in's member":
    "var floor=()=>7,PI=3;with(Math)console.log(floor(1.5),PI)",
  "a variable under with is added to the built-in":
    "var speed=1;Math['spe'+'ed'.slice(Math.random()>2)]=2;with(Math)console.log(speed++,speed);console.log(speed)",
  "a variable under with is hidden by a key that is cut out of a member's":
    "var fl=()=>7;for(const key of Object.getOwnPropertyNames(Math))Math[key.slice(0,2)]=Math[key];with(Math)console.log(fl(1.5))",
  "a var is declared under with":
    "function f(){console.log(late);with(Math){var late=abs(-2)}return late}console.log(f())",
  "a name is put together from three pieces":
    'let speedy=3,code="";for(const piece of["sp","ee","dy"])code+=piece;console.log(eval(code),Function("return "+code)())',
  "a numbered name is compiled":
    'const level10=5,level11=6;for(let i=10;i<12;i++)console.log(eval("level"+i))',
  "compiled pieces make a key of a built-in":
    'Math.doubled=n=>2*n;let code="Math.";for(const piece of["dou","bled"])code+=piece;console.log(eval(code+"("+Math.random()+")"))',
  "compiled pieces make eval":
    'let speed=3,code="";for(const piece of["ev","al"])code+=piece;console.log(Function("text","return "+code+"(text)")([..."deeps"].reverse().join("")))',
  "compiled code is altered":
    'let speed=3;console.log(eval([..."deeps"].reverse().join("")+"+"+Math.random()))',
  "compiled code makes a short global":
    'let total=0;for(let i=0;i<9;i++)total+=Math.random(),Function("t"+"="+i+";e"+i+"=1")();console.log(total)',
  "a loop's counter is changed under with": "for(let x=0;x<9;){with(Math)x+=PI*2;console.log(x>9?1:2)}",
  "a loop's counter is changed through arguments":
    "function f(x){for(;x<9;){arguments[0]+=6.2;console.log(x>9)}}f(0);f(1)",
  "compiled code indexes the window":
    "function lvl0(){console.log(0)}function lvl1(){console.log(1)}Function('n','window[`lvl`+n]()')(1)",
  "compiled pieces patch a built-in":
    'let code="";for(const key of["floor","ceil"])code+="Math."+key+"=v=>"+Math.random()+";";eval(code);console.log(Math.floor(Math.random()*9))',
  "compiled code ends at the sign that patches":
    'eval("Math.random="+"_=>"+(4+Math.random()));console.log(Math.random()<1)',
  "compiled code patches through a variable": 'eval("it=Math;it.random=_=>4");console.log(Math.random()<1)',
  "a compiled name has other letters, or ends in a boolean":
    'function f(){let höhe0=1,höhe1=3,attrue=4,atfalse=5;for(let i=0;i<2;i++)console.log(eval("höhe"+i),eval("at"+(i>0)))}f()',
  "a letter of a string is a name in a timer's code":
    "var x=0,y=0;for(const axis of'xy')setTimeout(axis+'++');setTimeout(()=>console.log(x,y),9)",
  "a letter by its index is one":
    "var x=0,y=0;for(let i=2;i--;)setTimeout('xy'[i]+'+='+Math.random());setTimeout(()=>console.log(x,y),9)",
  "a letter by charAt is one":
    "var x=0,y=0;for(let i=2;i--;)setTimeout('xy'.charAt(i)+'++');setTimeout(()=>console.log(x,y),9)",
  "a letter ends a name in a timer's code":
    "function goN(){console.log(1)}function goS(){console.log(2)}for(const way of'NS')setTimeout(`go${way}()`)",
  "a replacement makes names of the matches":
    "function buyAxe(){console.log(1)}function buyBow(){console.log(2)}setTimeout('Axe Bow'.replace(/\\w+/g,'buy$&();'))",
  "a replacement puts a number into a name":
    "function level1(){console.log(1)}function level2(){console.log(2)}for(let i=1;i<3;i++)setTimeout('level$()'.replace('$',i))",
  "compiled code adds to a prototype under a joined name":
    'for(const[name,sign]of Object.entries({add:"+",sub:"-"}))eval(`Array.prototype.${name}=function(v){return this.map((x,i)=>x${sign}v[i])}`);console.log([1,2].add([3,4]).sub([1,1]))',
  "compiled code adds to a prototype by reflection":
    'eval("Object.defineProperty(Array.prototype,`last`,{get(){return this.at(-1)}})");const queue={last:Math.random()};console.log([1,queue.last].last)',
  "compiled code patches by a computed key": "eval(\"Math['random']=_=>5\");console.log(Math.random()<2)",
  "compiled code patches wholesale": 'eval("Object.assign(Math,{random:_=>5})");console.log(Math.random()<2)',
  "compiled code patches what it is given":
    'Function("it","it.random=_=>5")(Math);console.log(Math.random()<2)',
  "compiled code patches by a key that it is given":
    'Function("key","Math[key]=_=>5")("random");console.log(Math.random()<2)',
  "compiled code patches with an object that it is given":
    'Function("more","Object.assign(Math,more)")({random:_=>5});console.log(Math.random()<2)',
  "compiled code patches in a pattern": 'eval("[Math.random]=[_=>5]");console.log(Math.random()<2)',
  "compiled code patches past a comment":
    'eval("Math /**/ .random /**/ &&= _=>5");console.log(Math.random()<2)',
  "compiled code patches under with": 'eval("with(Math)random=_=>5");console.log(Math.random()<2)',
  "compiled code patches a prototype by way of a value":
    'eval("[].__proto__.indexOf=_=>.5");console.log([Math.random()].indexOf(1)%1)',
  "compiled code patches by way of the window":
    'eval("globalThis.Math.random=_=>5");console.log(Math.random()<2)',
  "a method's name is split off at a digit":
    'const[P,S]="push0splice".split(0),A=[];for(let i=3;i--;)A[P]({x:i});A[S](0,1);A.map(p=>console.log(p.x))',
  "a method's name is spelled nowhere":
    'const A=[];A[[..."hsup"].reverse().join("")](1);console.log(A.length)',
  "a method's name is spelled nowhere, on a set and on a typed array":
    'const back=s=>[...s].reverse().join(""),S=new Set,T=new Uint8Array(2),was=T[0];S[back("dda")]({v:1});T[back("llif")](7);console.log(was,T[0],[...S][0].v)',
  "a method's name has a known start":
    'const end=[..."tfihs"].reverse().join(""),A=[],add=A["un"+end];add.call(A,1);console.log(A.length)',
  "a timer's code names a function that is split off at a digit":
    'function go(){console.log(1)}function up(){console.log(2)}for(const name of"go0up".split(0))setTimeout(name+"()")',
  "a timer's code names a function that is cut out of a word":
    'function jump(){console.log(1)}function duck(){console.log(2)}for(let i=2;i--;)setTimeout("jumpduck".substr(i*4,4)+"()")',
  "a timer's code names a function by an initial":
    'function S(){console.log(1)}function Q(){console.log(2)}for(const item of["Start game","Quit game"])setTimeout(item[0]+"()")',
  "a key of the window is a word of a string":
    'function jump(){console.log(1)}function duck(){console.log(2)}for(const name of"jump duck".match(/\\w+/g))window[name]()',
  "a timer's code names a function by its label":
    'function buy_sword(){console.log(1)}function sell_all(){console.log(2)}for(const label of["Buy Sword","Sell all"])setTimeout(label.toLowerCase().replace(" ","_")+"()")',
  "the window listens":
    'function handleEvent(event){console.log(event.type)}b.addEventListener("click",window);b.click()',
  "a listener gets its method late":
    "const game={};b.addEventListener('click',game);game.handleEvent=function(){console.log(this.score)};game.score=3;b.click()",
  "a listener's method comes from a getter":
    "let asked=0;b.addEventListener('click',{get handleEvent(){asked++;return()=>{}}});console.log(asked);b.click();console.log(asked)",
};

const programOf = (code: string) => ({ code, kind: "script" as const, hot: [] });

test.each(Object.entries(PRIVATE))("a property gets a short name although %s", (_name, code) => {
  expect(cook(programOf(code), recipesFor(0)[0]).text).not.toContain("shieldPower");
});

test.each(Object.entries({ ...PRIVATE, ...MISLEADING }))("behaviour is kept where %s", (_name, code) => {
  const program = programOf(code);
  const expected = behaviourOf(program);
  expect(expected.fault).toBe("");
  const failures = [0, 1].flatMap(recipesFor).flatMap((recipe) => compare(program, expected, recipe) ?? []);
  expect(failures.map(describeFailure)).toEqual([]);
});

test.each([
  "setInterval(()=>{try{console.log(visits++)}catch{visits=0}})",
  "function peek(){try{return visits}catch{return-1}}console.log(peek());visits=Math.random();console.log(peek())",
])("an undeclared global keeps its name where reading it too early is caught: %s", (code) => {
  expect(cook(programOf(code), recipesFor(0)[0]).text).toContain("visits");
});

test.each([
  `'<button @click="play()">go</button>'.replace(/@/g,"on")`,
  `"<p data-action=play>";onclick=event=>window[event.target.dataset.action]()`,
  `"";const link=b.appendChild(d.createElement("a")),click=d.createAttribute("onclick");click.value="play()";link.setAttributeNode(click)`,
  `"play0rest".split(0).map(name=>"<p onclick="+name+"()>")`,
  `'<p on{kind}=play()>'.replace("{kind}",Math.random()<.5?"click":"wheel")`,
])("a function stays that markup names in a roundabout way: %s", (markup) => {
  const code = `function play(){console.log(1)}b.innerHTML=${markup}`;
  expect(cook(programOf(code), recipesFor(0)[0]).text).toContain("console.log");
});
